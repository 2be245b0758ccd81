//! Several routes at once.
//!
//! A walk waits for memory whenever it comes into a grid. Here it asks for that memory, and the
//! others take their turns meanwhile.

use super::{Router, is_least};
use crate::error::Result;
use crate::navmesh::point::Spot;
use crate::navmesh::routing::cost::Cost;
use crate::navmesh::routing::funnel::Bend;
use crate::navmesh::terrain::{Open, Terrain};
use crate::tables::Walk;

/// A route that is under way.
pub struct Lane<'a> {
    router: &'a mut Router,
    ends: [Spot; 2],
    straight: Cost,
    /// None is needed if the straight line cannot be beaten.
    walk: Option<Walk<'a>>,
}

impl<'a> Lane<'a> {
    #[inline]
    pub fn new(terrain: Terrain<'a, Open>, router: &'a mut Router, ends: [Spot; 2]) -> Self {
        terrain.tables.prefetch_rows(ends[1].polygon);
        let straight = router.straight(terrain, ends);
        let walk = (!is_least(terrain, ends, straight))
            .then(|| terrain.parts().tables.walk(ends[0].polygon, ends[1].polygon));
        router.course.clear();
        Self { router, ends, straight, walk }
    }

    /// Walks on into the next grid, and says whether there is more to do.
    #[inline]
    pub fn advance(&mut self, terrain: Terrain<Open>) -> bool {
        let Some(walk) = &mut self.walk else { return false };
        loop {
            if let Some(first_vertex) = walk.foresee() {
                terrain.surface.prefetch_grid(first_vertex);
                return true;
            }
            let Some(step) = walk.next() else { return false };
            self.router.course.push(terrain.portal(&step));
        }
    }

    /// What [`Router::path`] would give, once there are no more hops.
    #[inline]
    pub fn finish(self, terrain: Terrain<Open>) -> Result<&'a [Bend]> {
        let Self { router, ends, straight, walk } = self;
        let Some(walk) = walk else { return Ok(&router.best) };
        walk.outcome()?;
        router.pull(terrain, ends)?;
        router.choose(terrain, ends, straight, Some(router.course.portals().len()))
    }
}
