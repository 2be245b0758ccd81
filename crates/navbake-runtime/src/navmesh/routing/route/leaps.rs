//! Far routes by the corner tables.
//!
//! The polygon tables lead to the first bend that has a next corner. The route then leaps from
//! corner to corner until it is near the goal, and the polygon tables take over again.

use super::Router;
use crate::QueryError;
use crate::error::Result;
use crate::format::MAX_LEVELS;
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::routing::funnel::{Bend, Slack, in_line};
use crate::navmesh::routing::sight::sight_from_corner;
use crate::navmesh::routing::wedge::Wedge;
use crate::navmesh::terrain::{Hand, Open, Portal, Terrain};
use crate::tables::Bearings;

/// A run of leaps may end where a finer row takes over. No route has more runs than this.
const MOST_RUNS: usize = 2 * MAX_LEVELS;

/// The corner tables, as they lead to one goal.
struct Guide<'a> {
    terrain: Terrain<'a, Open>,
    bearings: Bearings,
    goal: Spot,
    /// For each bearing, the square of the distance from the goal at which its aim is too far off.
    near: [f32; MAX_LEVELS - 1],
}

/// Where a leap lands, and which bearing it followed.
#[derive(Clone, Copy)]
struct Leap {
    corner: u32,
    spot: Spot,
    bearing: usize,
}

/// The bend where a run of leaps starts.
struct TakeOff {
    spot: Spot,
    /// Whether the way to it has no bend or link.
    is_first: bool,
    leap: Leap,
}

impl<'a> Guide<'a> {
    #[inline]
    fn new(terrain: Terrain<'a, Open>, goal: Spot) -> Self {
        let bearings = terrain.corners.bearings(&terrain.tables, goal.polygon);
        let near = |[x, z]: [f32; 2]| {
            (goal.point.distance(Point { x, z, y: 0.0 }) + 10.0 * terrain.frame.metre()).powi(2)
        };
        Self { terrain, bearings, goal, near: bearings.anchors.map(near) }
    }

    /// The leap from a corner at a point, unless there is none or it passes near the goal.
    #[inline(always)]
    fn leap(&self, corner: u32, from: Point) -> Option<Leap> {
        let (corner, bearing) = self.terrain.corners.next(&self.bearings, corner)?;
        let record = self.terrain.corners.get(corner)?;
        let spot = Spot { polygon: record.polygon.get(), point: Point::from(&record.at) };
        let (leg, goal) = (spot.point - from, self.goal.point - from);
        let nearest = leg * (leg.dot(goal) / leg.dot(leg)).clamp(0.0, 1.0);
        (nearest.distance_squared(goal) > *self.near.get(bearing)?).then_some(Leap {
            corner,
            spot,
            bearing,
        })
    }

    /// Whether the straight line from a corner is clear, and on the cheapest ground.
    #[inline]
    fn sees(&self, corner: Spot, to: Spot) -> bool {
        let least = corner.point.distance(to.point) * self.terrain.labels.least_price();
        let is_apart = least > self.terrain.frame.tolerance();
        is_apart
            && sight_from_corner(self.terrain, [corner, to]).is_some_and(|it| it.is_at_most(least))
    }
}

impl Router {
    /// Puts the route in `best` and says so, if it has a leap. Otherwise the tables' whole corridor
    /// is in `course`.
    #[inline(never)]
    pub(super) fn leap(
        &mut self,
        terrain: Terrain<Open>,
        [mut from, to]: [Spot; 2],
    ) -> Result<bool> {
        let guide = Guide::new(terrain, to);
        terrain.surface.prefetch_around(to.polygon, 6);
        self.best.clear();
        for run in 0..MOST_RUNS {
            let Some(take_off) = self.lead_in(&guide, from)? else {
                return if run == 0 {
                    Ok(false)
                } else {
                    self.append(terrain, [from, to]).map(|()| true)
                };
            };
            self.take_off(&guide, from, &take_off)?;
            let last = self.run_on(&guide, take_off.leap)?;
            from = last.spot;
            if last.bearing == 0 {
                break;
            }
        }
        if guide.sees(from, to) {
            self.best.push(Bend::new(to, Slack::None, 0));
            return Ok(true);
        }
        self.course.clear();
        let mut walk = terrain.tables.short_walk(from.polygon, to.polygon);
        walk.by_ref().for_each(|step| self.course.push(terrain.portal(&step)));
        walk.outcome()?;
        self.append(terrain, [from, to]).map(|()| true)
    }

