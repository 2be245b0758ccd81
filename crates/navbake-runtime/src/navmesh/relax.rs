//! Shortening a path one corner at a time.
//!
//! Each walk is first tried as one straight line, since a row of posts may hide that from any three
//! corners. After that, each step looks at a corner and its two neighbours. It drops the corner if
//! they see each other, and otherwise wraps a string round the walls inside their triangle. A ray
//! checks every new leg.

use super::point::Point;
use super::{Corner, Navmesh, Path, Spot};
use crate::QueryError;
use crate::error::Result;

/// The most corners that may replace one, and the most rays spent on finding them.
const MAX_NEW_CORNERS: usize = 6;
const MAX_RAYS: usize = 16;

/// What relaxing may still do to a corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slack {
    /// Nothing, until a neighbour moves.
    None,
    /// It bends round a wall, so it can only be dropped.
    Taut,
    /// It can be dropped or moved.
    Loose,
}

/// The corners that replace one.
struct Detour {
    corners: [Spot; MAX_NEW_CORNERS],
    len: usize,
}

impl Path {
    /// Whether the cursor is at the start of the path or at the end of a link.
    fn starts_walk(&self) -> bool {
        let before = self.cursor.checked_sub(1).and_then(|before| self.corners.get(before));
        before.is_none_or(|corner| corner.link.is_some())
    }
}

