//! Straight lines along the surface.
//!
//! A path's legs run from wall corner to wall corner, so a line that grazes a vertex is the usual
//! case. A vertex within rounding of the line counts as on it, and the line may go on through any
//! polygon that can be reached by turning round that vertex.

use super::point::Point;
use super::ring::Edge;
use super::{Location, Navmesh, Spot};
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

/// Where a line stopped.
pub(super) struct Trace {
    pub polygon: u32,
    pub fraction: f64,
    /// The wall that it met, with the navmesh on its left. At a vertex, the far ends of both walls.
    pub wall: Option<[Point; 2]>,
    /// The cost of a unit of the distance covered.
    pub mean_price: f32,
}

/// A line, with distances along and across it scaled by its length.
struct Line {
    from: Point,
    direction: [f64; 2],
    /// The length, squared: where the line ends.
    end: f64,
    tolerance: f64,
}

/// Where a line leaves a polygon.
enum Way {
    Side(Edge),
    Vertex(Point),
}

impl Line {
    /// How far to the left of the line a point is, and how far along it.
    #[inline]
    fn measure(&self, point: Point) -> (f64, f64) {
        let ([x, z], [dx, dz]) = (self.from.to(point), self.direction);
        (dx * z - dz * x, dx * x + dz * z)
    }
}

impl Navmesh<'_> {
    /// Follows the surface in a straight line toward `to`, until it gets there or meets a wall.
    pub fn raycast(&self, from: Location, to: [f32; 3]) -> Result<Ray> {
        let (from, to) = (self.spot(from)?, self.point(to)?);
        let trace = self.trace(from, to, |_, _| ());
        let end = self.on_ground(trace.polygon, from.point.lerp(to, trace.fraction));
        let outcome = match trace.wall {
            Some(_) => RayOutcome::Wall,
            None if (end.point.y - to.y).abs() <= self.step() => RayOutcome::Clear,
            None if self.is_floor_of(trace.polygon, to) => RayOutcome::Clear,
            None => RayOutcome::OtherFloor,
        };
        let normal = trace.wall.map_or_else(Point::default, |[start, end]| (end - start).left());
        let normal = self.callers_axes(normal);
        Ok(Ray { outcome, fraction: trace.fraction as f32, end: self.location(end), normal })
    }

    /// Whether a line that met no wall ended on the floor of `to`.
    pub(super) fn arrived(&self, trace: &Trace, to: Spot) -> bool {
        let height = |polygon| self.ring(polygon).ground(to.point).y;
        trace.wall.is_none()
            && (trace.polygon == to.polygon
                || (height(trace.polygon) - height(to.polygon)).abs() <= self.step())
    }

    /// Follows a line, and tells `visit` each polygon with the fraction at which the line leaves it.
    #[inline]
    pub(super) fn trace(&self, from: Spot, to: Point, mut visit: impl FnMut(u32, f64)) -> Trace {
        let direction @ [x, z] = from.point.to(to);
        let end = x * x + z * z;
        let mut trace = Trace { polygon: from.polygon, fraction: 0.0, wall: None, mean_price: 0.0 };
        let mut price = 0.0;
        let mut pass = |trace: &mut Trace, fraction: f64| {
            let fraction = fraction.max(trace.fraction);
            price += (fraction - trace.fraction) * f64::from(self.price(trace.polygon));
            trace.fraction = fraction;
            visit(trace.polygon, fraction);
        };
        // A target far outside the navmesh must not blur the walls.
        let inside = |at: f32, min: f32, max: f32| at.max(min).min(max);
        let (min, max) = (Point::from(&self.header.min), Point::from(&self.header.max));
        let reached =
            Point { x: inside(to.x, min.x, max.x), z: inside(to.z, min.z, max.z), y: 0.0 };
        let tolerance = self.tolerance(from.point).max(self.tolerance(reached));
        let line =
            Line { from: from.point, direction, end, tolerance: f64::from(tolerance) * end.sqrt() };

        // A line crosses a polygon once, so only damage uses up the count.
        for _ in 0..=self.polygon_count() {
            let way = self.way_out(trace.polygon, &line);
            let along = way.as_ref().map_or(0.0, |&(along, _)| along);
            let in_side =
                |edge: &Edge| to.onto_segment(edge.start, edge.end).distance(to) <= tolerance;
            if along >= line.end - line.tolerance
                || matches!(&way, Some((_, Way::Side(edge))) if edge.beyond.is_none() && in_side(edge))
            {
                pass(&mut trace, 1.0);
                trace.mean_price = price as f32;
                return trace;
            }
            pass(&mut trace, along / line.end);
            let next = match way {
                Some((_, Way::Side(edge))) => edge.beyond.ok_or([edge.start, edge.end]),
                Some((_, Way::Vertex(vertex))) => self.turn(trace.polygon, vertex, along, &line),
                None => Err([from.point; 2]),
            };
            match next {
                Ok(polygon) => trace.polygon = polygon,
                Err(wall) => return Trace { wall: Some(wall), mean_price: price as f32, ..trace },
            }
        }
        Trace { wall: Some([from.point; 2]), ..trace }
    }

    /// How far along the line it leaves a polygon, and by what. `None` if it misses the polygon.
    #[inline]
    fn way_out(&self, polygon: u32, line: &Line) -> Option<(f64, Way)> {
        let mut grazed: Option<(f64, Point)> = None;
        for edge in self.edges(polygon) {
            let ((start_across, start_along), (end_across, end_along)) =
                (line.measure(edge.start), line.measure(edge.end));
            if (start_across < -line.tolerance) & (end_across > line.tolerance) {
                let fraction = start_across / (start_across - end_across);
                return Some((start_along + (end_along - start_along) * fraction, Way::Side(edge)));
            }
            if start_across.abs() <= line.tolerance
                && grazed.is_none_or(|(along, _)| start_along > along)
            {
                grazed = Some((start_along, edge.start));
            }
        }
        grazed.map(|(along, vertex)| (along, Way::Vertex(vertex)))
    }

    /// Turns both ways round a vertex, to the polygon that the line goes on through or to two walls.
    fn turn(
        &self,
        polygon: u32,
        vertex: Point,
        along: f64,
        line: &Line,
    ) -> Result<u32, [Point; 2]> {
        let goes_on = |polygon| self.way_out(polygon, line).is_some_and(|(next, _)| next > along);
        let mut walls = [vertex; 2];
        for (wall, leaving) in walls.iter_mut().zip([false, true]) {
            let ends =
                |edge: &Edge| if leaving { [edge.start, edge.end] } else { [edge.end, edge.start] };
            let mut at = polygon;
            for _ in 0..self.polygon_count().min(MAX_POLYGONS_AT_A_VERTEX) {
                let Some(edge) = self.edges(at).find(|edge| ends(edge)[0].same_place(vertex))
                else {
                    break;
                };
                match edge.beyond {
                    Some(next) if next == polygon => break,
                    Some(next) if goes_on(next) => return Ok(next),
                    Some(next) => at = next,
                    None => {
                        *wall = ends(&edge)[1];
                        break;
                    }
                }
            }
        }
        Err(walls)
    }
}

/// Bounds a turn in a damaged blob. Real meshes have a handful.
const MAX_POLYGONS_AT_A_VERTEX: u32 = 4096;
