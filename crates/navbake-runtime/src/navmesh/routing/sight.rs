//! Whether one spot can be walked to in a straight line from another.
//!
//! Every path and every steering call asks this, so it reads only portals. A line that grazes a
//! vertex is left to the slower [`trace`](crate::navmesh::moving::trace).

use std::hint::select_unpredictable;

use super::cost::Cost;
use super::funnel::{Bend, Slack};
use crate::navmesh::moving::walks_onto;
use crate::navmesh::point::Spot;
use crate::navmesh::terrain::{Passable, Portal, Terrain};

/// What the straight line costs, if it is clear.
#[inline]
pub fn sight(terrain: Terrain<impl Passable>, ends @ [from, to]: [Spot; 2]) -> Option<Cost> {
    let line = to.point - from.point;
    let tolerance = terrain.frame.tolerance();
    let slack = tolerance * (line.x.abs() + line.z.abs());
    // The share of the line that is left, and what the rest has cost for each unit of its length.
    let (mut polygon, mut ahead, mut level, mut climb) = (from.polygon, 1.0, 0.0, 0.0);
    for _ in 0..terrain.polygon_count() {
        let mut walk_until = |left: f32| {
            let cost = (std::mem::replace(&mut ahead, left) - left) * terrain.price(polygon);
            (level, climb) = (level + cost, climb + cost * terrain.steepness(polygon));
        };
        if polygon == to.polygon {
            walk_until(0.0);
            let length = line.dot(line).sqrt();
            return Some(Cost {
                level: (level * length).min(f32::MAX),
                most_climb: climb * length,
            });
        }
        let across = |end| line.cross(end - from.point);
        // Which portal the line meets cannot be foreseen, so it is chosen with no branch.
        let (exits, vertices) = terrain.exits_and_vertices(polygon);
        let met = exits.iter().fold(None, |met, exit| {
            let Portal { left, right, .. } = Portal::new(*exit, vertices);
            let is_met =
                (across(left) >= -slack) & (across(right) <= slack) & exit.link().is_none();
            select_unpredictable(is_met & terrain.may_take(polygon, *exit), Some(exit), met)
        });
        let portal @ Portal { left, right, .. } = Portal::new(*met?, vertices);
        let beyond = (to.point - right).cross(left - right);
        if !((across(left) > slack) & (across(right) < -slack) & (beyond > 0.0)) {
            break;
        }
        walk_until(beyond / (across(left) - across(right)));
        polygon = portal.polygon();
    }
    grazing(terrain, ends)
}

#[cold]
fn grazing(terrain: Terrain<impl Passable>, ends @ [from, to]: [Spot; 2]) -> Option<Cost> {
    let bends = ends.map(|end| Bend::new(end, Slack::None, 0));
    walks_onto(terrain, from, to).then(|| Cost::of(terrain, &bends))
}
