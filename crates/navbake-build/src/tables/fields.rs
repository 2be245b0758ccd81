//! Fields: a packed move for each node of a grid, with each distinct field stored once.

use hashbrown::HashTable;
use navbake_core::graph::Graph;
use navbake_core::{Result, check_limit};
use navbake_runtime::format::{Node, move_bits};
use xxhash_rust::xxh3::xxh3_64;

use crate::grids::Grids;

/// Where each node's move lies in its grid's fields.
pub struct Layout {
    pub slots: Vec<Slot>,
    /// The size of each grid's fields.
    pub field_bytes: Vec<usize>,
}

/// Where one node's move lies.
#[derive(Clone, Copy)]
pub struct Slot {
    pub first_bit: u16,
    bits: u8,
    /// All of a section has a route or none of it has, so a grid's largest says that in one bit.
    pub is_main: bool,
}

impl Layout {
    pub(super) fn new<E: Copy>(graph: &Graph<E>, grids: &Grids) -> Result<Self> {
        check_limit("edges", graph.edge_count(), Node::MAX_EXITS)?;
        check_limit("grids (raise the grid size)", grids.len(), Node::MAX_GRIDS)?;
        let mut layout = Self { slots: Vec::new(), field_bytes: Vec::new() };
        let sections = graph.parts(|node| grids.of_node[node as usize]);
        let size = |&section: &u32| sections.members[section as usize].len();
        for grid in 0..grids.len() {
            let main =
                grids.nodes(grid).map(|node| sections.of_node[node as usize]).max_by_key(size);
            let main = main.filter(|section| size(section) > 1);
            let mut bits = usize::from(main.is_some());
            for node in grids.nodes(grid) {
                let degree = graph.edges(node).len();
                check_limit("edges from one place", degree, Node::MAX_DEGREE)?;
                let is_main = main == Some(sections.of_node[node as usize]);
                let width = move_bits(degree as u32, is_main) as u8;
                layout.slots.push(Slot { first_bit: bits as u16, bits: width, is_main });
                bits += usize::from(width);
            }
            check_limit(
                "bits of moves in one grid (lower the grid size)",
                bits,
                Node::MAX_FIELD_BITS,
            )?;
            layout.field_bytes.push(bits.div_ceil(8).max(1));
        }
        Ok(layout)
    }

    #[inline]
    pub(super) fn set_move(&self, field: &mut [u8], node: u32, exit: u32) {
        let Slot { first_bit, bits, is_main } = self.slots[node as usize];
        write_bits(field, first_bit.into(), bits.into(), exit + u32::from(!is_main));
        field[0] |= u8::from(is_main);
    }
}

/// Overwrites `bits` bits, least significant first. The bytes must have padding after them.
#[inline]
pub fn write_bits(bytes: &mut [u8], at: usize, bits: u32, value: u32) {
    let word: &mut [u8; 8] = bytes[at / 8..].first_chunk_mut().expect("packed bits are padded");
    let mask = ((1 << bits) - 1) << (at % 8);
    *word = (u64::from_le_bytes(*word) & !mask | u64::from(value) << (at % 8)).to_le_bytes();
}

/// The distinct fields of one grid. Field 0 has no route from any node.
pub struct Fields {
    /// The fields, end to end.
    pub bytes: Vec<u8>,
    size: usize,
    known: HashTable<u32>,
}

impl Fields {
    pub(super) fn new(size: usize) -> Self {
        let mut fields = Self { bytes: Vec::new(), size, known: HashTable::new() };
        fields.add(&vec![0; size]);
        fields
    }

    pub(super) fn get(&self, index: u32) -> &[u8] {
        &self.bytes[index as usize * self.size..][..self.size]
    }

    pub(super) fn find(&self, field: &[u8]) -> Option<u32> {
        self.known.find(xxh3_64(field), |&index| self.get(index) == field).copied()
    }

    pub(super) fn add(&mut self, field: &[u8]) -> u32 {
        self.find(field).unwrap_or_else(|| {
            let index = self.known.len() as u32;
            self.bytes.extend(field);
            let rehash =
                |&index: &u32| xxh3_64(&self.bytes[index as usize * self.size..][..self.size]);
            self.known.insert_unique(xxh3_64(field), index, rehash);
            index
        })
    }

    /// Refuses fields that the format's 32-bit offsets cannot reach.
    pub(super) fn check_size(all: &[Self]) -> Result<()> {
        let bytes = all.iter().map(|fields| fields.bytes.len()).sum();
        Ok(check_limit("bytes of fields", bytes, u32::MAX as usize)?)
    }
}
