//! The working memory that callers lend to queries.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::around::Waves;
use super::moving::{Berth, Flood};
use super::paths::Batch;
use super::routing::Router;

/// Working memory for the queries that spread over polygons. Keep one for each thread.
///
/// It grows with the polygons that a query visits, not with the map.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    pub(super) flood: Flood,
    pub(super) router: Router,
    /// For a whole island. A table that has been large is slow to clear, so it is not `flood`.
    pub(super) wide_flood: Flood,
    pub(super) waves: Waves,
    pub(super) berths: Vec<Berth>,
    pub(super) batch: Option<Box<Batch>>,
}

impl Scratch {
    /// Empty working memory, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }
}

/// A map whose keys are made of the blob's own numbers.
pub(super) type IndexMap<K, T> = HashMap<K, T, BuildHasherDefault<IndexHasher>>;

/// Keys come from the blob and not from players, so one multiplication spreads them well enough.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct IndexHasher(u64);

impl Hasher for IndexHasher {
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, index: u32) {
        self.0 = (self.0 ^ u64::from(index)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

/// The first few polygons of a flood that has no working memory. It gives each once, in order.
pub(super) struct Found {
    polygons: [u32; 32],
    count: usize,
    given: usize,
}

impl Found {
    #[inline]
    pub fn new(first: u32) -> Self {
        Self { polygons: [first; _], count: 1, given: 0 }
    }

    #[inline]
    pub fn add(&mut self, polygon: u32) {
        if !self.polygons.contains(&polygon)
            && let Some(slot) = self.polygons.get_mut(self.count)
        {
            (*slot, self.count) = (polygon, self.count + 1);
        }
    }

    pub fn is_full(&self) -> bool {
        self.count == self.polygons.len()
    }
}

impl Iterator for Found {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let polygon = *self.polygons.get(..self.count)?.get(self.given)?;
        self.given += 1;
        Some(polygon)
    }
}
