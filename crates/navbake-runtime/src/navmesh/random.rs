//! A random point to wander to.

use super::point::Point;
use super::{Location, Navmesh, Spot};
use crate::QueryError;
use crate::error::Result;

/// Points of the circle that are tried before settling for a straight walk toward the last.
const TRIES: usize = 32;

impl Navmesh<'_> {
    /// A random point within `radius`, in 3D, that can be walked to without leaving that circle.
    ///
    /// `random` gives numbers from 0 to 1, and the same numbers give the same point. Points are
    /// spread evenly over the ground, unless very little of the circle can be walked on.
    pub fn random_point(
        &self,
        centre: Location,
        radius: f32,
        mut random: impl FnMut() -> f32,
    ) -> Result<Location> {
        let centre = self.spot(centre)?;
        if !(0.0..f32::INFINITY).contains(&radius) {
            return Err(QueryError::InvalidArgument);
        }
        // A circle much larger than the map would waste every try.
        let span = Point::from(&self.header.min).distance(Point::from(&self.header.max));
        let within = |spot: &Spot| spot.point.distance_3d(centre.point) <= radius;
        let mut point = centre.point;
        for _ in 0..TRIES {
            let [turn, area] = [random(), random()];
            if !(0.0..=1.0).contains(&turn) || !(0.0..=1.0).contains(&area) {
                return Err(QueryError::InvalidArgument);
            }
            let (z, x) = (turn * std::f32::consts::TAU).sin_cos();
            point = centre.point + Point { x, y: 0.0, z } * (radius.min(span) * area.sqrt());
            let mut floors = self.floors_at(point).filter(within);
            if let Some(spot) = floors.find(|spot| self.walks_within(centre, *spot, radius)) {
                return Ok(self.location(spot));
            }
        }
        let trace = self.trace(centre, point, |_, _| ());
        let end = self.on_ground(trace.polygon, centre.point.lerp(point, trace.fraction));
        Ok(self.location(Some(end).filter(within).unwrap_or(centre)))
    }

    /// Whether the route to a spot is a walk whose every portal touches the circle, or the spot is
    /// in sight: a cheap link or dear ground takes the route away from a walk that can be made.
    fn walks_within(&self, centre: Spot, goal: Spot, radius: f32) -> bool {
        let mut walk = self.tables.walk(centre.polygon, goal.polygon);
        let near = |step| self.portal(&step).touches(centre.point, radius);
        walk.all(|step| step.exit.link().is_none() && self.may_take(&step) && near(step))
            && walk.outcome().is_ok()
            || self.walk_to(centre, goal).is_some()
    }
}
