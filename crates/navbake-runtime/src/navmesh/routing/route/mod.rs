//! The one source of routes.
//!
//! Three kinds of way are on offer: the straight line, the exact search's, and the corridor's. The
//! cheapest wins, and one that nothing can beat is taken without looking at the rest.
//!
//! Each kind of way, once an agent has walked some of it, still offers the rest. So the least cost
//! on offer falls all the time, and an agent cannot dither between them.

mod abreast;
mod way_out;

pub use self::abreast::Lane;
use self::way_out::keep_off_border;
use super::corridor::{corridor, follow_tables};
use super::cost::Cost;
use super::detours::{Detours, refuse_if_sealed};
use super::effort::{Effort, doubtful_from};
use super::exact::Exact;
use super::funnel::{Bend, Slack};
use super::search::Search;
use super::sight::sight;
use super::string::Course;
use crate::QueryError;
use crate::error::Result;
use crate::navmesh::point::Spot;
use crate::navmesh::terrain::{Passable, Portal, Terrain};

/// The working memory of routing.
#[derive(Debug, Clone, Default)]
pub struct Router {
    pub search: Search,
    pub detours: Detours,
    exact: Exact,
    course: Course,
    /// The best way so far, and one to compare with it.
    best: Vec<Bend>,
    rival: Vec<Bend>,
    /// The way out of an obstacle.
    way_out: Vec<Bend>,
    portals: Vec<Portal>,
}

impl Router {
    /// The bends of the route between two spots.
    #[inline]
    pub fn path(&mut self, terrain: Terrain<impl Passable>, ends: [Spot; 2]) -> Result<&[Bend]> {
        let [_, to] = ends;
        let Some(exit) = self.leave_obstacles(terrain, ends)? else {
            return self.open_path(terrain, ends);
        };
        let mut whole = std::mem::take(&mut self.way_out);
        whole.pop();
        let found = self.open_path(terrain, [exit, to]).map(|rest| whole.extend_from_slice(rest));
        self.way_out = whole;
        found.map(|()| &*self.way_out)
    }

    /// The bends of a route to steer by, and whether they go all the way. With none, the agent is
    /// to follow its corridor.
    #[inline]
    pub fn steer(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends: &mut [Spot; 2],
    ) -> Result<Option<(&[Bend], bool)>> {
        if let Some(exit) = self.leave_obstacles(terrain, *ends)? {
            if self.way_out.len() > 1 {
                keep_off_border(terrain, &mut self.way_out);
                return Ok(Some((&self.way_out, false)));
            }
            ends[0].polygon = exit.polygon;
        }
        let ends = *ends;
        let mut cost = self.straight(terrain, ends);
        if is_least(terrain, ends, cost) {
            return Ok(Some((&self.best, true)));
        }
        let effort = Effort::for_steering(terrain, ends);
        if effort.is_none() && !cost.is_found() {
            return Ok(None);
        }
        // A detour is planned anew in each district, so it is no rival to a way that stays on offer.
        if self.pull_tables(terrain, ends)?.is_some() {
            self.offer(terrain, &mut cost, 1.0);
        }
        if let Some(effort) = effort
            && self.search_exactly(terrain, ends, effort, cost.ranks()[1])
        {
            // The search's own crossings are kept, since the next search finds those again.
            self.course.pull(terrain, ends, &mut self.rival)?;
            self.offer(terrain, &mut cost, effort.slack);
        }
        // An agent on a portal must not step beyond it only to learn of a better route from there.
        let start = self.best.first().map_or(ends[0], |bend| bend.spot);
        if cost.is_found()
            && start.polygon != ends[0].polygon
            && self.pull_tables(terrain, [start, ends[1]])?.is_some()
        {
            self.offer(terrain, &mut cost, 1.0);
        }
        Ok(cost.is_found().then_some((&self.best, true)))
    }

