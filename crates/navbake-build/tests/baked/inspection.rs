//! Surveys against brute force, and `verify` against blobs that were tampered with.

use std::collections::BTreeSet;
use std::fs;
use std::mem::offset_of;

use navbake_runtime::Blob;
use navbake_runtime::format::{self, Tag, tag};

use navbake_build::inspect::{Coverage, Part, stats, survey, verify};
use navbake_build::{LinkSpec, Options, Recipe, Silent};

fn bake(name: &str, text: &str, adjust: impl Fn(&mut Recipe)) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let mut recipe = Recipe::new([folder.path().join(name)]);
    adjust(&mut recipe);
    navbake_build::bake(&recipe, &Options::default(), &Silent).unwrap().bytes
}

fn grid_map(rows: &[String], adjust: impl Fn(&mut Recipe)) -> Vec<u8> {
    let (height, width) = (rows.len(), rows[0].len());
    let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{}\n", rows.join("\n"));
    bake("level.map", &text, adjust)
}

/// A map of pillars in many small grids, with a link.
fn pillars() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cell = |x, z| if x % 2 == 1 && z % 2 == 1 && random.bool() { '@' } else { '.' };
    let rows: Vec<String> = (0..25).map(|z| (0..25).map(|x| cell(x, z)).collect()).collect();
    grid_map(&rows, |recipe| {
        recipe.settings.grid_size = Some(6.0);
        recipe.links.push(LinkSpec::new("jump", [0.5, 0.0, 0.5], [24.5, 0.0, 24.5]));
    })
}

fn route_graph(edges: &[(usize, usize, u32)]) -> Vec<u8> {
    let rows: String =
        edges.iter().map(|(from, to, cost)| format!("{from},{to},go,{cost}\n")).collect();
    bake("graph.csv", &format!("from,to,kind,cost\n{rows}"), |_| ())
}

fn random_edges(
    random: &mut fastrand::Rng,
    nodes: usize,
    edges: usize,
) -> Vec<(usize, usize, u32)> {
    let edge = |_| {
        let from = random.usize(..nodes);
        (from, (from + random.usize(1..nodes)) % nodes, random.u32(1..1000))
    };
    (0..edges).map(edge).collect()
}

/// Whether each node leads to each other.
fn closure(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<bool>> {
    let mut leads: Vec<Vec<bool>> =
        (0..nodes).map(|a| (0..nodes).map(|b| a == b).collect()).collect();
    edges.for_each(|(from, to)| leads[from][to] = true);
    for (via, from, to) in
        (0..nodes.pow(3)).map(|n| (n / nodes / nodes, n / nodes % nodes, n % nodes))
    {
        leads[from][to] |= leads[from][via] && leads[via][to];
    }
    leads
}

#[test]
fn islands_and_pits_are_what_brute_force_finds() {
    let mut pits_seen = 0;
    for seed in 0..60 {
        // The ring is larger than any other part, so it is its island's main one.
        let mut random = fastrand::Rng::with_seed(seed);
        let mut edges = random_edges(&mut random, 24, 14);
        edges.extend((0..13).map(|node| (node, (node + 1) % 13, 1)));
        let leads = closure(24, edges.iter().map(|&(a, b, _)| (a, b)));
        let joined = closure(24, edges.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]));

        let bytes = route_graph(&edges);
        let blob = Blob::new(&bytes).unwrap();
        let (routes, survey) = (blob.route_graph().unwrap(), survey(&blob).unwrap());
        let ids: Vec<usize> =
            routes.nodes().map(|it| routes.id(it).unwrap().parse().unwrap()).collect();
        for (index, &id) in ids.iter().enumerate() {
            for (other, &other_id) in ids.iter().enumerate() {
                assert_eq!(
                    survey.island_of[index] == survey.island_of[other],
                    joined[id][other_id]
                );
            }
            if joined[id][0] {
                let entered = (0..24).any(|from| leads[from][id] && !leads[id][from]);
                assert_eq!(survey.pit_of[index].is_some(), entered && !leads[id][0], "seed {seed}");
                pits_seen += usize::from(survey.pit_of[index].is_some());
            }
        }
        let routes = ids
            .iter()
            .flat_map(|&a| ids.iter().map(move |&b| (a, b)))
            .filter(|&(a, b)| leads[a][b]);
        assert_eq!(verify(&bytes, Coverage::Bounded).unwrap().routes, routes.count() as u64);
    }
    assert!(pits_seen > 50);
}

#[test]
fn parts_have_their_area_and_a_position() {
    let rows = vec!["......@...@..@.".to_owned(); 4];
    let bytes = grid_map(&rows, |recipe| {
        recipe.links.push(LinkSpec::new("fall", [1.0, 0.0, 1.0], [12.0, 0.0, 1.0]));
    });
    let survey = survey(&Blob::new(&bytes).unwrap()).unwrap();
    let list = |parts: &[Part]| -> Vec<_> {
        parts.iter().map(|part| (part.area.unwrap(), part.position.unwrap()[0])).collect()
    };
    assert_eq!(list(&survey.islands), [(32.0, 3.0), (12.0, 8.5), (4.0, 14.5)]);
    assert_eq!(list(&survey.pits), [(8.0, 12.0)]);
}

#[test]
fn the_kinds_of_table_add_up_to_their_sections() {
    let bytes = pillars();
    let blob = Blob::new(&bytes).unwrap();
    let stats = stats(&blob).unwrap();
    let size = |tag: &[u8; 4]| blob.section(*tag).unwrap().len() as u64;
    let tables = [b"GRID", b"LEVL", b"PRNT", b"GRUP", b"ENTR", b"FELD"].map(size);
    assert_eq!(stats.bytes.tables, tables.iter().sum::<u64>() + size(b"NODE") / 8 * 5);
    assert_eq!(stats.bytes.mesh + stats.bytes.tables + stats.bytes.framing, bytes.len() as u64);
    let kinds = stats.bytes.by_table;
    assert_eq!(kinds.grid + kinds.connecting_grid + kinds.far, size(b"ENTR"));
    assert!(kinds.far > 0 && kinds.connecting_grid / kinds.grid == 24, "{kinds:?}");
}

