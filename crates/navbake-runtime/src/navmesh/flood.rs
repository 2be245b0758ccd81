//! Queries that spread over the polygons inside a circle: the nearest wall, and sliding along walls.

use std::ops::ControlFlow;

use super::point::Point;
use super::ring::Edge;
use super::{Location, Navmesh, Scratch, Spot};
use crate::QueryError;
use crate::error::Result;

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

/// The nearest wall to a point that a flood has met so far.
struct Nearest {
    to: Point,
    distance: f32,
    found: Option<(Spot, Edge)>,
}

impl Nearest {
    fn consider(&mut self, polygon: u32, edge: Edge) {
        let point = self.to.onto_segment(edge.start, edge.end);
        let distance = point.distance(self.to);
        if edge.beyond.is_none() && distance < self.distance {
            (self.distance, self.found) = (distance, Some((Spot { polygon, point }, edge)));
        }
    }
}

impl Navmesh<'_> {
    /// The nearest wall of the same floor within `radius`. The border of barred ground is a wall.
    pub fn nearest_wall(
        &self,
        from: Location,
        radius: f32,
        scratch: &mut Scratch,
    ) -> Result<Option<Wall>> {
        let from = self.spot(from)?;
        if radius.is_nan() || radius < 0.0 {
            return Err(QueryError::InvalidArgument);
        }
        let mut nearest = Nearest { to: from.point, distance: radius.next_up(), found: None };
        self.flood(from.polygon, from.point, scratch, |polygon| {
            self.edges(polygon).for_each(|edge| nearest.consider(polygon, edge));
            ControlFlow::Continue(nearest.distance)
        });
        Ok(nearest.found.map(|(spot, edge)| {
            let on_wall = nearest.distance <= self.tolerance(from.point);
            let normal = if on_wall {
                (edge.end - edge.start).left()
            } else {
                (from.point - spot.point).unit()
            };
            Wall {
                distance: nearest.distance,
                point: self.location(self.on_ground(spot.polygon, spot.point)),
                normal: self.callers_axes(normal),
            }
        }))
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
        let (from, to) = (self.spot(from)?, self.point(to)?);
        let trace = self.trace(from, to, |_, _| ());
        let mut arrived =
            trace.wall.is_none().then_some(Spot { polygon: trace.polygon, point: to });
        let mut nearest = Nearest { to, distance: f32::INFINITY, found: None };
        if arrived.is_none() {
            let radius = from.point.distance(to) / 2.0 + self.tolerance(from.point);
            self.flood(from.polygon, from.point.lerp(to, 0.5), scratch, |polygon| {
                if self.ring(polygon).contains(to) {
                    arrived = Some(Spot { polygon, point: to });
                    return ControlFlow::Break(());
                }
                self.edges(polygon).for_each(|edge| nearest.consider(polygon, edge));
                ControlFlow::Continue(radius)
            });
        }
        let end = arrived.or(nearest.found.map(|(spot, _)| spot)).unwrap_or(from);
        Ok(self.location(self.on_ground(end.polygon, end.point)))
    }

    /// Visits polygons breadth first, through the portals within the radius that `visit` last gave.
    fn flood(
        &self,
        start: u32,
        centre: Point,
        scratch: &mut Scratch,
        mut visit: impl FnMut(u32) -> ControlFlow<(), f32>,
    ) {
        let Scratch { seen, pending, .. } = scratch;
        seen.clear();
        seen.insert(start, 0);
        pending.clear();
        pending.push(start);
        let mut next = 0;
        while let Some(&polygon) = pending.get(next)
            && let ControlFlow::Continue(radius) = visit(polygon)
        {
            next += 1;
            for edge in self.edges(polygon) {
                if let Some(beyond) = edge.beyond
                    && centre.onto_segment(edge.start, edge.end).distance(centre) <= radius
                    && seen.insert(beyond, 0).is_none()
                {
                    pending.push(beyond);
                }
            }
        }
    }
}
