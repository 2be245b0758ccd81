//! Builds the next-hop tables: one backward search for each goal, coarsest tier first.
//!
//! A goal's field for a grid starts as a copy of its parent's, and takes the moves of the nodes
//! that its own search kept. So a walker follows the finest tree that holds it. Each tree is closed
//! under its own moves and holds its parent's root, which is why no route can loop.

mod any_angle;
mod fields;
mod forecast;
mod metric;
mod search;
#[cfg(test)]
mod tests;
mod tiers;

use std::sync::Mutex;

use glam::{IVec2, U16Vec2};
use hashbrown::HashMap;
use navbake_core::graph::Graph;
use navbake_core::{Progress, Result};
use rayon::prelude::*;

pub use self::any_angle::{AnyAngle, Crossing};
pub use self::fields::{Fields, Layout, write_bits};
pub use self::forecast::warn_if_large;
pub use self::metric::{Exact, Metric};
use self::search::{Reversed, Search, Task};
pub use self::tiers::{Goal, Tier, Tiering, choose_tiers};
use crate::grids::Grids;

/// How many entries are worked out between two rounds of adding new fields. It bounds the memory
/// of rows in flight, and does not change the result.
const ENTRIES_A_ROUND: usize = 1 << 15;
const LEAST_GOALS_A_ROUND: usize = 16;
/// Marks an entry whose field the grid did not have when the row was made.
const NEW: u32 = u32::MAX;

/// Each tier with its entries, finest first, and each grid's distinct fields.
pub struct Tables {
    pub tiers: Vec<Tier>,
    /// For each tier, a row for each goal.
    pub entries: Vec<Vec<u32>>,
    pub fields: Vec<Fields>,
    pub layout: Layout,
}

/// One goal's entries, and the fields of those that are [`NEW`], end to end.
struct Row {
    entries: Vec<u32>,
    new_fields: Vec<u8>,
}

/// What the searches of every tier share.
struct Builder<'a, M: Metric> {
    metric: &'a M,
    grids: &'a Grids,
    reversed: Reversed<M>,
    grid_at: HashMap<U16Vec2, u32>,
    workers: Vec<Mutex<Worker<M>>>,
}

/// One thread's working memory.
struct Worker<M: Metric> {
    search: Search<M>,
    /// The row's fields, end to end, and where each grid's starts.
    bytes: Vec<u8>,
    start_of_grid: Vec<usize>,
}

impl Tables {
    /// The graph must be numbered as `grids` says.
    pub fn build<M: Metric>(
        graph: &Graph<M::Edge>,
        metric: &M,
        grids: &Grids,
        tiers: Vec<Tier>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let layout = Layout::new(graph, grids)?;
        let fields = layout.field_bytes.iter().map(|&bytes| Fields::new(bytes)).collect();
        let mut tables = Self { entries: vec![Vec::new(); tiers.len()], tiers, fields, layout };
        let worker = || Worker {
            search: Search::new(graph.node_count()),
            bytes: Vec::new(),
            start_of_grid: vec![0; grids.len()],
        };
        let builder = Builder {
            metric,
            grids,
            reversed: Reversed::new(graph, metric, grids),
            grid_at: grids.squares.iter().copied().zip(0..).collect(),
            workers: (0..rayon::current_num_threads()).map(|_| Mutex::new(worker())).collect(),
        };

        let width = |tier: &Tier| tier.row_entries(grids);
        let work = tables.tiers.iter().map(|tier| tier.goals.len() * width(tier));
        progress.stage("building tables", work.sum::<usize>() as u64);
        for tier in (0..tables.tiers.len()).rev() {
            let (goals, width) = (tables.tiers[tier].goals.clone(), width(&tables.tiers[tier]));
            tables.entries[tier].reserve_exact(goals.len() * width);
            let round = (ENTRIES_A_ROUND / width).max(LEAST_GOALS_A_ROUND * builder.workers.len());
            for goals in goals.chunks(round) {
                let rows: Vec<Result<Row>> = goals
                    .par_iter()
                    .with_max_len(16)
                    .map(|goal| progress.proceed().map(|()| builder.row(&tables, tier, goal)))
                    .collect();
                for (goal, row) in goals.iter().zip(rows) {
                    builder.commit(&mut tables, tier, goal, row?);
                }
                Fields::check_size(&tables.fields)?;
                progress.advance((goals.len() * width) as u64);
            }
        }
        Ok(tables)
    }

