//! The corner tables, which lead from one wall corner to the next on the way to a far goal.
//!
//! They have the polygon tables' grids, sections and regions, and no rows for single polygons.

use super::moves::{Moves, Packed, Row, chosen_exit};
use super::{Grid, Tables};
use crate::format::{self, CORNER_TABLES, F32, NONE, U32, VERTEX_MASK, WallCorner, tag};
use crate::prefetch::prefetch;
use crate::{Blob, OpenError};

/// They are empty unless the blob was baked with them.
#[derive(Clone, Copy, Default)]
pub(crate) struct CornerTables<'a> {
    corners: &'a [WallCorner],
    exits: &'a [u8],
    grids: &'a [Grid],
    of_vertex: &'a [U32],
    anchors: &'a [[F32; 2]],
    moves: Moves<'a>,
}

/// The rows that lead to one goal, finest first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bearings {
    rows: [Row; format::MAX_LEVELS - 1],
    /// The x and z that each aims at.
    pub anchors: [[f32; 2]; format::MAX_LEVELS - 1],
}

impl<'a> CornerTables<'a> {
    pub fn new(blob: &Blob<'a>) -> Result<Self, OpenError> {
        if blob.section(tag::CORNERS).is_none() {
            return Ok(Self::default());
        }
        Ok(Self {
            corners: blob.records(tag::CORNERS)?,
            exits: blob.records(tag::CORNER_EXITS)?,
            grids: blob.records(CORNER_TABLES.grids)?,
            of_vertex: blob.records(tag::VERTEX_CORNERS)?,
            anchors: blob.records(tag::ANCHORS)?,
            moves: Moves::new(blob, CORNER_TABLES)?,
        })
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.corners.len().saturating_sub(1)
    }

    #[inline]
    pub fn get(&self, corner: u32) -> Option<&'a WallCorner> {
        self.corners.get(corner as usize)
    }

    /// The corner at the end of a portal that leaves a polygon of this grid.
    #[inline]
    pub fn at(&self, grid: u32, end: u16) -> Option<u32> {
        let first = self.grids.get(grid as usize)?.first_vertex.get() as usize;
        let corner = self.of_vertex.get(first.checked_add((end & VERTEX_MASK).into())?)?.get();
        (corner != NONE).then_some(corner)
    }

    #[inline]
    pub fn bearings(&self, tables: &Tables, goal: u32) -> Bearings {
        let mut bearings = Bearings::default();
        let slots = bearings.rows.iter_mut().zip(&mut bearings.anchors);
        let goals = self.moves.levels.iter().zip(tables.lineage(goal)).skip(1);
        for ((row, anchor), (level, (group, centre))) in slots.zip(goals) {
            *row = Row::new(level, group, centre);
            self.moves.prefetch(row, usize::MAX);
            *anchor = self.anchors.get(group as usize).copied().unwrap_or_default().map(f32::from);
        }
        bearings
    }

    /// The next corner, unless the way from this one does not bend round it, or has no more bends.
    #[inline(always)]
    pub fn next(&self, bearings: &Bearings, corner: u32) -> Option<(u32, usize)> {
        let [WallCorner { node, .. }, after] =
            *self.corners.get(corner as usize..)?.first_chunk()?;
        let bits = format::corner_bits(self.count());
        let exit = |index: u32| Packed { bit: u64::from(index) * u64::from(bits), bits };
        prefetch(self.exits, (exit(node.first_exit()).bit / 8) as usize, 1);

        let grid = self.grids.get(node.grid() as usize)?;
        let mut rows = bearings.rows.iter().zip(0..);
        let (entry, bearing) =
            rows.find_map(|(row, at)| Some((row.entry(node.grid(), grid)?, at)))?;
        let index = chosen_exit([node, after.node], self.moves.field(grid, entry)?)?;
        Some((exit(index).read(self.exits)?, bearing))
    }
}
