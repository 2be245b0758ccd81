//! Positions in metres with y up, measured from a navmesh's origin.

use glam::{DVec3, Vec3};
use navbake_runtime::{Navmesh, Polygon};

/// The way between those and a navmesh's own positions. The navmesh is relative to `origin`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Metric {
    pub origin: DVec3,
    is_z_up: bool,
    /// In the level's units.
    pub metre: f64,
    /// What to call a metre. A 2D map has only cells.
    pub unit: &'static str,
}

impl Metric {
    pub fn of(mesh: &Navmesh<'_>) -> Self {
        let metre = crate::map::shortest(mesh.units_per_metre());
        let unit = if mesh.is_flat() && metre == 1.0 { "units" } else { "m" };
        Self { origin: mesh.origin().into(), is_z_up: mesh.is_z_up(), metre, unit }
    }

    /// A position from the navmesh, in metres.
    pub fn point(&self, position: [f32; 3]) -> DVec3 {
        let [x, y, z] = Vec3::from(position).as_dvec3().to_array();
        DVec3::from(if self.is_z_up { [x, z, -y] } else { [x, y, z] }) / self.metre
    }

    /// The inverse of [`Self::point`].
    pub fn position(&self, point: DVec3) -> [f32; 3] {
        self.offset(point).as_vec3().into()
    }

    /// A point in the level's own coordinates, to about a centimetre.
    pub fn in_level(&self, point: DVec3) -> [f64; 3] {
        let parts = 10_f64.powi((2.0 - self.metre.log10().floor()).max(0.0) as i32);
        (((self.offset(point) + self.origin) * parts).round() / parts + 0.0).into()
    }

    /// A point as `--from` takes it.
    pub fn words(&self, point: DVec3) -> String {
        self.in_level(point).map(|part| part.to_string()).join(",")
    }

    /// A polygon's corners.
    pub fn ring(&self, mesh: &Navmesh<'_>, polygon: Polygon) -> Vec<DVec3> {
        mesh.sides(polygon).into_iter().flatten().map(|side| self.point(side.start)).collect()
    }

    fn offset(&self, point: DVec3) -> DVec3 {
        let DVec3 { x, y, z } = point * self.metre;
        DVec3::from(if self.is_z_up { [x, -z, y] } else { [x, y, z] })
    }
}

/// A measure to three decimals.
pub fn rounded(measure: f64) -> f64 {
    (measure * 1e3).round() / 1e3 + 0.0
}

/// A measure with one decimal or two: `2.0`, `1.95`.
pub fn figure(measure: f64) -> String {
    let text = format!("{measure:.2}");
    text.strip_suffix('0').unwrap_or(&text).to_owned()
}