    /// The entry that a walker in `grid` reads for a goal: its own, or else a coarser goal's.
    fn entry(&self, tier: usize, goal: Option<u32>, grid: usize, grids: &Grids) -> u32 {
        let Some(index) = goal.map(|goal| goal as usize) else { return 0 };
        let (this, goal) = (&self.tiers[tier], &self.tiers[tier].goals[index]);
        match this.slot(goal, grid, grids) {
            Some(slot) => self.entries[tier][index * this.row_entries(grids) + slot],
            None => self.entry(tier + 1, goal.parent, grid, grids),
        }
    }
}

impl<M: Metric> Builder<'_, M> {
    /// The grid of each entry of a goal's row. A square may have none.
    fn row_grids(&self, radius: Option<u32>, goal: &Goal) -> Vec<Option<usize>> {
        let Some(radius) = radius.map(|radius| radius as i32) else {
            return (0..self.grids.len()).map(Some).collect();
        };
        let offsets =
            (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| IVec2::new(x, z)));
        let grid =
            |square: IVec2| Some(*self.grid_at.get(&U16Vec2::try_from(square).ok()?)? as usize);
        offsets.map(|offset| grid(goal.centre.as_ivec2() + offset)).collect()
    }

    fn row(&self, tables: &Tables, tier: usize, goal: &Goal) -> Row {
        let worker = &self.workers[rayon::current_thread_index().unwrap_or(0) % self.workers.len()];
        let Worker { search, bytes, start_of_grid } =
            &mut *worker.lock().expect("no search panics");
        let this = &tables.tiers[tier];
        let parent = goal.parent.map(|parent| tables.tiers[tier + 1].goals[parent as usize].anchor);
        let task = Task { tier: this, goal, parent };
        let moves = search.tree(&self.reversed, self.metric, &task);

        let row_grids = self.row_grids(this.radius, goal);
        bytes.clear();
        for &grid in row_grids.iter().flatten() {
            start_of_grid[grid] = bytes.len();
            bytes.extend(tables.fields[grid].get(tables.entry(
                tier + 1,
                goal.parent,
                grid,
                self.grids,
            )));
        }
        bytes.extend([0; navbake_runtime::format::PADDING]);
        for &(node, exit) in moves {
            let start = start_of_grid[self.grids.of_node[node as usize] as usize];
            tables.layout.set_move(&mut bytes[start..], node, exit);
        }

        let mut new_fields = Vec::new();
        let mut entry = |grid: usize| {
            let field = &bytes[start_of_grid[grid]..][..tables.layout.field_bytes[grid]];
            tables.fields[grid].find(field).unwrap_or_else(|| {
                new_fields.extend(field);
                NEW
            })
        };
        let entries = row_grids.into_iter().map(|grid| grid.map_or(0, &mut entry)).collect();
        Row { entries, new_fields }
    }

    /// Adds a row's new fields. Rows are committed in order, so threads do not change the numbering.
    fn commit(&self, tables: &mut Tables, tier: usize, goal: &Goal, mut row: Row) {
        let mut rest = &row.new_fields[..];
        if !rest.is_empty() {
            for (entry, grid) in
                row.entries.iter_mut().zip(self.row_grids(tables.tiers[tier].radius, goal))
            {
                if let (NEW, Some(grid)) = (*entry, grid) {
                    let field = rest.split_off(..tables.layout.field_bytes[grid]);
                    *entry = tables.fields[grid].add(field.expect("each new entry has a field"));
                }
            }
        }
        tables.entries[tier].extend(row.entries);
    }
}
