//! Every query on a blob whose checksum is skipped. Put a few small blobs in `corpus/blob` first.

#![no_main]

#[path = "../../crates/navbake-build/tests/baked/every_query.rs"]
mod every_query;

use navbake_runtime::{Blob, Path, Scratch};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(blob) = Blob::new_unverified(bytes) else { return };
    // The checksum is free to change, so it chooses where to ask.
    let number = blob.checksum() as u32;
    if let Ok(graph) = blob.route_graph() {
        every_query::route_graph(&graph, number);
    }
    let Ok(mesh) = blob.navmesh() else { return };
    let filter = every_query::strict_filter(&mesh);
    for mesh in [Ok(mesh), mesh.with_filter(&filter)].into_iter().flatten() {
        if let Some(pair) = every_query::pair(&mesh, number) {
            every_query::navmesh(&mesh, pair, 3.0, &mut Path::new(), &mut Scratch::new());
        }
    }
});
