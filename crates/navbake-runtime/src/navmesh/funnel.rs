//! The funnel: pulls a string tight through a corridor's portals.
//!
//! This is Mononen's form of it. It keeps only the wedge that is visible from the last corner,
//! and starts again from each new one.

use std::hint::select_unpredictable;

use super::Navmesh;
use super::point::Point;
pub(super) use super::wedge::Wedge;
use crate::format::{OPEN_VERTEX, VERTEX_MASK};
use crate::tables::Step;

/// An opening between two polygons, as seen on the way through.
#[derive(Debug, Clone, Copy)]
pub(super) struct Portal {
    pub left: Point,
    pub right: Point,
    /// The polygon beyond.
    pub polygon: u32,
    /// The exit's left and right ends, which say whether each lies in open ground.
    ends: [u16; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hand {
    Left,
    Right,
}

impl Portal {
    /// A portal with no width, which makes the string end at a point.
    pub fn at(point: Point, polygon: u32) -> Self {
        Self { left: point, right: point, polygon, ends: [0; 2] }
    }

    #[inline]
    pub fn end(&self, hand: Hand) -> (Point, bool) {
        let (point, end) = select_unpredictable(
            hand == Hand::Left,
            (&self.left, &self.ends[0]),
            (&self.right, &self.ends[1]),
        );
        (*point, end & OPEN_VERTEX != 0)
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
            ends: [left, right],
        }
    }
}
