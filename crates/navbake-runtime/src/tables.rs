//! The next-hop tables, which navmeshes and route graphs share.
//!
//! A goal has a row of entries at each level. An entry names a field of one grid, and a field
//! holds a move for each node of that grid. The finest row that covers the walker's grid decides.

use std::ops::Range;

use crate::error::Result;
use crate::format::{self, Exit, Grid, Group, Level, NONE, Node, U32, tag};
use crate::{Blob, OpenError, QueryError};

/// A directed graph and the way to go from each node to each other.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    nodes: &'a [Node],
    exits: &'a [Exit],
    grids: &'a [Grid],
    levels: &'a [Level],
    parents: &'a [U32],
    groups: &'a [Group],
    entries: &'a [u8],
    fields: &'a [u8],
}

/// One edge of a route.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub from: u32,
    pub exit: Exit,
    /// The exit's place among all exits.
    pub index: u32,
    /// Where the vertices of `from`'s grid start.
    pub first_vertex: u32,
}

impl<'a> Tables<'a> {
    pub fn new(blob: &Blob<'a>) -> Result<Self, OpenError> {
        let tables = Self {
            nodes: blob.records(tag::NODES)?,
            exits: blob.records(tag::EXITS)?,
            grids: blob.records(tag::GRIDS)?,
            levels: blob.records(tag::LEVELS)?,
            parents: blob.records(tag::PARENTS)?,
            groups: blob.records(tag::GROUPS)?,
            entries: blob.records(tag::ENTRIES)?,
            fields: blob.records(tag::FIELDS)?,
        };
        if !(1..=Exit::LINK as usize).contains(&tables.nodes.len()) {
            return Err(OpenError::Damaged(tag::NODES));
        }
        if !(1..=format::MAX_LEVELS).contains(&tables.levels.len()) {
            return Err(OpenError::Damaged(tag::LEVELS));
        }
        Ok(tables)
    }

    #[inline]
    pub fn node_count(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    #[inline]
    pub fn grid_index(&self, node: u32) -> Option<u32> {
        Some(self.nodes.get(node as usize)?.grid())
    }

    #[inline]
    pub fn grid(&self, node: u32) -> Option<&'a Grid> {
        self.grids.get(self.grid_index(node)? as usize)
    }

    #[inline]
    fn exit_range(&self, node: u32) -> Option<Range<u32>> {
        let [this, next] = self.nodes.get(node as usize..)?.first_chunk()?;
        Some(this.first_exit()..next.first_exit())
    }

    #[inline]
    pub fn exits(&self, node: u32) -> &'a [Exit] {
        self.exit_range(node)
            .and_then(|range| self.exits.get(range.start as usize..range.end as usize))
            .unwrap_or_default()
    }

    /// Every edge that leaves a node.
    pub fn steps(&self, from: u32) -> impl Iterator<Item = Step> + use<'a> {
        let first_vertex = self.grid(from).map_or(0, |grid| grid.first_vertex.get());
        let indices = self.exit_range(from).unwrap_or_default();
        indices.zip(self.exits(from)).map(move |(index, &exit)| Step {
            from,
            exit,
            index,
            first_vertex,
        })
    }

    /// The first edge of the route, or `None` at the goal.
    #[inline]
    pub fn next_hop(&self, from: u32, goal: u32) -> Result<Option<Step>> {
        if from == goal {
            return Ok(None);
        }
        self.walk(from, goal).advance().map(Some).ok_or(QueryError::Unreachable)
    }

    /// The edges of the route, one at a time.
    #[inline]
    pub fn walk(&self, from: u32, goal: u32) -> Walk<'_> {
        Walk { tables: self, at: from, goal, grid: NONE, field: &[], first_vertex: 0, hops: 0 }
    }

    /// The moves of a grid's nodes toward a goal, and whatever follows them in the blob.
    #[inline]
    fn field(&self, grid_index: u32, grid: &Grid, goal: u32) -> Option<&'a [u8]> {
        let (finest, coarser) = self.levels.split_first()?;
        let home = self.grid(goal)?;
        let mut found = slot(finest, [home.x.get(), home.z.get()], grid_index, grid)
            .map(|slot| (finest, goal, slot));
        if found.is_none() {
            let mut index = self.parents.get(goal as usize)?.get();
            for level in coarser {
                let group = self.groups.get(index as usize)?;
                if let Some(slot) = slot(level, [group.x.get(), group.z.get()], grid_index, grid) {
                    found = Some((level, index, slot));
                    break;
                }
                index = group.parent.get();
            }
        }
        let (level, goal, slot) = found?;
        let start = u64::from(self.entry(level, goal, slot)?) * u64::from(grid.field_bytes.get());
        self.fields.get(usize::try_from(start + u64::from(grid.first_field_byte.get())).ok()?..)
    }

    #[inline]
    fn entry(&self, level: &Level, goal: u32, slot: u32) -> Option<u32> {
        let row = u64::from(goal.wrapping_sub(level.first_goal.get()));
        let index = row * u64::from(level.row_entries.get()) + u64::from(slot);
        let bits = level.entry_bits.get();
        let bit = index.wrapping_mul(bits.into()).wrapping_add(level.first_bit.get());
        let word = self.entries.get(usize::try_from(bit / 8).ok()?..)?.first_chunk()?;
        Some((u64::from_le_bytes(*word) >> (bit % 8) & !u64::MAX.wrapping_shl(bits)) as u32)
    }
}

