//! Lists of names in the blob's text section.

use crate::format::{Tag, Text, tag};
use crate::{Blob, OpenError};

/// The names of one kind of thing, by index.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    ranges: &'a [Text],
    text: &'a [u8],
}

impl<'a> Names<'a> {
    pub fn new(blob: &Blob<'a>, list: Tag) -> Result<Self, OpenError> {
        Ok(Self { ranges: blob.records(list)?, text: blob.records(tag::TEXT)? })
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn get(&self, index: u32) -> &'a str {
        self.ranges.get(index as usize).map_or("", |&range| self.text(range))
    }

    /// Any range of the text section. A damaged one reads as empty.
    pub fn text(&self, range: Text) -> &'a str {
        let from = self.text.get(range.offset.get() as usize..).unwrap_or_default();
        from.get(..range.length.get() as usize)
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .unwrap_or_default()
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.ranges.iter().map(move |&range| self.text(range))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.iter().position(|other| other == name)
    }
}