    /// Reads the tables' corridor into `course`, as far as the first bend that has a leap.
    #[inline]
    fn lead_in(&mut self, guide: &Guide, from: Spot) -> Result<Option<TakeOff>> {
        let terrain = guide.terrain;
        let mut walk = terrain.tables.short_walk(from.polygon, guide.goal.polygon);
        let (mut apex, mut wedge, mut index) = (from.point, None::<Wedge<usize>>, 0);
        let mut is_first = true;
        self.course.clear();
        loop {
            let portal = match self.course.portals().get(index) {
                Some(&portal) => portal,
                None => {
                    let Some(step) = walk.next() else { return walk.outcome().map(|()| None) };
                    let portal = terrain.portal(&step);
                    self.course.push(portal);
                    portal
                }
            };
            if let Some(link) = portal.link() {
                (apex, wedge, is_first) = (terrain.link_ends(link)?[1].point, None, false);
            } else if let Some(view) = &mut wedge {
                if let Some((hand, at)) = view.narrow(&portal, index) {
                    let (before, rest) = self.course.portals().split_at(at);
                    let polygon = before.last().map_or(from.polygon, Portal::polygon);
                    let turn = rest.first().ok_or(QueryError::Damaged)?;
                    (apex, wedge, index) = (turn.end(hand).0, None, at);
                    let [left, right] = turn.exit.ends();
                    let end = if hand == Hand::Left { left } else { right };
                    let grid = terrain.tables.graph().grid_index(polygon);
                    let corner = grid.and_then(|grid| terrain.corners.at(grid, end));
                    if let Some(leap) = corner.and_then(|corner| guide.leap(corner, apex)) {
                        self.course.truncate(at);
                        let spot = Spot { polygon, point: apex };
                        return Ok(Some(TakeOff { spot, is_first, leap }));
                    }
                    is_first = false;
                }
            } else if !portal.touches(apex, terrain.frame.tolerance()) {
                wedge = Some(Wedge::new(apex, &portal, index));
            }
            index += 1;
        }
    }

    /// Adds the way to where a run starts.
    #[inline]
    fn take_off(&mut self, guide: &Guide, from: Spot, take_off: &TakeOff) -> Result<()> {
        let (&TakeOff { spot, is_first, .. }, terrain) = (take_off, guide.terrain);
        if self.best.is_empty() {
            let is_plain = is_first
                && !terrain.labels.is_priced()
                && from.point.distance(spot.point) > terrain.frame.tolerance();
            if is_plain {
                self.best
                    .extend([Bend::new(from, Slack::None, 0), Bend::new(spot, Slack::Loose, 0)]);
                return Ok(());
            }
        }
        self.append(terrain, [from, spot])
    }

    /// Adds a leap and all that follow it, and gives the last.
    #[inline]
    fn run_on(&mut self, guide: &Guide, mut leap: Leap) -> Result<Leap> {
        let tolerance = guide.terrain.frame.tolerance();
        // Only damaged tables give a run with more leaps than there are corners.
        for _ in 0..guide.terrain.corners.count() {
            push_straight(&mut self.best, Bend::new(leap.spot, Slack::Loose, 0), tolerance);
            match guide.leap(leap.corner, leap.spot.point) {
                Some(next) => leap = next,
                None => return Ok(leap),
            }
        }
        Err(QueryError::Damaged)
    }

    /// Adds the string through `course`, which starts where `best` ends.
    #[inline]
    fn append(&mut self, terrain: Terrain<Open>, ends: [Spot; 2]) -> Result<()> {
        self.pull(terrain, ends)?;
        let joint = self.best.len().checked_sub(1);
        self.best.pop();
        self.best.extend_from_slice(&self.rival);
        // The two tables may disagree, so a string need not be taut where they meet.
        let joint = self.best.get_mut(joint.unwrap_or(self.rival.len().saturating_sub(1)));
        joint.into_iter().for_each(|bend| bend.slack = Slack::Loose);
        Ok(())
    }
}

/// Adds a bend, in place of the last if that lies on the way to it.
#[inline(always)]
fn push_straight(bends: &mut Vec<Bend>, bend: Bend, tolerance: f32) {
    if let [.., a, b] = bends[..]
        && in_line([a.spot.point, b.spot.point, bend.spot.point], tolerance)
        && a.link.is_none()
    {
        bends.pop();
    }
    bends.push(bend);
}
