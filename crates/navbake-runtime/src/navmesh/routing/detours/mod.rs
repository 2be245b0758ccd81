//! Ways round what a filter bars, at close to the tables' speed.
//!
//! The ground that is left falls into [`districts`] of a few dozen polygons. One search of
//! those from a goal gives a [`tree`], which all agents with a goal there share. The tree says only
//! which district to head for. The tables lead there, and polygons are searched only where they too
//! are barred.
//!
//! **No agent can loop.** One whose tables' route is clear follows that. Any other heads for the
//! farthest of its district's waypoints that it can, and enters only districts that are nearer to
//! the goal.

mod districts;
mod leads;
mod legs;
mod tree;
mod whole;

use std::sync::OnceLock;

use self::districts::Districts;
pub use self::leads::LeadPortals;
use self::leads::{Goal, Lead, Leads};
use self::legs::{Legs, by_tables};
use self::tree::{Tree, Trees, Waypoint};
use self::whole::Whole;
use super::corridor::tables_are_barred;
use super::search::{Metric, Search};
use crate::QueryError;
use crate::error::Result;
use crate::navmesh::point::Spot;
use crate::navmesh::terrain::{Filtered, Portal, Terrain};

/// What queries have worked out under one filter. No answer depends on what it holds.
#[derive(Default)]
pub struct Caches {
    districts: OnceLock<Box<Districts>>,
    trees: OnceLock<Trees>,
    leads: OnceLock<Leads>,
}

impl Caches {
    #[expect(clippy::declare_interior_mutable_const, reason = "each use is a new one")]
    pub const EMPTY: Self =
        Self { districts: OnceLock::new(), trees: OnceLock::new(), leads: OnceLock::new() };
}

impl Clone for Caches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Caches {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Caches {}

impl std::fmt::Debug for Caches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Caches").finish_non_exhaustive()
    }
}

/// The working memory of detours.
#[derive(Debug, Clone, Default)]
pub struct Detours {
    legs: Legs,
    tree: Tree,
    whole: Whole,
    /// For the way off barred ground.
    escape: Search,
    portals: Vec<Portal>,
    /// The districts that a start can reach.
    reached: Vec<bool>,
    pending: Vec<u32>,
}

fn districts(terrain: Terrain<'_, Filtered>) -> &Districts {
    terrain.caches().districts.get_or_init(|| Box::new(Districts::new(terrain)))
}

/// Fails if it is known already, with no search, that there is no route.
#[inline]
pub fn refuse_if_sealed(terrain: Terrain<Filtered>, from: u32, goal: u32) -> Result<()> {
    match terrain.caches().districts.get() {
        _ if terrain.is_barred(from) => Ok(()),
        _ if terrain.is_barred(goal) => Err(QueryError::Unreachable),
        Some(districts) if districts.island(from) != districts.island(goal) => {
            // The answer is that of a search of the start's districts.
            terrain.tables.next_hop(terrain.base(from), terrain.base(goal))?;
            let searched = districts.island_len(districts.of(from));
            let is_spent = searched > terrain.policy().search_budget as usize;
            Err(if is_spent { QueryError::OutOfBudget } else { QueryError::Unreachable })
        }
        _ => Ok(()),
    }
}

