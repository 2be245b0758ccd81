//! The navmesh while it is being made: convex polygons that meet side to side, and links.

mod convex;
mod cut;
mod drops;
mod index;
mod links;
mod seeds;
mod stitch;

use glam::{DVec2, DVec3, Vec3Swizzles};

use self::convex::height_in;
pub(crate) use self::convex::{bounds, clip, signed_area};
pub(crate) use self::index::Reach;
pub(crate) use self::links::Wanted;
use crate::patch::{Area, Ground};

/// Polygons and links, in bake space.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub polygons: Vec<Polygon>,
    pub links: Vec<Link>,
}

/// A convex polygon whose corners run with the inside on their left, in (x, z).
#[derive(Debug, Clone, Default)]
pub struct Polygon {
    pub corners: Vec<Corner>,
    pub ground: Ground,
    pub area: Area,
    /// The entries of the recipe's gates that cover it.
    pub gates: Vec<u32>,
}

/// A corner, and the polygon beyond the side that starts at it. That polygon has the same side.
#[derive(Debug, Clone, Copy)]
pub struct Corner {
    pub position: DVec3,
    pub beyond: Option<u32>,
}

/// A point of a polygon.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub polygon: u32,
    pub position: DVec3,
}

/// One direction of a link.
#[derive(Debug, Clone)]
pub struct Link {
    pub from: Spot,
    pub to: Spot,
    pub cost: f64,
    pub kind: String,
    pub id: Option<String>,
}

impl Link {
    fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, ..self.clone() }
    }
}

impl Polygon {
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.corners.iter().map(|corner| corner.position)
    }

    /// Each side, as the corner that starts it and the position that ends it.
    pub fn sides(&self) -> impl Iterator<Item = (Corner, DVec3)> {
        self.corners.iter().copied().zip(self.positions().cycle().skip(1))
    }

    /// The area seen from above.
    pub fn footprint(&self) -> f64 {
        signed_area(self.positions())
    }

    /// The centre of the footprint.
    pub fn centroid(&self) -> DVec2 {
        let first = self.corners[0].position.xz();
        let (sum, weight) = self.sides().fold((DVec2::ZERO, 0.0), |(sum, weight), (start, end)| {
            let (a, b) = (start.position.xz() - first, end.xz() - first);
            (sum + (a + b) * a.perp_dot(b), weight + 3.0 * a.perp_dot(b))
        });
        if weight > 0.0 { first + sum / weight } else { first }
    }

    /// The triangles that give its heights: its ground's, or else a fan from the first corner.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        let Ground { vertices, triangles } = &self.ground;
        let fan = if triangles.is_empty() { 2..self.corners.len() } else { 0..0 };
        (triangles.iter().map(|triangle| triangle.map(|index| vertices[usize::from(index)])))
            .chain(fan.map(|last| [0, last - 1, last].map(|index| self.corners[index].position)))
    }

    /// The point of the ground at a place in the polygon or on its border.
    pub fn ground_at(&self, place: DVec2) -> DVec3 {
        DVec3::new(place.x, height_in(self.triangles(), place), place.y)
    }

    fn contains(&self, place: DVec2) -> bool {
        let on_left = |(start, end): (Corner, DVec3)| {
            (end - start.position).xz().perp_dot(place - start.position.xz()) >= 0.0
        };
        self.sides().all(on_left)
    }

    /// The nearest place in the polygon.
    fn clamp(&self, place: DVec2) -> DVec2 {
        if self.contains(place) {
            return place;
        }
        convex::nearest(self.sides().map(|(start, end)| [start.position, end]), place).xz()
    }
}

impl Mesh {
    /// Removes the polygons that `keep` does not mark, and their links. Their portals become walls.
    fn retain(&mut self, keep: &[bool]) {
        let mut count = 0..;
        let renumbered: Vec<Option<u32>> =
            keep.iter().map(|&keep| if keep { count.next() } else { None }).collect();
        let mut marks = keep.iter();
        self.polygons.retain(|_| marks.next() == Some(&true));
        for corner in self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
            corner.beyond = corner.beyond.and_then(|old| renumbered[old as usize]);
        }
        self.links.retain_mut(|link| {
            let ends = [link.from, link.to].map(|end| renumbered[end.polygon as usize]);
            let [Some(from), Some(to)] = ends else { return false };
            (link.from.polygon, link.to.polygon) = (from, to);
            true
        });
    }
}
