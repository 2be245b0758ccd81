//! The largest inputs that are read. docs/inputs.md lists the same figures.

/// Bytes in one file, or in the buffers of one glTF file once decompressed.
pub(super) const FILE_BYTES: usize = 2 << 30;
/// Triangles in all inputs together, with instances expanded.
pub(super) const TRIANGLES: usize = 50_000_000;
/// Corners of one OBJ face.
pub(super) const FACE_CORNERS: usize = 10_000;
/// The size of a coordinate, in the input's units.
pub(super) const COORDINATE: f64 = 1e12;

/// Whether a number is finite and within [`COORDINATE`].
pub(super) fn is_coordinate(value: f64) -> bool {
    value.abs() <= COORDINATE
}

/// Refuses a count over its limit, with a cause to which the caller adds the file and the place.
pub(super) fn check(what: &str, found: usize, limit: usize) -> Result<(), String> {
    if found > limit {
        return Err(format!("too many {what}: {found}, and the limit is {limit}"));
    }
    Ok(())
}
