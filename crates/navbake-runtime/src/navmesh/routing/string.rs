//! From a corridor to its cheapest string.
//!
//! The string is pulled anew after each link, and after each *crossing*: a portal where the price
//! changes. There it bends as light does, so crossings slide along their portals until it does.

use super::funnel::{Bend, Slack, in_line, pull};
use crate::error::Result;
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::terrain::{Passable, Portal, Terrain};

/// Sliding ends after so many rounds, or once a round saves less than this share of the cost.
const ROUNDS: usize = 8;
const LEAST_GAIN: f32 = 5e-4;
/// In metres: the least walk along a border that is worth making before a strip is crossed.
const LEAST_SIDLE: f32 = 0.5;

/// A corridor, and the places where its string must stop.
#[derive(Debug, Clone, Default)]
pub struct Course {
    portals: Vec<Portal>,
    /// The links, by their place in `portals`.
    links: Vec<usize>,
    crossings: Vec<Crossing>,
}

#[derive(Debug, Clone, Copy)]
struct Crossing {
    /// Its place in `portals`.
    index: usize,
    at: Point,
    /// Where it was before it last slid.
    was: Point,
    /// The prices before and after it.
    prices: [f32; 2],
    /// The bends before and after it, unless those are crossings too.
    neighbours: [Option<Point>; 2],
}

impl Course {
    pub fn clear(&mut self) {
        self.portals.clear();
        self.links.clear();
        self.crossings.clear();
    }

    pub fn fill(&mut self, portals: impl Iterator<Item = Portal>) {
        self.clear();
        portals.for_each(|portal| self.push(portal));
    }

    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }

    #[inline(always)]
    pub fn push(&mut self, portal: Portal) {
        if portal.link().is_some() {
            self.links.push(self.portals.len());
        }
        self.portals.push(portal);
    }

    /// Makes the string pass a portal that is pushed already at a point.
    pub fn cross(&mut self, index: usize, at: Point, prices: [f32; 2]) {
        self.crossings.push(Crossing { index, at, was: at, prices, neighbours: [None; 2] });
    }

    /// Makes a crossing of each portal where the price changes, where the plain string passes it.
    pub fn find_crossings(&mut self, terrain: Terrain<impl Passable>, start: u32, plain: &[Bend]) {
        let (mut price, mut legs) = (terrain.price(start), plain.array_windows().peekable());
        for index in 0..self.portals.len() {
            let Some(&portal) = self.portals.get(index) else { break };
            let prices = [std::mem::replace(&mut price, terrain.price(portal.polygon())), price];
            if prices[0] != prices[1] && portal.link().is_none() {
                while legs.next_if(|[_, end]| end.passed as usize <= index).is_some() {}
                let at = match legs.peek() {
                    Some([start, end]) => portal.met_by(start.spot.point, end.spot.point),
                    None => portal.nearest(plain.last().map_or(portal.left, |it| it.spot.point)),
                };
                self.cross(index, at, prices);
            }
        }
    }

    pub fn has_crossings(&self) -> bool {
        !self.crossings.is_empty()
    }

    /// Fills `bends` with the string through the crossings as they stand.
    #[inline]
    pub fn pull(
        &mut self,
        terrain: Terrain<impl Passable>,
        [from, to]: [Spot; 2],
        bends: &mut Vec<Bend>,
    ) -> Result<()> {
        bends.clear();
        if self.links.is_empty() && self.crossings.is_empty() {
            self.portals.push(Portal::at(to));
            pull(terrain, from, &self.portals, 0, bends);
            self.portals.pop();
            return Ok(());
        }
        self.pull_with_stops(terrain, [from, to], bends).map(drop)
    }

    /// Slides the crossings to where they cost least, and fills `bends` with that string.
    pub fn refract(
        &mut self,
        terrain: Terrain<impl Passable>,
        ends: [Spot; 2],
        bends: &mut Vec<Bend>,
    ) -> Result<()> {
        if self.crossings.is_empty() {
            return self.pull(terrain, ends, bends);
        }
        let mut cost = self.pull_with_stops(terrain, ends, bends)?;
        for _ in 0..ROUNDS {
            self.slide(terrain);
            let gain = cost - self.pull_with_stops(terrain, ends, bends)?;
            cost -= gain;
            if gain < 0.0 {
                // A crossing slid so far that its leg now goes round a wall.
                self.crossings.iter_mut().for_each(|crossing| crossing.at = crossing.was);
                return self.pull_with_stops(terrain, ends, bends).map(drop);
            }
            if gain < LEAST_GAIN * cost {
                break;
            }
        }
        Ok(())
    }

    /// There and back, so that a move at either end is felt at the other.
    fn slide(&mut self, terrain: Terrain<impl Passable>) {
        self.crossings.iter_mut().for_each(|crossing| crossing.was = crossing.at);
        let count = self.crossings.len();
        for place in (0..count).chain((0..count.saturating_sub(1)).rev()) {
            let at = |place: usize| self.crossings.get(place).map(|crossing| crossing.at);
            let [previous, next] = [at(place.wrapping_sub(1)), at(place + 1)];
            if let Some(crossing) = self.crossings.get_mut(place)
                && let Some(portal) = self.portals.get(crossing.index)
                && let Some(before) = crossing.neighbours[0].or(previous)
                && let Some(after) = crossing.neighbours[1].or(next)
            {
                let best = refraction(portal, [before, after], crossing.prices);
                // The two crossings of a thin strip hold each other back. Each call would send an
                // agent on its border a little farther along it, and never across.
                let creeps = crossing.neighbours[1].is_none()
                    && best.distance(before) < LEAST_SIDLE * terrain.frame.metre()
                    && portal.touches(before, terrain.frame.tolerance());
                crossing.at = if creeps { portal.nearest(before) } else { best };
            }
        }
    }

    /// As [`Self::pull`], and gives the cost of the walks.
    fn pull_with_stops(
        &mut self,
        terrain: Terrain<impl Passable>,
        [mut from, to]: [Spot; 2],
        bends: &mut Vec<Bend>,
    ) -> Result<f32> {
        let Self { portals, links, crossings } = self;
        bends.clear();
        let (mut links, mut crossings) = (links.iter().peekable(), crossings.iter_mut().peekable());
        let (mut first, mut cost) = (0, 0.0);
        let mut behind: Option<&mut Crossing> = None;
        loop {
            let next_link = links.peek().map_or(portals.len(), |&&index| index);
            let mut ahead = crossings.next_if(|crossing| crossing.index < next_link);
            let last = ahead.as_ref().map_or(next_link, |crossing| crossing.index);
            let stop = portals.get(last).copied();
            let link = stop.and_then(|stop| stop.link());
            let [end, next] = match (&ahead, stop, link) {
                (Some(crossing), Some(stop), _) => {
                    [terrain.on_ground(stop.polygon(), crossing.at); 2]
                }
                (_, _, Some(link)) => terrain.link_ends(link)?,
                _ => [to; 2],
            };

            // The stop's own portal makes way for the walk's end, for as long as the funnel runs.
            let count = portals.len();
            portals.push(Portal::at(end));
            portals.swap(last.min(count), count);
            let start = bends.len();
            pull(terrain, from, portals.get(..=last).unwrap_or_default(), first, bends);
            portals.swap(last.min(count), count);
            portals.pop();

            let walk = bends.get(start..).unwrap_or_default();
            let length = |[a, b]: &[Bend; 2]| a.spot.point.distance(b.spot.point);
            cost += walk.array_windows().map(length).sum::<f32>() * terrain.price(from.polygon);
            let inner = walk.get(1..walk.len().saturating_sub(1)).unwrap_or_default();
            let point = |bend: Option<&Bend>| bend.map(|bend| bend.spot.point);
            if let Some(crossing) = &mut ahead {
                let start = behind.is_none().then_some(from.point);
                crossing.neighbours[0] = point(inner.last()).or(start);
            }
            if let Some(crossing) = behind {
                crossing.neighbours[1] =
                    point(inner.first()).or(ahead.is_none().then_some(end.point));
                join(terrain, bends, start);
            }
            match (stop, bends.last_mut()) {
                (Some(_), Some(bend)) => bend.link = link,
                _ => return Ok(cost),
            }
            links.next_if(|_| link.is_some());
            (from, first, behind) = (next, last + 1, ahead);
        }
    }
}

