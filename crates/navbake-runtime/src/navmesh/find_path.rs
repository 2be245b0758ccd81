//! From two positions to a list of corners.

use super::contents::ends;
use super::funnel::{Portal, Wedge};
use super::point::Point;
use super::relax::Slack;
use super::{Corner, LinkId, Location, Navmesh, Path, Spot};
use crate::error::Result;
use crate::tables::Step;

impl Navmesh<'_> {
    /// Fills `path` with the corners from one position to another. After an error it is empty.
    ///
    /// Both ends are moved onto the ground, within reach. The route comes from the tables, unless
    /// the filter bars that one: then it is searched for, within the filter's budget.
    pub fn find_path(&self, from: [f32; 3], to: [f32; 3], path: &mut Path) -> Result<()> {
        path.clear();
        let (from, to) = (self.point(from)?, self.point(to)?);
        let [from, to] = self.snap_ends(from, to)?;
        self.connect(from, to, path)
    }

    /// As [`Self::find_path`], for ends that are already located.
    pub fn find_path_between(&self, from: Location, to: Location, path: &mut Path) -> Result<()> {
        path.clear();
        self.connect(self.spot(from)?, self.spot(to)?, path)
    }

    /// In the common case both ends take each stage together, so that their reads overlap.
    #[inline]
    fn snap_ends(&self, from: Point, to: Point) -> Result<[Spot; 2]> {
        if self.filter.is_none()
            && let (Some(start), Some(goal)) = (self.on_plain_floor(from), self.on_plain_floor(to))
        {
            let [start_ring, goal_ring] = [self.ring(start), self.ring(goal)];
            goal_ring.prefetch_ground();
            return Ok([
                Spot { polygon: start, point: start_ring.ground(from) },
                Spot { polygon: goal, point: goal_ring.ground(to) },
            ]);
        }
        Ok([self.snap_start(from)?, self.snap_goal(to)?])
    }

    /// Prefers ground that the filter allows, and otherwise starts where the agent stands.
    #[inline]
    pub(super) fn snap_start(&self, point: Point) -> Result<Spot> {
        self.snap(point).or_else(|error| match self.filter {
            Some(_) => self.unfiltered().snap(point),
            None => Err(error),
        })
    }

    /// A goal on barred ground stays there, and so is unreachable rather than quietly moved.
    #[inline]
    pub(super) fn snap_goal(&self, point: Point) -> Result<Spot> {
        if self.filter.is_none() {
            return self.snap(point);
        }
        let goal = self.unfiltered().snap(point)?;
        let border = self.without_sideways_reach().snap(goal.point).ok();
        Ok(border
            .filter(|border| (border.point.y - goal.point.y).abs() <= self.step())
            .unwrap_or(goal))
    }

    pub(super) fn connect(&self, from: Spot, to: Spot, path: &mut Path) -> Result<()> {
        let connected = if self.tables_are_barred(from.polygon, to.polygon) {
            self.search_points(from, to, &mut path.scratch)
                .and_then(|()| self.pull_searched(from, to, path))
        } else {
            let mut walk = self.tables.walk(from.polygon, to.polygon);
            self.pull(from, &mut walk, to, &mut path.portals, &mut path.corners)
                .and_then(|()| walk.outcome())
        };
        connected.inspect_err(|_| path.clear())?;
        self.straighten_open_ground(path)
    }

    /// Pulls the string along the route that the last search left in the path's scratch.
    pub(super) fn pull_searched(&self, from: Spot, to: Spot, path: &mut Path) -> Result<()> {
        self.pull(from, &mut path.scratch.route(), to, &mut path.portals, &mut path.corners)
    }

    /// Pulls the string through each run of portals, stopping and starting again at each link.
    #[inline]
    fn pull(
        &self,
        mut from: Spot,
        steps: &mut impl Iterator<Item = Step>,
        to: Spot,
        portals: &mut Vec<Portal>,
        corners: &mut Vec<Corner>,
    ) -> Result<()> {
        portals.clear();
        for step in steps {
            let Some(link) = step.exit.link() else {
                portals.push(self.portal(&step));
                continue;
            };
            let [start, end] = ends(self.link_record(link)?);
            self.pull_walk(from, portals, start, corners);
            if let Some(last) = corners.last_mut() {
                last.link = Some(LinkId(link));
            }
            portals.clear();
            from = end;
        }
        self.pull_walk(from, portals, to, corners);
        Ok(())
    }

    /// Adds the corners of one walk.
    fn pull_walk(
        &self,
        from: Spot,
        portals: &mut Vec<Portal>,
        to: Spot,
        corners: &mut Vec<Corner>,
    ) {
        let tolerance = self.tolerance(from.point).min(self.tolerance(to.point));
        let behind = portals
            .iter()
            .take_while(|portal| portal.touches(from.point, self.tolerance(from.point)))
            .count();
        portals.push(Portal::at(to.point, to.polygon));
        let (behind, mut ahead) = portals.split_at_checked(behind).unwrap_or_default();

        let mut apex =
            Spot { polygon: behind.last().map_or(from.polygon, |portal| portal.polygon), ..from };
        let mut before: Option<Point> = None;
        corners.push(self.corner(apex, Slack::None));
        while let Some((next, slack, rest)) = next_corner(apex.point, ahead) {
            ahead = rest;
            let repeats = next.point.distance_squared(apex.point) <= tolerance * tolerance;
            if repeats && before.is_none() {
                continue;
            }
            if repeats
                || before.is_some_and(|before| in_line(before, apex.point, next.point, tolerance))
            {
                corners.pop();
            } else {
                before = Some(apex.point);
            }
            corners.push(self.corner(next, slack));
            apex = next;
        }
    }
}

/// Where the string from `apex` first bends or ends, and the portals that are left after that.
#[inline]
fn next_corner(apex: Point, portals: &[Portal]) -> Option<(Spot, Slack, &[Portal])> {
    let (first, rest) = portals.split_first()?;
    let mut wedge = Wedge::new(apex, first, 0);
    let Some((hand, index)) =
        rest.iter().zip(1..).find_map(|(portal, index)| wedge.narrow(portal, index))
    else {
        let last = portals.last()?;
        return Some((Spot { polygon: last.polygon, point: last.left }, Slack::None, &[]));
    };
    let (mut portal, mut rest) = portals.get(index..)?.split_first()?;
    let (point, open) = portal.end(hand);
    // The next leg starts beyond the last portal that ends at the corner.
    while let [next, after @ ..] = rest
        && !after.is_empty()
        && next.end(hand).0.same_place(point)
    {
        (portal, rest) = (next, after);
    }
    Some((
        Spot { polygon: portal.polygon, point },
        if open { Slack::Loose } else { Slack::Taut },
        rest,
    ))
}

/// Whether `b` lies on the way from `a` to `c`, but for rounding.
#[inline]
fn in_line(a: Point, b: Point, c: Point, tolerance: f32) -> bool {
    let offset = (c - a).cross(b - a) * 2.0;
    (offset * offset <= tolerance * tolerance * a.distance_squared(c)) & ((b - a).dot(c - b) > 0.0)
}
