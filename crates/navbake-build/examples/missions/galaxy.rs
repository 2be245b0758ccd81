//! Star systems, their planets and the jumps between them, read from JSON.

use std::collections::HashMap;
use std::path::Path;

use glam::DVec3;
use serde::Deserialize;

use crate::Result;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Galaxy {
    pub systems: Vec<System>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct System {
    pub name: String,
    pub position: DVec3,
    /// The systems that can be jumped to. A jump goes one way.
    #[serde(default)]
    pub jumps: Vec<String>,
    #[serde(default)]
    pub planets: Vec<Planet>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Planet {
    pub name: String,
    /// From its star, in astronomical units.
    pub distance: f64,
    /// At its surface, in g.
    pub gravity: f64,
}

/// A system in the list that FIO publishes for the game Prosperous Universe.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Star {
    system_id: String,
    name: String,
    position_x: f64,
    position_y: f64,
    position_z: f64,
    connections: Vec<Connection>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Connection {
    connecting_id: String,
}

impl Galaxy {
    /// Reads a galaxy in our own form, which is an object, or in FIO's, which is a list.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let text = std::fs::read_to_string(path)?;
            let text = text.trim_start_matches('\u{feff}');
            if text.trim_start().starts_with('[') {
                Ok(Self::of_stars(&serde_json::from_str::<Vec<Star>>(text)?))
            } else {
                Ok(serde_json::from_str(text)?)
            }
        };
        Ok(read().map_err(|cause| format!("{}: {cause}", path.display()))?)
    }

    /// FIO's list has no planets, so each star gets one like Earth, named `STAR b`.
    fn of_stars(stars: &[Star]) -> Self {
        let names: HashMap<_, _> = stars.iter().map(|star| (&star.system_id, &star.name)).collect();
        let name = |id: &String| names.get(id).copied().unwrap_or(id).clone();
        let system = |star: &Star| System {
            name: star.name.clone(),
            position: DVec3::new(star.position_x, star.position_y, star.position_z),
            jumps: star.connections.iter().map(|jump| name(&jump.connecting_id)).collect(),
            planets: vec![Planet { name: format!("{} b", star.name), distance: 1.0, gravity: 1.0 }],
        };
        Self { systems: stars.iter().map(system).collect() }
    }

    pub fn planets(&self) -> impl Iterator<Item = &Planet> {
        self.systems.iter().flat_map(|system| &system.planets)
    }
}
