//! Polygon by polygon: the next hop, reachability and the corridor.

use super::{LinkId, Navmesh, Polygon, Scratch};
use crate::QueryError;
use crate::error::Result;
use crate::tables::{Step, Walk};

/// One move of a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hop {
    /// The polygon to go to.
    pub polygon: Polygon,
    /// The link that leads there, or `None` to walk through the portal.
    pub link: Option<LinkId>,
}

/// The hops from one polygon to another. It ends after its first error.
#[derive(Clone)]
pub struct Corridor<'a> {
    mesh: &'a Navmesh<'a>,
    walk: Option<Walk<'a>>,
}

impl Navmesh<'_> {
    /// The first hop toward a goal, in O(1), or `None` at the goal.
    ///
    /// This reads the tables and never searches. A hop that the filter bars is
    /// [`QueryError::Blocked`]; [`Self::steer`] and [`Self::find_path`] find a way round.
    #[inline]
    pub fn next_hop(&self, from: Polygon, goal: Polygon) -> Result<Option<Hop>> {
        let step = self.tables.next_hop(self.index(from)?, self.index(goal)?)?;
        step.map(|step| self.hop(&step)).transpose()
    }

    /// Whether there is a route, in O(1). With one-way links, the way back may differ.
    ///
    /// Under a filter it follows the tables' route, and is [`QueryError::Blocked`] if that is
    /// barred: only [`Self::reachable_by_search`] can then tell.
    #[inline]
    pub fn reachable(&self, from: Polygon, goal: Polygon) -> Result<bool> {
        let (from, goal) = (self.index(from)?, self.index(goal)?);
        if self.tables_are_barred(from, goal) {
            return Err(QueryError::Blocked);
        }
        Ok(self.tables.next_hop(from, goal).is_ok())
    }

    /// As [`Self::reachable`], but searches within the filter's budget when the tables' route is barred.
    pub fn reachable_by_search(
        &self,
        from: Polygon,
        goal: Polygon,
        scratch: &mut Scratch,
    ) -> Result<bool> {
        match self.reachable(from, goal) {
            Err(QueryError::Blocked) => match self.search_polygons(from.index, goal.index, scratch)
            {
                Err(QueryError::Unreachable) => Ok(false),
                found => found.map(|()| true),
            },
            answer => answer,
        }
    }

    /// The hops that [`Self::next_hop`] gives, up to and including the one into the goal.
    #[inline]
    pub fn corridor(&self, from: Polygon, goal: Polygon) -> Result<Corridor<'_>> {
        Ok(Corridor {
            mesh: self,
            walk: Some(self.tables.walk(self.index(from)?, self.index(goal)?)),
        })
    }

    #[inline]
    pub(super) fn tables_are_barred(&self, from: u32, goal: u32) -> bool {
        self.filter.is_some() && !self.tables.walk(from, goal).all(|step| self.may_take(&step))
    }

    #[inline]
    fn hop(&self, step: &Step) -> Result<Hop> {
        if !self.may_take(step) {
            return Err(QueryError::Blocked);
        }
        Ok(Hop { polygon: self.handle(step.exit.target()), link: step.exit.link().map(LinkId) })
    }
}

impl Iterator for Corridor<'_> {
    type Item = Result<Hop>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let walk = self.walk.as_mut()?;
        let item = match walk.next() {
            Some(step) => self.mesh.hop(&step),
            None => Err(walk.outcome().err()?),
        };
        if item.is_err() {
            self.walk = None;
        }
        Some(item)
    }
}

impl std::fmt::Debug for Corridor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Corridor").finish_non_exhaustive()
    }
}
