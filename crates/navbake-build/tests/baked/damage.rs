//! Damaged blobs whose checksum is skipped, and absurd arguments. Queries must return, and not panic.

use fastrand::Rng;
use navbake_runtime::{Blob, Location, Navmesh, Path, QueryError, Reach, Scratch};

use crate::every_query;
use crate::level::open;
use crate::route_graphs::Graph;
use crate::samples::{seeds, storeys};

const ODD_NUMBERS: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e19, -1e9, 1e-42, 0.0, -1.0];

/// Chooses a section first, so that the small ones that steer all the rest are hit as often.
fn damage(bytes: &mut [u8], sections: &[std::ops::Range<usize>], rng: &mut Rng) {
    let section = &mut bytes[rng.choice(sections).unwrap().clone()];
    let Some(last) = section.len().checked_sub(4) else { return };
    for _ in 0..[1, 2, 1 + last / 40][rng.usize(..3)] {
        let [at, other] = [(); 2].map(|()| rng.usize(..=last) & !(3 * rng.usize(..2)));
        let word = match rng.u8(..5) {
            0 => rng.choice(ODD_NUMBERS).unwrap().to_bits(),
            1 => rng.choice([0, 1, u32::MAX, 1 << 31, 0xffff]).unwrap(),
            2 => u32::from_le_bytes(*section[other..].first_chunk().unwrap()),
            _ => u32::from_le_bytes(*section[at..].first_chunk().unwrap()) ^ 1 << rng.u8(..32),
        };
        section[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
}

/// Gives damaged copies of a blob to `ask`, which says whether one opened.
fn try_damaged(whole: &[u8], copies: u64, mut ask: impl FnMut(Blob, &mut Rng) -> Option<()>) {
    let range = |(_, body): (_, &[u8])| {
        let start = body.as_ptr().addr() - whole.as_ptr().addr();
        start..start + body.len()
    };
    let mut sections: Vec<_> = Blob::new(whole).unwrap().sections().map(range).collect();
    sections.push(0..sections[0].start);
    let opened = seeds(copies).filter_map(|seed| {
        let (mut bytes, mut rng) = (whole.to_vec(), Rng::with_seed(seed));
        (0..rng.u8(1..4)).for_each(|_| damage(&mut bytes, &sections, &mut rng));
        ask(Blob::new_unverified(&bytes).ok()?, &mut rng)
    });
    assert!(opened.count() as u64 > copies / 2, "too few copies open for the queries to be tried");
}

type Questions = fn(&Navmesh, [Location; 2], f32, &mut Path, &mut Scratch);

fn ask_damaged_navmeshes(copies: u64, ask: Questions) {
    let (whole, mut path, mut scratch) =
        (storeys(1, 50.0).bake().bytes, Path::new(), Scratch::new());
    try_damaged(&whole, copies, |blob, rng| {
        let mesh = blob.navmesh().ok()?;
        let filter = every_query::strict_filter(&mesh);
        for mesh in [mesh, mesh, mesh.with_filter(&filter).unwrap()] {
            ask(&mesh, every_query::pair(&mesh, rng.u32(..))?, 3.0, &mut path, &mut scratch);
        }
        Some(())
    });
}

#[test]
fn a_damaged_navmesh_is_survived() {
    ask_damaged_navmeshes(2000, every_query::navmesh);
}

#[test]
fn a_damaged_navmesh_is_survived_by_a_monster() {
    ask_damaged_navmeshes(500, every_query::monster);
}

#[test]
fn a_damaged_route_graph_is_survived() {
    try_damaged(&Graph::random(&mut Rng::with_seed(1), 90, 300).bake(), 2000, |blob, rng| {
        let graph = blob.route_graph().ok()?;
        (0..4).try_for_each(|_| every_query::route_graph(&graph, rng.u32(..)))
    });
}

#[test]
fn absurd_positions_and_sizes_are_survived() {
    let (bytes, mut path, mut scratch) =
        (storeys(2, 50.0).bake().bytes, Path::new(), Scratch::new());
    let mesh = open(&bytes);
    for mut rng in seeds(600).map(Rng::with_seed) {
        let mut pair = every_query::pair(&mesh, rng.u32(..)).unwrap();
        let [odd, size, reach] = [(); 3].map(|()| rng.choice(ODD_NUMBERS).unwrap());
        pair[rng.usize(..2)].position[rng.usize(..3)] = odd;
        let wide = mesh.with_reach(Reach { sideways: reach, up: reach, down: reach });
        every_query::navmesh(&wide.unwrap_or(mesh), pair, size, &mut path, &mut scratch);
        every_query::monster(&mesh, pair, size, &mut path, &mut scratch);
    }
}

#[test]
fn a_number_that_is_not_finite_is_refused_and_a_huge_one_answered() {
    let (bytes, mut path, mut scratch) =
        (storeys(2, 50.0).bake().bytes, Path::new(), Scratch::new());
    let mesh = open(&bytes);
    let [from, _] = every_query::pair(&mesh, 1).unwrap();
    for number in [f32::NAN, f32::INFINITY, 1e9, 1e19, f32::MAX] {
        let to = [number, 0.0, -number];
        let last = |path: &Path| path.corners().last().unwrap().location();
        let answers: [Result<Location, _>; 5] = [
            mesh.raycast(from, to).map(|ray| ray.end),
            mesh.move_along(from, to, &mut scratch),
            mesh.closest_point_on(from.polygon, to),
            mesh.random_point(from, number, || 0.3),
            mesh.find_partial_path(from.position, to, &mut path).map(|_| last(&path)),
        ];
        for answer in answers {
            let found = answer.and_then(|end| mesh.ground_height(end.position)).map(drop);
            let wanted = if number.is_finite() { Ok(()) } else { Err(QueryError::InvalidArgument) };
            assert_eq!(found, wanted, "{number} gave {answer:?}");
        }
        assert!(mesh.raycast(from, to).ok().is_none_or(|ray| !ray.is_clear()));
    }
}
