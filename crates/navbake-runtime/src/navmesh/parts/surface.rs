//! The polygons: their outlines, their ground and what lies beyond each side.

use super::ring::Ring;
use crate::format::{Exit, Mesh, Polygon, STEEP_UNIT, U16, VERTEX_MASK, Vertex, tag};
use crate::navmesh::point::Point;
use crate::prefetch::prefetch;
use crate::tables::Graph;
use crate::{Blob, OpenError};

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    header: &'a Mesh,
    graph: Graph<'a>,
    vertices: &'a [Vertex],
    polygons: &'a [Polygon],
    rings: &'a [U16],
    strips: &'a [U16],
    /// A byte for each polygon. Empty if none is steep, or the bake did not say.
    steep: &'a [u8],
}

impl<'a> Surface<'a> {
    pub fn new(blob: &Blob<'a>, header: &'a Mesh, graph: Graph<'a>) -> Result<Self, OpenError> {
        let surface = Self {
            header,
            graph,
            vertices: blob.records(tag::VERTICES)?,
            polygons: blob.records(tag::POLYGONS)?,
            rings: blob.records(tag::RINGS)?,
            strips: blob.records(tag::STRIPS)?,
            steep: blob.section(tag::STEEP).unwrap_or_default(),
        };
        if surface.polygons.len() != graph.node_count() as usize + 1 {
            return Err(OpenError::Damaged(tag::POLYGONS));
        }
        Ok(surface)
    }

    pub fn is_flat(&self) -> bool {
        self.header.flags.get() & Mesh::FLAT != 0
    }

    pub fn has_wide_gates(&self) -> bool {
        self.header.flags.get() & Mesh::WIDE_GATES != 0
    }

    /// Heights closer than this are on one floor.
    #[inline]
    pub fn step(&self) -> f32 {
        self.header.step.get()
    }

    /// The least and the greatest corner of the box round all polygons.
    #[inline]
    pub fn bounds(&self) -> [Point; 2] {
        [&self.header.min, &self.header.max].map(Point::from)
    }

    pub fn nearest_in_bounds(&self, Point { x, y, z }: Point) -> Point {
        let [min, max] = self.bounds();
        Point { x: x.max(min.x).min(max.x), y: y.max(min.y).min(max.y), z: z.max(min.z).min(max.z) }
    }

    /// A point in the same direction that is near enough for its distances to differ in an `f32`.
    pub fn drawn_in(&self, point: Point) -> Point {
        let ([min, max], near) = (self.bounds(), self.nearest_in_bounds(point));
        let Point { x, y, z } = point * 0.5 - near * 0.5;
        let share = 64.0 * min.distance_3d(max) / x.abs().max(y.abs()).max(z.abs());
        if share < 1.0 { near + Point { x, y, z } * (2.0 * share) } else { point }
    }

    #[inline]
    pub fn has_steep_ground(&self) -> bool {
        !self.steep.is_empty()
    }

    /// The share that a walk over a polygon may be longer by than it looks from above. Zero if gentle.
    #[inline]
    pub fn steepness(&self, polygon: u32) -> f32 {
        self.steep.get(polygon as usize).map_or(0.0, |&byte| f32::from(byte) * STEEP_UNIT)
    }

    #[inline]
    pub fn ring(&self, polygon: u32) -> Ring<'a> {
        let read = || {
            let [this, next] = self.polygons.get(polygon as usize..)?.first_chunk()?;
            let corners = this.first_corner.get() as usize..next.first_corner.get() as usize;
            let strips =
                this.first_strip_entry.get() as usize..next.first_strip_entry.get() as usize;
            let first_vertex = self.graph.grid(polygon)?.first_vertex.get();
            Some(Ring {
                corners: self.rings.get(corners)?,
                strips: self.strips.get(strips)?,
                vertices: self.vertices.get(first_vertex as usize..)?,
            })
        };
        read().unwrap_or_default()
    }

    /// A polygon's portals in the order of its sides, then its links.
    #[inline]
    pub fn exits(&self, polygon: u32) -> &'a [Exit] {
        self.graph.exits(polygon)
    }

    /// The same, with the vertices that the portals' ends index.
    #[inline(always)]
    pub fn exits_and_vertices(&self, polygon: u32) -> (&'a [Exit], &'a [Vertex]) {
        let first = self.graph.grid(polygon).map_or(0, |grid| grid.first_vertex.get());
        (self.graph.exits(polygon), self.vertices.get(first as usize..).unwrap_or_default())
    }

    /// Starts to fetch the corners of a grid's polygons, which are its first vertices.
    #[inline]
    pub fn prefetch_grid(&self, first_vertex: u32) {
        prefetch(self.vertices, first_vertex as usize, 8);
    }

    /// One end of a portal, given where its grid's vertices start.
    #[inline]
    pub fn vertex(&self, first_vertex: u32, end: u16) -> Point {
        let index = first_vertex as usize + usize::from(end & VERTEX_MASK);
        self.vertices.get(index).map_or_else(Point::default, Point::from)
    }
}
