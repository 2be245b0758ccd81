//! Straight lines along the surface.
//!
//! A path's legs run from wall corner to wall corner, so a line that grazes a vertex is the usual
//! case. A vertex within rounding of the line counts as on it, and the line may go on through any
//! polygon that can be reached by turning round that vertex.

use crate::navmesh::point::{Point, Spot};
use crate::navmesh::scratch::Found;
use crate::navmesh::terrain::{Edge, Passable, Terrain};

/// Where a line stopped.
pub struct Trace {
    pub polygon: u32,
    pub fraction: f64,
    /// The wall that it met, with the navmesh on its left. At a vertex, the far ends of both walls.
    pub wall: Option<[Point; 2]>,
    /// The vertex between those two walls.
    vertex: Option<Point>,
    /// How far to the left of the line the farthest vertex that it grazed is, in tolerances.
    grazed: f32,
}

/// A line, with distances along and across it scaled by its length.
struct Line {
    from: Point,
    to: Point,
    direction: [f64; 2],
    /// The length, squared: where the line ends.
    end: f64,
    tolerance: f64,
    /// The tolerance, unscaled.
    slack: f32,
}

/// Where a line leaves a polygon.
enum Way {
    Side(Edge),
    Vertex(Point),
}

/// What a line does after a polygon.
enum Next {
    Enters(u32),
    /// It ends on a wall of this polygon.
    Ends(u32),
    Stops([Point; 2]),
}

impl Trace {
    /// Where the line stopped. Rounding moves that point, so if a vertex was only just grazed, it is
    /// put a hair to that side. The line back then grazes the vertex too.
    pub fn end(&self, [from, to]: [Point; 2], tolerance: f32) -> Point {
        let end = from.lerp(to, self.fraction);
        match self.wall.is_some() && self.grazed.abs() > 0.5 {
            true => end + (to - from).left() * (tolerance / 2.0).copysign(self.grazed),
            false => end,
        }
    }

    /// The wall's normal. At a vertex, that of the wall which the line meets more squarely.
    pub fn normal(&self, direction: Point) -> Point {
        let Some([start, end]) = self.wall else { return Point::default() };
        let Some(vertex) = self.vertex else { return (end - start).left() };
        let [a, b] = [vertex - start, end - vertex].map(Point::left);
        if a.dot(direction) <= b.dot(direction) { a } else { b }
    }
}

impl Line {
    #[inline]
    fn new(terrain: Terrain<impl Passable>, from: Point, to: Point) -> Self {
        let direction @ [x, z] = from.to(to);
        let end = x * x + z * z;
        let slack = terrain.frame.tolerance();
        Self { from, to, direction, end, tolerance: f64::from(slack) * end.sqrt(), slack }
    }

    /// Rounding turns a short line that runs along a wall, and the wall's far end then seems to
    /// be across it. So the end of the line is tested against the wall too.
    #[inline]
    fn ends_on(&self, wall: &Edge) -> bool {
        self.to.onto_segment(wall.start, wall.end).distance(self.to) <= self.slack
    }

    /// How far to the left of the line a point is, and how far along it.
    #[inline]
    fn measure(&self, point: Point) -> (f64, f64) {
        let ([x, z], [dx, dz]) = (self.from.to(point), self.direction);
        (dx * z - dz * x, dx * x + dz * z)
    }
}

/// Whether a line that met no wall ended on the floor of `to`.
pub fn arrived(terrain: Terrain<impl Passable>, trace: &Trace, to: Spot) -> bool {
    let height = |polygon| terrain.on_ground(polygon, to.point).point.y;
    let is_level = |polygon| {
        polygon == to.polygon
            || (height(polygon) - height(to.polygon)).abs() <= terrain.surface.step()
    };
    trace.wall.is_none()
        && find_at(terrain, Spot { polygon: trace.polygon, ..to }, is_level).is_some()
}

/// The polygon that a straight walk ends on, if it gets to `to`.
pub fn walk_to(terrain: Terrain<impl Passable>, from: Spot, to: Spot) -> Option<u32> {
    let trace = trace(terrain, from, to.point, |_, _| ());
    arrived(terrain, &trace, to).then_some(trace.polygon)
}

/// Whether a straight walk gets onto the very polygon of `to`, and not one that only touches it.
pub fn walks_onto(terrain: Terrain<impl Passable>, from: Spot, to: Spot) -> bool {
    let Trace { polygon, wall, .. } = trace(terrain, from, to.point, |_, _| ());
    wall.is_none() && find_at(terrain, Spot { polygon, ..to }, |it| it == to.polygon).is_some()
}

