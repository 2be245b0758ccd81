//! Keeps only the ground that can be reached from the recipe's seeds.

use super::Mesh;
use super::index::{BoxIndex, Reach};
use super::links::off_mesh;
use crate::{Error, Progress, Recipe, Result};

impl Mesh {
    /// Removes what cannot be reached from a seed, with every gate open. No seeds keep everything.
    pub fn prune(&mut self, recipe: &Recipe, flat: bool, progress: &dyn Progress) -> Result<()> {
        if recipe.seeds.is_empty() {
            return Ok(());
        }
        let index = BoxIndex::of_polygons(self);
        let reach = Reach::of_agent(&recipe.settings, flat);
        let mut pending = Vec::new();
        for (&seed, number) in recipe.seeds.iter().zip(1..) {
            let spot = self.attach(&index, recipe.settings.up.to_bake(seed.into()), reach);
            let off =
                || Error::setting(format!("seed {number}"), off_mesh("its point", seed, reach));
            pending.push(spot.ok_or_else(off)?.polygon);
        }

        let mut linked = vec![Vec::new(); self.polygons.len()];
        for link in &self.links {
            linked[link.from.polygon as usize].push(link.to.polygon);
        }
        let mut reached = vec![false; self.polygons.len()];
        while let Some(polygon) = pending.pop().map(|polygon| polygon as usize) {
            if !std::mem::replace(&mut reached[polygon], true) {
                pending.extend(
                    self.polygons[polygon].corners.iter().filter_map(|corner| corner.beyond),
                );
                pending.extend(&linked[polygon]);
            }
        }

        for link in self.links.iter().filter(|link| !reached[link.from.polygon as usize]) {
            if recipe.links.iter().any(|spec| spec.kind == link.kind && spec.id == link.id) {
                let [x, y, z] = recipe.settings.up.to_input(link.from.position).to_array();
                let kind = &link.kind;
                progress.warn(&format!(
                    "no seed reaches the {kind} link at {x:.2},{y:.2},{z:.2}, so it is left out"
                ));
            }
        }
        self.retain(&reached);
        Ok(())
    }
}
