//! From a position to a polygon, through a flat grid of cells that list the polygons they touch.

use super::point::Point;
use super::ring::nearest;
use super::{Location, Navmesh, Polygon, Spot};
use crate::QueryError;
use crate::error::Result;
use crate::format::{Candidate, Cell};

/// How far from a position the navmesh may be, in the level's units.
///
/// Within it, ground underfoot is preferred to ground overhead, and then the nearest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    /// To any side.
    pub sideways: f32,
    /// Above the position.
    pub up: f32,
    /// Below the position.
    pub down: f32,
}

impl<'a> Navmesh<'a> {
    /// The same navmesh, with positions located within `reach`.
    pub fn with_reach(self, reach: Reach) -> Result<Self> {
        let valid = [reach.sideways, reach.up, reach.down].iter().all(|&part| part >= 0.0);
        valid.then_some(Self { reach, ..self }).ok_or(QueryError::InvalidArgument)
    }

    /// The reach in use. The baker sets the default from the agent's size.
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// The polygon at a position, or the best one within reach.
    #[inline]
    pub fn locate(&self, position: [f32; 3]) -> Result<Polygon> {
        let point = self.point(position)?;
        let index = match self.on_only_floor(point) {
            Some(index) => index,
            None => self.weigh_floors(point)?.polygon,
        };
        Ok(self.handle(index))
    }

    /// As [`Self::locate`], with the nearest point of that polygon's ground.
    #[inline]
    pub fn closest_point(&self, position: [f32; 3]) -> Result<Location> {
        Ok(self.location(self.snap(self.point(position)?)?))
    }

    /// The point of one polygon's ground that is nearest to a position, seen from above.
    pub fn closest_point_on(&self, polygon: Polygon, position: [f32; 3]) -> Result<Location> {
        Ok(self.location(self.clamp(self.index(polygon)?, self.point(position)?)))
    }

    /// The height of the ground straight under or over a position, within reach.
    pub fn ground_height(&self, position: [f32; 3]) -> Result<f32> {
        Ok(self.without_sideways_reach().snap(self.point(position)?)?.point.y + self.offset.y)
    }

    pub(super) fn without_sideways_reach(self) -> Self {
        Self { reach: Reach { sideways: 0.0, ..self.reach }, ..self }
    }

    #[inline]
    pub(super) fn snap(&self, point: Point) -> Result<Spot> {
        match self.on_only_floor(point) {
            Some(polygon) => Ok(self.on_ground(polygon, point)),
            None => self.weigh_floors(point),
        }
    }

    pub(super) fn clamp(&self, polygon: u32, point: Point) -> Spot {
        self.on_ground(polygon, self.ring(polygon).clamp(point))
    }

    /// Whether a point that is over or under a polygon belongs to its floor.
    pub(super) fn is_floor_of(&self, polygon: u32, point: Point) -> bool {
        let ground = self.ring(polygon).ground(point);
        let level = |other: Point| (other.y - ground.y).abs() <= self.step();
        level(point) || self.unfiltered().snap(point).is_ok_and(|spot| level(spot.point))
    }

    /// The common case, which needs no heights: the cell has one floor, all of it within reach.
    #[inline]
    fn on_only_floor(&self, point: Point) -> Option<u32> {
        let (cell, candidates, sixteenth) = self.cell_at(point)?;
        let height = |units: u16| f32::from(units) * self.header.height_unit.get();
        let (low, high, y) =
            (height(cell.low.get()), height(cell.high.get()), point.y - self.header.min.y.get());
        let is_certain = (cell.low.get() <= cell.high.get())
            & (y >= low - self.step())
            & (y <= high + self.step())
            & (y >= high - self.reach.up)
            & (y <= low + self.reach.down);
        if !is_certain {
            return None;
        }
        // A bit for each candidate that touches the sixteenth, gathered without a branch.
        let mut touching = (candidates.iter().rev()).fold(0u64, |bits, candidate| {
            bits << 1 | u64::from(candidate.mask.get() >> sixteenth & 1)
        });
        let is_solid = (cell.solid.get() >> sixteenth & 1 != 0) & (candidates.len() <= 64);
        loop {
            let polygon = candidates
                .get(std::num::NonZero::new(touching)?.trailing_zeros() as usize)?
                .polygon
                .get();
            touching &= touching - 1;
            // On solid ground, the last candidate needs no test.
            if (is_solid & (touching == 0)) || self.ring(polygon).contains(point) {
                return (polygon < self.polygon_count() && !self.is_barred(polygon))
                    .then_some(polygon);
            }
        }
    }

