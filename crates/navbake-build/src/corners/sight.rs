//! The corners that a point sees.

use glam::DVec2;
use navbake_runtime::format::NONE;

use super::find::{Cone, Corners};
use crate::tables::AnyAngle;

/// A look ends after so many polygons, nearest first, or so many corners. On a plain with a few
/// posts, all would else see each other.
const MOST_VIEWS: usize = 2048;
const MOST_SEEN: usize = 128;

/// A corner in plain sight, and what the walk to it costs.
#[derive(Clone, Copy)]
pub struct Seen {
    pub corner: u32,
    pub cost: f32,
}

/// What can be seen of one polygon.
#[derive(Clone, Copy)]
struct View {
    polygon: u32,
    cone: Cone,
    /// The view before it, and that one's side which leads here.
    entry: Option<(u32, u32)>,
    /// Whether all the ground so far has one price.
    is_even: bool,
}

pub struct Eye<'a> {
    corners: &'a Corners,
    metric: &'a AnyAngle,
    views: Vec<View>,
    seen: Vec<Seen>,
}

impl<'a> Eye<'a> {
    pub fn new(corners: &'a Corners, metric: &'a AnyAngle) -> Self {
        Self { corners, metric, views: Vec::new(), seen: Vec::new() }
    }

    /// Looks along a cone from a point that lies on each of some polygons.
    pub fn look(&mut self, from: DVec2, on: impl Iterator<Item = u32>, cone: Cone) -> &[Seen] {
        self.views.clear();
        self.seen.clear();
        self.views.extend(on.map(|polygon| View { polygon, cone, entry: None, is_even: true }));
        for index in 0..MOST_VIEWS {
            match self.views.get(index) {
                Some(&view) if self.seen.len() < MOST_SEEN => self.cross(from, view, index as u32),
                _ => break,
            }
        }
        self.seen.sort_unstable_by_key(|seen| (seen.corner, seen.cost.to_bits()));
        self.seen.dedup_by_key(|seen| seen.corner);
        &self.seen
    }

    /// Notes the corners of a view's polygon, and adds the views through its far sides.
    #[inline]
    fn cross(&mut self, from: DVec2, view: View, index: u32) {
        let entry = view.entry.map(|(_, side)| self.corners.sides[side as usize]);
        for at in self.corners.ring(view.polygon) {
            let side = self.corners.sides[at as usize];
            let [right, left] = [side.start - from, side.end - from];
            let corner = self.corners.of_ring_entry[at as usize];
            let is_new = entry.is_none_or(|it| (it.start != side.start) & (it.end != side.start));
            if (corner != NONE) & is_new & (right != DVec2::ZERO) & view.cone.holds(right) {
                self.seen.push(Seen { corner, cost: self.cost(from, view, right) });
            }
            if let Some(polygon) = side.beyond
                && right.perp_dot(left) > 0.0
                && let Some(cone) = view.cone.clip(Cone { right, left })
            {
                let is_even = view.is_even && self.price(polygon) == self.price(view.polygon);
                self.views.push(View { polygon, cone, entry: Some((index, at)), is_even });
            }
        }
    }

    /// The cost of a line that ends in a view.
    fn cost(&self, from: DVec2, mut view: View, line: DVec2) -> f32 {
        let (mut rest, mut price) = (1.0, 0.0);
        while let (false, Some((before, side))) = (view.is_even, view.entry) {
            let side = self.corners.sides[side as usize];
            let along = side.end - side.start;
            let share =
                ((side.start - from).perp_dot(along) / line.perp_dot(along)).max(0.0).min(rest);
            price += (rest - share) * self.price(view.polygon);
            (rest, view) = (share, self.views[before as usize]);
        }
        (line.length() * (price + rest * self.price(view.polygon))) as f32
    }

    fn price(&self, polygon: u32) -> f64 {
        self.metric.polygons[polygon as usize].1.into()
    }
}
