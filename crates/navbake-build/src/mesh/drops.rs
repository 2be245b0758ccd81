//! Finds the ledges that an agent can step off.
//!
//! Points along every wall are tried. A drop needs a landing below and a little way out, and two
//! clear boxes in the level's own triangles: out over the edge, and down to the landing.

use std::collections::HashMap;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::index::BoxIndex;
use super::{Link, Mesh, Spot, bounds, clip};
use crate::scene::Scene;
use crate::{Progress, Recipe};

/// In agent radii, of at least half a metre each: how often a wall is tried, and how close
/// together two drops between the same floors may be.
const PROBE_SPACING: f64 = 1.25;
const DROP_SPACING: f64 = 4.5;
/// In voxels: how much farther out than the nearest possible one a landing may be.
const EXTRA_VOXELS_OUT: u32 = 6;
/// The half-width of the boxes over the radius. The mesh's simplified border may be nearer to a
/// wall than the radius, and a box's corners reach past the agent's circle.
const BODY: f64 = 0.7;

/// A mesh's lengths are whole voxels. Limits are kept this far off those, as a share of a voxel or
/// of themselves, so that rounding never decides and a level that is moved keeps its drops.
const HAIR: f64 = 1e-4;

/// Lengths are in the input's units.
struct Finder<'a> {
    mesh: &'a Mesh,
    scene: &'a Scene,
    polygons: BoxIndex,
    triangles: BoxIndex,
    gates: Vec<[DVec3; 2]>,
    /// The boxes of unwalkable areas, which stand as walls do.
    fences: Vec<[DVec3; 2]>,
    radius: f64,
    height: f64,
    climb: f64,
    max_drop: f64,
    voxel: f64,
    /// Anything lower than this is a kerb to step over, and anything higher a railing.
    kerb: f64,
    probe_spacing: f64,
}

impl Mesh {
    /// Adds `drop` links, and `climb` links back up the low ones. `radius` is the eroded one, in metres.
    pub fn add_drops(
        &mut self,
        scene: &Scene,
        recipe: &Recipe,
        radius: f64,
        progress: &dyn Progress,
    ) {
        let settings = &recipe.settings;
        if settings.max_drop <= 0.0 {
            return;
        }
        progress.stage("finding drops", self.polygons.len() as u64);
        let stride = settings.units(radius.max(0.5)) * (1.0 + HAIR);
        let (polygons, triangles) = rayon::join(
            || BoxIndex::of_polygons(self),
            || {
                BoxIndex::new(
                    scene.triangles.iter().map(|triangle| bounds(scene.corners(triangle))),
                )
            },
        );
        // Both floors' heights are rounded to voxels.
        let rounding = (0.5 + HAIR) * settings.cell_height;
        let finder = Finder {
            mesh: self,
            scene,
            polygons,
            triangles,
            gates: recipe.gates.iter().map(|gate| gate.volume.to_bake(settings.up)).collect(),
            fences: (recipe.areas.iter().filter(|area| !area.walkable))
                .filter_map(|area| Some(area.volume?.to_bake(settings.up)))
                .collect(),
            radius: settings.units(radius),
            height: settings.units(settings.height) * (1.0 - HAIR),
            climb: settings.units(settings.climb + HAIR * settings.cell_height),
            max_drop: settings.units(settings.max_drop + rounding),
            voxel: settings.units(settings.cell_size),
            kerb: settings.units((settings.climb / 2.0).max(1.5 * settings.cell_height)),
            probe_spacing: PROBE_SPACING * stride,
        };
        let found: Vec<[Spot; 2]> = (0..self.polygons.len())
            .into_par_iter()
            .flat_map_iter(|polygon| {
                progress.advance(1);
                finder.drops_from(polygon)
            })
            .collect();

        let max_climb_up = settings.units(settings.max_climb_up + rounding);
        let storey = finder.height / 2.0;
        for [from, to] in thin_out(found, &self.pieces(), DROP_SPACING * stride, storey) {
            let cost = from.position.distance(to.position) + settings.units(settings.drop_cost);
            let drop = Link { from, to, cost, kind: "drop".into(), id: None };
            if from.position.y - to.position.y <= max_climb_up {
                self.links.push(Link { kind: "climb".into(), ..drop.reversed() });
            }
            self.links.push(drop);
        }
    }

    /// For each polygon, the first of those that it can walk to whichever gates are shut.
    fn pieces(&self) -> Vec<u32> {
        let mut pieces = vec![u32::MAX; self.polygons.len()];
        let mut pending = Vec::new();
        for (polygon, first) in self.polygons.iter().zip(0..) {
            pending.push(first);
            while let Some(index) = pending.pop().map(|index: u32| index as usize) {
                let next = &self.polygons[index];
                if pieces[index] == u32::MAX && next.gates == polygon.gates {
                    pieces[index] = first;
                    pending.extend(next.corners.iter().filter_map(|corner| corner.beyond));
                }
            }
        }
        pieces
    }
}

