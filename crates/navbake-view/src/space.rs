//! Between a level's own coordinates and the ones that this crate draws in.
//!
//! Here y is always up, and positions are `f64`, so that a level far from the origin loses nothing.
//! Seen from above, x runs to the right and z down the picture.

use glam::{DVec3, Vec3};
use navbake_runtime::Navmesh;

/// A level's up axis, and the point that the runtime's positions are measured from.
#[derive(Debug, Clone, Copy, Default)]
pub struct Space {
    pub origin: DVec3,
    pub z_up: bool,
}

impl Space {
    /// A navmesh's space, and the view of it that [`Self::point`] and [`Self::query`] speak to.
    pub fn of(mesh: Navmesh<'_>) -> (Self, Navmesh<'_>) {
        let origin = mesh.origin();
        (Self { origin: origin.into(), z_up: mesh.is_z_up() }, mesh.relative_to(origin))
    }

    /// A position from the runtime, as a point to draw.
    pub fn point(self, position: [f32; 3]) -> DVec3 {
        self.y_up(Vec3::from(position).as_dvec3() + self.origin)
    }

    /// A point as a position for the runtime.
    pub fn query(self, point: DVec3) -> [f32; 3] {
        (self.level(point) - self.origin).as_vec3().into()
    }

    /// A position of the level, as a point to draw.
    pub fn y_up(self, position: DVec3) -> DVec3 {
        if self.z_up { DVec3::new(position.x, position.z, 0.0 - position.y) } else { position }
    }

    /// A point in the level's own coordinates.
    pub fn level(self, point: DVec3) -> DVec3 {
        if self.z_up { DVec3::new(point.x, 0.0 - point.z, point.y) } else { point }
    }
}

/// The least and greatest corners of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let grow = |[min, max]: [DVec3; 2], point| [min.min(point), max.max(point)];
    points.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], grow)
}
