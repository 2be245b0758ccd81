//! Checks every entry and every move of the tables, also those that a sample of routes would miss.

use hashbrown::HashMap;
use navbake_runtime::Blob;
use navbake_runtime::format::{Grid, Group, Level, NONE, Node, U32, move_bits, tag};
use rayon::prelude::*;

use super::records::below;
use super::{Result, require};
use crate::sizes::field_bytes;

/// The value of `width` bits, up to 32, from bit `first` on. Bits past the end are zero.
fn bits(bytes: &[u8], first: u64, width: u32) -> u32 {
    let rest = bytes.get((first / 8) as usize..).unwrap_or_default();
    let word = rest.iter().take(5).rfold(0, |word, &byte| word << 8 | u64::from(byte));
    (word >> (first % 8) & !(u64::MAX << width)) as u32
}

pub(super) fn check(blob: &Blob<'_>) -> Result {
    let nodes: &[Node] = blob.records(tag::NODES)?;
    let grids: &[Grid] = blob.records(tag::GRIDS)?;
    let groups: &[Group] = blob.records(tag::GROUPS)?;
    let parents: &[U32] = blob.records(tag::PARENTS)?;
    let levels: &[Level] = blob.records(tag::LEVELS)?;
    let or_first = |parent: U32| if parent == NONE { 0 } else { parent.get() };
    below(tag::PARENTS, "group", parents.iter().map(|&it| or_first(it)), groups.len().max(1))?;
    below(tag::GROUPS, "group", groups.iter().map(|it| or_first(it.parent)), groups.len())?;

    let rows = Rows {
        entries: blob.records(tag::ENTRIES)?,
        fields: moves(nodes, grids, &field_bytes(blob)?)?,
        grid_at: grids.iter().map(square).zip(0..).collect(),
    };
    for (index, level) in levels.iter().enumerate() {
        let end = levels.get(index + 1).map_or(groups.len(), |it| it.first_goal.get() as usize);
        let centres: Option<Vec<[i64; 2]>> = if index == 0 {
            let homes = nodes[..nodes.len() - 1].iter().map(|node| &grids[node.grid() as usize]);
            Some(homes.map(square).collect())
        } else {
            let groups = groups.get(level.first_goal.get() as usize..end);
            groups.map(|it| it.iter().map(|it| [it.x.get().into(), it.z.get().into()]).collect())
        };
        require!(centres.is_some(), "section LEVL, record {index}: its goals are out of range");
        rows.check(index, level, &centres.unwrap_or_default())?;
    }
    Ok(())
}

fn square(grid: &Grid) -> [i64; 2] {
    [grid.x.get().into(), grid.z.get().into()]
}

/// Checks that each move is one of its node's exits, and counts each grid's fields.
fn moves(nodes: &[Node], grids: &[Grid], fields: &[&[u8]]) -> Result<Vec<usize>> {
    let size = |grid: usize| grids[grid].field_bytes.get() as usize;
    for (index, [node, next]) in nodes.array_windows().enumerate() {
        let (grid, degree) = (node.grid() as usize, next.first_exit() - node.first_exit());
        let width = move_bits(degree, node.is_main());
        require!(
            node.bit() + width as usize <= 8 * size(grid),
            "section NODE, record {index}: its move lies outside its grid's fields"
        );
        let mut moves =
            fields[grid].chunks(size(grid).max(1)).map(|it| bits(it, node.bit() as u64, width));
        require!(
            moves.all(|code| code + u32::from(node.is_main()) <= degree),
            "section FELD: a move of node {index} is none of its {degree} exits"
        );
    }
    Ok((0..grids.len()).map(|grid| fields[grid].len() / size(grid).max(1)).collect())
}

struct Rows<'a> {
    entries: &'a [u8],
    /// How many fields each grid has.
    fields: Vec<usize>,
    grid_at: HashMap<[i64; 2], usize>,
}

impl Rows<'_> {
    /// Checks that a level's rows lie in their section, and that each entry names a field.
    fn check(&self, index: usize, level: &Level, centres: &[[i64; 2]]) -> Result {
        let (radius, width) = (level.radius.get(), level.entry_bits.get());
        let (first, row) = (level.first_bit.get(), u64::from(level.row_entries.get()));
        let side = 2 * u128::from(radius) + 1;
        let end = u128::from(first) + centres.len() as u128 * u128::from(row) * u128::from(width);
        require!(
            u128::from(row) == if radius == NONE { self.fields.len() as u128 } else { side * side }
                && width <= 32
                && end <= 8 * self.entries.len() as u128,
            "section LEVL, record {index}: its rows do not fit the grids and the entries"
        );
        if width == 0 {
            return Ok(());
        }
        let grid_of = |[x, z]: [i64; 2], slot: u64| {
            if radius == NONE {
                return Some(slot as usize);
            }
            let [dx, dz] =
                [slot % side as u64, slot / side as u64].map(|it| it as i64 - i64::from(radius));
            self.grid_at.get(&[x + dx, z + dz]).copied()
        };
        let bad = centres.par_iter().enumerate().position_first(|(goal, &centre)| {
            (0..row).any(|slot| {
                let bit = first + (goal as u64 * row + slot) * u64::from(width);
                let entry = bits(self.entries, bit, width) as usize;
                entry > 0 && grid_of(centre, slot).is_some_and(|grid| entry >= self.fields[grid])
            })
        });
        let goal = bad.unwrap_or_default();
        require!(bad.is_none(), "section ENTR: row {goal} of level {index} names no field");
        Ok(())
    }
}
