//! Finds polygons and triangles by where they lie.

use glam::{DVec2, DVec3, Vec3Swizzles};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::{Mesh, Spot, bounds};
use crate::Settings;

/// Boxes, found by their overlap with another.
pub struct BoxIndex {
    tree: StaticAABB2DIndex<f64>,
    heights: Vec<[f64; 2]>,
}

impl BoxIndex {
    pub fn new(boxes: impl ExactSizeIterator<Item = [DVec3; 2]>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        let mut heights = Vec::with_capacity(boxes.len());
        for [min, max] in boxes {
            builder.add(min.x, min.z, max.x, max.z);
            heights.push([min.y, max.y]);
        }
        Self { tree: builder.build().expect("as many boxes were added as were announced"), heights }
    }

    pub fn of_polygons(mesh: &Mesh) -> Self {
        Self::new(mesh.polygons.iter().map(|polygon| bounds(polygon.triangles().flatten())))
    }

    pub fn overlapping(&self, [min, max]: [DVec3; 2]) -> impl Iterator<Item = usize> {
        self.tree.query_iter(min.x, min.z, max.x, max.z).filter(move |&index| {
            let [low, high] = self.heights[index];
            low <= max.y && high >= min.y
        })
    }
}

/// How far from a point that the user gave the mesh may be.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    pub sideways: f64,
    pub vertical: f64,
}

impl Reach {
    /// Enough to get out of the margin that erosion leaves along a wall.
    pub fn of_agent(settings: &Settings, flat: bool) -> Self {
        let sideways = match flat {
            true => settings.radius.unwrap_or(0.0) * std::f64::consts::SQRT_2 + 0.25,
            false => 2.0 * (settings.radius_or_default() + settings.cell_size),
        };
        Self { sideways: settings.units(sideways), vertical: settings.units(settings.height) }
    }
}

impl Mesh {
    /// The nearest point of the ground within reach.
    pub(super) fn attach(&self, index: &BoxIndex, point: DVec3, reach: Reach) -> Option<Spot> {
        let extent = DVec3::new(reach.sideways, reach.vertical, reach.sideways);
        // Height counts for little, so that a point above a slope lands straight below itself.
        let rank = |spot: &Spot| {
            let offset = spot.position - point;
            (offset.xz().length() + offset.y.abs() * 0.5, spot.polygon)
        };
        (index.overlapping([point - extent, point + extent]))
            .map(|polygon| self.nearest_spot(polygon, point.xz()))
            .filter(|spot| spot.position.xz().distance(point.xz()) <= reach.sideways)
            .filter(|spot| (spot.position.y - point.y).abs() <= reach.vertical)
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("positions are finite"))
    }

    pub(super) fn nearest_spot(&self, index: usize, place: DVec2) -> Spot {
        let polygon = &self.polygons[index];
        Spot { polygon: index as u32, position: polygon.ground_at(polygon.clamp(place)) }
    }
}