/// A grid's place in a row that is centred on `centre`, if the row covers it.
#[inline]
fn slot(level: &Level, centre: [u16; 2], grid_index: u32, grid: &Grid) -> Option<u32> {
    let radius = level.radius.get();
    if radius == NONE {
        return Some(grid_index);
    }
    let side = radius.wrapping_mul(2).wrapping_add(1);
    let offset = |at: u16, centre: u16| radius.wrapping_add(at.into()).wrapping_sub(centre.into());
    let (x, z) = (offset(grid.x.get(), centre[0]), offset(grid.z.get(), centre[1]));
    (x.max(z) < side).then(|| z.wrapping_mul(side).wrapping_add(x))
}

/// A walk along the tables. It keeps its field until it leaves the grid.
#[derive(Clone)]
pub(crate) struct Walk<'a> {
    tables: &'a Tables<'a>,
    at: u32,
    goal: u32,
    grid: u32,
    field: &'a [u8],
    first_vertex: u32,
    hops: u32,
}

impl Walk<'_> {
    /// Whether a walk that has ended got to its goal.
    #[inline]
    pub fn outcome(&self) -> Result<()> {
        match self.hops {
            _ if self.at == self.goal => Ok(()),
            0 => Err(QueryError::Unreachable),
            _ => Err(QueryError::Damaged),
        }
    }

    #[inline(always)]
    fn advance(&mut self) -> Option<Step> {
        let tables = self.tables;
        let [node, next] = *tables.nodes.get(self.at as usize..)?.first_chunk()?;
        if node.grid() != self.grid {
            let grid = tables.grids.get(node.grid() as usize)?;
            self.field = tables.field(node.grid(), grid, self.goal)?;
            self.first_vertex = grid.first_vertex.get();
            self.grid = node.grid();
        }
        let degree = next.first_exit().wrapping_sub(node.first_exit());
        let word = u32::from_le_bytes(*self.field.get(node.bit() / 8..)?.first_chunk()?);
        let mask = u32::MAX >> (32 - format::move_bits(degree));
        let choice = (word >> (node.bit() % 8) & mask).wrapping_sub(1);
        if choice >= degree {
            return None;
        }
        let index = node.first_exit().wrapping_add(choice);
        let exit = *tables.exits.get(index as usize)?;
        let from = std::mem::replace(&mut self.at, exit.target());
        self.hops += 1;
        Some(Step { from, exit, index, first_vertex: self.first_vertex })
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        // Only damaged tables give a route with more hops than there are nodes.
        if self.at == self.goal || self.hops > self.tables.node_count() {
            return None;
        }
        self.advance()
    }
}
