//! A path's corners, and what can be read from them.

use super::funnel::Portal;
use super::point::Point;
use super::relax::Slack;
use super::{AreaId, Link, LinkId, Location, Navmesh, Polygon, Scratch, Spot};
use crate::error::Result;

/// The corners of a path, in a buffer that queries fill and use again.
#[derive(Debug, Clone, Default)]
pub struct Path {
    pub(super) corners: Vec<Corner>,
    /// The corner that relaxing looks at next.
    pub(super) cursor: usize,
    /// The walks that start before this corner have been tried as one straight line.
    pub(super) sighted: usize,
    pub(super) spare_corners: Vec<Corner>,
    pub(super) portals: Vec<Portal>,
    pub(super) scratch: Scratch,
}

/// A point where a path starts, turns, takes a link or ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Corner {
    /// Where it is.
    pub position: [f32; 3],
    /// A polygon that holds it.
    pub polygon: Polygon,
    /// That polygon's area.
    pub area: AreaId,
    /// The link that leads to the next corner, or `None` to walk there.
    pub link: Option<LinkId>,
    pub(super) slack: Slack,
}

impl Corner {
    /// The corner as a place to start a query from.
    pub fn location(&self) -> Location {
        Location { polygon: self.polygon, position: self.position }
    }
}

/// A stretch of a path that is travelled in one way.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Segment<'a> {
    /// `walk`, or the link's kind.
    pub kind: &'a str,
    /// The index of its first corner.
    pub start: usize,
    /// The index of its last corner.
    pub end: usize,
    /// The link, unless it is a walk.
    pub link: Option<Link<'a>>,
}

impl Path {
    /// An empty path, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The corners from start to goal: one if those are the same, and none after a failed query.
    pub fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// The corners' positions.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f32; 3]> {
        self.corners.iter().map(|corner| corner.position)
    }

    /// The 3D length along the corners, links included.
    pub fn length(&self) -> f32 {
        let point = |[x, y, z]: [f32; 3]| Point { x, y, z };
        let length = |[a, b]: &[Corner; 2]| point(a.position).distance_3d(point(b.position));
        self.corners.array_windows().fold(0.0, |sum, leg| sum + f64::from(length(leg))) as f32
    }

    /// Empties the path, and keeps its memory.
    pub fn clear(&mut self) {
        self.corners.clear();
        (self.cursor, self.sighted) = (0, 0);
    }
}

impl<'a> Navmesh<'a> {
    /// A path's walks and links, in order.
    pub fn segments(&self, path: &Path) -> Result<impl Iterator<Item = Segment<'a>>> {
        self.check_path(path)?;
        let leaving = path.corners.split_last().map_or(&[][..], |(_, rest)| rest);
        let mut end = 0;
        Ok(leaving.chunk_by(|a, b| a.link.is_none() && b.link.is_none()).map(move |run| {
            let link = run.first().and_then(|corner| self.link(corner.link?));
            end += run.len();
            Segment {
                kind: link.map_or("walk", |link| link.kind),
                start: end - run.len(),
                end,
                link,
            }
        }))
    }

    /// A path's cost: each walked length times its area's cost, and each link's own.
    pub fn cost(&self, path: &Path) -> Result<f32> {
        self.cost_along(&path.corners)
    }

    pub(super) fn cost_along(&self, corners: &[Corner]) -> Result<f32> {
        let mesh = self.unfiltered();
        let mut total = 0.0;
        for [a, b] in corners.array_windows() {
            let (from, to) = (self.spot(a.location())?, self.spot(b.location())?);
            total += f64::from(match a.link {
                Some(link) => self.link_record(link.0)?.cost.get(),
                None => mesh.walk_cost(from, to.point),
            });
        }
        Ok(total as f32)
    }

    pub(super) fn check_path(&self, path: &Path) -> Result<()> {
        path.corners.first().map_or(Ok(()), |corner| self.index(corner.polygon).map(drop))
    }

    /// The cost of a straight walk that is known to be clear.
    pub(super) fn walk_cost(&self, from: Spot, to: Point) -> f32 {
        let price = if self.is_priced() { self.trace(from, to, |_, _| ()).mean_price } else { 1.0 };
        from.point.distance_3d(to) * price
    }

    #[inline]
    pub(super) fn corner(&self, spot: Spot, slack: Slack) -> Corner {
        Corner {
            position: self.position(spot.point),
            polygon: self.handle(spot.polygon),
            area: self.area_id(spot.polygon),
            link: None,
            slack,
        }
    }
}
