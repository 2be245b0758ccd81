//! What the fuzz targets share.

use std::path::PathBuf;

use navbake_build::{Options, Recipe, Silent};
use tempfile::TempDir;

/// Reads bytes as a file called `name`, and bakes them if they read: what a reader lets through
/// must not panic a later stage either.
pub fn bake(name: &str, bytes: &[u8]) {
    if navbake_read::read_bytes(name.as_ref(), bytes).is_ok() {
        let (_folder, path) = save(name, bytes);
        let _ = navbake_build::bake(&Recipe::new([path]), &Options::default(), &Silent);
    }
}

/// Writes a file into a folder of its own, which lasts until it is dropped.
pub fn save(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("room for the input");
    (folder, path)
}

/// The blob of one of the sample world's zones.
pub fn sample_zone(name: &str) -> Vec<u8> {
    let map = format!("{}/../assets/world/{name}.map", env!("CARGO_MANIFEST_DIR"));
    navbake_build::bake(&Recipe::new([map]), &Options::default(), &Silent).expect("it bakes").bytes
}
