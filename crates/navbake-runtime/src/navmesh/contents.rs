//! What a navmesh holds, for servers that label things and tools that draw them.

use super::point::Point;
use super::{Location, Navmesh, Polygon, Spot};
use crate::error::Result;
use crate::{QueryError, format};

/// The index of an area in its blob. Area 0 is plain ground, named `ground`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AreaId(pub u32);

/// The index of one direction of a link in its blob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LinkId(pub u32);

/// A kind of ground.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Area<'a> {
    /// Its index.
    pub id: AreaId,
    /// Its name in the map file.
    pub name: &'a str,
    /// The cost of crossing it, as a multiple of the distance.
    pub cost: f32,
}

/// One direction of a link.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Link<'a> {
    /// Its kind, such as `drop` or `teleport`.
    pub kind: &'a str,
    /// The id that the map file gave it.
    pub id: Option<&'a str>,
    /// Where it starts.
    pub from: Location,
    /// Where it ends.
    pub to: Location,
    /// The cost of taking it.
    pub cost: f32,
}

/// A side of a polygon.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// The corner where it starts.
    pub start: [f32; 3],
    /// The corner where it ends, and the next side starts.
    pub end: [f32; 3],
    /// The polygon beyond, unless this is a wall or the filter makes it one.
    pub neighbour: Option<Polygon>,
}

impl<'a> Navmesh<'a> {
    /// How many polygons there are.
    #[inline]
    pub fn polygon_count(&self) -> u32 {
        self.tables.node_count()
    }

    /// The polygon at an index.
    #[inline]
    pub fn polygon(&self, index: u32) -> Option<Polygon> {
        (index < self.polygon_count()).then(|| self.handle(index))
    }

    /// Every polygon, by index.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon> + use<> {
        let stamp = self.stamp;
        (0..self.polygon_count()).map(move |index| Polygon { index, stamp })
    }

    /// The least and the greatest corner of the box round the navmesh.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let [[x0, y0, z0], [x1, y1, z1]] =
            [&self.header.min, &self.header.max].map(|corner| self.position(corner.into()));
        [[x0, y0.min(y1), z0], [x1, y0.max(y1), z1]]
    }

    /// A polygon's sides, clockwise seen from above. The polygon is convex.
    pub fn sides(&self, polygon: Polygon) -> Result<impl Iterator<Item = Side>> {
        Ok(self.edges(self.index(polygon)?).map(|edge| Side {
            start: self.position(edge.start),
            end: self.position(edge.end),
            neighbour: edge.beyond.map(|index| self.handle(index)),
        }))
    }

    /// The triangles that give a polygon's heights, clockwise seen from above.
    ///
    /// They cover the polygon, and may reach past it where an area or a gate has cut it.
    pub fn ground_triangles(
        &self,
        polygon: Polygon,
    ) -> Result<impl Iterator<Item = [[f32; 3]; 3]>> {
        let triangles = self.ring(self.index(polygon)?).triangles();
        Ok(triangles.map(|corners| corners.map(|corner| self.position(corner))))
    }

    /// A point in the middle of a polygon, on the ground.
    pub fn centre(&self, polygon: Polygon) -> Result<Location> {
        let index = self.index(polygon)?;
        Ok(self.location(self.on_ground(index, self.ring(index).centre())))
    }

    /// The index of the table grid that a polygon belongs to.
    pub fn grid_of(&self, polygon: Polygon) -> Result<u32> {
        self.tables.grid_index(self.index(polygon)?).ok_or(QueryError::Damaged)
    }

    /// The area that a polygon lies in.
    pub fn area_of(&self, polygon: Polygon) -> Result<Area<'a>> {
        let class = self.class(self.index(polygon)?).ok_or(QueryError::Damaged)?;
        let id = class.area.get();
        Ok(Area { id: AreaId(id), name: self.area_names.get(id), cost: class.cost.get() })
    }

    /// The name of an area.
    pub fn area_name(&self, area: AreaId) -> Option<&'a str> {
        ((area.0 as usize) < self.area_names.len()).then(|| self.area_names.get(area.0))
    }

    /// The names of the areas, by index.
    pub fn area_names(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.area_names.iter()
    }

    /// The names of the gates.
    pub fn gate_names(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.gate_names.iter()
    }

    /// The names of the gates that cover a polygon.
    pub fn gates_of(&self, polygon: Polygon) -> Result<impl Iterator<Item = &'a str>> {
        let gates = self.class_gates(self.class_index(self.index(polygon)?));
        Ok(gates.map(|gate| self.gate_names.get(gate)))
    }

    /// The kinds that the links have.
    pub fn link_kinds(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.kind_names.iter()
    }

    /// Every link, by index. A two-way link is two of these.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link<'a>> {
        self.links.iter().map(|link| self.describe(link))
    }

    /// The link at an index.
    pub fn link(&self, link: LinkId) -> Option<Link<'a>> {
        self.links.get(link.0 as usize).map(|link| self.describe(link))
    }

    fn describe(&self, link: &format::Link) -> Link<'a> {
        let [from, to] = ends(link).map(|end| self.location(end));
        let id = Some(self.kind_names.text(link.id)).filter(|id| !id.is_empty());
        Link { kind: self.kind_names.get(link.kind.get()), id, from, to, cost: link.cost.get() }
    }

    pub(super) fn link_record(&self, link: u32) -> Result<&'a format::Link> {
        self.links.get(link as usize).ok_or(QueryError::Damaged)
    }

    #[inline]
    pub(super) fn on_ground(&self, polygon: u32, point: Point) -> Spot {
        Spot { polygon, point: self.ring(polygon).ground(point) }
    }

    #[inline]
    pub(super) fn class_index(&self, polygon: u32) -> usize {
        self.polygon_classes.get(polygon as usize).map_or(0, |class| class.get().into())
    }

    #[inline]
    fn class(&self, polygon: u32) -> Option<&'a format::Class> {
        self.classes.get(self.class_index(polygon))
    }

    pub(super) fn class_gates(&self, class: usize) -> impl Iterator<Item = u32> + use<'a> {
        let gates =
            self.classes.get(class..).and_then(<[_]>::first_chunk).and_then(|[this, next]| {
                self.class_gates.get(this.first_gate.get() as usize..next.first_gate.get() as usize)
            });
        gates.unwrap_or_default().iter().map(|gate| gate.get())
    }

    #[inline]
    pub(super) fn area_id(&self, polygon: u32) -> AreaId {
        AreaId(self.class(polygon).map_or(0, |class| class.area.get()))
    }

    #[inline]
    pub(super) fn is_priced(&self) -> bool {
        self.header.flags.get() & format::Mesh::PRICED != 0
    }

    /// What a unit of distance costs on a polygon.
    #[inline]
    pub(super) fn price(&self, polygon: u32) -> f32 {
        let class = if self.is_priced() { self.class(polygon) } else { None };
        class.map_or(1.0, |class| class.cost.get())
    }
}

/// Where a link starts and ends.
pub(super) fn ends(link: &format::Link) -> [Spot; 2] {
    [(&link.from, link.from_polygon), (&link.to, link.to_polygon)]
        .map(|(point, polygon)| Spot { polygon: polygon.get(), point: point.into() })
}
