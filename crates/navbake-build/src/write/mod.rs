//! Lays a baked map out as a blob. `docs/format.md` describes the bytes.

mod cells;
mod frame;
mod labels;
mod navmesh;
mod routes;
mod tables;
mod world;

use navbake_core::{Result, check_limit};
use navbake_runtime::format::{self, Header, Section, Tag, Text, tag};
use zerocopy::{Immutable, IntoBytes};

pub use self::frame::Frame;
pub use self::navmesh::{Provenance, navmesh};
pub use self::routes::route_graph;
pub use self::world::world;

/// Gives each distinct value an index, in the order that they are first seen.
pub type Numbering<T> = indexmap::IndexSet<T, hashbrown::DefaultHashBuilder>;

/// Collects sections and their text.
#[derive(Default)]
struct Writer {
    /// Each with its flags.
    sections: Vec<(Tag, u32, Vec<u8>)>,
    text: String,
}

impl Writer {
    /// A section without which answers would be wrong. A reader that does not know it refuses the blob.
    fn required<T: IntoBytes + Immutable>(&mut self, tag: Tag, records: &[T]) {
        self.sections.push((tag, Section::REQUIRED, records.as_bytes().to_vec()));
    }

    /// A section that a reader may skip.
    fn optional<T: IntoBytes + Immutable>(&mut self, tag: Tag, records: &[T]) {
        self.sections.push((tag, 0, records.as_bytes().to_vec()));
    }

    fn text(&mut self, text: &str) -> Text {
        let offset = self.text.len() as u32;
        self.text.push_str(text);
        Text { offset: offset.into(), length: (text.len() as u32).into() }
    }

    fn names<'a>(&mut self, tag: Tag, names: impl IntoIterator<Item = &'a str>) {
        let ranges: Vec<Text> = names.into_iter().map(|name| self.text(name)).collect();
        self.required(tag, &ranges);
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        check_limit("bytes of names", self.text.len(), u32::MAX as usize)?;
        self.sections.push((tag::TEXT, Section::REQUIRED, self.text.into_bytes()));
        let mut length = size_of::<Header>() + self.sections.len() * size_of::<Section>();
        let mut directory = Vec::new();
        for (tag, flags, body) in &self.sections {
            let offset = length.next_multiple_of(format::ALIGNMENT);
            length = offset + body.len();
            directory.push(Section {
                tag: *tag,
                flags: (*flags).into(),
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
        for (section, (.., body)) in directory.iter().zip(self.sections) {
            blob.resize(section.offset.get() as usize, 0);
            blob.extend(body);
        }
        header.checksum = format::checksum(&blob).into();
        blob[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        Ok(blob)
    }
}
