//! Which surfaces and boxes the recipe's areas select.

use std::collections::BTreeSet;

use glam::DVec3;
use serde::Serialize;
use wildmatch::WildMatch;

use super::lattice::{GUARD, Lattice, TileId};
use crate::scene::{Scene, Surface};
use crate::{Error, Progress, Recipe, Result};

/// An entry of [`Recipe::areas`]. Labels sort in the recipe's order, and the greater one holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Label {
    pub spec: u16,
    pub walkable: bool,
}

/// The voxels `min..=max` that an area's box touches.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AreaBox {
    pub label: Label,
    pub min: DVec3,
    pub max: DVec3,
}

/// The areas that matter while voxelising. Walkable boxes are cut out of the polygons later, and
/// matter here only where they give back ground that an earlier area took away.
pub struct Areas {
    by_surface: Vec<Option<Label>>,
    boxes: Vec<AreaBox>,
    removes_ground: bool,
}

impl Areas {
    pub fn new(
        scene: &Scene,
        recipe: &Recipe,
        lattice: &Lattice,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Error::limit("areas", recipe.areas.len(), u16::MAX.into())?;
        let by_surface = vec![None; scene.surfaces.len()];
        let mut areas = Self { by_surface, boxes: Vec::new(), removes_ground: false };
        for (index, spec) in recipe.areas.iter().enumerate() {
            let label = Label { spec: index as u16, walkable: spec.walkable };
            areas.removes_ground |= !spec.walkable;
            for (kind, patterns) in
                [(Name::Material, &spec.materials), (Name::Object, &spec.objects)]
            {
                for pattern in patterns {
                    if !areas.select(scene, kind, pattern, label) {
                        let problem = kind.no_match(scene, pattern);
                        progress.warn(&format!("area {:?}: {problem}", spec.name));
                    }
                }
            }
            if let Some(volume) = spec.volume.filter(|_| areas.removes_ground) {
                let [min, max] = volume.to_bake(recipe.settings.up).map(|p| lattice.to_voxels(p));
                let min = (min + GUARD).floor();
                // A floor at the very top of the box is in it; the voxel beside it is not.
                let max = (max + DVec3::new(-GUARD, GUARD, -GUARD)).floor().max(min);
                areas.boxes.push(AreaBox { label, min, max });
            }
        }
        Ok(areas)
    }

    /// Labels the surfaces that match, and says whether there are any.
    fn select(&mut self, scene: &Scene, kind: Name, pattern: &str, label: Label) -> bool {
        let pattern = WildMatch::new_case_insensitive(pattern);
        let mut found = false;
        for (surface, slot) in scene.surfaces.iter().zip(&mut self.by_surface) {
            if kind.of(surface).iter().any(|name| pattern.matches(name)) {
                *slot = Some(label);
                found = true;
            }
        }
        found
    }

    pub fn of_surface(&self, surface: u32) -> Option<Label> {
        self.by_surface[surface as usize]
    }

    /// Whether any area cannot be walked.
    pub fn removes_ground(&self) -> bool {
        self.removes_ground
    }

    /// The parts of the boxes within `reach` of a tile's corner, measured from that corner.
    pub fn boxes_in(&self, tile: TileId, [near, far]: [f64; 2]) -> Vec<AreaBox> {
        let local = self.boxes.iter().map(|area| AreaBox {
            label: area.label,
            min: (area.min - tile.corner()).max(DVec3::new(near, f64::MIN, near)),
            max: (area.max - tile.corner()).min(DVec3::new(far, f64::MAX, far)),
        });
        local.filter(|area| area.min.cmple(area.max).all()).collect()
    }
}

/// Which of a surface's names a pattern is for.
#[derive(Clone, Copy)]
enum Name {
    Material,
    Object,
}

impl Name {
    fn of(self, surface: &Surface) -> &[String] {
        match self {
            Self::Material => surface.material.as_slice(),
            Self::Object => &surface.objects,
        }
    }

    fn no_match(self, scene: &Scene, pattern: &str) -> String {
        const LISTED: usize = 20;
        let kind = match self {
            Self::Material => "material",
            Self::Object => "object",
        };
        let names: BTreeSet<_> = scene.surfaces.iter().flat_map(|s| self.of(s)).collect();
        let listed: Vec<_> = names.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
        let known = match names.len() {
            0 => "names none".to_owned(),
            1..=LISTED => format!("has {}", listed.join(", ")),
            count => format!("has {} and {} more", listed.join(", "), count - LISTED),
        };
        format!("no {kind} matches {pattern:?}; the level {known}")
    }
}
