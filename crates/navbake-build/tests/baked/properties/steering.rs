//! An agent that does what `steer` says.

use fastrand::Rng;
use glam::Vec3;
use navbake_runtime::{Location, Navmesh, Path, QueryError, Scratch, Target};

use super::Trial;

impl Trial<'_> {
    pub(super) fn steering(&self, from: Location, to: Location, reached: &[bool], rng: &mut Rng) {
        let mut path = Path::new();
        if !reached[to.polygon.index() as usize] {
            let steered =
                self.mesh.steer(from.position, Some(from.polygon), to, &mut Scratch::new());
            let refused = steered == Err(QueryError::Unreachable);
            self.expect(refused, "steering knows an unreachable goal", (from, to, steered));
        } else if self.mesh.find_path_between(from, to, &mut path).is_ok() {
            let metre = self.mesh.units_per_metre();
            // Under a filter each tick may search, so there are fewer.
            let least = path.length() / if self.bans.is_empty() { 300.0 } else { 30.0 };
            let stride = [0.1, 1.5, f32::INFINITY].map(|stride| least.max(stride * metre));
            let wander = if rng.bool() { 0 } else { 20 };
            let range = [0.0, 3.0, 30.0][rng.usize(..3)] * metre;
            let mesh = self.mesh.with_exact_range(range).unwrap();
            self.chase(mesh, [from, to], stride[rng.usize(..3)], wander, rng);
        }
    }

    /// The goal moves about for `wander` ticks, and the agent must then get to it.
    fn chase(
        &self,
        mesh: Navmesh,
        [from, mut goal]: [Location; 2],
        stride: f32,
        wander: usize,
        rng: &mut Rng,
    ) {
        let (mut agent, mut scratch) = (from, Scratch::new());
        // Where the agent has stood since the goal stopped, and the polygons that it has left.
        let (mut trail, mut left) = (Vec::new(), Vec::new());
        let mut leaned = false;
        for tick in 0..3000 {
            if tick < wander {
                let by = Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5);
                goal = self
                    .mesh
                    .move_along(goal, self.moved(goal.position, by), &mut scratch)
                    .unwrap();
            }
            let case = (from, goal, stride, mesh.exact_range(), agent);
            let steered = mesh.steer(agent.position, Some(agent.polygon), goal, &mut scratch);
            let Ok(steering) = steered else {
                // One that was caught in a gate may have come out of it on another side.
                let here = self.mesh.locate_agent(agent.position).unwrap();
                let is_shut_out = self.is_barred(from.polygon)
                    && !self.reached_from(here.polygon)[goal.polygon.index() as usize];
                self.expect(is_shut_out, "steering goes on to the end", (case, steered));
                return;
            };
            // The agent's polygon is a tick old, so it may still be from the way to the last goal.
            // A cheaper way than the corridor may lead back through a polygon, as from a road.
            let is_in_sight = mesh
                .closest_point_on(steering.polygon, agent.position)
                .and_then(|here| mesh.raycast(here, goal.position))
                .is_ok_and(|ray| ray.is_clear());
            if tick <= wander || is_in_sight || mesh.exact_range() > 0.0 {
                left.clear();
            } else if steering.polygon != agent.polygon {
                // On their border, either of two polygons will do.
                let old = mesh.closest_point_on(agent.polygon, agent.position).unwrap();
                let onward = !left.contains(&steering.polygon)
                    || self.place(old.position).distance(self.place(agent.position)) <= self.blur;
                if !self.expect(onward, "an agent never turns back along its corridor", case) {
                    return;
                }
                left.extend((!leaned).then_some(agent.polygon));
            }
            // One that leans on barred ground is given the polygon beside it, and is not there yet.
            leaned = self.is_barred(self.unfiltered.locate(agent.position).unwrap())
                && !self.is_barred(steering.polygon);
            let here = self.metres(agent.position);
            if !self.expect(
                !trail.contains(&here),
                "an agent never stands twice on one point",
                case,
            ) {
                return;
            }
            trail.extend((tick >= wander && steering.corner != agent.position).then_some(here));
            agent.polygon = steering.polygon;
            let ray = self.mesh.raycast(agent, steering.corner).unwrap();
            if !self.expect(ray.is_clear(), "the corner is in sight", (case, steering, ray)) {
                return;
            }

            let toward = Vec3::from(steering.corner) - Vec3::from(agent.position);
            let length = self.place(toward.into()).length() * mesh.units_per_metre();
            if length > stride {
                let next = Vec3::from(agent.position) + toward * (stride / length);
                // As a game does, the agent keeps to the ground by itself.
                agent.position =
                    self.mesh.move_along(agent, next.into(), &mut scratch).unwrap().position;
                continue;
            }
            let stands = self.place(agent.position) == self.place(steering.corner);
            agent.position = steering.corner;
            match steering.target {
                Target::Goal => return,
                Target::Link(link) => {
                    let link = self.mesh.link(link).unwrap();
                    self.expect(self.may_take(&link), "steering keeps to the filter", case);
                    agent.position = link.to.position;
                }
                _ if !self.expect(!stands, "a corner is ahead", (case, steering)) => return,
                _ => {}
            }
        }
        self.expect(false, "an agent arrives", (from, goal, stride, agent));
    }
}