/// Makes one bend, or none, of the end of a walk and the start of the next, at `start`.
fn join(terrain: Terrain<impl Passable>, bends: &mut Vec<Bend>, start: usize) {
    let (Some(end), Some(&Bend { spot, passed, .. })) = (start.checked_sub(1), bends.get(start))
    else {
        return;
    };
    bends.remove(start);
    let point = |index: usize| bends.get(index).map(|bend| bend.spot.point);
    let walked = bends.get(end.wrapping_sub(1)).filter(|before| before.link.is_none());
    let is_straight = walked.zip(point(start)).is_some_and(|(before, after)| {
        in_line([before.spot.point, spot.point, after], terrain.frame.tolerance())
    });
    let slack = if walked.is_some() { Slack::Loose } else { Slack::None };
    if is_straight {
        bends.remove(end);
    } else if let Some(bend) = bends.get_mut(end) {
        *bend =
            Bend { spot: Spot { polygon: spot.polygon, ..bend.spot }, slack, passed, link: None };
    }
}

/// The point of a portal by which the way between two points costs least: Snell's law.
fn refraction(portal: &Portal, points: [Point; 2], prices: [f32; 2]) -> Point {
    let (axis, width) = ((portal.right - portal.left).unit(), portal.left.distance(portal.right));
    let [a, b] = points.map(|point| point - portal.left).map(|it| [axis.dot(it), axis.cross(it)]);
    let sine = |[along, across]: [f32; 2], at: f32| {
        (at - along) / ((at - along).powi(2) + across * across + f32::MIN_POSITIVE).sqrt()
    };
    let inside = |at: f32| at.max(0.0).min(width);
    let (mut low, mut high) = (inside(a[0].min(b[0])), inside(a[0].max(b[0])));
    for _ in 0..14 {
        let at = (low + high) / 2.0;
        let rises = prices[0] * sine(a, at) + prices[1] * sine(b, at) > 0.0;
        (low, high) = if rises { (low, at) } else { (at, high) };
    }
    // An end that the search never left is the answer exactly.
    let at = [0.0, width, a[0], b[0]].into_iter().find(|&end| end == low || end == high);
    portal.at_fraction(at.unwrap_or(low) / width)
}
