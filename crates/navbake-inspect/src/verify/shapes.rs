//! Checks the geometry of a navmesh, as its queries see it.

use glam::DVec2;
use navbake_runtime::{Location, Navmesh, Polygon, Reach, Side};
use rayon::prelude::*;

use super::{Flaw, Result, require};
use crate::map::{from_above, name_of};

pub(super) fn check(mesh: &Navmesh<'_>) -> Result {
    let (metre, origin) = (mesh.units_per_metre(), mesh.origin());
    require!(metre > 0.0 && metre.is_finite(), "section MESH: a metre is {metre} units");
    require!(origin.iter().all(|it| it.is_finite()), "section MESH: the origin is {origin:?}");
    let polygons: Vec<Polygon> = mesh.polygons().collect();
    let flaw = polygons.par_iter().find_map_first(|&polygon| {
        let Flaw(cause) = check_polygon(mesh, polygon).err()?;
        Some(Flaw(format!("{}: {cause}", name_of(mesh, polygon))))
    });
    flaw.map_or(Ok(()), Err)?;
    for (index, link) in mesh.links().enumerate() {
        require!(
            [link.from, link.to].into_iter().all(|end| lies_on(mesh, end)),
            "link {index}, of kind {:?}: an end is not on its polygon",
            link.kind
        );
    }
    Ok(())
}

/// How far rounding to `f32` may have moved a position.
fn tolerance(mesh: &Navmesh<'_>, position: [f32; 3]) -> f32 {
    let size = position.iter().map(|part| part.abs()).sum::<f32>();
    (size + 64.0 * mesh.units_per_metre()) * 4.0 * f32::EPSILON
}

fn check_polygon(mesh: &Navmesh<'_>, polygon: Polygon) -> Result {
    let sides: Vec<Side> = mesh.sides(polygon)?.collect();
    require!(sides.len() >= 3, "it has only {} sides", sides.len());
    let [min, max] = mesh.bounds();
    let mut vertices =
        sides.iter().map(|side| side.start).chain(mesh.ground_triangles(polygon)?.flatten());
    let is_inside = |vertex: [f32; 3]| {
        let slack = tolerance(mesh, vertex);
        slack.is_finite()
            && (0..3).all(|axis| (min[axis] - slack..=max[axis] + slack).contains(&vertex[axis]))
    };
    require!(vertices.all(is_inside), "a vertex lies outside the navmesh's bounds");

    let slack = sides.iter().map(|side| tolerance(mesh, side.start)).fold(0.0, f32::max);
    let ring: Vec<DVec2> = sides.iter().map(|side| from_above(mesh, side.start)).collect();
    require!(is_convex(&ring, slack.into()), "it is not convex, or runs the wrong way round");

    let ends = |side: &Side| [side.start, side.end].map(|end| from_above(mesh, end));
    for side in &sides {
        let (Some(neighbour), [start, end]) = (side.neighbour, ends(side)) else { continue };
        let mut back = mesh.sides(neighbour)?.filter(|back| back.neighbour == Some(polygon));
        require!(
            neighbour != polygon && back.any(|back| ends(&back) == [end, start]),
            "polygon {} does not have its portal the other way",
            neighbour.index()
        );
    }

    let height = slack + 0.25 * mesh.reach().up;
    let near = mesh.with_reach(Reach { sideways: slack, up: height, down: height })?;
    let found = near.closest_point(mesh.centre(polygon)?.position);
    require!(found.is_ok_and(|it| lies_on(mesh, it)), "the locating grid does not find it");
    Ok(())
}

/// No corner is dented by more than `slack`, and no side faces away from the middle.
fn is_convex(ring: &[DVec2], slack: f64) -> bool {
    let middle = ring.iter().sum::<DVec2>() / ring.len() as f64;
    let is_left = |a: DVec2, b: DVec2, c: DVec2| (b - a).perp_dot(c - a) >= -slack * a.distance(b);
    (0..ring.len()).all(|index| {
        let [a, b, c] = [0, 1, 2].map(|step| ring[(index + step) % ring.len()]);
        is_left(c, a, b) && is_left(a, b, middle)
    })
}

fn lies_on(mesh: &Navmesh<'_>, Location { polygon, position }: Location) -> bool {
    mesh.closest_point_on(polygon, position).is_ok_and(|ground| {
        let aside = from_above(mesh, ground.position).distance(from_above(mesh, position));
        let apart = glam::Vec3::from(ground.position).distance(position.into());
        let slack = tolerance(mesh, position);
        aside <= f64::from(slack) && apart <= slack + mesh.reach().down
    })
}
