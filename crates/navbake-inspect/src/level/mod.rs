//! Holds a navmesh to the geometry that it was baked from, at places all over it.

mod face;
mod site;

use glam::{DVec2, DVec3, Vec3Swizzles};
use navbake_core::Settings;
use navbake_core::geometry::{height_in, signed_area};
use navbake_core::plan::Plan;
use navbake_core::scene::Scene;
use navbake_runtime::format::tag;
use navbake_runtime::{Blob, Navmesh, Polygon, QueryError, Reach};
use rayon::prelude::*;

use self::site::{LEEWAY, Level};

/// In metres: places are this far apart, or farther if that would make too many.
const SPACING: f64 = 0.2;
const MOST_PLACES: f64 = 5e5;
/// How many of the worst places a check keeps, and how many metres apart they are.
const LISTED: usize = 5;
const APART: f64 = 2.0;
/// In metres: how far outside the navmesh lost ground is looked for, and the room to spare that
/// makes it lost.
const OUTSIDE: f64 = 0.35;
const SPARE: f64 = 0.3;
/// A square corner gives up nearly this share of the radius, so for a large agent it looks farther.
const SQUARE_CORNER: f64 = 0.5;

/// What is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// How far the ground is from the level, in metres.
    Height,
    /// The slope under the ground, in degrees.
    Slope,
    /// The height of a step that the agent cannot take, in metres.
    Step,
    /// The room over the ground, in metres.
    Headroom,
    /// How far the ground is from a wall or a ledge, in metres.
    Clearance,
    /// How far beyond a side of the navmesh there is still open floor, in metres.
    Lost,
}

/// One measure over the whole navmesh.
#[derive(Debug, Clone)]
pub struct Check {
    /// What was measured.
    pub measure: Measure,
    /// The value that no place may be beyond.
    pub limit: f64,
    /// How many places were measured.
    pub places: usize,
    /// How many of them are beyond the limit.
    pub failures: usize,
    /// The worst values, worst first, and their positions in the level's own axes and units.
    pub worst: Vec<(f64, [f64; 3])>,
}

/// The agent and the conventions that a blob records, or `None` if it was not baked from geometry.
pub fn recorded_settings(blob: &Blob<'_>) -> Option<Settings> {
    let json: serde_json::Value = serde_json::from_slice(blob.section(tag::SETTINGS)?).ok()?;
    let number = |key: &str| json[key].as_f64();
    let mut settings = Settings::default();
    settings.radius =
        Some(number("radius").filter(|_| blob.navmesh().is_ok_and(|it| !it.is_flat()))?);
    (settings.height, settings.climb) = (number("height")?, number("climb")?);
    (settings.slope, settings.units_per_metre) = (number("slope")?, number("units_per_metre")?);
    settings.cell_size = number("cell_size")?;
    settings.up = serde_json::from_value(json["up"].clone()).ok()?;
    settings.flip_winding = json["flip_winding"].as_bool()?;
    Some(settings)
}

