//! Polygons as a tile or an importer makes them, before they are stitched into one mesh.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::LinkSpec;

/// Polygons that know their neighbours within the patch, in bake space.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The polygons.
    pub polygons: Vec<Polygon>,
}

/// A polygon that is convex seen from above. Corners may be collinear and may run either way.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    /// Three or more corners.
    pub corners: Vec<Corner>,
    /// What kind of ground it is.
    pub area: Area,
    /// Its true heights. Empty if the corners tell them.
    pub ground: Ground,
}

/// A corner of a polygon, and the side from it to the next corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    /// Where it is.
    pub position: DVec3,
    /// What lies beyond the side that starts here.
    pub side: Side,
}

/// What lies beyond one side of a polygon.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// Nothing that can be walked to.
    Wall,
    /// This polygon of the same patch, which has the same side, bit for bit in x and z.
    Portal(u32),
    /// Whatever stitching finds there. Both ends have exactly the same x, or the same z. It opens
    /// where a seam that faces it on exactly that line overlaps it within the climb.
    Seam,
}

/// What kind of ground a polygon is.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Area {
    /// Ground that no rule selects.
    #[default]
    Plain,
    /// Ground that this entry of [`Recipe::areas`](crate::Recipe::areas) selects.
    Spec(u16),
    /// Ground with this Detour area id, which no rule selects.
    Detour(u8),
}

/// Triangles that cover a polygon and follow the terrain.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// At most 255 points. Those at the polygon's corners equal them bit for bit.
    pub vertices: Vec<DVec3>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u8; 3]>,
}

/// A navmesh that needs no voxelising.
#[derive(Debug, Clone, Default)]
pub struct Imported {
    /// Its polygons.
    pub patches: Vec<Patch>,
    /// The highest step across a seam, in the input's units.
    pub climb: f64,
    /// Whether it is a 2D map, lying at y = 0.
    pub flat: bool,
    /// Its off-mesh connections, each with how far from an end the mesh may be, sideways.
    pub connections: Vec<(LinkSpec, f64)>,
}
