//! The numbers that shape a bake, with their units and limits.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The input's vertical axis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    /// Y points up, as in glTF and Recast.
    #[default]
    Y,
    /// Z points up, as in Blender and Unreal.
    Z,
}

/// The agent, the voxel and the input's conventions. Sizes are in metres.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// How far the agent's centre stays from walls. `None` is 0.6 for geometry, and no erosion
    /// for navmeshes and grid maps.
    pub radius: Option<f64>,
    /// The headroom that the agent needs.
    pub height: f64,
    /// The highest step that the agent walks up or down.
    pub climb: f64,
    /// The steepest ground that the agent walks on, in degrees.
    pub slope: f64,
    /// The highest ledge that the agent steps off. 0 makes no drops.
    pub max_drop: f64,
    /// What a drop or a climb costs on top of its length, as a distance.
    pub drop_cost: f64,
    /// The highest drop that the agent can also climb back up. 0 makes no climbs.
    pub max_climb_up: f64,
    /// Ground that joins no other is left out if it is smaller than this, in square metres, unless
    /// a link, a drop or a seed is on it.
    pub least_island: f64,
    /// The width of a voxel. Left at its default, it is made smaller for a small agent.
    pub cell_size: f64,
    /// The height of a voxel, and the most that the ground's heights may be off.
    pub cell_height: f64,
    /// Whether to keep the voxel as it is even at its default size.
    #[serde(skip)]
    pub fixed_voxel: bool,
    /// The side of a table grid. `None` chooses it from the density of polygons.
    pub grid_size: Option<f64>,
    /// The input's vertical axis.
    pub up: Up,
    /// How many of the input's units make a metre.
    pub units_per_metre: f64,
    /// Whether the input's floors run clockwise seen from above.
    pub flip_winding: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            radius: None,
            height: 2.0,
            climb: 0.9,
            slope: 45.0,
            max_drop: 0.0,
            drop_cost: 1.0,
            max_climb_up: 0.0,
            least_island: 6.0,
            cell_size: 0.3,
            cell_height: 0.2,
            fixed_voxel: false,
            grid_size: None,
            up: Up::Y,
            units_per_metre: 1.0,
            flip_winding: false,
        }
    }
}

impl Settings {
    /// The radius that geometry is eroded by.
    pub(crate) fn radius_or_default(&self) -> f64 {
        self.radius.unwrap_or(0.6)
    }

    /// The number that a map file's key stands for, which counts as given from now on.
    #[doc(hidden)]
    pub fn number_to_set(&mut self, key: &str) -> Option<&mut f64> {
        Some(match key {
            "radius" => self.radius.insert(0.0),
            "height" => &mut self.height,
            "climb" => &mut self.climb,
            "slope" => &mut self.slope,
            "max_drop" => &mut self.max_drop,
            "drop_cost" => &mut self.drop_cost,
            "max_climb_up" => &mut self.max_climb_up,
            "least_island" => &mut self.least_island,
            "cell_size" => {
                self.fixed_voxel = true;
                &mut self.cell_size
            }
            "cell_height" => &mut self.cell_height,
            "grid_size" => self.grid_size.insert(0.0),
            "units_per_metre" => &mut self.units_per_metre,
            _ => return None,
        })
    }

    /// Refuses a setting that is out of range, by name.
    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("radius", self.radius_or_default(), 0.0, 1e3),
            ("height", self.height, 1e-3, 1e3),
            ("climb", self.climb, 0.0, 1e3),
            ("slope", self.slope, 0.0, 89.0),
            ("max-drop", self.max_drop, 0.0, 1e4),
            ("drop-cost", self.drop_cost, 0.0, 1e9),
            ("max-climb-up", self.max_climb_up, 0.0, 1e4),
            ("least-island", self.least_island, 0.0, 1e12),
            ("cell-size", self.cell_size, 1e-3, 1e2),
            ("cell-height", self.cell_height, 1e-3, 1e2),
            ("grid-size", self.grid_size.unwrap_or(1.0), 1e-2, 1e7),
            ("units-per-metre", self.units_per_metre, 1e-4, 1e6),
        ];
        for (name, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Err(Error::setting(name, format!("{value} is not in {least} to {most}")));
            }
        }
        Ok(())
    }
}
