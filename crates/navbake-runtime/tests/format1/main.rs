//! Blobs of format 1, with the answers that they gave when it was frozen.
//!
//! Every later version must open them and answer alike. Never bake them again: a new format gets
//! a folder of its own.

use navbake_runtime::{Blob, Filter, Path, QueryError, Route};

/// The sample castle, with drops, a ladder, mud and a gate.
const KEEP: &[u8] = include_bytes!("keep.navb");
/// The castle again with z up, in centimetres, 50 km from the origin.
const FAR_KEEP: &[u8] = include_bytes!("far-keep.navb");
const CRYPT: &[u8] = include_bytes!("crypt.navb");
const GALAXY: &[u8] = include_bytes!("galaxy.navb");

/// The columns of each line but the heading.
fn rows(answers: &str) -> impl Iterator<Item = Vec<&str>> {
    answers.lines().skip(1).map(|line| line.split('\t').collect())
}

#[track_caller]
fn assert_near(found: f64, expected: &str, row: &[&str]) {
    let expected: f64 = expected.parse().unwrap();
    assert!((found - expected).abs() <= 1e-4 * expected + 1e-3, "{found} for {row:?}");
}

fn check_paths(blob: &[u8], answers: &str) {
    let blob = Blob::new(blob).unwrap();
    assert_eq!(blob.format_version(), 1);
    let mesh = blob.navmesh().unwrap();
    let mesh = mesh.relative_to(mesh.origin());
    let position = |text: &str| {
        let parts: Vec<f64> = text.split(',').map(|part| part.parse().unwrap()).collect();
        [0, 1, 2].map(|axis| (parts[axis] - mesh.origin()[axis]) as f32)
    };
    let mut path = Path::new();
    for row in rows(answers) {
        let [from, to, shut, status, length, cost, segments] = row[..] else { panic!("{row:?}") };
        let mut filter = Filter::new(&mesh);
        if shut != "-" {
            filter.shut_gate(&mesh, shut, true).unwrap();
        }
        match mesh.with_filter(&filter).unwrap().find_path(position(from), position(to), &mut path)
        {
            Ok(()) => assert_eq!(status, "complete", "{row:?}"),
            Err(error) => {
                let expected = if status == "off-mesh" {
                    QueryError::OffMesh
                } else {
                    QueryError::Unreachable
                };
                assert_eq!((error, length), (expected, "-"), "{row:?}");
                continue;
            }
        }
        assert_near(path.length().into(), length, &row);
        assert_near(mesh.cost(&path).unwrap().into(), cost, &row);
        let found = mesh.segments(&path).unwrap().map(|segment| {
            match segment.link.and_then(|link| link.id) {
                Some(id) => format!("{}:{id}", segment.kind),
                None => segment.kind.to_owned(),
            }
        });
        assert_eq!(found.collect::<Vec<_>>().join(" "), segments, "{row:?}");
    }
}

#[test]
fn navmeshes_give_their_answers() {
    check_paths(KEEP, include_str!("keep.tsv"));
    check_paths(FAR_KEEP, include_str!("far-keep.tsv"));
    check_paths(CRYPT, include_str!("crypt.tsv"));
}

#[test]
fn the_route_graph_gives_its_answers() {
    let graph = Blob::new(GALAXY).unwrap().route_graph().unwrap();
    let mut route = Route::new();
    for row in rows(include_str!("galaxy.tsv")) {
        let [from, to, cost, legs] = row[..] else { panic!("{row:?}") };
        let found =
            graph.find_route(graph.find(from).unwrap(), graph.find(to).unwrap(), &mut route);
        if cost == "-" {
            assert_eq!(found, Err(QueryError::Unreachable), "{row:?}");
            continue;
        }
        assert_near(route.cost(), cost, &row);
        assert_eq!(
            route.legs().iter().map(|leg| leg.kind).collect::<Vec<_>>().join(" "),
            legs,
            "{row:?}"
        );
    }
}