    /// The bends along the first `most` portals of an agent's corridor, and whether that is all of it.
    pub fn pull_ahead(
        &mut self,
        terrain: Terrain<impl Passable>,
        [from, to]: [Spot; 2],
        most: usize,
    ) -> Result<(&[Bend], bool)> {
        let mut portals = corridor(terrain, from.polygon, to.polygon, &mut self.detours)?;
        self.course.fill(portals.by_ref().take(most));
        let last = self.course.portals().last().map_or(from.polygon, Portal::polygon);
        if self.course.portals().len() < most {
            portals.outcome()?;
        }
        let end = if last == to.polygon {
            to
        } else {
            terrain.on_ground(last, terrain.middle(last).point)
        };
        Ok((self.pull(terrain, [from, end])?, last == to.polygon))
    }

    /// The bends of the way to a spot that the last search settled.
    pub fn pull_searched(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends @ [_, to]: [Spot; 2],
    ) -> Result<&[Bend]> {
        self.portals.clear();
        self.search.route_to(to.polygon, &mut self.portals);
        self.course.fill(self.portals.iter().copied());
        self.pull(terrain, ends)
    }

    /// The route from a start that no obstacle covers.
    #[inline]
    fn open_path(&mut self, terrain: Terrain<impl Passable>, ends: [Spot; 2]) -> Result<&[Bend]> {
        terrain.tables.prefetch_rows(ends[1].polygon);
        let cost = self.straight(terrain, ends);
        if is_least(terrain, ends, cost) {
            return Ok(&self.best);
        }
        let hops = self.pull_tables(terrain, ends)?;
        self.choose(terrain, ends, cost, hops)
    }

    /// The best route, given what the straight line costs and what [`Self::pull_tables`] gave.
    #[inline]
    fn choose(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends: [Spot; 2],
        mut cost: Cost,
        hops: Option<usize>,
    ) -> Result<&[Bend]> {
        let mut effort = Effort::for_path(terrain, ends, hops);
        if let (None, Some(filtered)) = (hops, terrain.filtered()) {
            // A near goal is most often found with no detour to plan.
            let near = effort.take_if(|effort| effort.is_bounded());
            if self.improve(terrain, ends, near, &mut cost)? {
                return Ok(&self.best);
            }
            match self.detours.corridor(filtered, ends[0].polygon, ends[1].polygon) {
                Ok(portals) => self.course.fill(portals.iter().copied()),
                Err(_) if cost.is_found() => return Ok(&self.best),
                Err(error) => return Err(error),
            }
            self.pull(terrain, ends)?;
        }
        let doubtful = hops.and_then(|hops| doubtful_from(terrain, hops));
        if effort.is_none() && doubtful.is_none() && !cost.is_found() {
            return Ok(&self.rival);
        }
        self.offer(terrain, &mut cost, 1.0);
        let distance = ends[0].point.distance(ends[1].point) * terrain.labels.least_price();
        if effort.is_none_or(Effort::is_brief)
            && doubtful.is_some_and(|it| cost.level > it * distance)
        {
            self.look_back(terrain, ends, &mut cost)?;
        }
        self.improve(terrain, ends, effort, &mut cost)?;
        Ok(&self.best)
    }

    /// Whether there is a route between two polygons.
    pub fn reaches(
        &mut self,
        terrain: Terrain<impl Passable>,
        from: u32,
        goal: u32,
    ) -> Result<bool> {
        let started = corridor(terrain, from, goal, &mut self.detours)
            .and_then(|mut portals| portals.next().map_or_else(|| portals.outcome(), |_| Ok(())));
        match started {
            Err(QueryError::Unreachable) => Ok(false),
            started => started.map(|()| true),
        }
    }

    /// Pulls the string along the tables' route and gives its hops, unless it is barred.
    #[inline]
    fn pull_tables(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends @ [from, to]: [Spot; 2],
    ) -> Result<Option<usize>> {
        terrain.filtered().map_or(Ok(()), |it| refuse_if_sealed(it, from.polygon, to.polygon))?;
        self.course.clear();
        let take = |portal| {
            self.course.push(portal);
            true
        };
        if !follow_tables(terrain, from.polygon, to.polygon, take)? {
            return Ok(None);
        }
        self.pull(terrain, ends)?;
        Ok(Some(self.course.portals().len()))
    }

