//! The next-hop tables, which navmeshes and route graphs share.
//!
//! A goal has a row of entries at each level. An entry names a field of one grid, and a field
//! holds a move for each node of that grid. The finest row that covers the walker's grid decides.

use std::ops::Range;

use crate::error::Result;
use crate::format::{self, Exit, Grid, Group, Level, NONE, Node, U32, tag};
use crate::prefetch::prefetch;
use crate::{Blob, OpenError, QueryError};

/// A directed graph whose nodes are numbered grid by grid.
#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    nodes: &'a [Node],
    exits: &'a [Exit],
    grids: &'a [Grid],
}

/// A graph, and the way to go from each node to each other.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    graph: Graph<'a>,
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

impl<'a> Graph<'a> {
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
}

impl<'a> Tables<'a> {
    pub fn new(blob: &Blob<'a>) -> Result<Self, OpenError> {
        let tables = Self {
            graph: Graph {
                nodes: blob.records(tag::NODES)?,
                exits: blob.records(tag::EXITS)?,
                grids: blob.records(tag::GRIDS)?,
            },
            levels: blob.records(tag::LEVELS)?,
            parents: blob.records(tag::PARENTS)?,
            groups: blob.records(tag::GROUPS)?,
            entries: blob.records(tag::ENTRIES)?,
            fields: blob.records(tag::FIELDS)?,
        };
        if !(1..=Exit::LINK as usize).contains(&tables.graph.nodes.len()) {
            return Err(OpenError::Damaged(tag::NODES));
        }
        if !(1..=format::MAX_LEVELS).contains(&tables.levels.len()) {
            return Err(OpenError::Damaged(tag::LEVELS));
        }
        Ok(tables)
    }

    #[inline]
    pub fn graph(&self) -> Graph<'a> {
        self.graph
    }

    #[inline]
    pub fn node_count(&self) -> u32 {
        self.graph.node_count()
    }

    /// The first edge of the route, or `None` at the goal.
    #[inline(always)]
    pub fn next_hop(&self, from: u32, goal: u32) -> Result<Option<Step>> {
        if from == goal {
            return Ok(None);
        }
        self.first_step(from, goal).map(Some).ok_or(QueryError::Unreachable)
    }

    #[inline(always)]
    fn first_step(&self, from: u32, goal: u32) -> Option<Step> {
        let nodes @ [node, _] = *self.graph.nodes.get(from as usize..)?.first_chunk()?;
        let grid = self.graph.grids.get(node.grid() as usize)?;
        let entry = self.rows(goal).find_map(|row| row.entry(node.grid(), grid))?;
        self.step(from, nodes, self.field(grid, entry)?, grid.first_vertex.get())
    }

    /// The edges of the route, one at a time.
    #[inline]
    pub fn walk(&self, from: u32, goal: u32) -> Walk<'_> {
        let mut rows = [Row::default(); format::MAX_LEVELS];
        for (row, found) in rows.iter_mut().zip(self.rows(goal)) {
            prefetch(
                self.entries,
                (found.first_bit / 8) as usize,
                if found.side == NONE { 12 } else { 3 },
            );
            *row = found;
        }
        Walk {
            tables: self,
            rows,
            at: from,
            goal,
            grid: NONE,
            field: &[],
            first_vertex: 0,
            hops: 0,
        }
    }

    /// Starts to fetch the first of a goal's entries, well before a walk needs them.
    #[inline]
    pub fn prefetch_rows(&self, goal: u32) {
        self.rows(goal).for_each(|row| prefetch(self.entries, (row.first_bit / 8) as usize, 1));
    }

    /// A goal's rows, finest first.
    #[inline]
    fn rows(&self, goal: u32) -> impl Iterator<Item = Row> {
        let mut index = goal;
        self.levels.iter().enumerate().map_while(move |(depth, level)| {
            let centre = match depth {
                0 => self.graph.grid(goal).map(|grid| [grid.x, grid.z])?,
                _ => {
                    let parent = match depth {
                        1 => self.parents.get(index as usize)?,
                        _ => &self.groups.get(index as usize)?.parent,
                    };
                    index = parent.get();
                    self.groups.get(index as usize).map(|group| [group.x, group.z])?
                }
            };
            Some(Row::new(level, index, centre.map(u32::from)))
        })
    }

    /// The field that an entry names, and whatever follows it in the blob.
    #[inline]
    fn field(&self, grid: &Grid, Entry { bit, bits }: Entry) -> Option<&'a [u8]> {
        let word = self.entries.get(usize::try_from(bit / 8).ok()?..)?.first_chunk()?;
        let index = (u64::from_le_bytes(*word) >> (bit % 8) & !u64::MAX.wrapping_shl(bits)) as u32;
        let start = u64::from(index) * u64::from(grid.field_bytes.get())
            + u64::from(grid.first_field_byte.get());
        self.fields.get(usize::try_from(start).ok()?..)
    }

    /// The edge that a field gives for a node.
    #[inline(always)]
    fn step(
        &self,
        from: u32,
        [node, next]: [Node; 2],
        field: &[u8],
        first_vertex: u32,
    ) -> Option<Step> {
        let degree = next.first_exit().wrapping_sub(node.first_exit());
        let word =
            u32::from_le_bytes(*field.get(node.bit() / 8..node.bit() / 8 + 4)?.first_chunk()?);
        let mask = !(u32::MAX << format::move_bits(degree, node.is_main()));
        let choice = (word >> (node.bit() % 8) & mask).wrapping_sub((!node.is_main()).into());
        if (choice >= degree) | (node.is_main() & (field.first()? & 1 == 0)) {
            return None;
        }
        let index = node.first_exit().wrapping_add(choice);
        Some(Step { from, exit: *self.graph.exits.get(index as usize)?, index, first_vertex })
    }
}

