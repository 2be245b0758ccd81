//! Takes the agent's radius off the surface, by true distances from the barriers.

use glam::DVec2;
use navbake_core::boxes::BoxIndex;

use super::barriers::{self, Barrier};
use super::voxels::Voxels;
use super::{Geometry, NONE, Probe, Surface, WAYS};
use crate::plane::{self, Segment, lift};
use crate::rules::Rules;

/// No outline comes nearer than this to a node, so outlines never touch each other.
const APART: f64 = 1.0 / 256.0;
/// A node this near a barrier is beside it.
const BESIDE: f64 = 1.5;

/// Where the ground ends between a node and the next column.
#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    /// How far from the node.
    pub travel: f64,
    /// The normal of the barrier there, if it is a straight one rather than a corner.
    pub normal: Option<DVec2>,
}

const OPEN: Crossing = Crossing { travel: 1.0 - APART, normal: None };

/// Where a barrier's margin may spread from a node. If it could go anywhere, it would go round and
/// up a stair that passes over the barrier.
#[derive(Clone, Copy, PartialEq)]
enum Spread {
    /// To all neighbours, since the barrier was found from this node.
    Start,
    /// Outward, and beside the barrier on the same floor or within a step of the barrier's own.
    Along,
    Outward,
}

/// A surface, and the part of it that is a margin away from every barrier.
pub struct Eroded {
    pub surface: Surface,
    kept: Vec<bool>,
    /// For each node near a barrier, its index in `crossings`.
    slots: Vec<u32>,
    crossings: Vec<[Crossing; 4]>,
    segments: Vec<Segment>,
    index: BoxIndex,
}

impl Eroded {
    /// It fails only if Recast has no memory.
    pub fn new(geometry: &Geometry<'_>) -> Option<Self> {
        let (surface, rules) = (Surface::new(geometry), &geometry.tile.rules);
        let heights = surface.nodes.iter().map(|node| DVec2::new(node.y, -node.y));
        let [low, high] = (heights.fold(DVec2::MAX, DVec2::min) * DVec2::new(1.0, -1.0)).to_array();
        let tilt = 3.0 * rules.steepest;
        let barriers = match surface.nodes.is_empty() {
            true => Vec::new(),
            false => {
                let heights = [low - tilt, high + tilt + rules.height];
                let voxels = Voxels::new(geometry, &surface, heights)?;
                barriers::find(&surface, &voxels, Probe::new(geometry))
            }
        };

        let placed: Vec<(Segment, f64)> = (barriers.iter())
            .flat_map(|barrier| barrier.segments.iter().map(|&segment| (segment, barrier.y)))
            .collect();
        let boxes = placed.iter().map(|&(ends, y)| plane::extent(ends).map(|at| lift(at, y)));
        let mut eroded = Self {
            kept: vec![true; surface.nodes.len()],
            slots: vec![NONE; surface.nodes.len()],
            crossings: Vec::new(),
            index: BoxIndex::new(boxes),
            segments: placed.into_iter().map(|(segment, _)| segment).collect(),
            surface,
        };
        let fringe = eroded.remove_near(&barriers, rules);
        eroded.untwist();
        for (node, barrier) in fringe {
            eroded.cross(node, &barriers[barrier as usize], rules.margin);
        }
        Some(eroded)
    }

    #[inline]
    pub fn is_kept(&self, node: u32) -> bool {
        self.kept.get(node as usize) == Some(&true)
    }

    /// The kept node that a node links to.
    #[inline]
    pub fn next(&self, node: u32, way: usize) -> Option<u32> {
        Some(self.surface.node(node).links[way % 4]).filter(|&next| self.is_kept(next))
    }

    /// Where the ground ends, on a way that has no kept node.
    pub fn crossing(&self, node: u32, way: usize) -> Crossing {
        self.crossings.get(self.slots[node as usize] as usize).map_or(OPEN, |ways| ways[way])
    }

    /// Whether no barrier between two heights comes within `distance` of a triangle.
    pub fn is_clear(&self, triangle: [DVec2; 3], distance: f64, [low, high]: [f64; 2]) -> bool {
        let [min, max] = plane::extent(triangle);
        let around = [lift(min - distance, low), lift(max + distance, high)];
        self.index.overlapping(around).map(|index| self.segments[index]).all(|segment| {
            !plane::encloses(triangle, segment[0])
                && plane::sides(&triangle).all(|side| plane::separation(side, segment) >= distance)
        })
    }