    fn weigh_floors(&self, point: Point) -> Result<Spot> {
        let underfoot = self.floors_at(point).find(|spot| {
            (spot.point.y - point.y).abs() <= self.step()
                && self.within_height_reach(point, spot.point)
        });
        underfoot.or_else(|| self.best_within_reach(point)).ok_or(QueryError::OffMesh)
    }

    /// The ground of every floor that is straight under or over a point.
    pub(super) fn floors_at(&self, point: Point) -> impl Iterator<Item = Spot> {
        let (candidates, sixteenth) =
            self.cell_at(point).map(|(_, list, sixteenth)| (list, sixteenth)).unwrap_or_default();
        (candidates.iter().filter(move |candidate| candidate.mask.get() >> sixteenth & 1 != 0))
            .map(|candidate| candidate.polygon.get())
            .filter(move |&polygon| self.ring(polygon).contains(point) && !self.is_barred(polygon))
            .map(move |polygon| self.on_ground(polygon, point))
    }

    fn within_height_reach(&self, point: Point, ground: Point) -> bool {
        let slack =
            self.tolerance(point) + (point.y.abs() + self.offset.y.abs()) * 4.0 * f32::EPSILON;
        ground.y - point.y <= self.reach.up + slack && point.y - ground.y <= self.reach.down + slack
    }

    #[cold]
    fn best_within_reach(&self, point: Point) -> Option<Spot> {
        let tolerance = self.tolerance(point);
        let radius = self.reach.sideways + tolerance;
        let rank = |spot: &Spot| {
            let rise = spot.point.y - point.y;
            let vertical = (rise.abs() - self.step()).max(0.0);
            (rise > self.step(), spot.point.distance_squared(point) + vertical * vertical)
        };
        self.polygons_near(point, radius)
            .filter(|&polygon| !self.is_barred(polygon))
            .filter_map(|polygon| {
                let mut near = self.ring(polygon).clamp(point);
                if near.distance(point) > tolerance {
                    // Past a portal lies a nearer polygon of the same floor, so only walls count.
                    let mut walls =
                        self.edges(polygon).filter(|edge| edge.beyond.is_none()).peekable();
                    walls.peek()?;
                    near = nearest(point, walls.map(|edge| [edge.start, edge.end]));
                }
                (near.distance(point) <= radius).then(|| self.on_ground(polygon, near))
            })
            .filter(|spot| self.within_height_reach(point, spot.point))
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    /// The polygons of every cell within `radius` of a point. One may come more than once.
    pub(super) fn polygons_near(&self, point: Point, radius: f32) -> impl Iterator<Item = u32> {
        let (min, max) = (Point::from(&self.header.min), Point::from(&self.header.max));
        let scale = self.header.cells_per_unit.get();
        let span = move |at: f32, min: f32, max: f32, cells: u32| {
            let cell = |edge: f32| ((edge.min(max) - min) * scale) as u32;
            (cell(at - radius)..=cell(at + radius)).take(cells as usize)
        };
        let [columns, rows] = self.header.cells.map(u32::from);
        span(point.z, min.z, max.z, rows)
            .flat_map(move |z| {
                span(point.x, min.x, max.x, columns).filter_map(move |x| self.cell(x, z))
            })
            .flat_map(|(_, candidates)| candidates)
            .map(|candidate| candidate.polygon.get())
    }

    /// The cell at a point, its candidates, and which sixteenth of it the point is in.
    #[inline]
    fn cell_at(&self, point: Point) -> Option<(&'a Cell, &'a [Candidate], u32)> {
        let offset =
            (point - Point::from(&self.header.min)) * (4.0 * self.header.cells_per_unit.get());
        if (offset.x < 0.0) | (offset.z < 0.0) {
            return None;
        }
        let (x, z) = (offset.x as u32, offset.z as u32);
        let (cell, candidates) = self.cell(x / 4, z / 4)?;
        Some((cell, candidates, z % 4 * 4 + x % 4))
    }

    #[inline]
    fn cell(&self, x: u32, z: u32) -> Option<(&'a Cell, &'a [Candidate])> {
        let [columns, rows] = self.header.cells.map(u32::from);
        let [wrap_x, wrap_z] = self.header.cell_wrap.map(u32::from);
        let (x, z) = (x & wrap_x, z & wrap_z);
        if x >= columns || z >= rows {
            return None;
        }
        let [cell, next] =
            self.cells.get(z as usize * columns as usize + x as usize..)?.first_chunk()?;
        let range = cell.first_candidate.get() as usize..next.first_candidate.get() as usize;
        Some((cell, self.candidates.get(range)?))
    }
}
