//! Checks polygons against the voxels that they were made from.
//!
//! When Recast cannot trace or triangulate a region it logs a line, which the bindings discard,
//! and carries on with what it has.

use std::ops::Range;

use glam::DVec3;

use super::geometry::{area_vector, footprint};
use super::lattice::Rules;
use super::mesher::{Cause, Fault, Piece, outline};
use crate::patch::{Patch, Polygon, Side};

/// An outline may stray 1.3 voxels from a wall, so a square of this side that is wrong all over
/// cannot be the work of simplifying.
const FLAW: usize = 3;

/// Open space above a floor, one voxel wide.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    /// The voxel that the floor is in.
    pub y: i32,
    /// The headroom.
    pub room: u8,
    /// Whether it is walkable and in a region.
    pub kept: bool,
    /// Whether it is walkable, but Recast took it for part of a small island.
    pub dropped: bool,
}

/// The spans of a piece, or none at all if nothing in it can be walked on.
#[derive(Debug, Default)]
pub struct Spans {
    pub all: Vec<Span>,
    /// The range of `all` for each column, row by row.
    pub columns: Vec<Range<usize>>,
}

impl Spans {
    fn column(&self, index: usize) -> &[Span] {
        &self.all[self.columns[index].clone()]
    }
}

/// Fails unless the polygons are sound, and cover the spans and nothing else.
pub fn check(patch: &Patch, spans: &Spans, piece: &Piece, rules: &Rules) -> Result<(), Fault> {
    for polygon in &patch.polygons {
        let near = polygon.corners[0].position;
        if !is_convex(&outline(polygon)) {
            return Err(Fault { cause: Cause::BadPolygon, near });
        }
        if !is_ground_sound(polygon, piece, rules) {
            return Err(Fault { cause: Cause::BadGround, near });
        }
    }
    let side = piece.side as usize;
    let flaw = find_flaw(spans, &coverage(patch, piece), side)
        .or_else(|| find_dropped(spans, side, rules).map(|column| (Cause::Hole, column)));
    let Some((cause, column)) = flaw else { return Ok(()) };
    let y = spans.column(column).first().map_or(piece.floors.start, |span| span.y);
    let [x, z] = [piece.x + (column % side) as i32, piece.z + (column / side) as i32];
    Err(Fault { cause, near: DVec3::new(x.into(), y.into(), z.into()) })
}

/// Corners are whole numbers, so this is exact.
fn is_convex(outline: &[DVec3]) -> bool {
    let encloses = |index: usize| {
        let (from, to) = (outline[index], outline[(index + 1) % outline.len()]);
        (from.x, from.z) != (to.x, to.z)
            && outline.iter().all(|&corner| area_vector([from, to, corner]).y >= 0.0)
    };
    footprint(outline) > 0.0 && (0..outline.len()).all(encloses)
}

/// Recast leaves gaps where its triangulation fails, and gives a sample that finds no span the
/// greatest height that it can store.
pub fn is_ground_sound(polygon: &Polygon, piece: &Piece, rules: &Rules) -> bool {
    let (ground, area) = (&polygon.ground, footprint(&outline(polygon)));
    let covered: f64 = (ground.triangles.iter())
        .map(|triangle| area_vector(triangle.map(|at| ground.vertices[usize::from(at)])).y.abs())
        .sum();
    let highest = f64::from(piece.floors.end + 2 * rules.climb + rules.height + 4);
    (covered - area).abs() < 0.25 && ground.vertices.iter().all(|vertex| vertex.y <= highest)
}

/// How many polygons lie over the centre of each column.
fn coverage(patch: &Patch, piece: &Piece) -> Vec<i16> {
    let side = piece.side as usize;
    let mut counts = vec![0; side * side];
    // Each side adds a step where a row crosses it. Those of a portal would cancel out.
    for polygon in &patch.polygons {
        let ends = polygon.corners.iter().cycle().skip(1);
        for (from, to) in polygon.corners.iter().zip(ends) {
            if matches!(from.side, Side::Portal(_)) {
                continue;
            }
            let (from, to) = (from.position, to.position);
            let (step, low, high) = if from.z < to.z { (1, from, to) } else { (-1, to, from) };
            for z in low.z as i32..high.z as i32 {
                let x = low.x + (high.x - low.x) * (f64::from(z) + 0.5 - low.z) / (high.z - low.z);
                let x = (x + 0.5) as i32 - piece.x;
                if x < piece.side {
                    counts[((z - piece.z) * piece.side + x) as usize] += step;
                }
            }
        }
    }
    for row in counts.chunks_mut(side) {
        (1..side).for_each(|x| row[x] += row[x - 1]);
    }
    counts
}

/// The first square of columns that all have too few polygons over them, or all too many.
fn find_flaw(spans: &Spans, coverage: &[i16], side: usize) -> Option<(Cause, usize)> {
    let wanted = |column| spans.column(column).iter().filter(|span| span.kept).count() as i16;
    let excess = |column: usize| (coverage[column] - wanted(column)).signum();
    // Every such square has a column in one of these rows.
    let rows = (0..spans.columns.len() / side).step_by(FLAW);
    let suspects = rows.flat_map(|z| (0..=side - FLAW).map(move |x| (x, z)));
    suspects.filter(|(x, z)| excess(z * side + x) != 0).find_map(|(x, z)| {
        let column = z * side + x;
        let is_wrong = |z: usize| (x..x + FLAW).all(|x| excess(z * side + x) == excess(column));
        let mut firsts = z.saturating_sub(FLAW - 1)..=z.min(side - FLAW);
        let cause = if excess(column) < 0 { Cause::Hole } else { Cause::Overhang };
        firsts.any(|first| (first..first + FLAW).all(is_wrong)).then_some((cause, column))
    })
}

/// The first column with a span that was dropped as an island, but is a step from kept ground.
fn find_dropped(spans: &Spans, side: usize, rules: &Rules) -> Option<usize> {
    if !spans.all.iter().any(|span| span.dropped) {
        return None;
    }
    let joins = |a: &Span, b: &Span| {
        let room = (a.y + i32::from(a.room)).min(b.y + i32::from(b.room)) - a.y.max(b.y);
        b.kept && (a.y - b.y).abs() <= rules.climb && room >= rules.height
    };
    (0..spans.columns.len()).find(|&column| {
        spans.column(column).iter().filter(|span| span.dropped).any(|span| {
            let (x, z) = (column % side, column / side);
            [(x.wrapping_sub(1), z), (x + 1, z), (x, z.wrapping_sub(1)), (x, z + 1)]
                .into_iter()
                .filter(|&(x, z)| x < side && z < side)
                .any(|(x, z)| spans.column(z * side + x).iter().any(|other| joins(span, other)))
        })
    })
}
