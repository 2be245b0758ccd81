//! What a straight walk and a whole way cost.

use super::funnel::Bend;
use crate::navmesh::moving::trace;
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::terrain::{Open, Passable, Portal, Terrain};

/// The shortest way seen from above is kept unless slopes make it this much dearer than another.
const SLOPE_ALLOWANCE: f32 = 1.04;

/// The cost of a straight walk that is known to be clear.
#[derive(Clone, Copy)]
pub struct StraightWalk {
    /// Each stretch's length, seen from above, times its price.
    pub level: f32,
    /// What steep ground adds to that.
    pub climb: f32,
    /// The mean price, times the 3D distance between the ends.
    chord: f32,
}

impl StraightWalk {
    pub fn new(terrain: Terrain<impl Passable>, from: Spot, to: Point) -> Self {
        Self::measure::<true>(terrain, from, to)
    }

    #[inline]
    fn measure<const CLIMBS: bool>(terrain: Terrain<impl Passable>, from: Spot, to: Point) -> Self {
        let (from, terrain) = (terrain.baked(from), terrain.open());
        let (mut price, mut climb, mut entered) = (1.0, 0.0, 0.0);
        if terrain.labels.is_priced() || (CLIMBS && terrain.surface.has_steep_ground()) {
            trace(terrain, from, to, |polygon, left| {
                let is_priced = terrain.labels.is_priced();
                let is_steep = CLIMBS && terrain.steepness(polygon) > 0.0;
                if is_priced || is_steep {
                    let stretch = [entered, left].map(|fraction| from.point.lerp(to, fraction));
                    let own = if is_priced { mean_price(terrain, polygon, stretch) } else { 1.0 };
                    price += (left - entered) as f32 * (own - 1.0);
                    climb +=
                        if is_steep { terrain.ring(polygon).climb(stretch) * own } else { 0.0 };
                }
                entered = left;
            });
        }
        let [level, chord] = [from.point.distance(to), from.point.distance_3d(to)];
        Self { level: level * price, climb, chord: chord * price }
    }

    /// The cost that callers are told. Gentle ground counts as one even slope from end to end.
    pub fn cost(self) -> f32 {
        self.chord.max(self.level + self.climb)
    }
}

/// The price of a straight walk over one polygon.
///
/// A path that goes round dear ground runs along its border, and pays for the cheaper side.
fn mean_price(terrain: Terrain<Open>, polygon: u32, [from, to]: [Point; 2]) -> f32 {
    let (price, line) = (terrain.price(polygon), to - from);
    let slack = 2.0 * terrain.frame.tolerance();
    let saving = |portal: Portal| {
        let along = |end: Point| line.dot(end - from) / line.dot(line);
        let [a, b] = [along(portal.left), along(portal.right)];
        let shared = [a.min(b).max(0.0), a.max(b).min(1.0)];
        let is_on_border = |&at: &f32| portal.touches(from.lerp(to, at.into()), slack);
        let is_shared = shared[0] < shared[1] && shared.iter().all(is_on_border);
        if is_shared {
            (shared[1] - shared[0]) * (price - terrain.price(portal.polygon()))
        } else {
            0.0
        }
    };
    let is_cheaper = |it: &Portal| it.link().is_none() && terrain.price(it.polygon()) < price;
    let saved: f32 = terrain.portals(polygon).filter(is_cheaper).map(saving).sum();
    // A walk that is no longer than rounding may be on two borders at once.
    (price - saved).max(terrain.labels.least_price())
}

/// What a way costs.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Seen from above.
    pub level: f32,
    /// No more than this is added for steep ground. It is slow to measure, and seldom matters.
    pub most_climb: f32,
}

impl Cost {
    pub const NO_WAY: Self = Self { level: f32::INFINITY, most_climb: 0.0 };

    pub fn of(terrain: Terrain<impl Passable>, bends: &[Bend]) -> Self {
        let leg = |[from, to]: &[Bend; 2]| match from.link {
            Some(link) => terrain.links.get(link).map_or(0.0, |link| link.cost.get()),
            None => StraightWalk::measure::<false>(terrain, from.spot, to.spot.point).level,
        };
        // A damaged cost must not lose a way.
        let level = bends.array_windows().map(leg).sum::<f32>().min(f32::MAX);
        Self { level, most_climb: if terrain.surface.has_steep_ground() { level } else { 0.0 } }
    }

    /// The least and the most that [`Self::rank`] can be.
    #[inline]
    pub fn ranks(self) -> [f32; 2] {
        [self.level, self.level.max((self.level + self.most_climb) / SLOPE_ALLOWANCE)]
    }

    /// What ways are compared by. Slopes count only for what they add beyond the allowance.
    pub fn rank(&mut self, terrain: Terrain<impl Passable>, bends: &[Bend]) -> f32 {
        if self.ranks()[1] > self.level {
            let walks = bends.array_windows().filter(|[from, _]| from.link.is_none());
            let climbs = walks.map(|[a, b]| StraightWalk::new(terrain, a.spot, b.spot.point).climb);
            self.most_climb = self.most_climb.min(climbs.sum());
        }
        self.ranks()[1]
    }

    pub fn is_found(self) -> bool {
        self.level < f32::INFINITY
    }
}
