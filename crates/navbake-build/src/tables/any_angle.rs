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

/// A polygon as seen from the portal that it is left by: x runs from the left end to the right,
/// and y into the polygon. A link is a portal of no width.
#[derive(Debug, Clone, Copy)]
struct PortalAxes {
    origin: Vec2,
    axis: Vec2,
    width: f32,
    price: f32,
}

/// All of a crossing that is the same in every search.
#[derive(Debug, Clone, Copy)]
pub struct Entrance {
    axes: PortalAxes,
    /// Where the portal's ends lie on the polygon beyond, and what it costs to get to them.
    ends: [Vec2; 2],
    link_cost: f32,
    /// The polygon's centre, in the axes.
    centre: Vec2,
    per_width: f32,
    per_price: f32,
}

/// The cost of every point of a polygon.
#[derive(Debug, Clone, Copy)]
pub struct Front {
    axes: PortalAxes,
    source: Vec2,
    /// The cost at the left end, the right end and the source.
    costs: [f32; 3],
    key: f32,
}

impl PortalAxes {
    fn new([left, right]: [Vec2; 2], price: f32) -> Self {
        Self {
            origin: left,
            axis: (right - left).normalize_or(Vec2::X),
            width: left.distance(right),
            price,
        }
    }

    /// Four points, in the axes.
    #[inline(always)]
    fn place(&self, x: Vec4, y: Vec4) -> [Vec4; 2] {
        let (x, y) = (x - self.origin.x, y - self.origin.y);
        [x * self.axis.x + y * self.axis.y, (x * self.axis.y - y * self.axis.x).abs()]
    }
}

impl Front {
    /// `costs` has the cost at each end, and that of the last corner on the way to the goal.
    /// `per_price_beyond` is one over the price of the polygon that those were measured on.
    #[inline(always)]
    fn new(entrance: &Entrance, costs: [f32; 3], per_price_beyond: f32) -> Self {
        let [at_left, at_right, at_corner] = costs;
        let &Entrance { axes, per_width, per_price, .. } = entrance;
        // No source fits ends that are too cheap for the portal's width. On dearer ground it must
        // stand farther back still, or the portal's middle would seem to be a short cut.
        let refraction = -least(-axes.price * per_price_beyond, -1.0);
        let at_source = least(
            least(at_corner, least(at_left, at_right)),
            (at_left + at_right - axes.width * axes.price * refraction) / 2.0,
        );
        let (a, b) = ((at_left - at_source) * per_price, (at_right - at_source) * per_price);
        let x = ((a - b) * (a + b) * per_width + axes.width) / 2.0;
        let source = Vec2::new(x, -(-least(-(a - x) * (a + x), 0.0)).sqrt());
        Self { axes, source, costs: [at_left, at_right, at_source], key: 0.0 }
    }

    /// The costs of four points of the axes, and the cost where each one's straight line starts.
    #[inline(always)]
    fn measure(&self, [x, y]: [Vec4; 2]) -> (Vec4, Vec4) {
        let PortalAxes { width, price, .. } = self.axes;
        let rise = y - self.source.y;
        // Where the line from the source meets the portal, times `rise`.
        let meets = rise * self.source.x - (x - self.source.x) * self.source.y;
        let (by_left, by_right) = (meets.cmple(Vec4::ZERO), meets.cmpge(rise * width));
        let choose = |[left, right, source]: [f32; 3]| {
            Vec4::select(
                by_left,
                Vec4::splat(left),
                Vec4::select(by_right, Vec4::splat(right), Vec4::splat(source)),
            )
        };
        let (x, y) =
            (x - choose([0.0, width, self.source.x]), y - choose([0.0, 0.0, self.source.y]));
        let start = choose(self.costs);
        (start + (x * x + y * y).sqrt() * price, start)
    }
}

/// The lesser of two numbers, without the care for NaN that makes `f32::min` slower.
#[inline]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Metric for AnyAngle {
    type Edge = Crossing;
    type Prepared = Entrance;
    type Label = Front;
    type Key = u64;

    fn prepare(&self, source: u32, edge: &Crossing) -> Entrance {
        let (centre, price) = self.polygons[source as usize];
        let (axes, ends, link_cost) = match *edge {
            Crossing::Portal { left, right } => {
                (PortalAxes::new([left, right], price), [left, right], 0.0)
            }
            Crossing::Link { from, to, cost } => (PortalAxes::new([from; 2], price), [to; 2], cost),
        };
        let [x, y] = axes.place(Vec4::splat(centre.x), Vec4::splat(centre.y));
        let per_width = if axes.width > 0.0 { 1.0 / axes.width } else { 0.0 };
        Entrance {
            axes,
            ends,
            link_cost,
            centre: Vec2::new(x.x, y.x),
            per_width,
            per_price: 1.0 / price,
        }
    }

    fn start(&self, goal: u32) -> Front {
        let (centre, price) = self.polygons[goal as usize];
        Front {
            axes: PortalAxes::new([centre; 2], price),
            source: Vec2::ZERO,
            costs: [0.0; 3],
            key: 0.0,
        }
    }

    #[inline(always)]
    fn extend(front: &Front, entrance: &Entrance) -> Front {
        let &Entrance { ends: [left, right], link_cost, centre, .. } = entrance;
        let along = Vec4::new(0.0, 1.0, 0.5, 0.0);
        let (x, y) = (along * (right.x - left.x) + left.x, along * (right.y - left.y) + left.y);
        let (costs, starts) = front.measure(front.axes.place(x, y));
        let costs = costs + link_cost;
        let label = Front::new(entrance, [costs.x, costs.y, starts.z], 1.0 / front.axes.price);
        let at_centre = label.measure([Vec4::splat(centre.x), Vec4::splat(centre.y)]).0.x;
        Front { key: (costs.z + (at_centre - costs.z) * CENTRE_WEIGHT).abs(), ..label }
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
