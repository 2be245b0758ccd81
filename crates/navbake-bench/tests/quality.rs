//! Paths and steering, against the cheapest ways that an oracle finds.

#[expect(dead_code, reason = "the baker's own tests use the rest")]
#[path = "../../navbake-build/tests/baked/level.rs"]
mod level;

use fastrand::Rng;
use level::{Level, Map, assert_near};
use navbake_bench::{Oracle, Sampler, level_length, walk};
use navbake_build::{Options, Recipe, Silent, bake};
use navbake_runtime::{Location, Navmesh, Path, Scratch, Target};

/// A square with posts and walls that stand at any angle.
fn ruins(seed: u64, side: f64) -> Map {
    let mut rng = Rng::with_seed(seed);
    let mut level = Level::new().floor([0.0, 0.0, side, side], 0.0);
    for index in 0..(side * side / 150.0) as usize {
        let half = if index % 5 == 0 { 2.0 + 8.0 * rng.f64() } else { 0.2 + rng.f64() };
        let ([x, z], (sin, cos)) =
            ([(); 2].map(|()| rng.f64() * side), (rng.f64() * 7.0).sin_cos());
        let at = |u: f64, y, v: f64| [x + u * cos - v * sin, y, z + u * sin + v * cos];
        let ring = [[-half, -0.3], [half, -0.3], [half, 0.3], [-half, 0.3], [-half, -0.3]];
        for &[[a, b], [c, d]] in ring.array_windows() {
            level = level.face(&[at(a, 0.0, b), at(a, 3.0, b), at(c, 3.0, d), at(c, 0.0, d)]);
        }
    }
    level.bake()
}

fn path(mesh: &Navmesh, [from, to]: [Location; 2]) -> Path {
    let mut path = Path::new();
    mesh.find_path_between(from, to, &mut path).unwrap();
    path
}

/// What the way that an agent walks costs.
fn steered_cost(mesh: &Navmesh, ends: [Location; 2]) -> f64 {
    let trail: Vec<_> = walk(mesh, ends, 0.4).unwrap().iter().map(|at| at.position).collect();
    let mut path = Path::new();
    mesh.path_from_points(&trail, &mut path).unwrap();
    mesh.cost(&path).unwrap().into()
}

#[test]
fn a_goal_in_sight_is_walked_straight_to_at_any_distance() {
    let mut beyond_range = 0;
    for seed in 0..3 {
        let map = ruins(seed, 130.0);
        let mut sampler = Sampler::new(map.mesh(), seed).unwrap();
        for ends @ [from, to] in (0..4000).map(|_| sampler.pair().unwrap()) {
            if !map.mesh().raycast(from, to.position).unwrap().is_clear() {
                continue;
            }
            beyond_range += u32::from(level_length([from.position, to.position]) > 50.0);
            for mesh in [map.mesh(), map.mesh().with_exact_range(0.0).unwrap()] {
                assert_eq!(path(&mesh, ends).corners().len(), 2, "{ends:?}");
                let steering = mesh.steer(from.position, None, to, &mut Scratch::new()).unwrap();
                assert_eq!((steering.corner, steering.target), (to.position, Target::Goal));
            }
        }
    }
    assert!(beyond_range > 50, "only {beyond_range} pairs were far apart and in sight");
}

#[test]
fn near_paths_and_steering_are_all_but_the_shortest() {
    let mut excesses = [Vec::new(), Vec::new()];
    for seed in 0..3 {
        let map = ruins(seed, 130.0);
        let (mesh, oracle) = (map.mesh(), Oracle::new(&map.mesh(), 1.0).unwrap());
        let mut sampler = Sampler::new(mesh, seed).unwrap();
        for _ in 0..400 {
            let ends = sampler.pair_where(|apart, reachable| reachable && apart < 30.0).unwrap();
            let least = oracle.cost(ends[0], ends[1]).unwrap();
            excesses[0].push(level_length(path(&mesh, ends).points()) / least - 1.0);
            excesses[1].push(steered_cost(&mesh, ends) / least - 1.0);
        }
    }
    for mut excess in excesses {
        excess.sort_by(f64::total_cmp);
        let mean = excess.iter().sum::<f64>() / excess.len() as f64;
        let tail = excess[excess.len() * 99 / 100];
        assert!(mean <= 0.002 && tail <= 0.03, "{mean} on average, {tail} at the 99th percentile");
    }
}

#[test]
fn an_unlimited_range_gives_the_shortest_paths() {
    for seed in 0..2 {
        let map = ruins(seed, 130.0);
        let mesh = map.mesh().with_exact_range(f32::INFINITY).unwrap();
        let oracle = Oracle::new(&mesh, 1.0).unwrap();
        let mut sampler = Sampler::new(mesh, seed).unwrap();
        for ends in (0..100).map(|_| sampler.pair().unwrap()) {
            let (path, least) = (path(&mesh, ends), oracle.cost(ends[0], ends[1]).unwrap());
            assert!(level_length(path.points()) <= least * 1.0001, "{ends:?}");
            for [a, b] in path.corners().array_windows() {
                assert!(mesh.raycast(a.location(), b.position).unwrap().is_clear(), "{ends:?}");
            }
        }
    }
}

