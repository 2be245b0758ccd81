//! Opening blobs: whole, cut short, from a later version and at any address.

use fastrand::Rng;
use navbake_runtime::format::{self, Header, Section, tag};
use navbake_runtime::{Blob, BlobFile, Filter, Navmesh, OpenError, Path, RouteGraph, Scratch};
use zerocopy::FromBytes;

use crate::level::{Level, open};
use crate::route_graphs::Graph;

fn room() -> Vec<u8> {
    Level::new().floor([0.0, 0.0, 50.0, 20.0], 0.0).bake().bytes
}

fn graph() -> Vec<u8> {
    Graph::random(&mut Rng::with_seed(1), 9, 20).bake()
}

/// The blob with its header or directory changed, and a checksum to match.
fn edited(mut bytes: Vec<u8>, edit: impl FnOnce(&mut Header, &mut [Section])) -> Vec<u8> {
    let (header, rest) = Header::mut_from_prefix(&mut bytes).unwrap();
    let count = header.sections.get() as usize;
    edit(header, <[Section]>::mut_from_prefix_with_elems(rest, count).unwrap().0);
    let checksum = format::checksum(&bytes);
    Header::mut_from_prefix(&mut bytes).unwrap().0.checksum = checksum.into();
    bytes
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    for mut bytes in [room(), graph()] {
        for at in 0..bytes.len() {
            assert!(Blob::new_unverified(&bytes[..at]).is_err(), "{at} bytes");
            bytes[at] ^= 1 << (at % 8);
            assert!(Blob::new(&bytes).is_err(), "byte {at}");
            bytes[at] ^= 1 << (at % 8);
        }
        assert!(Blob::new(&bytes).is_ok());
        bytes.push(0);
        assert!(matches!(Blob::new_unverified(&bytes), Err(OpenError::WrongLength { .. })));
    }
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let with_unknown = |flags: u32| {
        edited(room(), |_, sections| {
            let spare = sections.iter_mut().find(|section| section.tag == tag::SETTINGS).unwrap();
            (spare.tag, spare.flags) = (*b"NEXT", flags.into());
        })
    };
    assert!(open(&with_unknown(0)).locate([5.0, 0.0, 5.0]).is_ok());
    let error = Blob::new(&with_unknown(Section::REQUIRED)).unwrap().navmesh().unwrap_err();
    assert!(error.to_string().contains("NEXT") && error.to_string().contains("upgrade"), "{error}");
}

#[test]
fn a_newer_format_says_to_upgrade() {
    let bytes = edited(room(), |header, _| header.version = (format::VERSION + 1).into());
    assert!(Blob::new(&bytes).unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn each_kind_of_blob_is_refused_as_the_other() {
    assert!(matches!(Blob::new(&room()).unwrap().route_graph(), Err(OpenError::NotARouteGraph)));
    assert!(matches!(Blob::new(&graph()).unwrap().navmesh(), Err(OpenError::NotANavmesh)));
}

#[test]
fn bytes_open_at_any_address() {
    let bytes = room();
    for shift in 0..8 {
        let (shifted, mut path) = ([&[0; 8][..shift], &bytes].concat(), Path::new());
        open(&shifted[shift..]).find_path([2.0, 0.0, 5.0], [48.0, 0.0, 5.0], &mut path).unwrap();
        assert_eq!(path.length(), 46.0);
    }
}

#[test]
fn a_file_that_is_no_blob_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.navb");
    assert!(matches!(BlobFile::open(&file), Err(OpenError::Io(_))));
    assert!(matches!(BlobFile::open(folder.path()), Err(OpenError::Io(_))));
    for text in ["", "v 0 0 0\n"] {
        std::fs::write(&file, text).unwrap();
        assert!(matches!(BlobFile::open(&file), Err(OpenError::NotABlob)));
    }
}

/// Compiles only if threads can share these.
const _: fn() = || {
    fn shared<T: Send + Sync>() {}
    shared::<(Blob, BlobFile, Navmesh, RouteGraph, Filter, Path, Scratch)>();
};
