//! Lays a baked map out as a blob. `docs/format.md` describes the bytes.

mod cells;
mod labels;
mod navmesh;
mod routes;
mod tables;

use navbake_runtime::format::{self, Header, Section, Tag, Text, tag};
use zerocopy::{Immutable, IntoBytes};

pub use self::navmesh::{Frame, Traits, navmesh};
pub use self::routes::route_graph;
use crate::{Error, Result};

/// Collects sections and their text.
#[derive(Default)]
struct Writer {
    sections: Vec<(Tag, Vec<u8>)>,
    text: String,
}

impl Writer {
    fn section<T: IntoBytes + Immutable>(&mut self, tag: Tag, records: &[T]) {
        self.sections.push((tag, records.as_bytes().to_vec()));
    }

    fn text(&mut self, text: &str) -> Text {
        let offset = self.text.len() as u32;
        self.text.push_str(text);
        Text { offset: offset.into(), length: (text.len() as u32).into() }
    }

    fn names<'a>(&mut self, tag: Tag, names: impl IntoIterator<Item = &'a str>) {
        let ranges: Vec<Text> = names.into_iter().map(|name| self.text(name)).collect();
        self.section(tag, &ranges);
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        Error::limit("bytes of names", self.text.len(), u32::MAX as usize)?;
        self.sections.push((tag::TEXT, self.text.into_bytes()));
        let mut length = size_of::<Header>() + self.sections.len() * size_of::<Section>();
        let mut directory = Vec::new();
        for (tag, body) in &self.sections {
            let offset = length.next_multiple_of(format::ALIGNMENT);
            length = offset + body.len();
            directory.push(Section {
                tag: *tag,
                flags: if *tag == tag::SETTINGS { 0 } else { Section::REQUIRED }.into(),
                offset: (offset as u64).into(),
                length: (body.len() as u64).into(),
            });
        }
        let mut header = Header {
            magic: format::MAGIC,
            version: format::VERSION.into(),
            length: (length as u64).into(),
            sections: (directory.len() as u32).into(),
            ..Header::default()
        };

        let mut blob = Vec::with_capacity(length);
        blob.extend(header.as_bytes());
        blob.extend(directory.as_bytes());
        for (section, (_, body)) in directory.iter().zip(self.sections) {
            blob.resize(section.offset.get() as usize, 0);
            blob.extend(body);
        }
        header.checksum = format::checksum(&blob).into();
        blob[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        Ok(blob)
    }
}