    /// Offers the tables' route from the goal to the start, which seldom errs where the other does.
    fn look_back(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends @ [from, to]: [Spot; 2],
        best: &mut Cost,
    ) -> Result<()> {
        self.portals.clear();
        let mut behind = to.polygon;
        let take = |portal: Portal| {
            self.portals.push(portal.reversed(std::mem::replace(&mut behind, portal.polygon())));
            portal.link().is_none()
        };
        if follow_tables(terrain, to.polygon, from.polygon, take) == Ok(true) {
            self.course.fill(self.portals.iter().rev().copied());
            self.pull(terrain, ends)?;
            self.offer(terrain, best, 1.0);
        }
        Ok(())
    }

    /// Looks for a cheaper path than the best so far, and says whether it found one.
    fn improve(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends: [Spot; 2],
        effort: Option<Effort>,
        best: &mut Cost,
    ) -> Result<bool> {
        let is_found = effort.is_some_and(|it| self.search_exactly(terrain, ends, it, best.level));
        if is_found {
            self.course.refract(terrain, ends, &mut self.rival)?;
            self.offer(terrain, best, 1.0);
        }
        Ok(is_found)
    }

    /// Puts the corridor of a cheaper way than one in hand in `course`, if it finds one.
    fn search_exactly(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends: [Spot; 2],
        effort: Effort,
        in_hand: f32,
    ) -> bool {
        let limits = effort.limits(terrain, ends, in_hand);
        limits.is_some_and(|limits| self.exact.run(terrain, ends, limits, &mut self.course))
    }

    /// Puts the string through `course` in `rival`.
    #[inline]
    fn pull(&mut self, terrain: Terrain<impl Passable>, ends: [Spot; 2]) -> Result<&[Bend]> {
        self.course.pull(terrain, ends, &mut self.rival)?;
        if terrain.labels.is_priced() {
            self.course.find_crossings(terrain, ends[0].polygon, &self.rival);
            if self.course.has_crossings() {
                self.course.refract(terrain, ends, &mut self.rival)?;
            }
        }
        Ok(&self.rival)
    }

    /// Puts the straight line in `best`, if it is clear.
    #[inline]
    fn straight(&mut self, terrain: Terrain<impl Passable>, ends @ [from, to]: [Spot; 2]) -> Cost {
        let Some(cost) = sight(terrain, ends) else { return Cost::NO_WAY };
        self.best.clear();
        self.best.push(Bend::new(from, Slack::None, 0));
        if from.point.distance(to.point) > terrain.frame.tolerance() {
            self.best.push(Bend::new(to, Slack::None, 0));
        }
        cost
    }

    /// Keeps the string that was last pulled, if it is the best so far.
    fn offer(&mut self, terrain: Terrain<impl Passable>, best: &mut Cost, handicap: f32) {
        let mut cost = Cost::of(terrain, &self.rival);
        if cost.most_climb > 0.0 {
            let start = self.rival.first().map(|bend| bend.spot.polygon);
            let polygons = self.course.portals().iter().map(Portal::polygon).chain(start);
            cost.most_climb *= polygons.map(|it| terrain.steepness(it)).fold(0.0, f32::max);
        }
        // Rounding must not put a bend in a straight line.
        let beats = |cost: f32, best: f32| cost * handicap < best * 0.99999;
        let ([least, most], [best_least, best_most]) = (cost.ranks(), best.ranks());
        let is_another_way = (least - best_least).abs() > 1e-5 * least;
        let is_better = !best.is_found()
            || beats(most, best_least)
            || (beats(least, best_most)
                && is_another_way
                && beats(cost.rank(terrain, &self.rival), best.rank(terrain, &self.best)));
        if is_better {
            *best = cost;
            self.best.clone_from(&self.rival);
        }
    }
}

/// Whether no way between two spots can be cheaper.
#[inline]
fn is_least(terrain: Terrain<impl Passable>, [from, to]: [Spot; 2], cost: Cost) -> bool {
    let least = from.point.distance(to.point) * terrain.labels.least_cost();
    cost.is_found() && cost.ranks()[1] <= least * 1.0001
}