impl Finder<'_> {
    fn drops_from(&self, index: usize) -> Vec<[Spot; 2]> {
        let polygon = &self.mesh.polygons[index];
        let mut drops = Vec::new();
        for (start, end) in polygon.sides().filter(|(start, _)| start.beyond.is_none()) {
            let (start, end) = (start.position.xz(), end.xz());
            let Some(out) = (start - end).perp().try_normalize() else { continue };
            let probes = (start.distance(end) / self.probe_spacing).ceil();
            for probe in 0..probes as u32 {
                let position =
                    polygon.ground_at(start.lerp(end, (f64::from(probe) + 0.5) / probes));
                let from = Spot { polygon: index as u32, position };
                drops.extend(self.landing(from, out).map(|to| [from, to]));
            }
        }
        drops
    }

    /// The nearest landing that can be reached by stepping straight out.
    fn landing(&self, from: Spot, out: DVec2) -> Option<Spot> {
        let top = from.position;
        let distance =
            |voxels: u32| 2.0 * self.radius + (f64::from(voxels + 1) + HAIR) * self.voxel;
        let at = |distance: f64, y: f64| (top + DVec3::new(out.x, 0.0, out.y) * distance).with_y(y);
        let region = [
            at(distance(0), top.y + self.climb),
            at(distance(EXTRA_VOXELS_OUT), top.y - self.max_drop),
        ];
        let below: Vec<usize> = self.polygons.overlapping(bounds(region)).collect();

        for distance in (0..=EXTRA_VOXELS_OUT).map(distance) {
            let place = at(distance, 0.0).xz();
            let floors = (below.iter())
                .filter(|&&polygon| self.mesh.polygons[polygon].contains(place))
                .map(|&polygon| self.mesh.nearest_spot(polygon, place))
                .filter(|spot| spot.position.y <= top.y + self.climb);
            let Some(to) = floors.max_by(|a, b| a.position.y.total_cmp(&b.position.y)) else {
                continue;
            };
            let fall = top.y - to.position.y;
            if fall <= self.climb || fall > self.max_drop {
                return None;
            }
            // Boxes in a frame whose x points out from the start.
            let body = (BODY * self.radius).max(self.voxel / 2.0);
            let over = [DVec3::new(0.0, self.kerb, -body), DVec3::new(distance, self.height, body)];
            let down = [
                DVec3::new(distance - body, self.kerb.max(body + self.voxel) - fall, -body),
                DVec3::new(distance + body, self.height, body),
            ];
            if !self.is_clear(top, out, over) {
                return None;
            }
            if self.is_clear(top, out, down) {
                return (!self.skips_a_box(from, to)).then_some(to);
            }
        }
        None
    }

    fn is_clear(&self, origin: DVec3, out: DVec2, [min, max]: [DVec3; 2]) -> bool {
        let turn = |point: DVec3, by: DVec2| by.rotate(point.xz()).extend(point.y).xzy();
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let around = bounds(corners.map(|corner| origin + turn(corner, out)));
        let mut outline = Vec::new();
        self.triangles.overlapping(around).all(|triangle| {
            let corners = self.scene.corners(&self.scene.triangles[triangle]);
            outline.clear();
            outline.extend(corners.map(|corner| turn(corner - origin, DVec2::new(out.x, -out.y))));
            clip(&mut outline, [min, max]);
            outline.is_empty()
        })
    }

    /// Whether the way passes through a fence, or a gate that covers neither end and so could not stop it.
    fn skips_a_box(&self, from: Spot, to: Spot) -> bool {
        let covers =
            |gate, end: Spot| self.mesh.polygons[end.polygon as usize].gates.contains(&gate);
        let gates = (self.gates.iter().zip(0..))
            .filter(|&(_, gate)| !covers(gate, from) && !covers(gate, to))
            .map(|(volume, _)| volume);
        let start = from.position + DVec3::Y * self.kerb;
        let over = to.position.with_y(start.y);
        let mut leg = Vec::new();
        gates.chain(&self.fences).any(|&volume| {
            [[start, over], [over, to.position]].into_iter().any(|ends| {
                leg.extend(ends);
                clip(&mut leg, volume);
                !leg.is_empty()
            })
        })
    }
}

/// Keeps a drop unless one that is kept already starts and lands near it, on the same two pieces
/// of ground. So no ledge loses its only way down to a neighbour behind a wall.
fn thin_out(drops: Vec<[Spot; 2]>, pieces: &[u32], spacing: f64, storey: f64) -> Vec<[Spot; 2]> {
    let near = |a: Spot, b: Spot| {
        let offset = a.position - b.position;
        pieces[a.polygon as usize] == pieces[b.polygon as usize]
            && offset.xz().length() < spacing
            && offset.y.abs() < storey
    };
    let mut kept: Vec<[Spot; 2]> = Vec::new();
    let mut squares: HashMap<I64Vec2, Vec<usize>> = HashMap::new();
    for drop @ [from, to] in drops {
        let square = (from.position.xz() / spacing).floor().as_i64vec2();
        let mut around = (0..9)
            .filter_map(|index| squares.get(&(square + I64Vec2::new(index % 3 - 1, index / 3 - 1))))
            .flatten();
        if !around.any(|&other| near(kept[other][0], from) && near(kept[other][1], to)) {
            squares.entry(square).or_default().push(kept.len());
            kept.push(drop);
        }
    }
    kept
}
