//! When a better way than the tables' is worth looking for, and how far a search may look.

use std::ops::ControlFlow;

use super::exact::Limits;
use crate::navmesh::parts::{Labels, Seeker, ends};
use crate::navmesh::point::Spot;
use crate::navmesh::terrain::{Passable, Terrain};

/// On a map with no more polygons, no search is long and any of the tables' errors is large.
const SMALL_MAP: u32 = 1500;
/// How many cells to each side are looked through for cheap ground.
const MOST_CELLS: f32 = 8.0;
/// How many links are looked through for cheap ones, or on a small map how many of those may be found.
const MOST_LINKS: usize = 64;

#[derive(Clone, Copy)]
pub struct Effort {
    /// A way is looked for only if it is this many times cheaper than the one in hand.
    pub slack: f32,
    /// How far from the goal a way may bend.
    radius: f32,
    /// The longest way that is looked for.
    longest: f32,
    /// How many views a search may make before it gives up.
    views: u32,
}

impl Effort {
    const WHOLE: Self =
        Self { slack: 1.0, radius: f32::INFINITY, longest: f32::INFINITY, views: u32::MAX };
    /// A way that the search prices a little higher may be the cheaper once its crossings slide.
    const WHOLE_WITH_PRICES: Self = Self { slack: 0.9, ..Self::WHOLE };
    const NEARLY_WHOLE: Self = Self { slack: 1.015, ..Self::WHOLE };
    /// The tables' worst routes are short ones, which this is enough for.
    const BRIEF: Self = Self { slack: 1.03, views: 160, ..Self::WHOLE };

    /// `hops` is the length of the tables' corridor, unless that is barred.
    #[inline]
    pub fn for_path(
        terrain: Terrain<impl Passable>,
        ends: [Spot; 2],
        hops: Option<usize>,
    ) -> Option<Self> {
        let range = terrain.policy().exact_range;
        // One move for each polygon serves worst where they are few, or differ in price.
        let (few, whole) = if terrain.labels.is_priced() {
            (16, Self::WHOLE_WITH_PRICES)
        } else {
            (8, Self::WHOLE)
        };
        let is_coarse = hops.map_or(is_small(terrain), |hops| hops <= few);
        match is_within(ends, range) {
            _ if range == f32::INFINITY => Some(whole),
            true if is_coarse || is_small(terrain) => Some(Self::NEARLY_WHOLE),
            true => Some(Self { longest: 3.0 * range, ..Self::NEARLY_WHOLE }),
            false if range == 0.0 => None,
            false if is_coarse => Some(Self { views: 2000, ..Self::NEARLY_WHOLE }),
            false => is_small(terrain).then_some(Self::BRIEF),
        }
    }

    /// Nothing here may depend on where the agent is, except that it is inside the radius. Its way
    /// then stays on offer as it walks. The radius is wider than the range, since ways bulge.
    #[inline]
    pub fn for_steering(terrain: Terrain<impl Passable>, ends: [Spot; 2]) -> Option<Self> {
        let range = terrain.policy().exact_range;
        let effort = match range {
            f32::INFINITY => Self::WHOLE,
            _ if is_small(terrain) => Self { radius: 2.0 * range, ..Self::NEARLY_WHOLE },
            _ => Self { radius: 1.25 * range, longest: 2.0 * range, ..Self::NEARLY_WHOLE },
        };
        is_within(ends, effort.radius).then_some(effort)
    }

    pub fn is_brief(self) -> bool {
        self.views <= Self::BRIEF.views
    }

    pub fn is_bounded(self) -> bool {
        self.longest < f32::INFINITY
    }

    /// The limits of a search for a cheaper way than one in hand, unless there can be none.
    #[inline]
    pub fn limits(
        self,
        terrain: Terrain<impl Passable>,
        ends @ [from, to]: [Spot; 2],
        in_hand: f32,
    ) -> Option<Limits> {
        let cost = (in_hand * 0.99999 / self.slack).min(self.longest * terrain.labels.most_price());
        let least_price = match may_take_cheap_link(terrain, ends, cost) {
            true => terrain.labels.least_cost(),
            false => least_price_within(terrain, ends, cost),
        };
        let least = least_price * from.point.distance(to.point);
        let views = self.views.min(terrain.policy().search_budget) as usize;
        (least < cost).then_some(Limits { cost, radius: self.radius, least_price, views })
    }
}

/// If a far route of so many hops is worth comparing with the one from the goal back, how many
/// times its straight distance it must cost for that. The tables' errors tell most on short routes.
#[inline]
pub fn doubtful_from(terrain: Terrain<impl Passable>, hops: usize) -> Option<f32> {
    let doubtful = if is_small(terrain) { Some(1.02) } else { (hops <= 40).then_some(1.12) };
    doubtful.filter(|_| terrain.policy().exact_range > 0.0)
}

/// Whether a way that costs less than `cost` could take a link that is cheaper than any walk. Such a
/// link leaves little to aim by, so among many it is left to the tables.
#[inline]
fn may_take_cheap_link(terrain: Terrain<impl Passable>, [from, to]: [Spot; 2], cost: f32) -> bool {
    let (links, price) = (terrain.links.all, terrain.labels.least_price());
    let most = if terrain.policy().exact_range < f32::INFINITY { MOST_LINKS } else { usize::MAX };
    if terrain.labels.least_cost() >= price * 0.999 || (links.len() > most && !is_small(terrain)) {
        return false;
    }
    // The least that it costs to get over the first of them, and on from the last.
    let [mut first, mut last] = [f32::INFINITY; 2];
    let mut cheap = 0;
    for link in links {
        let ([start, end], own) = (ends(link).map(|end| end.point), link.cost.get());
        if own < price * 0.999 * start.distance(end) {
            first = first.min(price * from.point.distance(start) + own);
            last = last.min(price * end.distance(to.point));
            cheap += 1;
            if cheap > most {
                return false;
            }
        }
    }
    first + last < cost
}

/// The least price on any way that costs less than `cost`. A road elsewhere must not slow a search.
#[inline]
fn least_price_within(terrain: Terrain<impl Passable>, [from, to]: [Spot; 2], cost: f32) -> f32 {
    let least = terrain.labels.least_price();
    let radius = cost / least / 2.0;
    if least >= 1.0 || radius > MOST_CELLS * terrain.locator.cell_size() {
        return least;
    }
    let mut cheapest = Cheapest { labels: &terrain.labels, price: 1.0 };
    terrain.locator.seek(from.point.lerp(to.point, 0.5), radius, &mut cheapest);
    cheapest.price
}

struct Cheapest<'a> {
    labels: &'a Labels<'a>,
    price: f32,
}

impl Seeker for Cheapest<'_> {
    fn wants(&self, _: f32, _: [f32; 2]) -> bool {
        self.price > self.labels.least_price()
    }

    fn visit(&mut self, polygon: u32) -> ControlFlow<()> {
        self.price = self.price.min(self.labels.price(polygon));
        ControlFlow::Continue(())
    }
}

#[inline]
fn is_small(terrain: Terrain<impl Passable>) -> bool {
    terrain.frame.polygon_count() <= SMALL_MAP
}

#[inline]
fn is_within([from, to]: [Spot; 2], distance: f32) -> bool {
    from.point.distance_squared(to.point) < distance * distance
}
