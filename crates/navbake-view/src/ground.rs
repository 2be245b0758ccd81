//! A navmesh's polygons, each with the triangles that cover exactly it.

use glam::{DVec3, Vec3Swizzles};
use navbake_runtime::{Navmesh, Polygon};

use crate::Result;
use crate::space::{Space, bounds};

/// Corners run clockwise seen from above, as the runtime's do.
pub type Triangle = [DVec3; 3];

/// The ground of a whole navmesh.
pub struct Ground {
    pub space: Space,
    /// By polygon index.
    pub faces: Vec<Face>,
    pub bounds: [DVec3; 2],
    /// A metre in the level's units.
    pub metre: f64,
    /// What to call the level's unit.
    pub unit: &'static str,
}

/// The ground of one polygon.
pub struct Face {
    pub polygon: Polygon,
    pub ring: Vec<DVec3>,
    pub walls: Vec<[DVec3; 2]>,
    pub triangles: Vec<Triangle>,
    pub centre: DVec3,
    pub bounds: [DVec3; 2],
}

/// A range of heights.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Storey {
    pub low: f64,
    pub high: f64,
}

impl Ground {
    pub fn new(mesh: Navmesh<'_>) -> Result<Self> {
        let (space, mesh) = Space::of(mesh);
        let faces = mesh.polygons().map(|polygon| Face::new(&mesh, space, polygon));
        let faces: Vec<Face> = faces.collect::<Result<_>>()?;
        let bounds = bounds(faces.iter().flat_map(|face| face.bounds));
        let metre = f64::from(mesh.units_per_metre());
        let unit = if metre == 1.0 && !mesh.is_flat() { "m" } else { "units" };
        Ok(Self { space, faces, bounds, metre, unit })
    }

    pub fn face(&self, polygon: Polygon) -> &Face {
        &self.faces[polygon.index() as usize]
    }
}

impl Face {
    fn new(mesh: &Navmesh<'_>, space: Space, polygon: Polygon) -> Result<Self> {
        let (mut ring, mut walls) = (Vec::new(), Vec::new());
        for side in mesh.sides(polygon)? {
            ring.push(space.point(side.start));
            if side.neighbour.is_none() {
                walls.push([side.start, side.end].map(|end| space.point(end)));
            }
        }
        let mut triangles = Vec::new();
        for corners in mesh.ground_triangles(polygon)? {
            let piece = clip_to_ring(corners.map(|corner| space.point(corner)), &ring);
            triangles.extend(fan(&piece).filter(|triangle| area(triangle) > 0.0));
        }
        let centre = space.point(mesh.centre(polygon)?.position);
        let bounds = bounds(triangles.iter().flatten().chain(&ring).copied());
        Ok(Self { polygon, ring, walls, triangles, centre, bounds })
    }

    /// The convex pieces of the face that lie in a storey.
    pub fn pieces(&self, storey: Storey) -> Vec<Vec<DVec3>> {
        if self.bounds.iter().all(|corner| storey.holds(corner.y)) {
            return vec![self.ring.clone()];
        }
        let pieces = self.triangles.iter().map(|triangle| {
            let above = clip(triangle, |point| point.y - storey.low);
            clip(&above, |point| storey.high - point.y)
        });
        pieces.filter(|piece| piece.len() >= 3).collect()
    }
}

impl Storey {
    pub const ALL: Self = Self { low: f64::MIN, high: f64::MAX };

    pub fn holds(self, height: f64) -> bool {
        (self.low..=self.high).contains(&height)
    }

    pub fn meets(self, [min, max]: [DVec3; 2]) -> bool {
        self.low <= self.high && min.y <= self.high && max.y >= self.low
    }
}

/// A triangle's area seen from above. It is negative if the corners run anticlockwise.
pub fn area([a, b, c]: &Triangle) -> f64 {
    (b - a).xz().perp_dot((c - a).xz()) / 2.0
}

fn fan(piece: &[DVec3]) -> impl Iterator<Item = Triangle> {
    piece.windows(2).skip(1).map(|pair| [piece[0], pair[0], pair[1]])
}

/// A ground triangle reaches past its polygon where an area or a gate has cut that.
fn clip_to_ring(triangle: Triangle, ring: &[DVec3]) -> Vec<DVec3> {
    let mut piece = triangle.to_vec();
    for (&start, &end) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        // The direction of a very short side is mostly rounding, and would cut off good ground.
        let length = start.xz().distance(end.xz());
        let reach = piece.iter().map(|point| point.xz().distance(start.xz())).fold(0.0, f64::max);
        let rounding = reach * 1e-5;
        let inside = |point: DVec3| (end - start).xz().perp_dot((point - start).xz()) / length;
        if length > rounding * 10.0 && piece.iter().any(|&point| inside(point) < -rounding) {
            piece = clip(&piece, inside);
        }
    }
    piece
}

/// The part of a convex piece where a linear function is not negative (Sutherland and Hodgman).
fn clip(piece: &[DVec3], inside: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(piece.len() + 1);
    for (&a, &b) in piece.iter().zip(piece.iter().cycle().skip(1)) {
        let (from, to) = (inside(a), inside(b));
        if from >= 0.0 {
            kept.push(a);
        }
        if (from > 0.0 && to < 0.0) || (from < 0.0 && to > 0.0) {
            kept.push(a + (b - a) * (from / (from - to)));
        }
    }
    kept
}
