//! Moves a point onto the ground: at once where one floor is underfoot, else by weighing floors.

use super::nearest::best_within_reach;
use super::{Reach, stand_clear};
use crate::error::Result;
use crate::navmesh::moving::trace;
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::terrain::{Passable, Terrain};
use crate::{Location, QueryError};

#[inline]
pub fn locate(terrain: Terrain<impl Passable>, reach: &Reach, point: Point) -> Result<u32> {
    let step = terrain.surface.step();
    Ok(terrain.base(match guess(terrain, point) {
        // The cell's range of heights mostly spares a look at the ground.
        Some((polygon, [low, high]))
            if (high <= step.min(reach.up)) & (-low <= step.min(reach.down)) =>
        {
            polygon
        }
        _ => snap_slowly(terrain, reach, point)?.polygon,
    }))
}

#[inline]
pub fn snap(terrain: Terrain<impl Passable>, reach: &Reach, point: Point) -> Result<Spot> {
    let spot = guess(terrain, point).map(|(polygon, _)| terrain.on_ground(polygon, point));
    match spot.filter(|spot| is_within_step(terrain, reach, point, spot.point)) {
        Some(spot) => Ok(spot),
        None => weigh_floors(terrain, reach, point),
    }
}

/// In the common case both ends take each stage together, so that their reads overlap.
#[inline]
pub fn snap_ends(terrain: Terrain<impl Passable>, from: Point, to: Point) -> Result<[Spot; 2]> {
    if terrain.is_open()
        && let (Some((start, _)), Some((goal, _))) = (guess(terrain, from), guess(terrain, to))
    {
        let [start_ring, goal_ring] = [terrain.ring(start), terrain.ring(goal)];
        goal_ring.prefetch_ground();
        let ends = [
            Spot { polygon: start, point: start_ring.ground(from) },
            Spot { polygon: goal, point: goal_ring.ground(to) },
        ];
        let is_level =
            |point, end: Spot| is_within_step(terrain, &terrain.policy().reach, point, end.point);
        if is_level(from, ends[0]) & is_level(to, ends[1]) {
            return Ok(ends);
        }
    }
    Ok([snap_start(terrain, from)?, snap_goal(terrain, to)?])
}

/// An agent that is well inside barred ground starts there, and not on another floor or beyond a door.
#[inline]
pub fn snap_start(terrain: Terrain<impl Passable>, point: Point) -> Result<Spot> {
    let reach = &terrain.policy().reach;
    let baked = snap(terrain.open(), reach, point)?;
    Ok(stand_clear(terrain, terrain.piece_at(baked.polygon, baked.point)))
}

/// A goal that does more than lean on barred ground stays there, and so is unreachable rather than
/// quietly moved.
#[inline]
pub fn snap_goal(terrain: Terrain<impl Passable>, point: Point) -> Result<Spot> {
    Ok(beside_obstacles(terrain, snap_start(terrain, point)?))
}

/// A goal may stand closer to an obstacle than the agent can, as it may to a wall. It is then moved
/// out on its own floor, within reach.
#[inline]
pub fn beside_obstacles(terrain: Terrain<impl Passable>, goal: Spot) -> Spot {
    if !terrain.is_covered(goal.polygon) {
        return goal;
    }
    let (sideways, step) = (terrain.policy().reach.sideways, terrain.surface.step());
    let level = step.max(sideways.min(terrain.locator.default_reach().up - step));
    best_within_reach(terrain, &Reach { sideways, up: level, down: level }, goal.point)
        .unwrap_or(goal)
}

/// A caller's location, checked. One that has strayed a little from its polygon is followed.
#[inline]
pub fn admit(terrain: Terrain<impl Passable>, location: Location) -> Result<Spot> {
    let Spot { polygon, point } = terrain.open().spot(location)?;
    let spot = match terrain.open().ring(polygon).contains(point) {
        true => terrain.piece_at(polygon, point),
        false => follow_stray(terrain, polygon, point)?,
    };
    Ok(stand_clear(terrain, spot))
}

#[cold]
fn follow_stray(terrain: Terrain<impl Passable>, polygon: u32, point: Point) -> Result<Spot> {
    let border = terrain.open().ring(polygon).border(point);
    let distance = border.distance(point);
    if distance <= terrain.frame.tolerance() {
        return Ok(terrain.piece_at(polygon, point));
    }
    if distance > terrain.locator.default_reach().sideways.max(terrain.frame.metre()) {
        return Err(QueryError::OffMesh);
    }
    let trace = trace(terrain, terrain.piece_at(polygon, border), point, |_, _| ());
    Ok(terrain.on_ground(trace.polygon, border.lerp(point, trace.fraction)))
}

/// Whether a point that is over or under a polygon belongs to its floor.
pub fn is_floor_of(terrain: Terrain<impl Passable>, polygon: u32, point: Point) -> bool {
    let ground = terrain.on_ground(polygon, point).point;
    let level = |other: Point| (other.y - ground.y).abs() <= terrain.surface.step();
    level(point)
        || snap(terrain.open(), &terrain.policy().reach, point).is_ok_and(|spot| level(spot.point))
}

/// The ground of every floor that is straight under or over a point.
pub fn floors_at(terrain: Terrain<impl Passable>, point: Point) -> impl Iterator<Item = Spot> {
    (terrain.parts().locator.polygons_at(point))
        .filter(move |&base| terrain.open().ring(base).contains(point))
        .map(move |base| terrain.piece_at(base, point).polygon)
        .filter(move |&polygon| !terrain.is_barred(polygon))
        .map(move |polygon| terrain.on_ground(polygon, point))
}

/// The first open polygon under or over a point, and the least and the most that its ground is above.
#[inline(always)]
fn guess(terrain: Terrain<impl Passable>, point: Point) -> Option<(u32, [f32; 2])> {
    let (base, rise) = terrain.locator.guess(&terrain.surface, point)?;
    let polygon = terrain.piece_at(base, point).polygon;
    (base < terrain.frame.polygon_count() && !terrain.is_barred(polygon)).then_some((polygon, rise))
}

#[inline(never)]
fn snap_slowly(terrain: Terrain<impl Passable>, reach: &Reach, point: Point) -> Result<Spot> {
    snap(terrain, reach, point)
}

#[inline]
fn is_within_step(
    terrain: Terrain<impl Passable>,
    reach: &Reach,
    point: Point,
    ground: Point,
) -> bool {
    (ground.y - point.y).abs() <= terrain.surface.step()
        && is_within_height(terrain, reach, point, ground)
}

#[inline]
fn is_within_height(
    terrain: Terrain<impl Passable>,
    reach: &Reach,
    point: Point,
    ground: Point,
) -> bool {
    let slack = terrain.frame.height_tolerance(point);
    ground.y - point.y <= reach.up + slack && point.y - ground.y <= reach.down + slack
}

fn weigh_floors(terrain: Terrain<impl Passable>, reach: &Reach, point: Point) -> Result<Spot> {
    (floors_at(terrain, point).find(|spot| is_within_step(terrain, reach, point, spot.point)))
        .or_else(|| best_within_reach(terrain, reach, point))
        .ok_or(QueryError::OffMesh)
}
