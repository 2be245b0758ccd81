//! The corners that a path can bend round: those with over half a turn of ground around them.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, Vec3Swizzles};
use navbake_runtime::format::NONE;

use crate::arrange::Arranged;

/// The polygons' rings as the blob will round them, and the corners on them.
pub struct Corners {
    /// In the order of their polygons.
    pub all: Vec<Corner>,
    /// The corner, or [`NONE`], at each entry of each polygon's ring in turn.
    pub of_ring_entry: Vec<u32>,
    pub(super) sides: Vec<Side>,
    first_side: Vec<u32>,
}

/// The side that starts at a ring entry.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub start: DVec2,
    pub end: DVec2,
    pub polygon: u32,
    /// The polygon on its other side.
    pub beyond: Option<u32>,
}

pub struct Corner {
    /// The polygon that it faces, and its entry in that one's ring.
    pub polygon: u32,
    pub ring_entry: u32,
    pub(super) point: DVec2,
    /// The directions of its walls. The ground runs from the first to the second, turning left.
    pub(super) walls: [DVec2; 2],
    /// The sides that start at it, in that order.
    pub(super) fan: Vec<u32>,
}

impl Corners {
    pub fn new(Arranged { navmesh, frame, .. }: &Arranged) -> Self {
        let (mut sides, mut first_side) = (Vec::new(), vec![0]);
        let place = |position| frame.local(position).xz().as_dvec2();
        for (shape, polygon) in navmesh.mesh().polygons().iter().zip(0..) {
            sides.extend(shape.sides().map(|(start, end)| Side {
                start: place(start.position),
                end: place(end),
                polygon,
                beyond: start.beyond.map(|it| it.0),
            }));
            first_side.push(sides.len() as u32);
        }
        let of_ring_entry = vec![NONE; sides.len()];
        let mut corners = Self { all: Vec::new(), of_ring_entry, sides, first_side };

        let walls = (0..).zip(&corners.sides).filter(|(_, side)| side.beyond.is_none());
        corners.all = walls.filter_map(|(wall, _)| corners.at_start_of(wall)).collect();
        corners.all.sort_by_key(|corner| corner.ring_entry);
        for (corner, index) in corners.all.iter().zip(0..) {
            corner.fan.iter().for_each(|&side| corners.of_ring_entry[side as usize] = index);
        }
        corners
    }

    /// A polygon's sides.
    pub(super) fn ring(&self, polygon: u32) -> Range<u32> {
        self.first_side[polygon as usize]..self.first_side[polygon as usize + 1]
    }

    fn at_start_of(&self, wall: u32) -> Option<Corner> {
        let side = |index: u32| self.sides[index as usize];
        let Side { start: point, end, .. } = side(wall);
        // Each side of the fan, and how far round the next one is.
        let (mut fan, mut index, mut angle) = (Vec::new(), wall, 0.0);
        let last = loop {
            let ring = self.ring(side(index).polygon);
            let before = side(if index == ring.start { ring.end } else { index } - 1);
            angle += (side(index).end - point).angle_to(before.start - point).abs();
            fan.push((index, angle));
            // A stair that winds round one point has a floor above itself.
            if !(angle < TAU + 1e-3 && fan.len() <= self.sides.len()) {
                return None;
            }
            let Some(next) = before.beyond else { break before };
            let is_reverse = |&it: &u32| [side(it).start, side(it).end] == [point, before.start];
            index = self.ring(next).find(is_reverse)?;
        };
        let walls = [end - point, last.start - point];
        let is_corner = walls[0].perp_dot(walls[1]) < 0.0 || angle > 0.75 * TAU;
        let (ring_entry, _) = *fan.iter().find(|&&(_, until)| until > 0.499 * angle)?;
        is_corner.then(|| Corner {
            polygon: side(ring_entry).polygon,
            ring_entry,
            point,
            walls,
            fan: fan.into_iter().map(|(index, _)| index).collect(),
        })
    }
}

impl Corner {
    /// The directions that graze it, with the wall on the right and with the wall on the left.
    pub(super) fn cones(&self) -> [Cone; 2] {
        let [first, second] = self.walls;
        [Cone { right: first, left: -second }, Cone { right: -first, left: second }]
    }
}

/// The directions from one to another that is up to half a turn to its left. Zero bounds nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Cone {
    pub right: DVec2,
    pub left: DVec2,
}

impl Cone {
    #[inline]
    pub fn holds(self, direction: DVec2) -> bool {
        (self.right.perp_dot(direction) >= 0.0) & (direction.perp_dot(self.left) >= 0.0)
    }

    /// The part of a cone of under half a turn that is also in this one, unless that has no width.
    #[inline]
    pub fn clip(self, other: Self) -> Option<Self> {
        let right = if self.right.perp_dot(other.right) >= 0.0 { other.right } else { self.right };
        let left = if other.left.perp_dot(self.left) >= 0.0 { other.left } else { self.left };
        let is_shared = |bound| self.holds(bound) & other.holds(bound);
        (right.perp_dot(left) > 0.0 && is_shared(right) & is_shared(left))
            .then_some(Self { right, left })
    }
}
