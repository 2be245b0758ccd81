//! Each kind of flight, planned on the blob that `navbake bake` makes of assets/galaxy.toml.

use std::fs;

use navbake_build::MapFile;

use super::*;

fn baked_asset() -> Vec<u8> {
    let map = MapFile::read(Path::new(GALAXY).with_file_name("galaxy.toml")).unwrap();
    navbake_build::bake(&map.agents[0].recipe, &Options::default(), &Silent).unwrap().bytes
}

/// The kinds of a mission's segments, or its error.
fn plan(bytes: &[u8], from: &str, to: &str) -> String {
    let graph = Blob::new(bytes).unwrap().route_graph().unwrap();
    match find_route(&graph, from, to).and_then(|route| flight_segments(&graph, &route)) {
        Ok(segments) => segments.iter().map(|it| it.kind).collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string(),
    }
}

fn read(json: &str) -> Result<Galaxy> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, json)?;
    Galaxy::read(file.path())
}

#[test]
fn the_expanded_asset_is_current() {
    let expanded = Graph::of(&Galaxy::read(Path::new(GALAXY)).unwrap()).unwrap().to_json().unwrap();
    let asset = fs::read_to_string(Path::new(GALAXY).with_file_name("galaxy.json")).unwrap();
    assert!(
        asset.lines().eq(expanded.lines()),
        "stale: run cargo run --example missions -- --expand > assets/galaxy.json"
    );
}

#[test]
fn each_kind_of_flight_has_its_segments() {
    let bytes = baked_asset();
    for (from, to, expected) in [
        ("Cradle", "Cradle", ""),
        ("Cradle", "Cradle orbit", "take-off"),
        ("Cradle orbit", "Cradle", "landing"),
        ("Cradle orbit", "Rime orbit", "transit"),
        ("Cradle", "Rime orbit", "take-off transit"),
        ("Cradle orbit", "Cinder", "transit landing"),
        ("Cinder", "Rime", "take-off transit landing"),
        ("Cradle orbit", "Wick orbit", "departure jump approach"),
        ("Cradle", "Moth", "take-off departure jump approach landing"),
        // Through a system that has planets, and through one that has none.
        ("Cradle orbit", "Thorn orbit", "departure jump charge jump approach"),
        ("Wick", "Slag", "take-off departure jump charge jump approach landing"),
        ("Slag orbit", "Flotsam orbit", "departure jump approach"),
        ("Flotsam", "Slag", "from Flotsam to Slag: there is no route"),
        (
            "Cradle",
            "Lantern inbound",
            "from Cradle to Lantern inbound: a helper node cannot start or end a route",
        ),
        (
            "Hearth outbound",
            "Wick",
            "from Hearth outbound to Wick: a helper node cannot start or end a route",
        ),
        ("Cradle", "Hearth", "there is no planet or orbit named Hearth"),
    ] {
        assert_eq!(plan(&bytes, from, to), expected, "{from} to {to}");
    }
}

#[test]
fn a_ship_charges_once_in_each_system_that_it_passes_through() {
    let (bytes, galaxy) = (baked_asset(), Galaxy::read(Path::new(GALAXY)).unwrap());
    let mut most_jumps = 0;
    for from in galaxy.planets() {
        for to in galaxy.planets() {
            let flight = plan(&bytes, &from.name, &to.name);
            let jumps = flight.matches("jump").count();
            if let Some(passed) = jumps.checked_sub(1) {
                let passes = "charge jump ".repeat(passed);
                assert_eq!(flight, format!("take-off departure jump {passes}approach landing"));
            }
            most_jumps = most_jumps.max(jumps);
        }
    }
    assert_eq!(most_jumps, 4);
}

#[test]
fn segments_follow_one_another_in_time() {
    let bytes = baked_asset();
    let graph = Blob::new(&bytes).unwrap().route_graph().unwrap();
    let segments = flight_segments(&graph, &find_route(&graph, "Cradle", "Wick").unwrap()).unwrap();
    let times: Vec<_> = segments.iter().map(|it| format!("{:.1} {}", it.starts, it.to)).collect();
    assert_eq!(
        times.join(", "),
        "0.0 Cradle orbit, 2.5 Hearth outbound, 14.5 Lantern inbound, 29.1 Wick orbit, 41.5 Wick"
    );
}

#[test]
fn a_list_of_stars_is_a_galaxy_too() {
    let stars = r#"[
        {"SystemId": "1", "Name": "Near", "PositionX": 0, "PositionY": 0, "PositionZ": 0,
         "Connections": [{"ConnectingId": "2"}], "Type": "K"},
        {"SystemId": "2", "Name": "Far", "PositionX": 9, "PositionY": 0, "PositionZ": 0,
         "Connections": []}]"#;
    let bytes = bake(&read(stars).unwrap()).unwrap();
    assert_eq!(plan(&bytes, "Near b", "Far b"), "take-off departure jump approach landing");
    assert_eq!(plan(&bytes, "Far b", "Near b"), "from Far b to Near b: there is no route");
}

#[test]
fn a_jump_to_nowhere_is_named() {
    let galaxy = read(r#"{"systems": [{"name": "A", "position": [0, 0, 0], "jumps": ["B"]}]}"#);
    let error = bake(&galaxy.unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "A jumps to B, which is no system");
}
