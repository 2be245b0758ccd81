//! How long queries take.

use navbake_bench::{Detour, Result, Sampler};
use navbake_runtime::{Location, Navmesh, Path, Polygon, Scratch};

use super::{Pair, alone, medians, nanoseconds, percentile, seconds, speed};
use crate::Args;

/// Enough points that the branch predictor cannot learn them.
const POINTS: usize = 100_000;
/// The farthest apart that the ends of a short path are.
const SHORT: f32 = 30.0;

/// Prints the times, and gives the pairs that were routed.
pub fn compare(args: &Args, mesh: &Navmesh, detour: &mut Detour) -> Result<Vec<Pair>> {
    let mut sampler = Sampler::new(*mesh, args.seed)?;
    let mut path = Path::new();
    // A pair counts only if both sides finish it, and those left out are reported.
    let mut left_out = 0.0;
    let mut draw = |next: &mut dyn FnMut() -> Result<[Location; 2]>| -> Result<Vec<Pair>> {
        let mut pairs = (0..args.pairs)
            .map(|_| Ok(next()?.map(|end| end.position)))
            .collect::<Result<Vec<Pair>>>()?;
        pairs.retain(|&[from, to]| {
            mesh.find_path(from, to, &mut path).is_ok() && detour.find_path(from, to).is_some()
        });
        left_out += f64::from(args.pairs) - pairs.len() as f64;
        if pairs.is_empty() { Err("Detour finished none of the pairs".into()) } else { Ok(pairs) }
    };
    let long = draw(&mut || sampler.pair())?;
    let short = draw(&mut || sampler.near_pair(SHORT))?;
    alone("Pairs left out, since a side did not finish them", left_out);

    let points: Vec<Location> = (0..POINTS).map(|_| sampler.point()).collect::<Result<_>>()?;
    let agents: Vec<[Location; 2]> = (0..POINTS).map(|_| sampler.pair()).collect::<Result<_>>()?;
    let mut scratch = Scratch::new();
    let [
        peer,
        ours,
        relaxed,
        steer,
        peer_short,
        ours_short,
        peer_locate,
        locate,
        closest,
        peer_slow,
        ours_slow,
    ] = medians(args.rounds, || {
        Ok([
            nanoseconds(&long, |&[from, to]| detour.find_path(from, to).is_some()),
            nanoseconds(&long, |&[from, to]| mesh.find_path(from, to, &mut path)),
            nanoseconds(&long, |&[from, to]| {
                mesh.find_path(from, to, &mut path).and(mesh.relax(&mut path, u32::MAX))
            }),
            nanoseconds(&agents, |&[at, goal]| {
                mesh.steer(at.position, Some(at.polygon), goal, &mut scratch)
            }),
            nanoseconds(&short, |&[from, to]| detour.find_path(from, to).is_some()),
            nanoseconds(&short, |&[from, to]| mesh.find_path(from, to, &mut path)),
            nanoseconds(&points, |point| detour.nearest(point.position)),
            nanoseconds(&points, |point| mesh.locate(point.position)),
            nanoseconds(&points, |point| mesh.closest_point(point.position)),
            slowest(&long, |from, to| detour.find_path(from, to).is_some()),
            slowest(&long, |from, to| mesh.find_path(from, to, &mut path).is_ok()),
        ])
    })?;
    speed("Two positions to corners, mean µs", ours / 1e3, peer / 1e3);
    speed("The same, 99th percentile µs", ours_slow / 1e3, peer_slow / 1e3);
    speed(
        &format!("The same, ends within {SHORT} of each other, mean µs"),
        ours_short / 1e3,
        peer_short / 1e3,
    );
    speed("The same, fully relaxed, mean µs", relaxed / 1e3, peer / 1e3);
    speed("One steering call against a Detour path, µs", steer / 1e3, peer / 1e3);
    speed("locate against findNearestPoly, ns", locate, peer_locate);
    speed("closest_point against findNearestPoly, ns", closest, peer_locate);
    let [random, along] = next_hop(args, mesh)?;
    alone("next_hop, random pairs, ns", random);
    alone("next_hop, along a path, ns", along);
    Ok(long)
}

/// The 99th percentile of single queries' nanoseconds.
fn slowest(pairs: &[Pair], mut query: impl FnMut([f32; 3], [f32; 3]) -> bool) -> f64 {
    let mut pass =
        || percentile(pairs.iter().map(|&[from, to]| seconds(|| query(from, to)).0 * 1e9), 0.99);
    pass();
    pass()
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
