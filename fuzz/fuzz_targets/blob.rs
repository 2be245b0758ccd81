//! Every query on a blob whose checksum is skipped. Put a few small blobs in `corpus/blob` first.

#![no_main]

#[path = "../../crates/navbake-build/tests/baked/every_query.rs"]
mod every_query;

use std::sync::LazyLock;

use navbake_runtime::{Blob, Journey, OwnedNavmesh, Path, Scratch, Whereabouts, World, ZoneId};

/// Two zones of the sample world, which is the one to put in the corpus.
static ZONES: LazyLock<[OwnedNavmesh; 2]> = LazyLock::new(|| {
    let bake = |name| OwnedNavmesh::new(navbake_fuzz::sample_zone(name)).expect("it is sound");
    ["town", "cave"].map(bake)
});

fn travel(world: &World, number: u32) {
    let [from, to] = [0, 1].map(|end| Whereabouts {
        zone: ZoneId(number >> (2 * end) & 3),
        mesh: ZONES[end].view(),
        position: [[2.0, 0.0, 6.0], [22.0, 0.0, 8.0]][end],
    });
    let mut journey = Journey::new();
    for forbidden in [&[][..], &["boat"]] {
        _ = world.find_route(from, to, forbidden, &mut journey);
        std::hint::black_box((world.legs(&journey).last(), world.passages().last()));
        _ = world.next_passage(from, to, forbidden, &mut journey);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(blob) = Blob::new_unverified(bytes) else { return };
    // The checksum is free to change, so it chooses where to ask.
    let number = blob.checksum() as u32;
    if let Ok(graph) = blob.route_graph() {
        every_query::route_graph(&graph, number);
    }
    if let Ok(world) = blob.world() {
        travel(&world, number);
    }
    let Ok(mesh) = blob.navmesh() else { return };
    let filter = every_query::strict_filter(&mesh);
    for mesh in [Ok(mesh), mesh.with_filter(&filter)].into_iter().flatten() {
        if let Some(pair) = every_query::pair(&mesh, number) {
            every_query::navmesh(&mesh, pair, 3.0, &mut Path::new(), &mut Scratch::new());
            every_query::monster(&mesh, pair, 3.0, &mut Path::new(), &mut Scratch::new());
        }
    }
});
