//! Opening a blob allocates nothing, and nor does any navmesh query once its buffers are warm.

#[expect(dead_code, reason = "route graphs may allocate, and so does asking as a monster")]
#[path = "baked/every_query.rs"]
mod every_query;

use navbake_build::{MapFile, Options, Silent, bake};
use navbake_runtime::{Blob, Path, Scratch};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn opening_and_warm_queries_do_not_allocate() {
    let file = MapFile::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/keep.toml"));
    let bytes = bake(&file.unwrap().agents[0].recipe, &Options::default(), &Silent).unwrap().bytes;
    let open = || Blob::new(&bytes).unwrap().navmesh().unwrap();
    assert_eq!(allocations(|| _ = std::hint::black_box(open())), 0);

    let (mut path, mut scratch) = (Path::new(), Scratch::new());
    let filter = every_query::strict_filter(&open());
    let mut ask = || {
        for mesh in [open(), open().with_filter(&filter).unwrap()] {
            for pair in (0..200).map(|number| every_query::pair(&mesh, number).unwrap()) {
                every_query::navmesh(&mesh, pair, 4.0, &mut path, &mut scratch);
            }
        }
    };
    assert!(allocations(&mut ask) > 0, "cold buffers grow, so the count should have moved");
    assert_eq!(allocations(&mut ask), 0);
}
