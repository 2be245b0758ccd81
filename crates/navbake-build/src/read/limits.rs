//! The largest inputs that are read. docs/inputs.md lists the same figures.

/// Bytes in one file, or in the buffers of one glTF file once decompressed.
pub(super) const FILE_BYTES: usize = 2 << 30;
/// Bytes in a map file.
pub(crate) const MAP_FILE_BYTES: usize = 64 << 20;
/// Triangles in all inputs together, with instances expanded.
pub(super) const TRIANGLES: usize = 50_000_000;
/// Corners of one OBJ face.
pub(super) const FACE_CORNERS: usize = 10_000;
/// Levels of glTF nodes, one inside another.
pub(super) const NESTING: usize = 512;
/// Nodes in a glTF scene, where one with several parents counts for each.
pub(super) const SCENE_NODES: usize = 2_000_000;
/// Bytes that the names of a glTF scene take, where each primitive repeats those of its parents.
pub(super) const NAME_BYTES: usize = 1 << 30;
/// Nodes in a route graph.
pub(super) const ROUTE_NODES: usize = 100_000;
/// Directed edges in a route graph.
pub(super) const ROUTE_EDGES: usize = 10_000_000;
/// The cost of a route graph's edge. Sums of such costs stay finite as `f32`.
pub(super) const ROUTE_COST: f64 = 1e30;
/// The size of a coordinate, in the input's units.
pub(super) const COORDINATE: f64 = 1e12;

/// Whether a number is finite and within [`COORDINATE`].
pub(super) fn is_coordinate(value: f64) -> bool {
    value.abs() <= COORDINATE
}

/// Refuses a count over its limit, with a cause to which the caller adds the file and the place.
pub(crate) fn check(what: &str, found: usize, limit: usize) -> Result<(), String> {
    if found > limit {
        return Err(format!("too many {what}: {found}, and the limit is {limit}"));
    }
    Ok(())
}

/// Refuses a position that is not finite or is too far out. The cause reads on from its subject.
pub(super) fn check_position(point: glam::DVec3) -> Result<(), String> {
    match point.to_array().into_iter().find(|&value| !is_coordinate(value)) {
        None => Ok(()),
        Some(value) => {
            Err(format!("has the coordinate {value:e}, which is not within {COORDINATE:e} of 0"))
        }
    }
}
