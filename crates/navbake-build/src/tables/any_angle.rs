//! Measures routes through polygons as the funnel will walk them: at any angle.
//!
//! The costs at both ends of the portal that a polygon is left by fix a virtual source behind that
//! portal. A point of the polygon is measured straight from there if the line passes through the
//! portal, and else by way of the nearer end.

use glam::{Mat4, Vec2, Vec4};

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

/// All of a crossing that is the same in every search.
///
/// A polygon is measured in the *axes* of the portal that it is left by: x runs from the left end to
/// the right, and y into the polygon. A link is a portal of no width.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Entrance {
    /// The left end, and the direction of x.
    axes: Vec4,
    /// Where the left and the right end lie on the polygon beyond.
    ends: Vec4,
    /// The portal's width, the polygon's price, and its centre in the axes.
    ground: Vec4,
    /// What a link costs, and one over the width and the price.
    rates: Vec4,
}

/// The cost of every point of a polygon.
#[derive(Debug, Clone, Copy)]
pub struct Front {
    axes: Vec4,
    /// The portal's width, the polygon's price, and the source in the axes.
    ground: Vec4,
    /// The cost at the left end, the right end and the source, and the one that orders the queue.
    costs: Vec4,
}

/// Four fronts, each in its own lane.
struct Fronts {
    width: Vec4,
    price: Vec4,
    source: [Vec4; 2],
    costs: [Vec4; 3],
}

/// From four records to their four fields, or back.
#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

#[inline(always)]
fn fields<T>([a, b, c, d]: [&T; 4], of: impl Fn(&T) -> Vec4) -> [Vec4; 4] {
    transposed([of(a), of(b), of(c), of(d)])
}

impl Fronts {
    /// The cost of a point of the axes, and the cost where its straight line starts.
    #[inline(always)]
    fn measure(&self, [x, y]: [Vec4; 2]) -> [Vec4; 2] {
        let [source_x, source_y] = self.source;
        let rise = y - source_y;
        // Where the line from the source meets the portal, times `rise`.
        let meets = rise * source_x - (x - source_x) * source_y;
        let (by_left, by_right) = (meets.cmple(Vec4::ZERO), meets.cmpge(rise * self.width));
        let choose = |[left, right, source]: [Vec4; 3]| {
            Vec4::select(by_left, left, Vec4::select(by_right, right, source))
        };
        let x = x - choose([Vec4::ZERO, self.width, source_x]);
        let y = y - choose([Vec4::ZERO, Vec4::ZERO, source_y]);
        let start = choose(self.costs);
        [start + (x * x + y * y).sqrt() * self.price, start]
    }
}

impl Metric for AnyAngle {
    type Edge = Crossing;
    type Prepared = Entrance;
    type Label = Front;
    type Key = u64;

    fn prepare(&self, source: u32, edge: &Crossing) -> Entrance {
        let (centre, price) = self.polygons[source as usize];
        let ([left, right], [left_beyond, right_beyond], link_cost) = match *edge {
            Crossing::Portal { left, right } => ([left, right], [left, right], 0.0),
            Crossing::Link { from, to, cost } => ([from; 2], [to; 2], cost),
        };
        let (axis, width) = ((right - left).normalize_or(Vec2::X), left.distance(right));
        let [x, y] = [(centre - left).dot(axis), (centre - left).perp_dot(axis).abs()];
        let per_width = if width > 0.0 { 1.0 / width } else { 0.0 };
        Entrance {
            axes: (left, axis).into(),
            ends: (left_beyond, right_beyond).into(),
            ground: Vec4::new(width, price, x, y),
            rates: Vec4::new(link_cost, per_width, 1.0 / price, 0.0),
        }
    }

    fn start(&self, goal: u32) -> Front {
        let (centre, price) = self.polygons[goal as usize];
        Front { axes: (centre, Vec2::X).into(), ground: Vec4::Y * price, costs: Vec4::ZERO }
    }

    /// The first few of a long queue lie far apart, and seldom have a better way through each other.
    #[inline]
    fn at_once(queued: usize) -> usize {
        (1 + queued / 6).min(12)
    }

    #[inline(always)]
    fn extend(fronts: [&Front; 4], entrances: [&Entrance; 4]) -> [Front; 4] {
        let [origin_x, origin_y, axis_x, axis_y] = fields(fronts, |it| it.axes);
        let [width, price, source @ ..] = fields(fronts, |it| it.ground);
        let [costs @ .., _] = fields(fronts, |it| it.costs);
        let beyond = Fronts { width, price, source, costs };
        let [left_x, left_y, right_x, right_y] = fields(entrances, |it| it.ends);
        let [width, price, centre @ ..] = fields(entrances, |it| it.ground);
        let [link_cost, per_width, per_price, _] = fields(entrances, |it| it.rates);

        let at = |along: f32| {
            let x = along * (right_x - left_x) + left_x - origin_x;
            let y = along * (right_y - left_y) + left_y - origin_y;
            let place = [x * axis_x + y * axis_y, (x * axis_y - y * axis_x).abs()];
            let [cost, start] = beyond.measure(place);
            [cost + link_cost, start]
        };
        let [[at_left, _], [at_right, _], [at_middle, at_corner]] = [at(0.0), at(1.0), at(0.5)];
        // No source fits ends that are too cheap for the portal's width. On dearer ground it must
        // stand farther back still, or the portal's middle would seem to be a short cut.
        let refraction = (price * beyond.price.recip()).max(Vec4::ONE);
        let at_source = (at_corner.min(at_left.min(at_right)))
            .min((at_left + at_right - width * price * refraction) / 2.0);
        let (a, b) = ((at_left - at_source) * per_price, (at_right - at_source) * per_price);
        let x = ((a - b) * (a + b) * per_width + width) / 2.0;
        let y = -((a - x) * (a + x)).max(Vec4::ZERO).sqrt();

        let here = Fronts { width, price, source: [x, y], costs: [at_left, at_right, at_source] };
        let key = (at_middle + (here.measure(centre)[0] - at_middle) * CENTRE_WEIGHT).abs();
        let grounds = transposed([width, price, x, y]);
        let costs = transposed([at_left, at_right, at_source, key]);
        let front = |lane: usize| Front {
            axes: entrances[lane].axes,
            ground: grounds[lane],
            costs: costs[lane],
        };
        [front(0), front(1), front(2), front(3)]
    }

    #[inline]
    fn key(label: &Front, node: u32) -> u64 {
        // Costs are not negative, so their bits order them.
        u64::from(label.costs.w.to_bits()) << 32 | u64::from(node)
    }

    #[inline]
    fn node(key: u64) -> u32 {
        key as u32
    }
}