/// Measures a navmesh against a scene whose surfaces have their areas, on the current rayon pool.
pub fn check_level(
    mesh: &Navmesh<'_>,
    scene: &Scene,
    plan: &Plan,
) -> Result<Vec<Check>, QueryError> {
    let (level, metre) = (Level::new(scene, plan), plan.space.units(1.0));
    let agent = level.agent;
    let limits = [
        (Measure::Height, 0.2),
        (Measure::Slope, agent.slope + 2.0),
        (Measure::Step, agent.climb + LEEWAY),
        (Measure::Headroom, agent.height - LEEWAY),
        (Measure::Clearance, 0.9 * agent.radius),
        (Measure::Lost, 0.0),
    ];
    let tallies = limits.map(|(measure, limit)| Tally {
        measure,
        limit,
        places: 0,
        failures: 0,
        worst: Vec::new(),
    });

    let area: f64 = mesh.polygons().map(|polygon| crate::map::area(mesh, polygon)).sum();
    let spacing = SPACING.max((area / MOST_PLACES).sqrt() / metre);
    let vertical = plan.agent.height as f32 / 2.0;
    let mesh = mesh.with_reach(Reach { sideways: 0.0, up: vertical, down: vertical })?;
    let surveyor = Surveyor { mesh, level, plan, spacing };
    let polygons: Vec<Polygon> = mesh.polygons().collect();
    let parts = polygons.par_chunks(16).map(|polygons| {
        let mut tallies = tallies.clone();
        polygons.iter().try_for_each(|&polygon| surveyor.polygon(polygon, &mut tallies))?;
        Ok(tallies)
    });
    let mut whole = tallies.clone();
    for part in parts.collect::<Result<Vec<_>, QueryError>>()? {
        whole.iter_mut().zip(part).for_each(|(whole, part)| whole.merge(part));
    }
    let check = |Tally { measure, limit, places, failures, worst }| {
        let placed = |(value, point): (f64, DVec3)| (value, plan.space.to_input(point * metre));
        Check { measure, limit, places, failures, worst: worst.into_iter().map(placed).collect() }
    };
    Ok(whole.map(check).into())
}

#[derive(Clone)]
struct Tally {
    measure: Measure,
    limit: f64,
    places: usize,
    failures: usize,
    worst: Vec<(f64, DVec3)>,
}

impl Tally {
    /// How far beyond the limit a value is.
    fn excess(&self, value: f64) -> f64 {
        match self.measure {
            Measure::Headroom | Measure::Clearance => self.limit - value,
            Measure::Height | Measure::Slope | Measure::Step | Measure::Lost => value - self.limit,
        }
    }

    /// Counts a place. It has no value if there is nothing near enough to measure.
    fn add(&mut self, point: DVec3, value: Option<f64>) {
        self.places += 1;
        if let Some(value) = value {
            self.failures += usize::from(self.excess(value) > 0.0);
            self.list(value, point);
        }
    }

    fn list(&mut self, value: f64, point: DVec3) {
        let rank = self.worst.partition_point(|other| self.excess(other.0) >= self.excess(value));
        let is_near = |other: &(f64, DVec3)| other.1.distance(point) < APART;
        if rank < LISTED && !self.worst[..rank].iter().any(is_near) {
            self.worst.retain(|other| !is_near(other));
            self.worst.insert(rank, (value, point));
            self.worst.truncate(LISTED);
        }
    }

    fn merge(&mut self, other: Self) {
        (self.places, self.failures) = (self.places + other.places, self.failures + other.failures);
        other.worst.into_iter().for_each(|(value, point)| self.list(value, point));
    }
}

struct Surveyor<'a> {
    mesh: Navmesh<'a>,
    level: Level,
    plan: &'a Plan,
    spacing: f64,
}

