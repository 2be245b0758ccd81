//! Going as near to a goal as one can.

use super::point::Point;
use super::{Navmesh, Path, Spot};
use crate::QueryError;
use crate::error::Result;

/// How near to its goal a path got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completion {
    /// It ends at the goal.
    Complete,
    /// The goal is unreachable or off the navmesh, and the path ends at the nearest reachable point.
    Partial,
    /// The search used up the filter's budget, and the path ends at the nearest point that it saw.
    OutOfBudget,
}

impl Navmesh<'_> {
    /// As [`Self::find_path`], but where the goal cannot be reached, goes as near as it can.
    pub fn find_partial_path(
        &self,
        from: [f32; 3],
        to: [f32; 3],
        path: &mut Path,
    ) -> Result<Completion> {
        path.clear();
        let wanted = self.point(to)?;
        let from = self.snap_start(self.point(from)?)?;
        let in_tables = |polygon| self.tables.next_hop(from.polygon, polygon).is_ok();
        let (goal, completion) = match self.snap_goal(wanted) {
            Ok(goal) if in_tables(goal.polygon) => (goal, Completion::Complete),
            _ => (self.nearest_where(from, wanted, in_tables), Completion::Partial),
        };
        let completion = match self.connect(from, goal, path) {
            Ok(()) => return Ok(completion),
            Err(QueryError::Unreachable) => Completion::Partial,
            Err(QueryError::OutOfBudget) => Completion::OutOfBudget,
            Err(error) => return Err(error),
        };
        // The tables had a route, so it is a search that failed.
        let end = self.nearest_of(from, wanted, path.scratch.reached());
        path.scratch.route_to(end.polygon);
        self.pull_searched(from, end, path).inspect_err(|_| path.clear())?;
        Ok(completion)
    }

    /// The nearest point to `wanted` on the polygons that pass a test, looking ever wider.
    fn nearest_where(&self, start: Spot, wanted: Point, test: impl Fn(u32) -> bool) -> Spot {
        let mut best = start;
        let mut radius = 1.0 / self.header.cells_per_unit.get();
        for _ in 0..f32::MAX_EXP {
            let near = self.polygons_near(wanted, radius).filter(|&polygon| test(polygon));
            best = self.nearest_of(best, wanted, near);
            if best.point.distance_3d(wanted) <= radius {
                break;
            }
            radius *= 2.0;
        }
        best
    }

    fn nearest_of(&self, start: Spot, wanted: Point, polygons: impl Iterator<Item = u32>) -> Spot {
        polygons.fold(start, |best, polygon| {
            let (near, least) = (self.ring(polygon).clamp(wanted), best.point.distance_3d(wanted));
            let spot = (near.distance(wanted) < least).then(|| self.on_ground(polygon, near));
            spot.filter(|spot| spot.point.distance_3d(wanted) < least).unwrap_or(best)
        })
    }
}
