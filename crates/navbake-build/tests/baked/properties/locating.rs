//! Locating, against a test of every polygon.

use fastrand::Rng;
use glam::Vec3;
use navbake_runtime::{Location, Polygon, Reach, Side};

use super::Trial;

impl Trial<'_> {
    /// Tries points near a place, on and off the ground, with no reach to the side.
    pub(super) fn locating(&self, near: Location, rng: &mut Rng) {
        for spread in [0.01, 0.2, 4.0] {
            let offset = Vec3::from(
                [spread, [0.0, 3.0][rng.usize(..2)], spread]
                    .map(|most| most * (2.0 * rng.f32() - 1.0)),
            );
            let position = self.moved(near.position, offset);
            let [up, down] = [(); 2].map(|()| 0.05 + [0.5, 5.0][rng.usize(..2)] * rng.f32());
            let units = self.mesh.units_per_metre();
            let mesh = self
                .mesh
                .with_reach(Reach { sideways: 0.0, up: up * units, down: down * units })
                .unwrap();

            // How far the ground is above, if it holds the point with so many metres to spare.
            let rise = |polygon: Polygon, spare: f32| {
                let is_inside = |side: &Side| {
                    let [start, end] = [side.start, side.end].map(|end| self.place(end));
                    (end - start).normalize().perp_dot(self.place(position) - start) >= spare
                };
                if self.is_barred(polygon) || !self.sides(polygon).iter().all(is_inside) {
                    return None;
                }
                let ground = mesh.closest_point_on(polygon, position).unwrap().position;
                let rise = self.metres(ground).y - self.metres(position).y;
                (spare - down..=up - spare).contains(&rise).then_some(rise.abs())
            };
            let nearest =
                mesh.polygons().filter_map(|polygon| rise(polygon, self.blur)).reduce(f32::min);
            let found = mesh.locate(position).ok().map(|polygon| rise(polygon, -4.0 * self.blur));
            let is_right = match (found, nearest) {
                (Some(Some(found)), Some(nearest)) => nearest > 0.3 || found <= 1.0,
                (found, nearest) => found != Some(None) && nearest.is_none(),
            };
            self.expect(
                is_right,
                "a point is located on ground that holds it",
                (position, up, down, found, nearest),
            );
        }
    }
}
