//! The queries that look round one place: rays, sliding, walls and random points.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use navbake_runtime::{Location, RayOutcome, Scratch, Side};

use super::Trial;

impl Trial<'_> {
    pub(super) fn local_queries(&self, from: Location, reached: &[bool], rng: &mut Rng) {
        for radius in [0.3, 3.0, 30.0] {
            let angle =
                if rng.bool() { rng.f32() * TAU } else { f32::from(rng.u8(..8)) * TAU / 8.0 };
            let to =
                self.moved(from.position, (Vec2::from_angle(angle) * radius).extend(0.0).xzy());
            let radius_in_units = radius * self.mesh.units_per_metre();
            let ray = self.mesh.raycast(from, to).unwrap();
            let slid = self.mesh.move_along(from, to, &mut Scratch::new()).unwrap();
            let random = self.mesh.random_point(from, radius_in_units, || rng.f32()).unwrap();
            let ends =
                [(ray.end, "a ray's end"), (slid, "a slide's end"), (random, "a random point")];
            for (end, rule) in ends {
                self.is_accepted(end, rule);
                self.expect(reached[end.polygon.index() as usize], rule, ("unreachable", from, to));
            }

            let case = (from, to, ray, slid);
            let back = self.mesh.raycast(ray.end, from.position).unwrap();
            self.expect(back.is_clear(), "a ray can be walked back", (case, back));
            let short = |end: Location| self.place(end.position).distance(self.place(to));
            let best = short(ray.end).min(short(from)) + self.blur;
            self.expect(short(slid) <= best, "sliding gets as near as a ray", case);
            if ray.outcome == RayOutcome::Wall {
                let normal = self.metres(ray.normal).xz() * self.mesh.units_per_metre();
                let facing = normal.is_normalized() && normal.dot(Vec2::from_angle(angle)) <= 1e-2;
                self.expect(facing, "a wall's normal faces the ray", case);
            }
            let away = self.metres(random.position).distance(self.metres(from.position));
            self.expect(away <= radius + self.blur, "a random point is near", (from, random));

            let wall = self.mesh.nearest_wall(from, radius_in_units, &mut Scratch::new()).unwrap();
            let free = wall.map_or(radius, |wall| wall.distance / self.mesh.units_per_metre());
            let hit = ray.fraction * radius + self.blur;
            self.expect(free <= hit, "no wall is nearer than the nearest", (case, wall));
            if let Some(wall) = wall {
                self.is_accepted(wall.point, "a wall's point");
                let point = self.place(wall.point.position);
                let holds = |side: Side| {
                    let [start, end] = [side.start, side.end].map(|end| self.place(end));
                    let detour = start.distance(point) + point.distance(end) - start.distance(end);
                    side.neighbour.is_none() && detour <= self.blur
                };
                let is_there = self.mesh.sides(wall.point.polygon).unwrap().any(holds)
                    && self.mesh.raycast(from, wall.point.position).unwrap().is_clear()
                    && (point.distance(self.place(from.position)) - free).abs() <= self.blur
                    && Vec3::from(wall.normal).is_normalized();
                self.expect(is_there, "a wall is there", (from, wall));
            }
        }
    }
}
