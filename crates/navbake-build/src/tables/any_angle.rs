//! Measures routes through polygons as the funnel will walk them: at any angle.
//!
//! A polygon's label is the cost at both ends of the portal that it is left by. Those two costs fix
//! a virtual source behind the portal. A point of the polygon is measured straight from there if
//! the line passes through the portal, and else by way of the nearer end.

use glam::Vec2;

use super::Metric;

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

#[derive(Debug, Clone, Copy, Default)]
pub struct Label {
    ends: [Vec2; 2],
    costs: [f32; 2],
    key: f32,
    base: f32,
}

/// A label in the frame of its portal: x runs from the left end to the right, and y into the polygon.
pub struct Front {
    origin: Vec2,
    axis: Vec2,
    width: f32,
    source: Vec2,
    /// The cost at the source, and at each end.
    base: f32,
    costs: [f32; 2],
    price: f32,
}

impl Front {
    #[inline]
    fn new(label: &Label, price: f32) -> Self {
        let [left, right] = label.ends;
        let width = left.distance(right);
        let axis = if width > 0.0 { (right - left) / width } else { Vec2::X };
        // Dear ground may make the ends too cheap for any source, so that some cost is lent to it.
        let base = label.base.min((label.costs[0] + label.costs[1] - width * price) / 2.0);
        let [a, b] = label.costs.map(|cost| (cost - base) / price);
        let x = if width > 0.0 { ((a - b) * (a + b) / width + width) / 2.0 } else { 0.0 };
        let source = Vec2::new(x, -((a - x) * (a + x)).max(0.0).sqrt());
        Self { origin: left, axis, width, source, base, costs: label.costs, price }
    }

    #[inline]
    fn cost_at(&self, point: Vec2) -> (f32, f32) {
        let offset = point - self.origin;
        let point = Vec2::new(offset.dot(self.axis), offset.perp_dot(self.axis).abs());
        let line = point - self.source;
        // Where the line meets the portal, times `line.y`.
        let meets = self.source.x * line.y - self.source.y * line.x;
        let (from, cost) = if meets <= 0.0 {
            (Vec2::ZERO, self.costs[0])
        } else if meets >= self.width * line.y {
            (Vec2::new(self.width, 0.0), self.costs[1])
        } else {
            (self.source, self.base)
        };
        (cost + point.distance(from) * self.price, cost)
    }
}

impl Metric for AnyAngle {
    type Edge = Crossing;
    type Label = Label;
    type Front = Front;
    type Key = u64;

    fn start(&self, goal: u32) -> Label {
        Label { ends: [self.polygons[goal as usize].0; 2], ..Label::default() }
    }

    #[inline]
    fn front(&self, node: u32, label: &Label) -> Front {
        Front::new(label, self.polygons[node as usize].1)
    }

    #[inline]
    fn extend(&self, front: &Front, _: u32, edge: &Crossing) -> Label {
        match *edge {
            Crossing::Portal { left, right } => {
                let [a, b, key] =
                    [left, right, left.midpoint(right)].map(|end| front.cost_at(end).0);
                Label { ends: [left, right], costs: [a, b], key, base: 0.0 }
            }
            Crossing::Link { from, to, cost } => {
                let cost = front.cost_at(to).0 + cost;
                Label { ends: [from; 2], costs: [cost; 2], key: cost, base: cost }
            }
        }
    }

    #[inline]
    fn key(label: &Label, node: u32) -> u64 {
        // Costs are not negative, so their bits order them.
        u64::from(label.key.to_bits()) << 32 | u64::from(node)
    }

    #[inline]
    fn node(key: u64) -> u32 {
        key as u32
    }

    #[inline]
    fn improves(new: &Label, old: &Label) -> bool {
        new.key < old.key
    }
}
