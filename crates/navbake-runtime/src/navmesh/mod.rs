//! The view of a navmesh. Each query has a module of its own.

mod cells;
mod contents;
mod dividers;
mod filter;
mod find_path;
mod flood;
mod funnel;
mod ground;
mod hops;
mod locate;
mod partial;
mod path;
mod point;
mod random;
mod raycast;
mod relax;
mod ring;
mod search;
mod steer;
mod wedge;

pub use contents::{Area, AreaId, Link, LinkId, Side};
pub use filter::Filter;
pub use flood::Wall;
pub use hops::{Corridor, Hop};
pub use locate::Reach;
pub use partial::Completion;
pub use path::{Corner, Path, Segment};
pub use raycast::{Ray, RayOutcome};
pub use search::Scratch;
pub use steer::{Steering, Target};

use crate::error::Result;
use crate::format::{self, U16, U32, tag};
use crate::names::Names;
use crate::tables::Tables;
use crate::{Blob, OpenError, QueryError};
use point::Point;

/// A view of the navmesh in a blob, with the reach, filter and origin that its queries use.
///
/// Positions, lengths and costs are in the axes and units of the level that was baked.
/// The view is `Copy`, `Send` and `Sync`, and changes nothing in the blob.
#[derive(Clone, Copy)]
pub struct Navmesh<'a> {
    tables: Tables<'a>,
    header: &'a format::Mesh,
    vertices: &'a [format::Vertex],
    polygons: &'a [format::Polygon],
    rings: &'a [U16],
    strips: &'a [U16],
    cells: &'a [format::Cell],
    candidates: &'a [format::Candidate],
    dividers: &'a [format::Divider],
    floors: &'a [format::Heights],
    links: &'a [format::Link],
    /// Empty if there is only one class.
    polygon_classes: &'a [U16],
    classes: &'a [format::Class],
    class_gates: &'a [U32],
    area_names: Names<'a>,
    gate_names: Names<'a>,
    kind_names: Names<'a>,
    stamp: u32,
    /// The blob's origin as the caller sees it, y up.
    offset: Point,
    reach: Reach,
    /// `None` unless it bars something.
    filter: Option<&'a Filter>,
}

/// A handle to a polygon of one blob. Any other blob refuses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Polygon {
    index: u32,
    stamp: u32,
}

impl Polygon {
    /// The polygon's place in its blob, below [`Navmesh::polygon_count`].
    pub fn index(self) -> u32 {
        self.index
    }

    /// The handle as a number that is never 0, to store or to pass through C.
    pub fn to_bits(self) -> u64 {
        u64::from(self.stamp) << 32 | u64::from(self.index)
    }

    /// The inverse of [`Self::to_bits`]. Queries refuse a number that came from elsewhere.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, stamp: (bits >> 32) as u32 }
    }
}

/// A position on the navmesh, and the polygon that holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Location {
    /// The polygon.
    pub polygon: Polygon,
    /// The position.
    pub position: [f32; 3],
}

/// A [`Location`] that has been checked, in the blob's own coordinates.
#[derive(Debug, Clone, Copy)]
struct Spot {
    polygon: u32,
    point: Point,
}

impl<'a> Navmesh<'a> {
    pub(crate) fn new(blob: &Blob<'a>) -> Result<Self, OpenError> {
        let header: &format::Mesh =
            blob.records(tag::MESH)?.first().ok_or(OpenError::Damaged(tag::MESH))?;
        let [sideways, up, down] = header.reach.map(f32::from);
        let mesh = Self {
            tables: Tables::new(blob)?,
            header,
            vertices: blob.records(tag::VERTICES)?,
            polygons: blob.records(tag::POLYGONS)?,
            rings: blob.records(tag::RINGS)?,
            strips: blob.records(tag::STRIPS)?,
            cells: blob.records(tag::CELLS)?,
            candidates: blob.records(tag::CANDIDATES)?,
            dividers: blob.records(tag::DIVIDERS)?,
            floors: blob.records(tag::FLOORS)?,
            links: blob.records(tag::LINKS)?,
            polygon_classes: blob.records(tag::POLYGON_CLASSES)?,
            classes: blob.records(tag::CLASSES)?,
            class_gates: blob.records(tag::CLASS_GATES)?,
            area_names: Names::new(blob, tag::AREA_NAMES)?,
            gate_names: Names::new(blob, tag::GATE_NAMES)?,
            kind_names: Names::new(blob, tag::KIND_NAMES)?,
            stamp: blob.stamp(),
            offset: Point::default(),
            reach: Reach { sideways, up, down },
            filter: None,
        };
        if mesh.polygons.len() != mesh.polygon_count() as usize + 1 {
            return Err(OpenError::Damaged(tag::POLYGONS));
        }
        let [columns, rows] = header.cells.map(|count| u64::from(count.get()));
        if columns * rows == 0 || columns * rows + 1 != mesh.cells.len() as u64 {
            return Err(OpenError::Damaged(tag::CELLS));
        }
        Ok(mesh.relative_to([0.0; 3]))
    }

