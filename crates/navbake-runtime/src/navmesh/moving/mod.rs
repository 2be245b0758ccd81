//! Moving over the surface near one place: rays, slides, walls and random points.

mod flood;
mod random;
mod room;
mod trace;

pub(super) use self::flood::{Flood, foot};
pub(super) use self::room::{Berth, blur, retract, walls_at};
use self::trace::find_at;
pub(super) use self::trace::{arrived, trace, walk_to, walks_onto};
use super::locating::admit;
use super::locating::is_floor_of;
use super::point::{Point, Spot};
use super::terrain::{Passable, Terrain, on_terrain};
use super::{Location, Navmesh, Scratch};
use crate::QueryError;
use crate::error::Result;

/// How a ray ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RayOutcome {
    /// An agent can walk straight to the target.
    Clear,
    /// It met a wall, or ground that the filter bars.
    Wall,
    /// It got to the point under or over the target, but the target is not on that floor.
    OtherFloor,
}

/// The result of [`Navmesh::raycast`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// How it ended.
    pub outcome: RayOutcome,
    /// How much of the way it got, from 0 to 1.
    pub fraction: f32,
    /// Where it stopped, on the ground.
    pub end: Location,
    /// The wall's normal, pointing into the navmesh. Zero if it met none.
    pub normal: [f32; 3],
}

impl Ray {
    /// Whether an agent can walk straight to the target.
    pub fn is_clear(&self) -> bool {
        self.outcome == RayOutcome::Clear
    }
}

/// The result of [`Navmesh::nearest_wall`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// How far away it is, seen from above.
    pub distance: f32,
    /// Its nearest point, on the ground.
    pub point: Location,
    /// The direction from there into the navmesh.
    pub normal: [f32; 3],
}

impl Navmesh<'_> {
    /// Follows the surface in a straight line toward `to`, until it gets there or meets a wall.
    pub fn raycast(&self, from: Location, to: [f32; 3]) -> Result<Ray> {
        on_terrain!(self, |terrain| {
            Ok(raycast(terrain, admit(terrain, from)?, terrain.frame.point(to)?))
        })
    }

    /// Moves toward `to` and slides along any wall in the way, for the short moves of one tick.
    ///
    /// The result is the nearest point to `to` among the polygons that can be walked to inside the
    /// circle whose diameter is the move. The height of `to` is ignored.
    pub fn move_along(
        &self,
        from: Location,
        to: [f32; 3],
        scratch: &mut Scratch,
    ) -> Result<Location> {
        on_terrain!(self, |terrain| {
            let (from, to) = (admit(terrain, from)?, terrain.frame.point(to)?);
            Ok(terrain.location(flood::slide(terrain, from, to, &mut scratch.flood)))
        })
    }

    /// The nearest wall of the same floor within `radius`. The border of barred ground is a wall.
    pub fn nearest_wall(
        &self,
        from: Location,
        radius: f32,
        scratch: &mut Scratch,
    ) -> Result<Option<Wall>> {
        on_terrain!(self, |terrain| {
            let from = admit(terrain, from)?;
            if radius.is_nan() || radius < 0.0 {
                return Err(QueryError::InvalidArgument);
            }
            Ok(flood::nearest_wall(terrain, from, radius, &mut scratch.flood))
        })
    }

    /// A random point within `radius`, in 3D, that can be walked to without leaving that circle.
    ///
    /// `random` gives numbers from 0 to 1, and the same numbers give the same point. Points are
    /// spread evenly over every floor, unless very little of the circle can be walked on.
    pub fn random_point(
        &self,
        centre: Location,
        radius: f32,
        mut random: impl FnMut() -> f32,
    ) -> Result<Location> {
        on_terrain!(self, |terrain| {
            let centre = admit(terrain, centre)?;
            if !(0.0..f32::INFINITY).contains(&radius) {
                return Err(QueryError::InvalidArgument);
            }
            Ok(terrain.location(random::point_near(terrain, centre, radius, &mut random)?))
        })
    }

    /// A random point of all the ground that has a route from `from`, spread evenly by its area seen
    /// from above. `random` is as for [`Self::random_point`].
    pub fn random_point_anywhere(
        &self,
        from: Location,
        mut random: impl FnMut() -> f32,
        scratch: &mut Scratch,
    ) -> Result<Location> {
        let Scratch { router, wide_flood, .. } = scratch;
        on_terrain!(self, |terrain| {
            let from = admit(terrain, from)?;
            random::point_anywhere(terrain, from, &mut random, router, wide_flood)
                .map(|spot| terrain.location(spot))
        })
    }
}

fn raycast(terrain: Terrain<impl Passable>, from: Spot, to: Point) -> Ray {
    let trace = trace(terrain, from, to, |_, _| ());
    let end = trace.end([from.point, to], terrain.frame.tolerance());
    let mut end = terrain.on_ground(trace.polygon, end);
    let outcome = match trace.wall {
        Some(_) => RayOutcome::Wall,
        None if (end.point.y - to.y).abs() <= terrain.surface.step() => RayOutcome::Clear,
        // On a step's edge, the target may be on the far side.
        None => match find_at(terrain, end, |polygon| is_floor_of(terrain, polygon, to)) {
            Some(polygon) => {
                end = terrain.on_ground(polygon, end.point);
                RayOutcome::Clear
            }
            None => RayOutcome::OtherFloor,
        },
    };
    let normal = terrain.frame.direction(trace.normal(to - from.point));
    Ray { outcome, fraction: trace.fraction.abs() as f32, end: terrain.location(end), normal }
}
