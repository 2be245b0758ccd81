//! Measures routes through polygons as the funnel will walk them: at any angle.
//!
//! The costs at both ends of the portal that a polygon is left by fix a virtual source behind that
//! portal. A point of the polygon is measured straight from there if the line passes through the
//! portal, and else by way of the nearer end.

use glam::{Vec2, Vec4};

use super::Metric;

/// A polygon has one move for walkers all over it, so moves are compared at its centre. Walkers
/// that only pass through keep nearer to the portal, whose middle makes up the rest.
const CENTRE_WEIGHT: f32 = 0.75;

/// Where an edge leaves its polygon and enters the next.
#[derive(Debug, Clone, Copy)]
pub enum Crossing {
    /// The ends are as seen on the way out.
    Portal {
        left: Vec2,
        right: Vec2,
    },
    Link {
        from: Vec2,
        to: Vec2,
        cost: f32,
    },
}

/// Each polygon's centre, and what a unit of distance costs on it.
pub struct AnyAngle {
    pub polygons: Vec<(Vec2, f32)>,
}

/// The cost of every point of a polygon, in the frame of the portal that it is left by:
/// x runs from the left end to the right, and y into the polygon. A link is a portal of no width.
#[derive(Debug, Clone, Copy, Default)]
pub struct Front {
    origin: Vec2,
    axis: Vec2,
    width: f32,
    source: Vec2,
    /// The cost at the left end, the right end and the source.
    costs: [f32; 3],
    price: f32,
    key: f32,
}

impl Front {
    /// `costs` has the cost at each end, and that of the last corner on the way to the goal.
    #[inline(always)]
    fn new([left, right]: [Vec2; 2], [at_left, at_right, at_corner]: [f32; 3], price: f32) -> Self {
        let width = left.distance(right);
        let (axis, per_width) =
            if width > 0.0 { ((right - left) / width, 1.0 / width) } else { (Vec2::X, 0.0) };
        // No source fits ends that are too cheap for the portal's width, as on dearer ground.
        let at_source = least(
            least(at_corner, least(at_left, at_right)),
            (at_left + at_right - width * price) / 2.0,
        );
        let (a, b) =
            ((at_left - at_source) * (1.0 / price), (at_right - at_source) * (1.0 / price));
        let x = ((a - b) * (a + b) * per_width + width) / 2.0;
        let source = Vec2::new(x, -((a - x) * (a + x)).max(0.0).sqrt());
        Self {
            origin: left,
            axis,
            width,
            source,
            costs: [at_left, at_right, at_source],
            price,
            key: 0.0,
        }
    }

    /// The costs of four points, and the cost where each one's straight line starts.
    #[inline(always)]
    fn measure(&self, x: Vec4, y: Vec4) -> (Vec4, Vec4) {
        let (x, y) = (x - self.origin.x, y - self.origin.y);
        let (x, y) = (x * self.axis.x + y * self.axis.y, (x * self.axis.y - y * self.axis.x).abs());
        let rise = y - self.source.y;
        // Where the line from the source meets the portal, times `rise`.
        let meets = rise * self.source.x - (x - self.source.x) * self.source.y;
        let (by_left, by_right) = (meets.cmple(Vec4::ZERO), meets.cmpge(rise * self.width));
        let choose = |[left, right, source]: [f32; 3]| {
            Vec4::select(
                by_left,
                Vec4::splat(left),
                Vec4::select(by_right, Vec4::splat(right), Vec4::splat(source)),
            )
        };
        let (x, y) =
            (x - choose([0.0, self.width, self.source.x]), y - choose([0.0, 0.0, self.source.y]));
        let start = choose(self.costs);
        (start + (x * x + y * y).sqrt() * self.price, start)
    }

    #[inline(always)]
    fn cost_at(&self, point: Vec2) -> f32 {
        self.measure(Vec4::splat(point.x), Vec4::splat(point.y)).0.x
    }
}

/// The lesser of two numbers, without the care for NaN that makes `f32::min` slower.
#[inline]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Metric for AnyAngle {
    type Edge = Crossing;
    type Label = Front;
    type Key = u64;

    fn start(&self, goal: u32) -> Front {
        let (centre, price) = self.polygons[goal as usize];
        Front::new([centre; 2], [0.0; 3], price)
    }

    #[inline(always)]
    fn extend(&self, front: &Front, source: u32, edge: &Crossing) -> Front {
        let (centre, price) = self.polygons[source as usize];
        let (mut label, middle) = match *edge {
            Crossing::Portal { left, right } => {
                let along = Vec4::new(0.0, 1.0, 0.5, 0.0);
                let (costs, starts) = front.measure(
                    along * (right.x - left.x) + left.x,
                    along * (right.y - left.y) + left.y,
                );
                (Front::new([left, right], [costs.x, costs.y, starts.z], price), costs.z)
            }
            Crossing::Link { from, to, cost } => {
                let cost = front.cost_at(to) + cost;
                (Front::new([from; 2], [cost; 3], price), cost)
            }
        };
        label.key = (middle + (label.cost_at(centre) - middle) * CENTRE_WEIGHT).abs();
        label
    }

    #[inline]
    fn key(label: &Front, node: u32) -> u64 {
        // Costs are not negative, so their bits order them.
        u64::from(label.key.to_bits()) << 32 | u64::from(node)
    }

    #[inline]
    fn node(key: u64) -> u32 {
        key as u32
    }
}
