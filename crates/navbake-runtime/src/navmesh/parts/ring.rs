//! One polygon's outline and ground.

use crate::format::{PORTAL_SIDE, STRIP_START, U16, VERTEX_MASK, Vertex};
use crate::navmesh::point::Point;
use crate::prefetch::prefetch;

/// The shape of a polygon. A damaged one has no corners.
#[derive(Clone, Copy, Default)]
pub struct Ring<'a> {
    pub(super) corners: &'a [U16],
    pub(super) strips: &'a [U16],
    /// The vertices of the polygon's grid.
    pub(super) vertices: &'a [Vertex],
}

impl<'a> Ring<'a> {
    /// A ring whose ground is a fan of its corners.
    #[inline]
    pub fn new(corners: &'a [U16], vertices: &'a [Vertex]) -> Self {
        Self { corners, strips: &[], vertices }
    }

    #[inline]
    fn vertex(&self, index: U16) -> Point {
        self.vertices
            .get(usize::from(index.get() & VERTEX_MASK))
            .map_or_else(Point::default, Point::from)
    }

    #[inline]
    fn corner(&self, index: usize) -> Point {
        self.vertex(self.corners.get(index).or(self.corners.first()).copied().unwrap_or_default())
    }

    #[inline]
    pub fn corners(self) -> impl Iterator<Item = Point> + use<'a> {
        self.corners.iter().map(move |&corner| self.vertex(corner))
    }

    #[inline]
    fn sides(self) -> impl Iterator<Item = [Point; 2]> + use<'a> {
        let mut start = self.corner(0);
        (0..self.corners.len()).map(move |index| {
            let end = self.corner(index + 1);
            [std::mem::replace(&mut start, end), end]
        })
    }

    /// Each side's ends, and whether it is a portal.
    #[inline]
    pub fn sides_and_portals(self) -> impl Iterator<Item = ([Point; 2], bool)> + use<'a> {
        self.sides().zip(self.corners.iter().map(|corner| corner.get() & PORTAL_SIDE != 0))
    }

    /// The mean of the corners.
    pub fn centre(self) -> Point {
        self.corners().fold(Point::default(), |sum, corner| sum + corner)
            * (1.0 / self.corners.len() as f32)
    }

    /// Whether the point is over or under the polygon. Rounding decides on its very border.
    #[inline]
    pub fn contains(self, point: Point) -> bool {
        let Some(&last) = self.corners.last() else { return false };
        let mut previous = self.vertex(last) - point;
        let (first, mut inside, mut is_round) = (previous, true, false);
        for corner in self.corners() {
            inside &= previous.cross(corner - point) >= 0.0;
            previous = corner - point;
            // From far away every cross product rounds to zero, but all corners lie on one side.
            is_round |= previous.dot(first) <= 0.0;
        }
        inside & is_round
    }

    /// The point itself if the polygon contains it, else the nearest point of the outline.
    pub fn clamp(self, point: Point) -> Point {
        if self.contains(point) {
            return point;
        }
        let border = self.border(point);
        if self.is_just_inside(point, border) { point } else { border }
    }

    /// Whether a point that is not contained lies inside the side that `border`, its nearest, is on.
    /// Rounding may turn a short side so that its line shaves a hair off the next one.
    #[inline]
    pub fn is_just_inside(self, point: Point, border: Point) -> bool {
        const HAIR: f32 = 1024.0 * f32::EPSILON;
        // How far inside a side the point is, if it lies square to it.
        let depth = |[a, b]: [Point; 2]| {
            let (side, offset) = (b - a, point - a);
            if (0.0..side.dot(side)).contains(&side.dot(offset)) { side.cross(offset) } else { 0.0 }
        };
        let is_inside = |side @ [a, b]: [Point; 2]| {
            point.onto_segment(a, b).same_place(border) && depth(side) > 0.0
        };
        // Beside a sharp tip, rounding may make the farther of its two sides the nearest.
        border.distance_squared(point) < HAIR * HAIR * point.dot(point)
            && self.sides().any(is_inside)
            && self.sides().all(|side| depth(side) >= 0.0)
    }

    /// The nearest point of the outline.
    pub fn border(self, point: Point) -> Point {
        nearest(point, self.sides())
    }

    /// How much longer a straight walk over the polygon is than it looks from above.
    pub fn climb(self, walk: [Point; 2]) -> f32 {
        // Paths run along walls, where rounding could put them outside every triangle.
        const KEPT: f32 = 0.998;
        let centre = self.centre();
        let [from, to] = walk.map(|end| centre + (end - centre) * KEPT);
        let (line, is_fan) = (to - from, self.strips.is_empty());
        let indices = if is_fan { self.corners } else { self.strips };
        let Some(([a, b], rest)) = indices.split_first_chunk() else { return 0.0 };
        let beside = |index| (self.vertex(index), line.cross(self.vertex(index) - from));
        let (mut a, mut b, mut climb, mut covered) = (beside(*a), beside(*b), 0.0, 0.0);
        for &index in rest {
            let c = beside(index);
            if (a.1 * b.1).min(a.1 * c.1) <= 0.0
                && (is_fan || index.get() & STRIP_START == 0)
                && let Some(triangle) = upright([a.0, b.0, c.0])
            {
                let [share, extra] = climb_over(triangle, from, line);
                (climb, covered) = (climb + share * extra, covered + share);
            }
            (a, b) = (if is_fan { a } else { b }, c);
        }
        // A walk along a side is in both of its triangles.
        climb / (f32::max(covered, 1.0) * KEPT)
    }

    /// The triangles that give the ground's height: stored ones, or else a fan.
    pub fn triangles(self) -> impl Iterator<Item = [Point; 3]> + use<'a> {
        let fan = if self.strips.is_empty() { 2..self.corners.len() } else { 0..0 };
        let stored = (self.strips.array_windows())
            .filter(|[_, _, last]| last.get() & STRIP_START == 0)
            .map(move |triangle| triangle.map(|index| self.vertex(index)));
        stored
            .chain(fan.map(move |last| [0, last - 1, last].map(|index| self.corner(index))))
            .filter_map(upright)
    }

    #[inline]
    pub fn prefetch_corners(self) {
        prefetch(self.corners, 0, 1);
    }

    #[inline]
    pub fn prefetch_ground(self) {
        prefetch(self.strips, 0, 1);
    }

    /// The point moved up or down onto the ground.
    #[inline]
    pub fn ground(self, point: Point) -> Point {
        Point { y: self.height(point).unwrap_or_else(|| self.border_height(point)), ..point }
    }

    /// The height of the triangle that holds a point. Each triangle shares two corners and a side
    /// with the one before it, so only the rest is worked out anew.
    #[inline]
    fn height(self, point: Point) -> Option<f32> {
        let is_fan = self.strips.is_empty();
        let ([a, b], rest) = if is_fan { self.corners } else { self.strips }.split_first_chunk()?;
        let from_point = |index| self.vertex(index) - Point { y: 0.0, ..point };
        let (mut a, mut b) = (from_point(*a), from_point(*b));
        let mut weight_c = a.cross(b);
        for &index in rest {
            let c = from_point(index);
            let (weight_a, weight_b) = (b.cross(c), c.cross(a));
            // The point is inside if no two weights differ in sign. A branch for each test would
            // often be mispredicted.
            let [first, second] = [weight_a * weight_b, weight_c * (weight_a + weight_b)];
            if (if first < second { first } else { second }) >= 0.0 {
                let area = weight_a + weight_b + weight_c;
                if area != 0.0 && (is_fan || index.get() & STRIP_START == 0) {
                    return Some(a.y + (weight_b * (b.y - a.y) + weight_c * (c.y - a.y)) / area);
                }
            }
            (a, b, weight_c) = if is_fan { (a, c, -weight_b) } else { (b, c, weight_a) };
        }
        None
    }

    /// The height for a point that rounding has put outside every triangle.
    #[cold]
    fn border_height(self, point: Point) -> f32 {
        nearest(point, self.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])).y
    }
}