impl Navmesh<'_> {
    /// Shortens a path by looking at up to `budget` corners, and says whether it is finished.
    ///
    /// A later call goes on where this one stopped, and the path is valid in between. The ends and
    /// the links stay, the cost never rises, and every leg can be walked.
    pub fn relax(&self, path: &mut Path, budget: u32) -> Result<bool> {
        self.check_path(path)?;
        let mut budget = budget;
        while let Some([a, b, c]) = path.corners.get(path.cursor..).and_then(<[_]>::first_chunk) {
            let is_walk = a.link.is_none() && b.link.is_none();
            let is_new_walk = is_walk && path.cursor >= path.sighted && path.starts_walk();
            if !is_new_walk && (!is_walk || b.slack == Slack::None) {
                path.cursor += 1;
                continue;
            }
            let Some(left) = budget.checked_sub(1) else { return Ok(false) };
            budget = left;
            if is_new_walk {
                path.sighted = path.cursor + 1;
                let mut rest = path.corners.iter().skip(path.cursor);
                let walk = rest.position(|corner| corner.link.is_some()).map(|last| last + 1);
                self.straighten(path, walk.unwrap_or(path.corners.len() - path.cursor))?;
                continue;
            }
            let spots =
                [self.spot(a.location())?, self.spot(b.location())?, self.spot(c.location())?];
            match self.shortcut(spots, b.slack) {
                Some(detour) => self.replace(path, &detour),
                None => path.cursor += 1,
            }
        }
        Ok(true)
    }

    /// Fills `path` from any polyline that can be walked, such as a wall-follower's, to be relaxed.
    ///
    /// Each point is moved onto the ground, within reach. A leg that is not clear is
    /// [`QueryError::Blocked`]. After an error the path is empty.
    pub fn path_from_points(&self, points: &[[f32; 3]], path: &mut Path) -> Result<()> {
        path.clear();
        let added = points.iter().try_for_each(|&position| {
            let mut spot = self.snap(self.point(position)?)?;
            if let Some(&last) = path.corners.last() {
                let last = self.spot(last.location())?;
                // Where two walls touch, a point lies on both sides. The legs say which is meant.
                if let Some(polygon) = self.walk_to(last, spot) {
                    spot.polygon = polygon;
                } else if let [first] = path.corners.as_mut_slice()
                    && let Some(polygon) = self.walk_to(spot, last)
                {
                    *first = self.corner(Spot { polygon, ..last }, Slack::Loose);
                } else {
                    return Err(QueryError::Blocked);
                }
                if last.point.same_place(spot.point) {
                    return Ok(());
                }
            }
            path.corners.push(self.corner(spot, Slack::Loose));
            Ok(())
        });
        added.inspect_err(|_| path.clear())
    }

    /// Tries a straight line where the tables are most likely to have missed one: for a path that
    /// bends at no wall, or takes a link that suits the rest of its polygon better than its start.
    #[inline]
    pub(super) fn straighten_open_ground(&self, path: &mut Path) -> Result<()> {
        let between = path.corners.get(1..path.corners.len().saturating_sub(1)).unwrap_or_default();
        let has_link =
            !self.links.is_empty() && path.corners.iter().any(|corner| corner.link.is_some());
        if has_link
            || (!between.is_empty() && between.iter().all(|corner| corner.slack == Slack::Loose))
        {
            self.straighten(path, path.corners.len())?;
        }
        Ok(())
    }

    /// Makes one walked line of `count` corners from the cursor, if that is clear and costs no more.
    fn straighten(&self, path: &mut Path, count: usize) -> Result<()> {
        let stretch = path.corners.get(path.cursor..path.cursor + count).unwrap_or_default();
        let [before @ .., last] = stretch else { return Ok(()) };
        let Some(first) = before.first() else { return Ok(()) };
        let (from, to) = (self.spot(first.location())?, self.spot(last.location())?);
        let trace = self.trace(from, to.point, |_, _| ());
        if !self.arrived(&trace, to) {
            return Ok(());
        }
        let is_shorter = !self.is_priced() && before.iter().all(|corner| corner.link.is_none());
        if is_shorter
            || from.point.distance_3d(to.point) * trace.mean_price <= self.cost_along(stretch)?
        {
            let ends = [Corner { link: None, ..*first }, *last];
            let repeats = usize::from(first.position == last.position);
            path.corners.splice(path.cursor..path.cursor + count, ends.into_iter().skip(repeats));
        }
        Ok(())
    }

    /// A cheaper way from `a` to `c` than by `b`.
    fn shortcut(&self, [a, b, c]: [Spot; 3], slack: Slack) -> Option<Detour> {
        let mut detour = Detour { corners: [a; MAX_NEW_CORNERS], len: 0 };
        let (mut from, mut target, mut is_last) = (a, c, true);
        let mut cost = 0.0;
        for _ in 0..MAX_RAYS {
            let trace = self.trace(from, target.point, |_, _| ());
            if let Some(wall) = trace.wall {
                if slack == Slack::Taut {
                    return None;
                }
                let point =
                    corner_toward(wall, [from.point, target.point], [a.point, b.point, c.point])?;
                (target, is_last) = (Spot { polygon: trace.polygon, point }, false);
                continue;
            }
            // A corner at a vertex may come from a neighbour of the polygon that the ray stopped in.
            if !is_last
                && (self.ring(trace.polygon).ground(target.point).y - target.point.y).abs()
                    > self.step()
                || is_last && !self.arrived(&trace, c)
            {
                return None;
            }
            cost += from.point.distance_3d(target.point) * trace.mean_price;
            if is_last {
                let old = self.walk_cost(a, b.point) + self.walk_cost(b, c.point);
                // A move must gain more than rounding, so that relaxing ends.
                let margin = if detour.len == 0 {
                    -f32::EPSILON * old
                } else {
                    self.tolerance(b.point).max(f32::MIN_POSITIVE) + 1e-5 * old
                };
                return (cost >= 0.0 && cost + margin <= old).then_some(detour);
            }
            from = Spot { polygon: trace.polygon, ..target };
            *detour.corners.get_mut(detour.len)? = from;
            detour.len += 1;
            (target, is_last) = (c, true);
        }
        None
    }

    /// Puts a detour in place of the corner after the cursor, and steps back to look again.
    fn replace(&self, path: &mut Path, detour: &Detour) {
        let middle = path.cursor + 1;
        path.corners.remove(middle);
        for (offset, &spot) in detour.corners.iter().take(detour.len).enumerate() {
            path.corners.insert(middle + offset, self.corner(spot, Slack::Loose));
        }
        for neighbour in [path.cursor, middle + detour.len] {
            if let Some(corner) = path.corners.get_mut(neighbour) {
                corner.slack = Slack::Loose;
            }
        }
        path.cursor = path.cursor.saturating_sub(1);
    }
}

/// The end of a wall that a blocked leg should aim at: on `b`'s side, and inside the triangle.
fn corner_toward(wall: [Point; 2], [from, to]: [Point; 2], [a, b, c]: [Point; 3]) -> Option<Point> {
    let side = (c - a).cross(b - a).signum();
    wall.into_iter().find(|&end| {
        (to - from).cross(end - from) * side > 0.0
            && (b - a).cross(end - a) * side <= 0.0
            && (c - b).cross(end - b) * side <= 0.0
            && !end.same_place(b)
    })
}
