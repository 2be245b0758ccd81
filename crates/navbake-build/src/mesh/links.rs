//! Attaches the map file's links, and a Detour set's connections, to the mesh.

use glam::{DVec3, Vec3Swizzles};

use super::cut::SNAP;
use super::index::{BoxIndex, Reach};
use super::{Link, Mesh, Spot};
use crate::{Error, LinkSpec, Progress, Recipe, Result, Settings};

/// A link to attach.
pub struct Wanted<'a> {
    spec: &'a LinkSpec,
    reach: Reach,
    /// Whether an end that is off the mesh fails the bake.
    required: bool,
}

impl<'a> Wanted<'a> {
    /// The recipe's links, then the imported connections with their radii.
    pub fn all(recipe: &'a Recipe, connections: &'a [(LinkSpec, f64)], flat: bool) -> Vec<Self> {
        let reach = Reach::of_agent(&recipe.settings, flat);
        let imported = (connections.iter()).map(|(spec, radius)| Self {
            spec,
            reach: Reach { sideways: *radius, ..reach },
            required: false,
        });
        recipe
            .links
            .iter()
            .map(|spec| Self { spec, reach, required: true })
            .chain(imported)
            .collect()
    }

    fn ends(&self, mesh: &Mesh, index: &BoxIndex, settings: &Settings) -> [Option<Spot>; 2] {
        [self.spec.from, self.spec.to]
            .map(|end| mesh.attach(index, settings.up.to_bake(end.into()), self.reach))
    }
}

impl Mesh {
    /// Cuts between the ends of each link that starts and ends on one polygon, since a route is
    /// made of moves from one polygon to another.
    fn separate_link_ends(&mut self, links: &[Wanted], settings: &Settings) {
        let index = BoxIndex::of_polygons(self);
        let pairs: Vec<[Spot; 2]> = (links.iter().map(|link| link.ends(self, &index, settings)))
            .filter_map(|[from, to]| Some([from?, to?]))
            .filter(|[from, to]| from.polygon == to.polygon)
            .collect();
        let mut parts = std::collections::HashMap::new();
        for [from, to] in pairs {
            let parts = parts.entry(from.polygon).or_insert_with(|| vec![from.polygon as usize]);
            let (from, to) = (from.position.xz(), to.position.xz());
            let holds =
                |part: usize, place| self.polygons[part].clamp(place).distance(place) < 1e-6;
            if let Some(&part) = parts.iter().find(|&&part| holds(part, from) && holds(part, to)) {
                let count = self.polygons.len();
                let beyond_middle = |point: DVec3| {
                    (point.xz() - from.midpoint(to)).dot((to - from).normalize_or_zero())
                };
                self.trim(part, settings.units(SNAP), beyond_middle);
                parts.extend(count..self.polygons.len());
            }
        }
    }

    /// Adds each link, and its reverse if it is two-way. It cuts polygons, so the mesh must have no links yet.
    pub fn add_links(
        &mut self,
        links: &[Wanted],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<()> {
        if links.is_empty() {
            return Ok(());
        }
        self.separate_link_ends(links, settings);
        let index = BoxIndex::of_polygons(self);
        for (link, number) in links.iter().zip(1..) {
            let LinkSpec { kind, id, cost, two_way, .. } = link.spec;
            let ends = link.ends(self, &index, settings);
            if let [Some(from), Some(to)] = ends {
                let cost = cost.unwrap_or_else(|| from.position.distance(to.position));
                let forward = Link { from, to, cost, kind: kind.clone(), id: id.clone() };
                self.links.extend(two_way.then(|| forward.reversed()));
                self.links.push(forward);
                continue;
            }
            let (end, point) =
                if ends[0].is_none() { ("from", link.spec.from) } else { ("to", link.spec.to) };
            let name = id.as_ref().map_or(number.to_string(), |id| format!("{id:?}"));
            let error = Error::setting(
                format!("link {name} ({kind})"),
                off_mesh(&format!("its `{end}` end"), point, link.reach),
            );
            if link.required {
                return Err(error);
            }
            progress.warn(&format!("skipped {error}"));
        }
        Ok(())
    }
}

pub(super) fn off_mesh(
    what: &str,
    [x, y, z]: [f64; 3],
    Reach { sideways, vertical }: Reach,
) -> String {
    format!(
        "{what}, at {x},{y},{z}, is off the navmesh: \
         no ground lies within {sideways:.2} sideways and {vertical:.2} up or down"
    )
}
