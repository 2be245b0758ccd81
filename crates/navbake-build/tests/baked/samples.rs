//! The properties of every query, on the keep and on generated storeys.

use fastrand::Rng;
use navbake_build::{GateSpec, MapFile, Options, Recipe, Silent, Volume, bake};
use navbake_runtime::{Path, Scratch};

use crate::level::{CONVENTIONS, Level, area, link, metres, open};
use crate::{every_query, properties};

/// Rolling ground over four tiles, with blocks, ramps up to decks, and boxes and links of each kind.
pub fn storeys(seed: u64, side: f64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let swell = rng.f64();
    let hill = |x: f64, z: f64| [x, swell * ((x / 7.0).sin() + (z / 5.0).cos() - 2.0) / 2.0, z];
    let mut level = Level::new().settings(|settings| {
        (settings.max_drop, settings.max_climb_up) = (5.0, 2.5);
        settings.grid_size = [None, Some(6.0)][rng.usize(..2)];
    });
    let step = side / 12.0;
    for (x, z) in (0..144).map(|at| (f64::from(at % 12) * step, f64::from(at / 12) * step)) {
        let [a, b, c, d] =
            [hill(x, z), hill(x, z + step), hill(x + step, z + step), hill(x + step, z)];
        level = level.face(&[a, b, c]).face(&[a, c, d]);
    }
    for index in 0..(side * side / 130.0) as usize {
        let [x, z] = [rng.f64() * (side - 20.0), rng.f64() * (side - 8.0)];
        let [width, depth, y] = [8.0, 8.0, 5.0].map(|most| 0.3 + rng.f64() * most);
        level = match index % 3 {
            0 => level
                .ramp([x, z, x + 9.0, z + 4.0], -0.5, y)
                .floor([x + 9.0, z, x + 20.0, z + 8.0], y),
            _ => level.block([x + width, z, x + 2.0 * width, z + depth], -2.0, y),
        };
    }
    let bare = level.bake();
    level.with(|recipe| furnish(recipe, &bare.bytes, &mut rng))
}

/// Adds gates, areas and links at random places of a navmesh that was baked without them.
pub fn furnish(recipe: &mut Recipe, bare: &[u8], rng: &mut Rng) {
    let mesh = open(bare);
    let somewhere = |rng: &mut Rng| {
        let polygon = mesh.polygon(rng.u32(..mesh.polygon_count())).unwrap();
        metres(&mesh, mesh.centre(polygon).unwrap().position).as_dvec3()
    };
    for index in 0..8 {
        let centre = somewhere(rng);
        let half =
            glam::DVec3::from([(); 3].map(|()| [0.0, 1.0, 12.0][rng.usize(..3)] * rng.f64()));
        let volume = Volume { min: (centre - half).into(), max: (centre + half).into() };
        match index % 2 {
            // A gate of two boxes, which overlap.
            0 => recipe.gates.extend([[1.0, 0.5], [0.5, 1.0]].map(|[below, above]| {
                let [min, max] = [centre - half * below, centre + half * above].map(Into::into);
                GateSpec::new(format!("gate-{index}"), Volume { min, max })
            })),
            _ => recipe.areas.push(area(&format!("area-{index}"), 0.5 + 4.0 * rng.f64(), volume)),
        }
    }
    for (kind, cost) in [("teleport", Some(0.0)), ("ladder", None), ("lift", Some(5.0))] {
        let mut link = link(kind, somewhere(rng).into(), somewhere(rng).into(), cost);
        link.two_way = rng.bool();
        recipe.links.push(link);
    }
}

fn bake_recipe(recipe: &Recipe) -> Vec<u8> {
    bake(recipe, &Options::default(), &Silent).unwrap().bytes
}

/// How many seeds a property is tried with: `usual`, times `NAVBAKE_TEST_EFFORT` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("NAVBAKE_TEST_EFFORT").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn every_query_holds_on_the_keep() {
    let file = MapFile::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/keep.toml"));
    let bytes = bake_recipe(&file.unwrap().agents[0].recipe);
    seeds(1).for_each(|seed| properties::check("the keep", open(&bytes), seed, 400));
}

