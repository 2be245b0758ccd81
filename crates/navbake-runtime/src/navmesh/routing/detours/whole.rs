//! A whole corridor from a row of waypoints.
//!
//! The tables' long routes are better than any chain of anchors. So the corridor heads for the
//! farthest waypoint that they lead to, and looks for a farther one before it gets there.

use super::legs::Legs;
use super::tree::Waypoint;
use crate::QueryError;
use crate::error::Result;
use crate::navmesh::routing::corridor::follow_tables;
use crate::navmesh::routing::search::Metric;
use crate::navmesh::scratch::IndexMap;
use crate::navmesh::terrain::{Filtered, Portal, Terrain};

/// With no more portals left to a waypoint, the way on is searched for, to a waypoint so many ahead.
const NEARLY_THERE: usize = 8;
const SEARCHED_AHEAD: usize = 2;

#[derive(Debug, Clone, Default)]
pub struct Whole {
    waypoints: Vec<Waypoint>,
    /// The way to the waypoint that is being headed for, and one that is being tried.
    leg: Vec<Portal>,
    trial: Vec<Portal>,
    /// How many portals lead to each polygon of the corridor.
    places: IndexMap<u32, usize>,
}

impl Whole {
    pub fn plan(&mut self, waypoints: impl Iterator<Item = Waypoint>) {
        self.waypoints.clear();
        self.waypoints.extend(waypoints);
    }

    /// Goes on with a corridor that starts at `from`, and has got to `at`.
    pub fn walk(
        &mut self,
        terrain: Terrain<Filtered>,
        legs: &mut Legs,
        [from, mut at]: [u32; 2],
        portals: &mut Vec<Portal>,
    ) -> Result<()> {
        let Self { waypoints, leg, trial, places } = self;
        for stretch in waypoints.split_inclusive(|waypoint| waypoint.link.is_some()) {
            let link = stretch.last().filter(|last| last.link.is_some());
            let link =
                link.map(|it| it.link_portal(terrain).ok_or(QueryError::Damaged)).transpose()?;
            // The link was chosen for an anchor. The tables know whether it pays from here.
            if let Some(link) = link
                && tables_lead(terrain, [at, link.polygon()], trial)
            {
                portals.append(trial);
                at = link.polygon();
                continue;
            }
            let polygon = |count: usize| stretch.get(count - 1).map_or(at, |it| it.polygon);
            let (mut here, mut passed) = (at, 0);
            leg.clear();
            while passed < stretch.len() {
                let halves =
                    std::iter::successors(Some(stretch.len() - passed), |&it| Some(it / 2));
                let farther = (halves.take_while(|&more| more > 0))
                    .find(|&more| tables_lead(terrain, [here, polygon(passed + more)], trial));
                if let Some(more) = farther {
                    passed += more;
                    leg.clone_from(trial);
                } else if leg.len() <= NEARLY_THERE {
                    passed = stretch.len().min(passed + SEARCHED_AHEAD);
                    legs.find(terrain, [here, polygon(passed)], Metric::Entries, |_| true, leg)?;
                }
                // Past a link, the waypoints that are left may not be walked to.
                let has_link = leg.iter().any(|portal| portal.link().is_some());
                let count =
                    if passed == stretch.len() || has_link { leg.len() } else { leg.len() / 2 };
                portals.extend(leg.drain(..count).inspect(|portal| here = portal.polygon()));
            }
            portals.extend(link);
            at = link.map_or(here, |link| link.polygon());
        }
        cut_loops(from, portals, places);
        Ok(())
    }
}

/// Fills `portals` with the tables' route, links and all, and says whether it is clear.
fn tables_lead(
    terrain: Terrain<Filtered>,
    [from, to]: [u32; 2],
    portals: &mut Vec<Portal>,
) -> bool {
    portals.clear();
    let take = |portal| {
        portals.push(portal);
        true
    };
    follow_tables(terrain, from, to, take) == Ok(true)
}

/// Leaves out all that a corridor does between two visits to a polygon.
fn cut_loops(from: u32, portals: &mut Vec<Portal>, places: &mut IndexMap<u32, usize>) {
    places.clear();
    places.insert(from, 0);
    places.extend(portals.iter().map(Portal::polygon).zip(1..));
    let (mut polygon, mut kept) = (from, 0);
    while let Some(&next) = places.get(&polygon).and_then(|&last| portals.get(last))
        && let Some(slot) = portals.get_mut(kept)
    {
        (*slot, polygon, kept) = (next, next.polygon(), kept + 1);
    }
    portals.truncate(kept);
}
