//! Swapping in a re-baked blob while threads query.

use std::path::Path as FilePath;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{fs, thread};

use arc_swap::ArcSwap;
use navbake_build::{MapFile, Options, Silent, bake, write_atomically};
use navbake_runtime::{Blob, BlobFile, Filter, Navmesh, Path, QueryError, Scratch};

const FROM: [f32; 3] = [5.0, 0.0, 20.0];
const TO: [f32; 3] = [35.0, 0.0, 20.0];

/// Two bakes of a yard with a wall across it. The gap is at high z in one and low z in the other.
fn two_bakes(folder: &FilePath) -> [Vec<u8>; 2] {
    let floor = "v 0 0 0\nv 0 0 40\nv 40 0 40\nv 40 0 0\nf 1 2 3 4\n";
    fs::write(folder.join("yard.obj"), floor).unwrap();
    [(-1, 30), (10, 41)].map(|(start, end)| {
        let map = format!(
            "inputs = ['yard.obj']
            area = [{{name = 'wall', walkable = false, min = [19, -1, {start}], max = [21, 2, {end}]}}]
            gate = [{{name = 'gap', min = [19, -1, -1], max = [21, 2, 41]}}]"
        );
        fs::write(folder.join("yard.toml"), map).unwrap();
        let map = MapFile::read(folder.join("yard.toml")).unwrap();
        bake(&map.agents[0].recipe, &Options::default(), &Silent).unwrap().bytes
    })
}

fn view(bytes: &[u8]) -> Navmesh<'_> {
    Blob::new(bytes).unwrap().navmesh().unwrap()
}

fn crossing(mesh: &Navmesh<'_>) -> Path {
    let mut path = Path::new();
    mesh.find_path(FROM, TO, &mut path).unwrap();
    path
}

/// Checks that a mapped file answers just as one of the bakes does, and says which.
fn version_of(file: &BlobFile, bakes: &[Vec<u8>; 2]) -> usize {
    let path = crossing(&file.navmesh().unwrap());
    let version = usize::from(path.points().any(|[_, _, z]| z < 10.0));
    assert_eq!(path.corners(), crossing(&view(&bakes[version])).corners());
    assert!(file.blob().unwrap().bytes() == bakes[version]);
    version
}

// Windows does not let a mapped file be replaced.
#[cfg(unix)]
#[test]
fn every_answer_is_of_one_whole_version() {
    let folder = tempfile::tempdir().unwrap();
    let (bakes, file) = (two_bakes(folder.path()), folder.path().join("yard.navb"));
    write_atomically(&file, &bakes[0]).unwrap();
    let current = ArcSwap::from_pointee(BlobFile::open(&file).unwrap());
    let first = current.load_full();
    let (done, seen) = (AtomicBool::new(false), [const { AtomicUsize::new(0) }; 3]);

    let read = |seen: &AtomicUsize| {
        while !done.load(SeqCst) {
            let held = current.load();
            let version = version_of(&held, &bakes);
            // A process that starts in mid-write gets a whole blob too.
            version_of(&BlobFile::open(&file).unwrap(), &bakes);
            assert_eq!(version_of(&held, &bakes), version);
            assert_eq!(version_of(&first, &bakes), 0);
            seen.store(version, SeqCst);
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        let readers = seen.each_ref().map(|seen| scope.spawn(|| read(seen)));
        let writer = scope.spawn(|| {
            for version in [1, 0].repeat(10) {
                write_atomically(&file, &bakes[version]).unwrap();
                current.store(Arc::new(BlobFile::open(&file).unwrap()));
                while !done.load(SeqCst) && seen.iter().any(|it| it.load(SeqCst) != version) {
                    thread::yield_now();
                }
            }
        });
        // A failure in any thread must stop the others.
        while !writer.is_finished() && !readers.iter().any(|reader| reader.is_finished()) {
            thread::sleep(std::time::Duration::from_millis(1));
        }
        done.store(true, SeqCst);
    });
}

#[test]
fn what_was_kept_from_the_old_blob_is_refused_or_found_again() {
    let folder = tempfile::tempdir().unwrap();
    let bakes = two_bakes(folder.path());
    let (old, new) = (view(&bakes[0]), view(&bakes[1]));
    let (mut path, filter, scratch) = (crossing(&old), Filter::new(&old), &mut Scratch::new());
    let (kept, goal) = (old.closest_point(FROM).unwrap(), new.closest_point(TO).unwrap());

    let refusals = [
        ("next_hop", new.next_hop(kept.polygon, goal.polygon).err()),
        ("reachable", new.reachable(goal.polygon, kept.polygon).err()),
        ("corridor", new.corridor(kept.polygon, goal.polygon).err()),
        ("find_path_between", new.find_path_between(kept, goal, &mut Path::new()).err()),
        ("steer's goal", new.steer(TO, None, kept, scratch).err()),
        ("raycast", new.raycast(kept, TO).err()),
        ("move_along", new.move_along(kept, TO, scratch).err()),
        ("nearest_wall", new.nearest_wall(kept, 5.0, scratch).err()),
        ("random_point", new.random_point(kept, 5.0, || 0.5).err()),
        ("relax", new.relax(&mut path, 10).err()),
        ("follow_ground", new.follow_ground(&mut path, 1.0).err()),
        ("segments", new.segments(&path).err()),
        ("cost", new.cost(&path).err()),
        ("with_filter", new.with_filter(&filter).err()),
        ("shut_gate", filter.clone().shut_gate(&new, "gap", true).err()),
    ];
    for (query, refusal) in refusals {
        assert_eq!(refusal, Some(QueryError::StaleHandle), "{query}");
    }

    let steering = new.steer(FROM, Some(kept.polygon), goal, scratch).unwrap();
    assert_eq!(steering, new.steer(FROM, None, goal, scratch).unwrap());
    assert!(steering.corner[2] < 10.0, "{steering:?} should head for the new gap");

    let mut filter = Filter::new(&new);
    filter.shut_gate(&new, "gap", true).unwrap();
    let shut = new.with_filter(&filter).unwrap();
    assert_eq!(shut.find_path(FROM, TO, &mut path), Err(QueryError::Unreachable));
}
