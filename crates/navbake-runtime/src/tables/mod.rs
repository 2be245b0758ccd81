//! The next-hop tables, which navmeshes and route graphs share.
//!
//! A goal has a row at each level, and the finest that covers the walker's grid decides.

mod corners;
mod moves;

use std::ops::Range;

pub(crate) use self::corners::{Bearings, CornerTables};
use self::moves::{Moves, Row, chosen_exit};
use crate::error::Result;
use crate::format::{self, Exit, Grid, Group, NONE, Node, TABLES, U32, tag};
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
    parents: &'a [U32],
    groups: &'a [Group],
    moves: Moves<'a>,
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
            parents: blob.records(tag::PARENTS)?,
            groups: blob.records(tag::GROUPS)?,
            moves: Moves::new(blob, TABLES)?,
        };
        if !(1..=Exit::LINK as usize).contains(&tables.graph.nodes.len()) {
            return Err(OpenError::Damaged(tag::NODES));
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
        self.step(from, nodes, self.moves.field(grid, entry)?, grid.first_vertex.get())
    }

    /// The edges of the route, one at a time.
    #[inline]
    pub fn walk(&self, from: u32, goal: u32) -> Walk<'_> {
        let walk = self.short_walk(from, goal);
        walk.rows
            .iter()
            .take(self.moves.levels.len())
            .for_each(|row| self.moves.prefetch(row, usize::MAX));
        walk
    }

    /// The same, where few will be taken, so that most of the goal's entries are never read.
    #[inline]
    pub fn short_walk(&self, from: u32, goal: u32) -> Walk<'_> {
        let mut rows = [Row::default(); format::MAX_LEVELS];
        for (row, found) in rows.iter_mut().zip(self.rows(goal)) {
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
        self.rows(goal).for_each(|row| self.moves.prefetch(&row, 1));
    }

    /// A goal's rows, finest first.
    #[inline]
    fn rows(&self, goal: u32) -> impl Iterator<Item = Row> {
        let goals = self.moves.levels.iter().zip(self.lineage(goal));
        goals.map(|(level, (index, centre))| Row::new(level, index, centre))
    }

    /// A node, its section and its regions, each with its centre square.
    #[inline]
    fn lineage(&self, mut index: u32) -> impl Iterator<Item = (u32, [u32; 2])> {
        (0..format::MAX_LEVELS).map_while(move |depth| {
            let centre = match depth {
                0 => self.graph.grid(index).map(|grid| [grid.x, grid.z])?,
                _ => {
                    let parent = match depth {
                        1 => self.parents.get(index as usize)?,
                        _ => &self.groups.get(index as usize)?.parent,
                    };
                    index = parent.get();
                    self.groups.get(index as usize).map(|group| [group.x, group.z])?
                }
            };
            Some((index, centre.map(u32::from)))
        })
    }

    /// The edge that a field gives for a node.
    #[inline(always)]
    fn step(&self, from: u32, nodes: [Node; 2], field: &[u8], first_vertex: u32) -> Option<Step> {
        let index = chosen_exit(nodes, field)?;
        Some(Step { from, exit: *self.graph.exits.get(index as usize)?, index, first_vertex })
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
            let grid = tables.graph.grids.get(node.grid() as usize)?;
            let entry = self.rows.iter().find_map(|row| row.entry(node.grid(), grid))?;
            self.field = tables.moves.field(grid, entry)?;
            // Nodes that are near each other have near indices.
            prefetch(tables.graph.exits, (node.first_exit() as usize).wrapping_sub(16), 5);
            (self.grid, self.first_vertex) = (node.grid(), grid.first_vertex.get());
        }
        let step = tables.step(self.at, nodes, self.field, self.first_vertex)?;
        self.at = step.exit.target();
        self.hops += 1;
        Some(step)
    }
}