/// Finds a polygon among a spot's own and those that can be stepped onto there without moving.
pub fn find_at(
    terrain: Terrain<impl Passable>,
    Spot { polygon, point }: Spot,
    is_wanted: impl Fn(u32) -> bool,
) -> Option<u32> {
    let (mut round, slack) = (Found::new(polygon), 4.0 * terrain.frame.tolerance());
    loop {
        let polygon = round.next()?;
        if is_wanted(polygon) {
            return Some(polygon);
        }
        let portals = terrain.portals(polygon).filter(|it| it.link().is_none());
        portals.filter(|it| it.touches(point, slack)).for_each(|it| round.add(it.polygon()));
    }
}

/// Follows a line, and tells `visit` each polygon with the fraction at which the line leaves it.
#[inline]
pub fn trace(
    terrain: Terrain<impl Passable>,
    from: Spot,
    to: Point,
    mut visit: impl FnMut(u32, f64),
) -> Trace {
    let line = Line::new(terrain, from.point, to);
    let (mut polygon, mut fraction) = (from.polygon, 0.0);
    // A line crosses a polygon once. Coming back to a landmark, as in Brent's test, is damage.
    let (mut landmark, mut crossed) = (polygon, 0u64);
    let mut grazed = 0.0_f32;
    let (wall, vertex) = loop {
        let way = way_out(terrain, polygon, &line);
        let along = way.as_ref().map_or(0.0, |&(along, _)| along);
        let next = match &way {
            _ if along >= line.end - line.tolerance => Next::Ends(polygon),
            Some((_, Way::Side(Edge { beyond: Some(next), .. }))) => Next::Enters(*next),
            Some((_, Way::Side(wall))) if line.ends_on(wall) => Next::Ends(polygon),
            Some((_, Way::Side(wall))) => Next::Stops([wall.start, wall.end]),
            Some((_, Way::Vertex(vertex))) => turn(terrain, polygon, *vertex, along, &line),
            None => Next::Stops([from.point; 2]),
        };
        let vertex = if let Some((_, Way::Vertex(vertex))) = way { Some(vertex) } else { None };
        if let (Some(vertex), Next::Enters(_)) = (vertex, &next) {
            let aside = (line.measure(vertex).0 / line.tolerance) as f32;
            grazed = if aside.abs() > grazed.abs() { aside } else { grazed };
        }
        let mut until = (along / line.end).max(fraction);
        if let Next::Ends(last) = next {
            if last != polygon {
                visit(polygon, until);
                polygon = last;
            }
            until = 1.0;
        }
        visit(polygon, until);
        fraction = until;
        match next {
            Next::Enters(next) if next != landmark => polygon = next,
            Next::Enters(_) => break (Some([from.point; 2]), None),
            Next::Ends(_) => break (None, None),
            Next::Stops(wall) => break (Some(wall), vertex),
        }
        crossed += 1;
        if crossed.is_power_of_two() {
            landmark = polygon;
        }
    };
    Trace { polygon, fraction, wall, vertex, grazed }
}

/// How far along the line it leaves a polygon, and by what. `None` if it misses the polygon.
#[inline]
fn way_out(terrain: Terrain<impl Passable>, polygon: u32, line: &Line) -> Option<(f64, Way)> {
    let mut grazed: Option<(f64, Point)> = None;
    for edge in terrain.edges(polygon) {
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
    terrain: Terrain<impl Passable>,
    polygon: u32,
    vertex: Point,
    along: f64,
    line: &Line,
) -> Next {
    let goes_on = |polygon| way_out(terrain, polygon, line).is_some_and(|(next, _)| next > along);
    let mut walls = [vertex; 2];
    for (wall, leaving) in walls.iter_mut().zip([false, true]) {
        let ends =
            |edge: &Edge| if leaving { [edge.start, edge.end] } else { [edge.end, edge.start] };
        let mut at = polygon;
        for _ in 0..terrain.polygon_count().min(MAX_POLYGONS_AT_A_VERTEX) {
            let Some(edge) = terrain.edges(at).find(|edge| ends(edge)[0].same_place(vertex)) else {
                break;
            };
            match edge.beyond {
                Some(next) if next == polygon => break,
                Some(next) if goes_on(next) => return Next::Enters(next),
                Some(next) => at = next,
                None if line.ends_on(&edge) => return Next::Ends(at),
                None => {
                    *wall = ends(&edge)[1];
                    break;
                }
            }
        }
    }
    // A side may be so short that its two ends are one vertex, to rounding.
    let here = line.from.lerp(line.to, along / line.end);
    let is_met = |polygon| terrain.ring(polygon).clamp(here).distance(here) <= line.slack;
    find_at(terrain, Spot { polygon, point: vertex }, |it| goes_on(it) && is_met(it))
        .map_or(Next::Stops(walls), Next::Enters)
}

/// Bounds a turn in a damaged blob. Real meshes have a handful.
pub const MAX_POLYGONS_AT_A_VERTEX: u32 = 4096;