#[test]
fn every_query_holds_on_storeys_in_any_convention() {
    // These seeds have rare cases, such as a walk along a portal or a corner on a full step.
    let rare = [
        111, 117, 139, 145, 154, 200, 211, 234, 242, 311, 359, 408, 410, 461, 526, 557, 653, 937,
        951, 1083, 1552, 1653, 1685, 1719, 1932, 1987, 2031, 2045, 2078, 2187, 2382, 2398, 2413,
        2528, 2581, 2594, 2834, 3081, 3163, 3309, 3317, 3554, 3667, 3746, 3953, 4316, 4383, 4609,
        4794,
    ];
    for seed in seeds(10).chain(rare) {
        let convention = CONVENTIONS[seed as usize % CONVENTIONS.len()];
        let map = storeys(seed, 60.0).bake_in(convention);
        properties::check(&format!("{convention:?}"), map.mesh(), seed, 160);
    }
}

#[test]
fn a_batch_gives_what_single_calls_do() {
    let mut outcomes = std::collections::HashSet::new();
    for seed in seeds(3) {
        let map = storeys(seed, 60.0).bake_in(CONVENTIONS[seed as usize % CONVENTIONS.len()]);
        let (mesh, mut rng, mut scratch) = (map.mesh(), Rng::with_seed(seed), Scratch::new());
        let filter = every_query::strict_filter(&mesh);
        for mesh in [mesh, mesh.with_exact_range(0.0).unwrap(), mesh.with_filter(&filter).unwrap()]
        {
            for count in 0..14 {
                let mut end = || match rng.u8(..16) {
                    0 => [f32::NAN; 3],
                    1 => [1e9; 3],
                    _ => every_query::pair(&mesh, rng.u32(..)).unwrap()[0].position,
                };
                let ends = Vec::from_iter((0..count).map(|_| [end(), end()]));
                let (mut together, mut path) = (Vec::new(), Path::new());
                mesh.find_paths(&ends, &mut scratch, |it| {
                    together.push(it.map(|it| it.corners().to_vec()))
                });
                let alone = ends.iter().map(|&[from, to]| {
                    mesh.find_path(from, to, &mut path).map(|()| path.corners().to_vec())
                });
                assert_eq!(together, Vec::from_iter(alone), "seed {seed}: {ends:?}");
                outcomes.extend(together.into_iter().map(|it| format!("{:?}", it.map(drop))));
            }
        }
    }
    assert_eq!(outcomes.len(), 4, "found, unreachable, off the mesh and invalid: {outcomes:?}");
}

#[test]
fn no_portal_crosses_a_cliff_where_a_lower_floor_shows_through_a_crack() {
    for seed in [18, 114, 123, 230, 279, 290, 328, 376].into_iter().chain(seeds(1)) {
        let map = storeys(seed, 60.0).bake_in(CONVENTIONS[seed as usize % CONVENTIONS.len()]);
        properties::check("storeys", map.mesh(), seed, 0);
    }
}

#[test]
fn every_query_holds_where_positions_are_rounded_to_millimetres() {
    for seed in seeds(2) {
        let map = storeys(seed, 60.0).bake_in(CONVENTIONS[1]);
        properties::check("10 km away", open(&map.bytes), seed, 160);
    }
}

#[test]
#[ignore = "tries the levels that NAVBAKE_TEST_LEVELS lists, as PATH lists folders"]
fn every_query_holds_on_other_levels() {
    let mut broken = false;
    for path in std::env::split_paths(&std::env::var_os("NAVBAKE_TEST_LEVELS").unwrap()) {
        let mut recipe = Recipe::new([&path]);
        recipe.settings.max_drop = 6.0;
        let bare = bake_recipe(&recipe);
        furnish(&mut recipe, &bare, &mut Rng::with_seed(1));
        for (state, bytes) in [("bare", bare), ("furnished", bake_recipe(&recipe))] {
            let report = properties::faults(open(&bytes), 1, seeds(100).end as usize);
            println!("{}, {state}\n{report}", path.display());
            broken |= !report.is_empty();
        }
    }
    assert!(!broken);
}