#[test]
fn a_path_leaves_a_bog_and_joins_a_road() {
    let field = || Level::new().floor([0.0, 0.0, 60.0, 30.0], 0.0);
    let bog = field().area("bog", 10.0, [30.0, -1.0, -1.0], [61.0, 1.0, 31.0]);
    let road = field().area("road", 0.25, [-1.0, -1.0, 13.0], [61.0, 1.0, 17.0]);
    for (level, trips) in [
        (bog, [([25.0, 3.0, 33.0, 27.0], 54.4), ([32.0, 3.0, 32.0, 27.0], 63.8)]),
        (road, [([5.0, 11.0, 30.0, 11.0], 10.1), ([5.0, 8.0, 55.0, 8.0], 22.2)]),
    ] {
        for map in level.bakes() {
            for ([x, z, to_x, to_z], least) in trips {
                let ends = [[x, 0.0, z], [to_x, 0.0, to_z]].map(|end| map.locate(end));
                let cost = map.mesh().cost(&path(&map.mesh(), ends)).unwrap() / map.units();
                assert_near(cost, least, 0.1);
            }
        }
        let map = level.bake();
        for ([x, z, to_x, to_z], least) in trips {
            let ends = [[x, 0.0, z], [to_x, 0.0, to_z]].map(|end| map.locate(end));
            assert_near(steered_cost(&map.mesh(), ends) as f32, least, 0.05 * least);
        }
    }
}

#[test]
fn paths_over_any_bogs_and_roads_cost_within_a_twentieth_of_the_least() {
    let mut report = Vec::new();
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut level = Level::new().floor([0.0, 0.0, 90.0, 60.0], 0.0);
        for index in 0..1 + seed % 4 {
            let [x, z] = [90.0, 60.0].map(|side| rng.f64() * side);
            let (price, [a, b]) = match rng.bool() {
                true => (0.25 + 0.5 * rng.f64(), [60.0, 1.0 + 2.0 * rng.f64()]),
                false => (1.5 + 8.5 * rng.f64(), [(); 2].map(|()| 2.0 + 15.0 * rng.f64())),
            };
            let [a, b] = if rng.bool() { [a, b] } else { [b, a] };
            let name = format!("area-{index}");
            level = level.area(&name, price, [x - a, -1.0, z - b], [x + a, 1.0, z + b]);
            let [x, z] = [80.0, 50.0].map(|side| rng.f64() * side);
            level = level.block([x, z, x + 6.0, z + 2.0], 0.0, 3.0);
        }
        let map = level.bake();
        let (mesh, oracle) = (map.mesh(), Oracle::new(&map.mesh(), 0.5).unwrap());
        let mut sampler = Sampler::new(mesh, seed).unwrap();
        for ends in (0..25).map(|_| sampler.pair().unwrap()) {
            let least = oracle.cost(ends[0], ends[1]).unwrap();
            let found = f64::from(mesh.cost(&path(&mesh, ends)).unwrap()) / least;
            let steered = steered_cost(&mesh, ends) / least;
            let is_near = level_length(ends.map(|end| end.position)) < 30.0;
            if found > 1.05 || (is_near && steered > 1.05) {
                report.push(format!("seed {seed}: {found:.3}, steered {steered:.3}: {ends:?}"));
            }
        }
    }
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
fn slopes_count_by_their_length_along_the_ground() {
    let mut level = Level::new()
        .floor([0.0, 0.0, 8.0, 13.0], 0.0)
        .floor([68.0, 0.0, 76.0, 13.0], 0.0)
        .floor([8.0, 7.0, 68.0, 13.0], 0.0);
    for x in (0..5).map(|ridge| 8.0 + 12.0 * f64::from(ridge)) {
        level = level.ramp([x, 0.0, x + 6.0, 6.0], 0.0, 5.4);
        level = level.ramp([x + 6.0, 0.0, x + 12.0, 6.0], 5.4, 0.0);
    }
    let map = level.bake();
    let ends = [[4.0, 0.0, 3.0], [72.0, 0.0, 3.0]].map(|end| map.locate(end));
    let (mesh, mut over) = (map.mesh(), Path::new());
    assert_near(mesh.cost(&path(&mesh, ends)).unwrap(), 72.6, 0.8);
    assert_near(steered_cost(&mesh, ends) as f32, 72.6, 0.8);
    mesh.path_from_points(&ends.map(|end| end.position), &mut over).unwrap();
    assert_near(mesh.cost(&over).unwrap(), 8.0 + 10.0 * 6.0_f32.hypot(5.4), 4.0);
}

/// Ends on two sides of the curtain wall are near, but the way between them bulges far out.
#[test]
fn near_steering_in_the_castle_is_all_but_the_shortest() {
    let keep = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/keep.obj");
    let bytes = bake(&Recipe::new([keep]), &Options::default(), &Silent).unwrap().bytes;
    let mesh = level::open(&bytes);
    let exact = mesh.with_exact_range(f32::INFINITY).unwrap();
    let mut sampler = Sampler::new(mesh, 0).unwrap();
    let too_long = (0..1000).filter(|_| {
        let ends = sampler.pair_where(|apart, reachable| reachable && apart < 30.0).unwrap();
        let walked = level_length(walk(&mesh, ends, 1.0).unwrap().iter().map(|at| at.position));
        walked > 1.03 * level_length(path(&exact, ends).points())
    });
    assert!(too_long.count() <= 10, "the 99th percentile is more than 3% over the shortest");
}
