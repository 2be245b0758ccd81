//! Opening a blob allocates nothing, and nor does any navmesh query once its buffers are warm.

#[expect(dead_code, reason = "route graphs may allocate")]
#[path = "baked/every_query.rs"]
mod every_query;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use navbake_build::{MapFile, Options, Silent, bake};
use navbake_runtime::{Blob, Path, Scratch};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `alloc`, and so from the system's allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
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