impl Surveyor<'_> {
    fn in_metres(&self, position: [f32; 3]) -> DVec3 {
        let position = glam::Vec3::from(position).as_dvec3() + DVec3::from(self.mesh.origin());
        self.plan.space.to_bake(position) / self.plan.space.units(1.0)
    }

    fn has_ground(&self, point: DVec3) -> bool {
        let position = self.plan.space.to_input(point * self.plan.space.units(1.0));
        self.mesh.locate(crate::map::from_level(&self.mesh, position)).is_ok()
    }

    fn polygon(&self, polygon: Polygon, tallies: &mut [Tally; 6]) -> Result<(), QueryError> {
        let sides: Vec<([DVec3; 2], bool)> = (self.mesh.sides(polygon)?)
            .map(|side| {
                ([side.start, side.end].map(|end| self.in_metres(end)), side.neighbour.is_none())
            })
            .collect();
        let triangles: Vec<[DVec3; 3]> = self
            .mesh
            .ground_triangles(polygon)?
            .map(|it| it.map(|corner| self.in_metres(corner)))
            .collect();
        let sense = signed_area(sides.iter().map(|side| side.0[0])).signum();
        let holds = |place: DVec2| {
            sides.iter().all(|&([a, b], _)| (b - a).xz().perp_dot(place - a.xz()) * sense >= 0.0)
        };

        for &[a, b, c] in &triangles {
            // A sequence that fills any triangle evenly, and lines up with no lattice.
            let count = (signed_area([a, b, c].into_iter()).abs() / self.spacing.powi(2)).ceil();
            for index in 1..=count as u32 {
                let shares = (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index)).fract();
                let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
                let point = a + (b - a) * shares.x + (c - a) * shares.y;
                let ahead = point.xz() + DVec2::from_angle(index.into()) * SPACING;
                if holds(point.xz()) {
                    self.ground(point, Some(ahead).filter(|&ahead| holds(ahead)), tallies);
                }
            }
        }
        for &([a, b], _) in sides.iter().filter(|side| side.1) {
            let out = -(b - a).xz().perp().normalize_or_zero() * sense;
            let count = (a.xz().distance(b.xz()) / (self.spacing / 2.0)).ceil();
            for index in 0..count as u32 {
                let place = a.xz().lerp(b.xz(), f64::from(index) / count);
                let y = height_in(triangles.iter().copied(), place);
                self.wall(DVec3::new(place.x, y, place.y), out, tallies);
            }
        }
        Ok(())
    }

    /// Measures one point of the ground, and the way from it to a place nearby.
    fn ground(&self, point: DVec3, ahead: Option<DVec2>, tallies: &mut [Tally; 6]) {
        let [height, slope, step, headroom, ..] = tallies;
        let (site, agent) = (self.level.site(point, SPACING), self.level.agent);
        let surface = site.surface(point, height.limit);
        let off = surface.map_or(f64::MAX, |(y, _)| (y - point.y).abs());
        // Right on a step's edge or over a crack, the level is beside the ground.
        let off = if off > height.limit { site.distance(point).min(agent.height) } else { off };
        height.add(point, Some(off));

        let floor = site.floor(point);
        let angle = surface.map(|(_, face)| face.slope);
        slope.add(point, angle.filter(|&angle| angle <= slope.limit || !site.is_strided(point)));
        let Some(floor) = floor else { return };
        headroom.add(point, Some(site.headroom(floor)).filter(|&room| room < 2.0 * agent.height));
        if let Some(ahead) = ahead {
            let beyond = DVec3::new(ahead.x, floor.y, ahead.y);
            let is_blocked = site.floor(beyond).is_none() && !site.walk(floor, ahead).1;
            let rise = || {
                site.surface(beyond, agent.height).map_or(agent.height, |it| (it.0 - floor.y).abs())
            };
            step.add(point, is_blocked.then(rise));
        }
    }

    /// Measures one point of the navmesh's border, where `out` leads off it.
    fn wall(&self, point: DVec3, out: DVec2, tallies: &mut [Tally; 6]) {
        let [.., clearance, lost] = tallies;
        let radius = self.level.agent.radius;
        let beyond = OUTSIDE.max(SQUARE_CORNER * radius);
        let site = self.level.site(point, radius + beyond + SPARE);
        let Some(floor) = site.floor(point) else { return };
        let ledge = site.ledge(floor, out, radius + SPARE);
        let nearest =
            site.nearest_wall(floor, radius + SPARE).into_iter().chain(ledge).reduce(f64::min);
        clearance.add(point, nearest);

        // Mostly the wall or the ledge is just there, and no ground can have been lost.
        if nearest.is_some_and(|distance| distance < radius + SPARE) {
            return lost.add(point, None);
        }
        let (outside, is_clear) = site.walk(floor, point.xz() + out * beyond);
        let is_lost =
            is_clear && !self.has_ground(outside) && site.is_open(outside, radius + SPARE);
        lost.add(outside, is_lost.then_some(beyond));
    }
}
