//! Gives each distinct value an index, in the order that they are first seen.

use std::hash::Hash;

use hashbrown::HashMap;

#[derive(Debug)]
pub struct Numbering<T> {
    indices: HashMap<T, u32>,
    items: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { indices: HashMap::new(), items: Vec::new() }
    }
}

impl<T: Hash + Eq + Clone> Numbering<T> {
    pub fn number(&mut self, item: T) -> u32 {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}
