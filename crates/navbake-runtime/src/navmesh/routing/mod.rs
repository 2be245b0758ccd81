//! Which polygons to go through: hop by hop, as a whole route, or as the next corner.

mod corridor;
mod cost;
mod detours;
mod effort;
mod exact;
mod funnel;
mod hops;
mod route;
mod search;
mod sight;
mod steer;
mod string;
mod wedge;

pub(super) use self::corridor::follow_tables;
use self::corridor::tables_are_barred;
pub(super) use self::cost::StraightWalk;
pub(super) use self::detours::Caches;
pub(super) use self::funnel::{Bend, Slack};
pub use self::hops::{Corridor, Hop};
pub(super) use self::route::{Lane, Router};
pub(super) use self::search::{Metric, Search};
pub use self::steer::{Steering, Target};
use super::locating::admit;
use super::terrain::on_terrain;
use super::{Location, Navmesh, Polygon, Scratch};
use crate::QueryError;
use crate::error::Result;

impl Navmesh<'_> {
    /// The same navmesh, with exactly the cheapest way found between ends that are nearer than `range`.
    ///
    /// The default is 30 metres. Zero leaves every path that is not straight to the tables, and
    /// [`f32::INFINITY`] makes every path the shortest, at the speed of a search.
    pub fn with_exact_range(mut self, range: f32) -> Result<Self> {
        self.policy.exact_range = range;
        (range >= 0.0).then_some(self).ok_or(QueryError::InvalidArgument)
    }

    /// The range of [`Self::with_exact_range`] that is in use, in the level's units.
    pub fn exact_range(&self) -> f32 {
        self.policy.exact_range
    }

    /// The first hop toward a goal, in O(1), or `None` at the goal.
    ///
    /// This reads the tables and never searches. A hop that the filter bars, or to or from a
    /// polygon that an obstacle stands on, is
    /// [`QueryError::Blocked`]; [`Self::steer`] and [`Self::find_path`] find a way round.
    #[inline]
    pub fn next_hop(&self, from: Polygon, goal: Polygon) -> Result<Option<Hop>> {
        let (frame, tables) = (&self.parts.frame, &self.parts.tables);
        let step = tables.next_hop(frame.index(from)?, frame.index(goal)?)?;
        step.map(|step| Hop::new(self, &step)).transpose()
    }

    /// Whether there is a route, in O(1). With one-way links, the way back may differ.
    ///
    /// Under a filter it follows the tables' route, and is [`QueryError::Blocked`] if that is
    /// barred: only [`Self::reachable_by_search`] can then tell.
    #[inline]
    pub fn reachable(&self, from: Polygon, goal: Polygon) -> Result<bool> {
        let (from, goal) = (self.parts.frame.index(from)?, self.parts.frame.index(goal)?);
        if on_terrain!(self, |terrain| tables_are_barred(terrain, from, goal)) {
            return Err(QueryError::Blocked);
        }
        Ok(self.parts.tables.next_hop(from, goal).is_ok())
    }

    /// As [`Self::reachable`], but searches within the filter's budget when the tables' route is barred.
    pub fn reachable_by_search(
        &self,
        from: Polygon,
        goal: Polygon,
        scratch: &mut Scratch,
    ) -> Result<bool> {
        let (from, goal) = (self.parts.frame.index(from)?, self.parts.frame.index(goal)?);
        on_terrain!(self, |terrain| {
            // Where obstacles have cut a polygon, any of its open pieces will do.
            let is_buried = terrain.pieces(from).all(|piece| terrain.is_covered(piece));
            for from in
                terrain.pieces(from).filter(|&piece| is_buried || !terrain.is_covered(piece))
            {
                for goal in terrain.pieces(goal) {
                    if scratch.router.reaches(terrain, from, goal)? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }

    /// The hops that [`Self::next_hop`] gives, up to and including the one into the goal.
    #[inline]
    pub fn corridor(&self, from: Polygon, goal: Polygon) -> Result<Corridor<'_>> {
        Ok(Corridor::new(self, self.parts.frame.index(from)?, self.parts.frame.index(goal)?))
    }

    /// The next corner from an agent's position toward a goal that may move every tick.
    ///
    /// `last` is the polygon from the agent's last call. Without it, or if it is wrong or from
    /// another blob, the agent is located afresh. It takes the way that [`Self::find_path`]
    /// would, but reads a far goal's corridor only as far as its first corner.
    pub fn steer(
        &self,
        position: [f32; 3],
        last: Option<Polygon>,
        goal: Location,
        scratch: &mut Scratch,
    ) -> Result<Steering> {
        let point = self.parts.frame.point(position)?;
        let last = last.and_then(|polygon| self.parts.frame.index(polygon).ok());
        self.open().foresee(last, goal.polygon.index);
        on_terrain!(self, |terrain| {
            steer::steer(terrain, point, last, admit(terrain, goal)?, &mut scratch.router)
        })
    }
}