impl Detours {
    /// The start of an agent's corridor, or `None` if that is the tables' own.
    #[inline]
    pub fn lead<'a>(
        &mut self,
        terrain: Terrain<'a, Filtered>,
        from: u32,
        goal: u32,
    ) -> Result<Option<LeadPortals<'a>>> {
        self.remembered(terrain, from, goal).portals(terrain, from)
    }

    /// Of the pieces that hold an agent, the one that is farthest on its way.
    ///
    /// A handle does not say which piece is meant, and paths run along the cuts between pieces.
    pub fn foremost_piece(&mut self, terrain: Terrain<Filtered>, agent: Spot, goal: u32) -> u32 {
        let (base, tolerance) = (terrain.base(agent.polygon), terrain.frame.tolerance());
        let is_on_cut = |portal: Portal| {
            portal.link().is_none()
                && portal.touches(agent.point, tolerance)
                && terrain.base(portal.polygon()) == base
        };
        if !(terrain.is_cut(base) && terrain.portals(agent.polygon).any(is_on_cut)) {
            return agent.polygon;
        }
        let holders = terrain.pieces(base).filter(|&piece| {
            terrain.ring(piece).clamp(agent.point).distance(agent.point) <= tolerance
                && !terrain.is_covered(piece)
        });
        let cost = |&piece: &u32| self.remembered(terrain, piece, goal).cost().to_bits();
        holders.min_by_key(cost).unwrap_or(agent.polygon)
    }

    #[inline]
    fn remembered(&mut self, terrain: Terrain<Filtered>, from: u32, goal: u32) -> Lead {
        if let Err(error) = refuse_if_sealed(terrain, from, goal) {
            return Lead::Fails(error);
        }
        let leads = terrain.caches().leads.get_or_init(Leads::new);
        if !leads.is_barred(from, goal, || tables_are_barred(terrain, from, goal)) {
            return Lead::Tables;
        }
        // From afar, all goals of a district are one.
        let keys = [Goal::District(districts(terrain).of(goal)), Goal::Polygon(goal)];
        keys.into_iter().find_map(|goal| leads.get(from, goal)).unwrap_or_else(|| {
            let (lead, is_far) = match self.find_lead(terrain, from, goal) {
                Ok((cost, is_far)) => (Lead::new(terrain, from, &self.portals, cost), is_far),
                Err(error) => (Lead::Fails(error), false),
            };
            leads.put(from, if is_far { keys[0] } else { keys[1] }, lead);
            lead
        })
    }

    /// Fills `portals` with a leg toward the goal. Gives its cost, and whether the goal's district
    /// alone decided it.
    fn find_lead(
        &mut self,
        terrain: Terrain<Filtered>,
        from: u32,
        goal: u32,
    ) -> Result<(f32, bool)> {
        let at = self.leave_barred_ground(terrain, from, goal, Metric::Centres)?;
        if at != from {
            return within_budget(terrain, &self.portals).map(|_| (self.escape.cost_to(at), false));
        }
        let (districts, ends @ [start, _]) = (districts(terrain), ends(terrain, from, goal)?);
        let Self { legs, tree, portals, .. } = self;
        let trees = terrain.caches().trees.get_or_init(|| Trees::new(districts));
        trees.load(terrain, districts, legs, ends, tree)?;

        // No leg goes past a link.
        let mut waypoints = tree.waypoints(terrain, districts, legs, start, goal);
        let mut last = Waypoint { polygon: goal, link: None };
        let [_, near, far] = [(); 3].map(|()| {
            last = waypoints.next().filter(|_| last.link.is_none()).unwrap_or(last);
            last
        });
        drop(waypoints);
        let is_onward = |polygon| tree.is_onward(districts, start, districts.of(polygon));
        // A link was chosen for the district's anchor. From here, a walk to its end may be better.
        let landing =
            far.link_portal(terrain).map(|it| Waypoint { polygon: it.polygon(), link: None });
        let is_clear = |to: &Waypoint| by_tables(terrain, [from, to.polygon], is_onward, portals);
        let (waypoint, cost) = match landing.into_iter().chain([far]).find(is_clear) {
            Some(waypoint) => (waypoint, 0.0),
            None => (
                near,
                legs.find(terrain, [from, near.polygon], Metric::Centres, is_onward, portals)?,
            ),
        };
        portals.extend(waypoint.link_portal(terrain));
        within_budget(terrain, portals)?;
        Ok((cost, districts.of(far.polygon) != districts.of(goal)))
    }

    /// The whole corridor between two polygons, where the tables' own is barred.
    pub fn corridor(
        &mut self,
        terrain: Terrain<Filtered>,
        from: u32,
        goal: u32,
    ) -> Result<&[Portal]> {
        let at = self.leave_barred_ground(terrain, from, goal, Metric::Entries)?;
        if at != goal {
            let (districts, start) = (districts(terrain), ends(terrain, at, goal)?);
            self.tree.grow(terrain, districts, &mut self.legs, start, 1)?;
            let waypoints = self.tree.waypoints(terrain, districts, &mut self.legs, start[0], goal);
            self.whole.plan(waypoints);
            self.whole.walk(terrain, &mut self.legs, [from, at], &mut self.portals)?;
        }
        within_budget(terrain, &self.portals)
    }

    /// Tells which polygons can be reached from one that is not barred.
    pub fn reachable_from<'a>(
        &'a mut self,
        terrain: Terrain<'a, Filtered>,
        from: u32,
    ) -> impl Fn(u32) -> bool + 'a {
        let districts = districts(terrain);
        districts.flood(districts.of(from), &mut self.reached, &mut self.pending);
        move |polygon| self.reached.get(districts.of(polygon) as usize) == Some(&true)
    }

    /// Starts the corridor with the way to the goal, or to open ground that has a route there, and
    /// gives where that ends.
    fn leave_barred_ground(
        &mut self,
        terrain: Terrain<Filtered>,
        from: u32,
        goal: u32,
        metric: Metric,
    ) -> Result<u32> {
        self.portals.clear();
        if !terrain.is_barred(from) {
            return Ok(from);
        }
        let [start, toward] = [from, goal].map(|polygon| terrain.middle(polygon));
        self.escape.start(start, toward.point, metric, terrain.labels.least_price());
        for _ in 0..=terrain.policy().search_budget {
            let at = self.escape.step(terrain, |from, _| terrain.is_barred(from));
            let at = at.ok_or(QueryError::Unreachable)?.polygon;
            let onward = match at {
                _ if at == goal => Ok(()),
                _ if terrain.is_barred(at) => continue,
                _ => ends(terrain, at, goal).and_then(|start| {
                    self.tree.grow(terrain, districts(terrain), &mut self.legs, start, 1)
                }),
            };
            if onward != Err(QueryError::Unreachable) {
                self.escape.route_to(at, &mut self.portals);
                return onward.map(|()| at);
            }
        }
        Err(QueryError::OutOfBudget)
    }
}

/// The districts of a start and a goal, unless they are on two islands.
fn ends(terrain: Terrain<Filtered>, from: u32, goal: u32) -> Result<[u32; 2]> {
    let ends = [from, goal].map(|polygon| districts(terrain).of(polygon));
    refuse_if_sealed(terrain, from, goal).map(|()| ends)
}

/// A detour's own polygons count as searched, wherever they came from.
fn within_budget<'a>(terrain: Terrain<Filtered>, portals: &'a [Portal]) -> Result<&'a [Portal]> {
    let fits = portals.len() <= terrain.policy().search_budget as usize;
    fits.then_some(portals).ok_or(QueryError::OutOfBudget)
}