    /// The same navmesh, with every position that goes in or out measured from `origin`.
    ///
    /// An `f32` is only good to a centimetre at 100 km. A server with `f64` positions keeps their
    /// precision by passing [`Self::origin`] here, and subtracting it from each position.
    #[must_use]
    pub fn relative_to(self, origin: [f64; 3]) -> Self {
        let ([x, y, z], [from_x, from_y, from_z]) = (self.origin(), origin);
        let offset = self.y_up([x - from_x, y - from_y, z - from_z].map(|part| part as f32));
        Self { offset, ..self }
    }

    /// The point that the blob's vertices are measured from: zero, unless the level lies far from it.
    pub fn origin(&self) -> [f64; 3] {
        let [x, y, z] = self.header.origin.map(f64::from);
        if self.is_z_up() { [x, 0.0 - z, y] } else { [x, y, z] }
    }

    /// Whether z is the vertical axis, rather than y.
    #[inline]
    pub fn is_z_up(&self) -> bool {
        self.header.flags.get() & format::Mesh::Z_UP != 0
    }

    /// Whether this is a 2D map, which lies at y = 0.
    pub fn is_flat(&self) -> bool {
        self.header.flags.get() & format::Mesh::FLAT != 0
    }

    /// How many of the level's units make a metre.
    pub fn units_per_metre(&self) -> f32 {
        self.header.units_per_metre.get()
    }

    #[inline]
    fn y_up(&self, [x, y, z]: [f32; 3]) -> Point {
        if self.is_z_up() { Point { x, y: z, z: -y } } else { Point { x, y, z } }
    }

    #[inline]
    fn callers_axes(&self, Point { x, y, z }: Point) -> [f32; 3] {
        if self.is_z_up() { [x, 0.0 - z, y] } else { [x, y, z] }
    }

    /// A caller's position in the blob's coordinates.
    #[inline]
    fn point(&self, position: [f32; 3]) -> Result<Point> {
        let point = self.y_up(position) - self.offset;
        point.is_finite().then_some(point).ok_or(QueryError::InvalidArgument)
    }

    /// A point of the blob in the caller's coordinates.
    #[inline]
    fn position(&self, point: Point) -> [f32; 3] {
        self.callers_axes(point + self.offset)
    }

    #[inline]
    fn handle(&self, index: u32) -> Polygon {
        Polygon { index, stamp: self.stamp }
    }

    #[inline]
    fn index(&self, polygon: Polygon) -> Result<u32> {
        let ours = polygon.stamp == self.stamp && polygon.index < self.polygon_count();
        ours.then_some(polygon.index).ok_or(QueryError::StaleHandle)
    }

    #[inline]
    fn spot(&self, location: Location) -> Result<Spot> {
        Ok(Spot { polygon: self.index(location.polygon)?, point: self.point(location.position)? })
    }

    #[inline]
    fn location(&self, spot: Spot) -> Location {
        Location { polygon: self.handle(spot.polygon), position: self.position(spot.point) }
    }

    /// How far rounding may have moved a point: a few of the last bits, in either's coordinates.
    #[inline]
    fn tolerance(&self, point: Point) -> f32 {
        let size = point.x.abs() + point.z.abs() + self.offset.x.abs() + self.offset.z.abs();
        (size + 64.0 * self.units_per_metre()) * (2.0 * f32::EPSILON)
    }

    /// Heights closer than this are on one floor.
    #[inline]
    fn step(&self) -> f32 {
        self.header.step.get()
    }
}

impl std::fmt::Debug for Navmesh<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Navmesh").field("polygons", &self.polygon_count()).finish_non_exhaustive()
    }
}