    /// Spreads out from each barrier along the links, and removes the nodes within the margin. Gives
    /// the pairs of a node and a barrier whose margin may end on one of its links.
    fn remove_near(&mut self, barriers: &[Barrier], rules: &Rules) -> Vec<(u32, u32)> {
        let margin = rules.margin;
        let [inner, outer] = [margin + APART, margin + 1.0].map(|distance| distance * distance);
        let step = rules.climb.min(rules.height / 2.0) + rules.hair;
        let mut seen_by = vec![NONE; self.kept.len()];
        let (mut pending, mut fringe) = (Vec::new(), Vec::new());
        for (barrier, number) in barriers.iter().zip(0..) {
            let mut is_new = |node: u32| {
                node != NONE && std::mem::replace(&mut seen_by[node as usize], number) != number
            };
            pending.extend(
                barrier.nodes.iter().filter(|&&it| is_new(it)).map(|&it| (it, Spread::Start)),
            );
            while let Some((index, spread)) = pending.pop() {
                let node = self.surface.node(index);
                let (mut away, mut distance) = (DVec2::ZERO, f64::MAX);
                for &segment in &barrier.segments {
                    let offset = plane::away(segment, node.place());
                    if offset.length_squared() < distance {
                        (away, distance) = (offset, offset.length_squared());
                    }
                }
                if distance >= outer {
                    continue;
                }
                let kept = &mut self.kept[index as usize];
                *kept &= distance >= inner;
                if *kept {
                    fringe.push((index, number));
                }
                let is_beside = distance < BESIDE * BESIDE && spread != Spread::Outward;
                let (least, outward) = (distance.sqrt() / 4.0, [away.x, away.y, -away.x, -away.y]);
                for (next, outward) in node.links.into_iter().zip(outward) {
                    let is_even = is_beside && next != NONE && {
                        let y = self.surface.node(next).y;
                        (y - node.y).abs() <= rules.steepest + rules.hair
                            || (y - barrier.y).abs() <= step
                    };
                    let may_go = outward >= least || is_even || spread == Spread::Start;
                    if may_go && is_new(next) {
                        pending.push((next, if is_even { Spread::Along } else { Spread::Outward }));
                    }
                }
            }
        }
        fringe
    }

    /// Removes a node wherever four links round a square do not come back to their start, as at the
    /// middle of a tight spiral. No flat outline could hold such ground.
    fn untwist(&mut self) {
        for node in 0..self.kept.len() as u32 {
            let link =
                |from: u32, way: usize| Some(self.surface.nodes.get(from as usize)?.links[way]);
            let links = self.surface.node(node).links;
            let (by_x, by_z) = (link(links[0], 1), link(links[1], 0));
            if by_x == by_z && by_x != Some(NONE) {
                continue;
            }
            let round = |ways: [usize; 4]| {
                ways.into_iter().scan(node, |at, way| self.next(*at, way).inspect(|&to| *at = to))
            };
            let (onward, last) =
                round([0, 1, 2, 3]).fold((0, NONE), |(count, _), at| (count + 1, at));
            if last != node && self.is_kept(node) && onward + round([1, 0, 3, 2]).count() >= 3 {
                self.kept[node as usize] = false;
            }
        }
    }

    /// Ends the ground at a barrier's margin, on each way from a node that has no kept node.
    fn cross(&mut self, node: u32, barrier: &Barrier, margin: f64) {
        let place = self.surface.node(node).place();
        for (way, direction) in WAYS.into_iter().enumerate() {
            if !self.is_kept(node) || self.next(node, way).is_some() {
                continue;
            }
            let slot = &mut self.slots[node as usize];
            if *slot == NONE {
                *slot = self.crossings.len() as u32;
                self.crossings.push([OPEN; 4]);
            }
            let crossing = &mut self.crossings[*slot as usize][way];
            for &segment in &barrier.segments {
                if let Some((travel, normal)) =
                    plane::approach(place, direction.as_dvec2(), segment, margin)
                {
                    // Where a straight barrier is in pieces, their ends tie with its side.
                    let is_tie = (travel - crossing.travel).abs() < 2.0 * APART;
                    if is_tie || travel < crossing.travel {
                        let normal = normal.or(crossing.normal.filter(|_| is_tie));
                        *crossing = Crossing { travel: travel.min(crossing.travel), normal };
                    }
                }
            }
        }
    }
}
