//! From a position to a polygon on the right floor.

use super::point::Point;
use super::ring::nearest;
use super::{Location, Navmesh, Polygon, Spot};
use crate::QueryError;
use crate::error::Result;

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

impl Navmesh<'_> {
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
        let index = match self.on_plain_floor(point) {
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
        match self.on_plain_floor(point) {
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

    /// The common case, in which no other floor can be better than the first that is found.
    #[inline]
    pub(super) fn on_plain_floor(&self, point: Point) -> Option<u32> {
        let (place, step) = (self.place(point)?, self.step());
        let surely_underfoot = |(polygon, [low, high]): (u32, [f32; 2])| {
            (polygon, [low, high], (low >= -step) & (high <= step))
        };
        let (polygon, [low, high], is_best) = match self.only_floor(place) {
            Some([low, high]) => match self.divide(place) {
                // Well inside a polygon of the only floor, being level with any of that will do.
                Some(polygon) => (polygon, [low, high], (low <= step) & (high >= -step)),
                // On a border, it may be on the edge of a ledge above.
                None => surely_underfoot((self.test_rings(point)?, [low, high])),
            },
            None => surely_underfoot(self.test_floors(point)?),
        };
        let is_sure = is_best & (high <= self.reach.up) & (low >= -self.reach.down);
        let is_open = polygon < self.polygon_count() && !self.is_barred(polygon);
        (is_open && (is_sure || self.is_underfoot(polygon, point))).then_some(polygon)
    }

    #[inline(never)]
    fn is_underfoot(&self, polygon: u32, point: Point) -> bool {
        self.is_within_step(point, self.ring(polygon).ground(point))
    }

    fn is_within_step(&self, point: Point, ground: Point) -> bool {
        (ground.y - point.y).abs() <= self.step() && self.within_height_reach(point, ground)
    }

    fn weigh_floors(&self, point: Point) -> Result<Spot> {
        let underfoot = self.floors_at(point).find(|spot| self.is_within_step(point, spot.point));
        underfoot.or_else(|| self.best_within_reach(point)).ok_or(QueryError::OffMesh)
    }

    /// The ground of every floor that is straight under or over a point.
    pub(super) fn floors_at(&self, point: Point) -> impl Iterator<Item = Spot> {
        (self.place(point).into_iter().flat_map(|place| self.polygons_at(place)))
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
}
