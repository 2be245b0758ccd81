//! From a galaxy to a route graph whose every edge is one segment of a flight. Costs are in hours.
//!
//! ```text
//! surface --take-off--> orbit --departure--> outbound --jump--> another system's inbound
//! surface <--landing--- orbit <--approach--- inbound --charge--> outbound
//!                       orbit <--transit---> another planet's orbit
//! ```
//!
//! Only a jump enters an inbound point and only a jump leaves an outbound one. So a charge always
//! lies between two jumps, and the planner needs no rule for it.

use std::collections::HashMap;

use glam::DVec3;
use serde::Serialize;

use crate::Result;
use crate::galaxy::{Galaxy, Planet, System};

/// Less than any approach and departure, so that no ship stops at a planet to avoid it.
const CHARGE_HOURS: f64 = 6.0;

#[derive(Serialize)]
struct Node {
    id: String,
    endpoint: bool,
    position: [f64; 3],
}

#[derive(Serialize)]
struct Edge {
    from: String,
    to: String,
    kind: &'static str,
    cost: f64,
}

/// A route graph, as `navbake bake` reads it.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

fn orbit(planet: &Planet) -> String {
    format!("{} orbit", planet.name)
}

fn inbound(system: &System) -> String {
    format!("{} inbound", system.name)
}

fn outbound(system: &System) -> String {
    format!("{} outbound", system.name)
}

/// The system that an inbound jump point belongs to.
pub fn system_of(inbound: &str) -> &str {
    inbound.strip_suffix(" inbound").unwrap_or(inbound)
}

fn rounded(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

impl Graph {
    pub fn of(galaxy: &Galaxy) -> Result<Self> {
        let systems: HashMap<_, _> = galaxy.systems.iter().map(|it| (&it.name, it)).collect();
        let mut graph = Self::default();
        for system in &galaxy.systems {
            graph.node(inbound(system), false, system.position - 6.0 * DVec3::X);
            graph.node(outbound(system), false, system.position + 6.0 * DVec3::X);
            graph.edge(inbound(system), outbound(system), "charge", CHARGE_HOURS);
            for name in &system.jumps {
                let unknown = || format!("{} jumps to {name}, which is no system", system.name);
                let target = systems.get(name).ok_or_else(unknown)?;
                let hours = 2.0 + 0.2 * system.position.distance(target.position);
                graph.edge(outbound(system), inbound(target), "jump", hours);
            }
            for (place, planet) in (1..).zip(&system.planets) {
                graph.planet(system, planet, system.position + 5.0 * f64::from(place) * DVec3::Z);
            }
        }
        Ok(graph)
    }

    fn planet(&mut self, system: &System, planet: &Planet, position: DVec3) {
        let surface = || planet.name.clone();
        self.node(surface(), true, position + 3.0 * DVec3::X);
        self.node(orbit(planet), true, position);
        self.edge(surface(), orbit(planet), "take-off", 0.5 + 2.0 * planet.gravity);
        self.edge(orbit(planet), surface(), "landing", 0.5 + planet.gravity);

        // Jump points lie far from the star, so the inner planets have farther to go.
        let hours = 8.0 + 8.0 / (1.0 + planet.distance);
        self.edge(orbit(planet), outbound(system), "departure", hours);
        self.edge(inbound(system), orbit(planet), "approach", hours);
        for other in system.planets.iter().filter(|other| other.name != planet.name) {
            let hours = 2.0 + 3.0 * (other.distance - planet.distance).abs().sqrt();
            self.edge(orbit(planet), orbit(other), "transit", hours);
        }
    }

    fn node(&mut self, id: String, endpoint: bool, position: DVec3) {
        self.nodes.push(Node { id, endpoint, position: position.to_array().map(rounded) });
    }

    fn edge(&mut self, from: String, to: String, kind: &'static str, hours: f64) {
        self.edges.push(Edge { from, to, kind, cost: rounded(hours) });
    }

    /// JSON with a line for each node and each edge.
    pub fn to_json(&self) -> Result<String> {
        fn lines(items: &[impl Serialize]) -> serde_json::Result<String> {
            let lines: Vec<_> =
                items.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
            Ok(lines.join(",\n  "))
        }
        let (nodes, edges) = (lines(&self.nodes)?, lines(&self.edges)?);
        Ok(format!("{{\"nodes\": [\n  {nodes}\n], \"edges\": [\n  {edges}\n]}}\n"))
    }
}
