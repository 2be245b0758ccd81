//! How long queries take.

use std::hint::black_box;

use navbake_bench::{Detour, Result, Sampler};
use navbake_runtime::{Location, Navmesh, Path, Polygon, Reach, Scratch};

use super::{Pair, Pairs, alone, medians, nanoseconds, percentile, seconds, speed};
use crate::Args;

/// Enough points that the branch predictor cannot learn them.
const POINTS: usize = 100_000;
/// How far the mesh is looked for from a position that is off it.
const WIDE: f32 = 30.0;

pub fn compare(args: &Args, mesh: &Navmesh, detour: &mut Detour, pairs: &Pairs) -> Result<()> {
    let kinds = [
        ("Far paths", &pairs.far),
        ("Chases", &pairs.chases),
        ("Near, any way round", &pairs.near),
    ];
    let mut path = Path::new();
    for (name, pairs) in kinds.into_iter().filter(|(_, pairs)| !pairs.is_empty()) {
        let [peer, ours, peer_slow, ours_slow] = medians(args.rounds, || {
            Ok([
                nanoseconds(pairs, |&[from, to]| detour.find_path(from, to).is_some()),
                nanoseconds(pairs, |&[from, to]| mesh.find_path(from, to, &mut path)),
                slowest(pairs, |from, to| detour.find_path(from, to).is_some()),
                slowest(pairs, |from, to| mesh.find_path(from, to, &mut path).is_ok()),
            ])
        })?;
        speed(&format!("{name}, mean µs"), ours / 1e3, peer / 1e3);
        speed(&format!("{name}, 99th percentile µs"), ours_slow / 1e3, peer_slow / 1e3);
        if std::ptr::eq(pairs, kinds[0].1) {
            beside_a_far_path(args, mesh, pairs, peer)?;
        }
    }
    if !pairs.parted.is_empty() {
        let [peer, ours] = medians(args.rounds, || {
            Ok([
                nanoseconds(&pairs.parted, |&[from, to]| {
                    detour.find_partial_path(from, to).is_some()
                }),
                nanoseconds(&pairs.parted, |&[from, to]| {
                    mesh.find_partial_path(from, to, &mut path)
                }),
            ])
        })?;
        speed("A partial path to another island, µs", ours / 1e3, peer / 1e3);
    }
    locating(args, mesh, detour)?;
    let [random, along] = next_hop(args, mesh)?;
    alone("next_hop, random pairs, ns", random);
    alone("next_hop, along a path, ns", along);
    Ok(())
}

/// The calls that Detour has only a whole path for, which takes it `peer` nanoseconds.
fn beside_a_far_path(args: &Args, mesh: &Navmesh, pairs: &[Pair], peer: f64) -> Result<()> {
    let mut sampler = Sampler::new(*mesh, args.seed)?;
    let agents: Vec<[Location; 2]> = (0..POINTS).map(|_| sampler.pair()).collect::<Result<_>>()?;
    let (mut path, mut scratch) = (Path::new(), Scratch::new());
    let [batched, relaxed, steer] = medians(args.rounds, || {
        Ok([
            nanoseconds(&[pairs], |pairs| {
                mesh.find_paths(pairs, &mut scratch, |it| drop(black_box(it)))
            }) / pairs.len() as f64,
            nanoseconds(pairs, |&[from, to]| {
                mesh.find_path(from, to, &mut path).and(mesh.relax(&mut path, u32::MAX))
            }),
            nanoseconds(&agents, |&[at, goal]| {
                mesh.steer(at.position, Some(at.polygon), goal, &mut scratch)
            }),
        ])
    })?;
    speed("Far paths, in a batch, mean µs", batched / 1e3, peer / 1e3);
    speed("Far paths, fully relaxed, mean µs", relaxed / 1e3, peer / 1e3);
    speed("One steering call against a far path, µs", steer / 1e3, peer / 1e3);
    Ok(())
}

fn locating(args: &Args, mesh: &Navmesh, detour: &mut Detour) -> Result<()> {
    let mut sampler = Sampler::new(*mesh, args.seed)?;
    let points = (0..POINTS).map(|_| Ok(sampler.point()?.position));
    let points: Vec<[f32; 3]> = points.collect::<Result<_>>()?;
    let scatter = |point: &[f32; 3]| point.map(|at| at + (sampler.fraction() - 0.5) * WIDE);
    let scattered: Vec<[f32; 3]> = points[..POINTS / 10].iter().map(scatter).collect();
    let wide = mesh.with_reach(Reach { sideways: WIDE, up: WIDE, down: WIDE })?;
    let [peer, locate, closest, peer_wide, closest_wide] = medians(args.rounds, || {
        let peer = nanoseconds(&points, |&point| detour.nearest(point));
        let usual = detour.set_extents([WIDE; 3]);
        let peer_wide = nanoseconds(&scattered, |&point| detour.nearest(point));
        detour.set_extents(usual);
        Ok([
            peer,
            nanoseconds(&points, |&point| mesh.locate(point)),
            nanoseconds(&points, |&point| mesh.closest_point(point)),
            peer_wide,
            nanoseconds(&scattered, |&point| wide.closest_point(point)),
        ])
    })?;
    speed("locate against findNearestPoly, ns", locate, peer);
    speed("closest_point against findNearestPoly, ns", closest, peer);
    speed(&format!("The same off the ground, with extents of {WIDE}, ns"), closest_wide, peer_wide);
    Ok(())
}

/// The 99th percentile of single queries' nanoseconds.
fn slowest(pairs: &[Pair], mut query: impl FnMut([f32; 3], [f32; 3]) -> bool) -> f64 {
    percentile(pairs.iter().map(|&[from, to]| seconds(|| query(from, to)).0 * 1e9), 0.99)
}

/// The nanoseconds of `next_hop` for random pairs, and for each hop of a walk to the goal.
pub fn next_hop(args: &Args, mesh: &Navmesh) -> Result<[f64; 2]> {
    let mut sampler = Sampler::new(*mesh, args.seed)?;
    let pairs: Vec<[Polygon; 2]> =
        (0..POINTS).map(|_| Ok(sampler.pair()?.map(|end| end.polygon))).collect::<Result<_>>()?;
    let walk = |&[from, goal]: &[Polygon; 2]| {
        std::iter::successors(Some(from), |&at| Some(mesh.next_hop(at, goal).ok()??.polygon))
            .count()
    };
    let walks = &pairs[..POINTS / 50];
    let calls = walks.iter().map(walk).sum::<usize>() as f64 / walks.len() as f64;
    medians(args.rounds, || {
        Ok([
            nanoseconds(&pairs, |&[from, goal]| mesh.next_hop(from, goal)),
            nanoseconds(walks, walk) / calls,
        ])
    })
}
