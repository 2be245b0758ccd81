//! The funnel: pulls a string tight through a corridor's portals.
//!
//! This is Mononen's form of it. It keeps only the wedge that is visible from the last corner,
//! and starts again from each new one.

use super::Navmesh;
use super::point::Point;
use crate::format::{OPEN_VERTEX, VERTEX_MASK};
use crate::tables::Step;

/// An opening between two polygons, as seen on the way through.
#[derive(Debug, Clone, Copy)]
pub(super) struct Portal {
    pub left: Point,
    pub right: Point,
    /// The polygon beyond.
    pub polygon: u32,
    /// Whether the left and the right end lie in open ground.
    pub open: [bool; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hand {
    Left,
    Right,
}

impl Portal {
    /// A portal with no width, which makes the string end at a point.
    pub fn at(point: Point, polygon: u32) -> Self {
        Self { left: point, right: point, polygon, open: [false; 2] }
    }

    #[inline]
    pub fn end(&self, hand: Hand) -> (Point, bool) {
        if hand == Hand::Left { (self.left, self.open[0]) } else { (self.right, self.open[1]) }
    }

    /// Whether a point stands in the portal, and so is as good as through it.
    #[inline]
    pub fn touches(&self, point: Point, tolerance: f32) -> bool {
        point.onto_segment(self.left, self.right).distance_squared(point) <= tolerance * tolerance
    }
}

impl Navmesh<'_> {
    /// The portal of a step that is not a link.
    #[inline]
    pub(super) fn portal(&self, step: &Step) -> Portal {
        let vertex = |end: u16| {
            let index = step.first_vertex as usize + usize::from(end & VERTEX_MASK);
            self.vertices.get(index).map_or_else(Point::default, Point::from)
        };
        let [left, right] = step.exit.ends();
        Portal {
            left: vertex(left),
            right: vertex(right),
            polygon: step.exit.target(),
            open: [left & OPEN_VERTEX != 0, right & OPEN_VERTEX != 0],
        }
    }
}

/// The directions from an apex that pass through every portal so far. `T` marks a portal.
pub(super) struct Wedge<T> {
    apex: Point,
    left: Point,
    right: Point,
    left_mark: T,
    right_mark: T,
}

impl<T: Copy> Wedge<T> {
    /// The view through a first portal, which must not touch the apex.
    #[inline]
    pub fn new(apex: Point, portal: &Portal, mark: T) -> Self {
        let (left, right) = (portal.left - apex, portal.right - apex);
        Self { apex, left, right, left_mark: mark, right_mark: mark }
    }

    /// Narrows the wedge to the next portal. If that is out of sight, gives the end to turn at.
    #[inline]
    pub fn narrow(&mut self, portal: &Portal, mark: T) -> Option<(Hand, T)> {
        let (left, right) = (portal.left - self.apex, portal.right - self.apex);
        let (narrows_left, narrows_right) =
            (self.left.cross(left) <= 0.0, self.right.cross(right) >= 0.0);
        let turns_right = narrows_left & (self.right.cross(left) < 0.0);
        let turns_left = narrows_right & (self.left.cross(right) > 0.0);
        if turns_left | turns_right {
            // Both can hold in a wedge with no width, and the nearer end comes first.
            let nearer_left = self.left.dot(self.left) < self.right.dot(self.right);
            let is_left = turns_left & (!turns_right | nearer_left);
            return Some(if is_left {
                (Hand::Left, self.left_mark)
            } else {
                (Hand::Right, self.right_mark)
            });
        }
        if narrows_left {
            (self.left, self.left_mark) = (left, mark);
        }
        if narrows_right {
            (self.right, self.right_mark) = (right, mark);
        }
        None
    }
}
