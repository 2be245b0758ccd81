//! Plans space missions on a route graph, in two steps: the route, then its flight segments.
//!
//! ```sh
//! cargo run --example missions -- Cradle "Quench orbit"
//! ```

mod expand;
mod galaxy;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use navbake_build::{Options, Recipe, Silent};
use navbake_runtime::{Blob, Route, RouteGraph};

use crate::expand::{Graph, system_of};
use crate::galaxy::Galaxy;

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const GALAXY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/galaxy-systems.json");
const USAGE: &str = "\
usage: missions [GALAXY.json] [FROM TO]   plan a mission; by default from the first planet to the last
       missions --expand [GALAXY.json]    print the route graph";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--expand"] => print_graph(GALAXY),
        ["--expand", galaxy] => print_graph(galaxy),
        [] => print_mission(GALAXY, None),
        [galaxy] if !galaxy.starts_with('-') => print_mission(galaxy, None),
        [from, to] => print_mission(GALAXY, Some([from, to])),
        [galaxy, from, to] => print_mission(galaxy, Some([from, to])),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = result {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// What the pilot does next.
struct FlightSegment<'a> {
    kind: &'a str,
    to: &'a str,
    /// In hours since the mission began.
    starts: f64,
    hours: f64,
}

fn bake(galaxy: &Galaxy) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("expanded.json");
    std::fs::write(&file, Graph::of(galaxy)?.to_json()?)?;
    Ok(navbake_build::bake(&Recipe::new([file]), &Options::default(), &Silent)?.bytes)
}

/// The first step, which only reads the tables.
fn find_route<'a>(graph: &RouteGraph<'a>, from: &str, to: &str) -> Result<Route<'a>> {
    let node = |id| graph.find(id).map_err(|_| format!("there is no planet or orbit named {id}"));
    let mut route = Route::new();
    let found = graph.find_route(node(from)?, node(to)?, &mut route);
    found.map_err(|cause| format!("from {from} to {to}: {cause}"))?;
    Ok(route)
}

/// The second step. Each leg says what kind of flight it is, so nothing is guessed from the nodes.
fn flight_segments<'a>(
    graph: &RouteGraph<'a>,
    route: &Route<'a>,
) -> Result<Vec<FlightSegment<'a>>> {
    let mut segments = Vec::new();
    let mut starts = 0.0;
    for leg in route.legs() {
        segments.push(FlightSegment {
            kind: leg.kind,
            to: graph.id(leg.to)?,
            starts,
            hours: leg.cost,
        });
        starts += leg.cost;
    }
    Ok(segments)
}

fn print_graph(galaxy: &str) -> Result {
    let json = Graph::of(&Galaxy::read(Path::new(galaxy))?)?.to_json()?;
    Ok(io::stdout().write_all(json.as_bytes())?)
}

fn print_mission(galaxy: &str, ends: Option<[&str; 2]>) -> Result {
    let galaxy = Galaxy::read(Path::new(galaxy))?;
    let planets: Vec<&str> = galaxy.planets().map(|planet| planet.name.as_str()).collect();
    let ends = ends.or_else(|| Some([*planets.first()?, *planets.last()?]));
    let [from, to] = ends.ok_or("the galaxy has no planets")?;
    let bytes = bake(&galaxy)?;
    let graph = Blob::new(&bytes)?.route_graph()?;
    let (systems, nodes, size) = (galaxy.systems.len(), graph.node_count(), bytes.len());
    println!("{systems} systems and {} planets: {nodes} nodes, {size} bytes", planets.len());

    let route = find_route(&graph, from, to)?;
    let mut stops = vec![from];
    for jump in route.legs().iter().filter(|leg| leg.kind == "jump") {
        stops.push(system_of(graph.id(jump.to)?));
    }
    println!("\nRoute: {} > {to}, {:.1} hours\n", stops.join(" > "), route.cost());

    println!("{:>7} {:>6}  {:<10} to", "start", "hours", "segment");
    for FlightSegment { kind, to, starts, hours } in flight_segments(&graph, &route)? {
        println!("{starts:7.1} {hours:6.1}  {kind:<10} {to}");
    }
    Ok(())
}