/// One goal's entries at one level. The default covers no grid.
#[derive(Clone, Copy, Default)]
struct Row {
    first_bit: u64,
    entry_bits: u32,
    /// The least square that it covers, and how many it covers along each axis.
    /// A side of [`NONE`] is every grid, by index.
    corner: [u32; 2],
    side: u32,
}

/// Where an entry's bits lie.
struct Entry {
    bit: u64,
    bits: u32,
}

impl Row {
    #[inline]
    fn new(level: &Level, goal: u32, centre: [u32; 2]) -> Self {
        let (radius, entry_bits) = (level.radius.get(), level.entry_bits.get());
        let first = u64::from(goal.wrapping_sub(level.first_goal.get()))
            * u64::from(level.row_entries.get());
        Self {
            first_bit: first.wrapping_mul(entry_bits.into()).wrapping_add(level.first_bit.get()),
            entry_bits,
            corner: centre.map(|at| at.wrapping_sub(radius)),
            // This keeps `NONE` as it is.
            side: radius << 1 | 1,
        }
    }

    /// A grid's entry, if the row covers it.
    #[inline]
    fn entry(&self, grid_index: u32, grid: &Grid) -> Option<Entry> {
        let x = u32::from(grid.x.get()).wrapping_sub(self.corner[0]);
        let z = u32::from(grid.z.get()).wrapping_sub(self.corner[1]);
        let slot = match self.side {
            NONE => grid_index,
            side if x.max(z) < side => z.wrapping_mul(side).wrapping_add(x),
            _ => return None,
        };
        let bit = self.first_bit.wrapping_add(u64::from(slot) * u64::from(self.entry_bits));
        Some(Entry { bit, bits: self.entry_bits })
    }
}

/// A walk along the tables. It keeps its field until it leaves the grid.
#[derive(Clone)]
pub(crate) struct Walk<'a> {
    tables: &'a Tables<'a>,
    rows: [Row; format::MAX_LEVELS],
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

    /// If the walk has just come into a grid, starts to fetch what it will read there, and gives
    /// where that grid's vertices start.
    #[inline(always)]
    pub fn foresee(&mut self) -> Option<u32> {
        let nodes = self.tables.graph.nodes;
        let node = *nodes.get(self.at as usize)?;
        if node.grid() == self.grid || self.at == self.goal {
            return None;
        }
        self.enter(node)?;
        prefetch(self.field, 0, 1);
        prefetch(nodes, (self.at as usize).wrapping_sub(16), 5);
        Some(self.first_vertex)
    }

    /// Takes up the field of a node's grid.
    #[inline(always)]
    fn enter(&mut self, node: Node) -> Option<()> {
        let tables = self.tables;
        let grid = tables.graph.grids.get(node.grid() as usize)?;
        let entry = self.rows.iter().find_map(|row| row.entry(node.grid(), grid))?;
        self.field = tables.field(grid, entry)?;
        // Nodes that are near each other have near indices.
        prefetch(tables.graph.exits, (node.first_exit() as usize).wrapping_sub(16), 5);
        (self.grid, self.first_vertex) = (node.grid(), grid.first_vertex.get());
        Some(())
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
        let tables = self.tables;
        let at = self.at as usize;
        let nodes @ [node, _] = *tables.graph.nodes.get(at..at.checked_add(2)?)?.first_chunk()?;
        if node.grid() != self.grid {
            self.enter(node)?;
        }
        let step = tables.step(self.at, nodes, self.field, self.first_vertex)?;
        self.at = step.exit.target();
        self.hops += 1;
        Some(step)
    }
}