/// A copy with one bit of a section flipped, and a checksum to match.
fn tamper(bytes: &[u8], section: Tag, random: &mut fastrand::Rng) -> Vec<u8> {
    let body = Blob::new(bytes).unwrap().section(section).unwrap();
    let mut copy = bytes.to_vec();
    copy[body.as_ptr().addr() - bytes.as_ptr().addr() + random.usize(..body.len())] ^=
        1 << random.u8(..8);
    resealed(copy)
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = format::checksum(&bytes);
    bytes[8..format::CHECKSUM_FROM].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// A map of one polygon, with some bytes of a section replaced.
fn lone_polygon_with(section: Tag, offset: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = grid_map(&["..".to_owned()], |_| ());
    let body = Blob::new(&bytes).unwrap().section(section).unwrap();
    let first = body.as_ptr().addr() - bytes.as_ptr().addr() + offset;
    bytes[first..][..new.len()].copy_from_slice(new);
    resealed(bytes)
}

#[test]
fn a_lone_polygon_needs_no_bytes_of_fields() {
    let bytes = lone_polygon_with(tag::GRIDS, offset_of!(format::Grid, field_bytes), &[0]);
    assert!(verify(&bytes, Coverage::Bounded).is_ok());
}

#[test]
fn a_scale_or_an_origin_that_places_nothing_is_found() {
    let metre = offset_of!(format::Mesh, units_per_metre);
    for bytes in [
        lone_polygon_with(tag::MESH, metre, &0_f32.to_le_bytes()),
        lone_polygon_with(tag::MESH, metre, &f32::INFINITY.to_le_bytes()),
        lone_polygon_with(tag::MESH, offset_of!(format::Mesh, origin), &f64::NAN.to_le_bytes()),
    ] {
        assert!(verify(&bytes, Coverage::Bounded).unwrap_err().to_string().contains("MESH"));
    }
}

#[test]
fn a_list_of_steep_polygons_that_is_cut_short_is_found() {
    let mut bytes = bake("ramp.obj", "v 0 0 0\nv 0 0 9\nv 9 5 9\nv 9 5 0\nf 1 2 3 4\n", |_| ());
    assert!(verify(&bytes, Coverage::Bounded).is_ok());
    let entry = bytes.windows(4).position(|word| word == tag::STEEP).unwrap();
    bytes[entry + offset_of!(format::Section, length)] -= 1;
    assert!(verify(&resealed(bytes), Coverage::Bounded).unwrap_err().to_string().contains("STEP"));
}

/// For each pair, whether the whole walk arrives, and what it costs on a route graph.
fn all_routes(bytes: &[u8]) -> Vec<Result<f64, navbake_runtime::QueryError>> {
    let blob = Blob::new(bytes).unwrap();
    if let Ok(mesh) = blob.navmesh() {
        let walk = |a, b| mesh.corridor(a, b)?.try_for_each(|hop| hop.map(drop)).map(|()| 0.0);
        return mesh.polygons().flat_map(|a| mesh.polygons().map(move |b| walk(a, b))).collect();
    }
    let (routes, mut route) = (blob.route_graph().unwrap(), Default::default());
    let pairs = routes.nodes().flat_map(|a| routes.nodes().map(move |b| (a, b)));
    pairs.map(|(a, b)| routes.find_route(a, b, &mut route).map(|()| route.cost())).collect()
}

#[test]
fn tables_that_were_tampered_with_pass_only_if_every_route_still_arrives() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut flaws = BTreeSet::new();
    for bytes in [pillars(), route_graph(&random_edges(&mut random, 40, 90))] {
        let sound = all_routes(&bytes);
        assert!(verify(&bytes, Coverage::Bounded).is_ok());
        for section in [tag::FIELDS, tag::ENTRIES].repeat(100) {
            let tampered = tamper(&bytes, section, &mut random);
            match verify(&tampered, Coverage::Bounded) {
                Ok(_) => assert!(all_routes(&tampered) == sound),
                Err(flaw) => drop(flaws.insert(flaw.to_string())),
            }
        }
    }
    for kind in
        ["loop", "a search finds one", "cannot be reached", "costs more", "no field", "exits"]
    {
        assert!(flaws.iter().any(|flaw| flaw.contains(kind)), "no {kind:?} in {flaws:#?}");
    }
}

#[test]
fn damage_to_any_section_is_found_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut flaws = BTreeSet::new();
    for bytes in [pillars(), route_graph(&random_edges(&mut random, 40, 90))] {
        for (section, _) in Blob::new(&bytes).unwrap().sections().filter(|(_, it)| !it.is_empty()) {
            for _ in 0..60 {
                let tampered = tamper(&bytes, section, &mut random);
                flaws.extend(verify(&tampered, Coverage::Bounded).err().map(|it| it.to_string()));
                drop(stats(&Blob::new(&tampered).unwrap()));
            }
        }
    }
    let kinds = [
        "is out of range",
        "do not rise",
        "not convex",
        "portal the other way",
        "not the side that it crosses",
        "an end is not on its polygon",
        "locating grid",
        "outside the navmesh's bounds",
        "order of their ids",
        "not in the text",
    ];
    for kind in kinds {
        assert!(flaws.iter().any(|flaw| flaw.contains(kind)), "no {kind:?} was found");
    }
}
