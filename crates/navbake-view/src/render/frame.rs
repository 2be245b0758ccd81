//! Which part of the level a picture shows, and how large.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};

use crate::space::Space;

/// From a position of the level to a pixel: two of its coordinates, each scaled and then offset.
///
/// Pixel (0, 0) is the picture's top left corner, and that pixel's centre is (0.5, 0.5).
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Transform {
    /// The picture's width in pixels, with any legend.
    pub width: u32,
    /// The picture's height in pixels.
    pub height: u32,
    /// The level's axes that run across and down the picture: `x`, then `z` or `y`.
    pub axes: [char; 2],
    /// Pixels for each unit of those axes.
    pub scale: [f64; 2],
    /// The pixel of the level's origin.
    pub offset: [f64; 2],
}

impl Transform {
    /// The pixel at a position of the level.
    pub fn pixel(&self, [x, y, z]: [f64; 3]) -> [f64; 2] {
        let down = if self.axes[1] == 'y' { y } else { z };
        [x * self.scale[0] + self.offset[0], down * self.scale[1] + self.offset[1]]
    }

    /// The fields as one line of JSON, as the picture's file holds them.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers and letters always make JSON")
    }
}

/// A rectangle of the level, seen from above.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    /// The (x, z) of the top left corner.
    pub corner: DVec2,
    /// Pixels for each unit.
    pub scale: f64,
    pub size: UVec2,
}

impl Frame {
    /// Fits a box into `longer` pixels, of which a fraction on each side is margin.
    pub fn around([min, max]: [DVec3; 2], longer: u32, margin: f64) -> Self {
        let (extent, longer) = ((max - min).xz(), f64::from(longer));
        let margin = (longer * margin).ceil();
        let span = Some(extent.max_element()).filter(|&span| span > 0.0).unwrap_or(1.0);
        let scale = (longer - 2.0 * margin) / span;
        let size = (extent * scale + 2.0 * margin).round();
        let size = if extent == DVec2::ZERO { DVec2::splat(longer) } else { size };
        Self { corner: ((min + max).xz() - size / scale) / 2.0, scale, size: size.as_uvec2() }
    }

    pub fn exact(&self, point: DVec3) -> DVec2 {
        (point.xz() - self.corner) * self.scale
    }

    pub fn pixel(&self, point: DVec3) -> Vec2 {
        self.exact(point).as_vec2()
    }

    pub fn meets(&self, [min, max]: [DVec3; 2]) -> bool {
        self.exact(max).min_element() >= 0.0 && self.exact(min).cmple(self.size.as_dvec2()).all()
    }

    pub fn transform(&self, space: Space, size: UVec2) -> Transform {
        let (down, sign) = if space.z_up { ('y', -1.0) } else { ('z', 1.0) };
        Transform {
            width: size.x,
            height: size.y,
            axes: ['x', down],
            scale: [self.scale, self.scale * sign],
            offset: self.exact(DVec3::ZERO).into(),
        }
    }
}
