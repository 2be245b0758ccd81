//! A* over polygons, for when the filter bars the tables' route.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use super::contents::ends;
use super::point::Point;
use super::{Navmesh, Spot};
use crate::QueryError;
use crate::error::Result;
use crate::tables::Step;

/// Working memory for the queries that spread over polygons. Keep one for each thread.
///
/// It grows with the polygons that a query visits, not with the map.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    /// The polygons reached, and each one's place in `labels` during a search.
    pub(super) seen: HashMap<u32, u32, BuildHasherDefault<IndexHasher>>,
    pub(super) pending: Vec<u32>,
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// The route that was found, last step first.
    route: Vec<Step>,
}

/// Polygon indices come from the blob, so one multiplication spreads them well enough.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct IndexHasher(u64);

impl Hasher for IndexHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, index: u32) {
        self.0 = (self.0 ^ u64::from(index)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

#[derive(Debug, Clone, Copy)]
struct Label {
    at: Spot,
    cost: f32,
    /// The step that led here, and the label that it left.
    came: Option<(Step, u32)>,
    settled: bool,
}

impl Scratch {
    /// Empty working memory, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn route(&self) -> impl Iterator<Item = Step> + Clone {
        self.route.iter().rev().copied()
    }

    /// The polygons that the last search reached.
    pub(super) fn reached(&self) -> impl Iterator<Item = u32> {
        self.labels.iter().map(|label| label.at.polygon)
    }

    /// Makes the route the one to a polygon that the last search reached.
    pub(super) fn route_to(&mut self, polygon: u32) {
        let came = |label: u32| self.labels.get(label as usize)?.came;
        let last = self.seen.get(&polygon).and_then(|&label| came(label));
        self.route.clear();
        self.route
            .extend(std::iter::successors(last, |&(_, label)| came(label)).map(|(step, _)| step));
    }

    /// Keeps a label if it is the best for its polygon so far.
    fn offer(&mut self, label: Label, estimate: f32) {
        let index = *self.seen.entry(label.at.polygon).or_insert(self.labels.len() as u32);
        match self.labels.get_mut(index as usize) {
            None => self.labels.push(label),
            Some(old) if !old.settled && label.cost < old.cost => *old = label,
            Some(_) => return,
        }
        // Costs are not negative, so their bits order them.
        self.queue.push(Reverse(((label.cost + estimate).to_bits(), index)));
    }

    fn settle_next(&mut self) -> Option<(u32, Label)> {
        loop {
            let Reverse((_, index)) = self.queue.pop()?;
            let label = self.labels.get_mut(index as usize)?;
            if !std::mem::replace(&mut label.settled, true) {
                return Some((index, *label));
            }
        }
    }
}

impl Navmesh<'_> {
    /// Searches from point to point, measuring each polygon from where the route enters it.
    pub(super) fn search_points(&self, from: Spot, to: Spot, scratch: &mut Scratch) -> Result<()> {
        self.search(from, to, scratch, |entry| entry.point)
    }

    /// Searches from centre to centre. Each edge then has one cost wherever the agent stands, so
    /// the cost that is left falls at every hop, and searching again each tick cannot go in circles.
    pub(super) fn search_polygons(&self, from: u32, to: u32, scratch: &mut Scratch) -> Result<()> {
        let centre = |polygon| Spot { polygon, point: self.ring(polygon).centre() };
        self.search(centre(from), centre(to), scratch, |entry| centre(entry.polygon).point)
    }

    /// `stand` gives the point that a polygon is measured from, given where it is entered.
    fn search(
        &self,
        from: Spot,
        to: Spot,
        scratch: &mut Scratch,
        stand: impl Fn(Spot) -> Point,
    ) -> Result<()> {
        scratch.seen.clear();
        scratch.labels.clear();
        scratch.queue.clear();
        scratch.offer(Label { at: from, cost: 0.0, came: None, settled: false }, 0.0);
        let mut budget = self.filter.map_or(u32::MAX, |filter| filter.search_budget());
        while let Some((index, label)) = scratch.settle_next() {
            let Spot { polygon, point } = label.at;
            if polygon == to.polygon {
                scratch.route_to(polygon);
                return Ok(());
            }
            budget = budget.checked_sub(1).ok_or(QueryError::OutOfBudget)?;
            for step in self.tables.steps(polygon).filter(|step| self.may_take(step)) {
                let next = step.exit.target();
                let (leave, enter, toll) = self.crossing(&step)?;
                let at = Spot { polygon: next, point: stand(Spot { polygon: next, point: enter }) };
                let cost = label.cost
                    + point.distance(leave) * self.price(polygon)
                    + toll
                    + enter.distance(at.point) * self.price(next);
                let estimate = at.point.distance(to.point) * self.header.least_cost.get();
                scratch
                    .offer(Label { at, cost, came: Some((step, index)), settled: false }, estimate);
            }
        }
        Err(QueryError::Unreachable)
    }

    /// Where a step leaves its polygon and enters the next, and what it costs in between.
    fn crossing(&self, step: &Step) -> Result<(Point, Point, f32)> {
        if let Some(link) = step.exit.link() {
            let link = self.link_record(link)?;
            let [from, to] = ends(link);
            return Ok((from.point, to.point, link.cost.get()));
        }
        let portal = self.portal(step);
        let middle = (portal.left + portal.right) * 0.5;
        Ok((middle, middle, 0.0))
    }
}
