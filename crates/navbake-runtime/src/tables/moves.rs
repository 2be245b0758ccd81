//! From a goal and a node to a move.
//!
//! A goal has a row of entries at each level. An entry names a field of one grid, and a field
//! holds a move for each node of that grid.

use crate::format::{self, Grid, Level, NONE, Node, TableTags};
use crate::prefetch::prefetch;
use crate::{Blob, OpenError};

/// The rows and fields of one graph.
#[derive(Clone, Copy, Default)]
pub struct Moves<'a> {
    pub levels: &'a [Level],
    entries: &'a [u8],
    fields: &'a [u8],
}

/// One goal's entries at one level. The default covers no grid.
#[derive(Clone, Copy, Default)]
pub struct Row {
    first_bit: u64,
    entry_bits: u32,
    /// The least square that it covers, and how many it covers along each axis.
    /// A side of [`NONE`] is every grid, by index.
    corner: [u32; 2],
    side: u32,
}

/// Where a packed number's bits lie.
pub struct Packed {
    pub bit: u64,
    pub bits: u32,
}

impl<'a> Moves<'a> {
    pub fn new(blob: &Blob<'a>, tags: TableTags) -> Result<Self, OpenError> {
        let moves = Self {
            levels: blob.records(tags.levels)?,
            entries: blob.records(tags.entries)?,
            fields: blob.records(tags.fields)?,
        };
        let is_sound = (1..=format::MAX_LEVELS).contains(&moves.levels.len());
        is_sound.then_some(moves).ok_or(OpenError::Damaged(tags.levels))
    }

    /// Starts to fetch a row, or at most so many cache lines of it.
    #[inline]
    pub fn prefetch(&self, row: &Row, most: usize) {
        let lines = if row.side == NONE { 12 } else { 3 };
        prefetch(self.entries, (row.first_bit / 8) as usize, most.min(lines));
    }

    /// The field that an entry names, and whatever follows it in the blob.
    #[inline]
    pub fn field(&self, grid: &Grid, entry: Packed) -> Option<&'a [u8]> {
        let start = u64::from(entry.read(self.entries)?) * u64::from(grid.field_bytes.get())
            + u64::from(grid.first_field_byte.get());
        self.fields.get(usize::try_from(start).ok()?..)
    }
}

/// The exit that a field gives for a node, by its place among all exits.
#[inline(always)]
pub fn chosen_exit([node, next]: [Node; 2], field: &[u8]) -> Option<u32> {
    let degree = next.first_exit().wrapping_sub(node.first_exit());
    let word = u32::from_le_bytes(*field.get(node.bit() / 8..node.bit() / 8 + 4)?.first_chunk()?);
    let mask = !(u32::MAX << format::move_bits(degree, node.is_main()));
    let choice = (word >> (node.bit() % 8) & mask).wrapping_sub((!node.is_main()).into());
    if (choice >= degree) | (node.is_main() & (field.first()? & 1 == 0)) {
        return None;
    }
    Some(node.first_exit().wrapping_add(choice))
}

impl Packed {
    #[inline]
    pub fn read(self, bytes: &[u8]) -> Option<u32> {
        let word = bytes.get(usize::try_from(self.bit / 8).ok()?..)?.first_chunk()?;
        Some(
            (u64::from_le_bytes(*word) >> (self.bit % 8) & !u64::MAX.wrapping_shl(self.bits))
                as u32,
        )
    }
}

impl Row {
    #[inline]
    pub fn new(level: &Level, goal: u32, centre: [u32; 2]) -> Self {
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
    pub fn entry(&self, grid_index: u32, grid: &Grid) -> Option<Packed> {
        let x = u32::from(grid.x.get()).wrapping_sub(self.corner[0]);
        let z = u32::from(grid.z.get()).wrapping_sub(self.corner[1]);
        let slot = match self.side {
            NONE => grid_index,
            side if x.max(z) < side => z.wrapping_mul(side).wrapping_add(x),
            _ => return None,
        };
        let bit = self.first_bit.wrapping_add(u64::from(slot) * u64::from(self.entry_bits));
        Some(Packed { bit, bits: self.entry_bits })
    }
}