/// A triangle with its inside on its left, if it has an area.
#[inline]
fn upright([a, b, c]: [Point; 3]) -> Option<[Point; 3]> {
    let area = (b - a).cross(c - a);
    (area != 0.0).then_some(if area < 0.0 { [a, c, b] } else { [a, b, c] })
}

/// The share of a line that is over a triangle, and what that slope would add to the whole line.
fn climb_over([a, b, c]: [Point; 3], from: Point, line: Point) -> [f32; 2] {
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for [start, end] in [[a, b], [b, c], [c, a]] {
        let [inside, rate] = [from - start, line].map(|it| (end - start).cross(it));
        match rate {
            0.0 if inside < 0.0 => leave = 0.0,
            0.0 => {}
            ..0.0 => leave = leave.min(-inside / rate),
            _ => enter = enter.max(-inside / rate),
        }
    }
    let (ab, ac, square) = (b - a, c - a, line.dot(line));
    let rise = (line.cross(ac) * ab.y + ab.cross(line) * ac.y) / ab.cross(ac);
    if enter < leave {
        [leave - enter, (square + rise * rise).sqrt() - square.sqrt()]
    } else {
        [0.0; 2]
    }
}

/// The nearest point of any segment, or the point itself if there are none.
fn nearest(point: Point, segments: impl Iterator<Item = [Point; 2]>) -> Point {
    segments
        .map(|[a, b]| point.onto_segment(a, b))
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or(point)
}
