//! One backward search of the corners, along taut strings only.
//!
//! The corners know nothing of links, nor of bending where the price changes. So the polygons are
//! searched too, and a corner is kept only if its way is about as cheap as its polygon's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec2};
use navbake_core::graph::{Edge, Graph};
use navbake_core::{Progress, Result};
use rayon::prelude::*;

use super::find::{Cone, Corner, Corners};
use super::sight::{Eye, Seen};
use crate::tables::{AnyAngle, Front, Search, Task, Trees};

/// A corner's way may cost this many times what the polygons' search, which is not exact, makes it.
const ALLOWANCE: f32 = 2.0;
/// A way must be cheaper than this share of another to replace it. Of corners in a row, the
/// farthest then wins.
const GAIN: f32 = 1.0 - 1e-6;
/// The exit of a corner that sees the anchor.
const NO_EXIT: u32 = u32::MAX;

/// The straight lines that graze each corner.
pub struct Lines<'a> {
    corners: &'a Corners,
    metric: &'a AnyAngle,
    /// For each cone of each corner, those that end there. The nearest to its wall is the first.
    arrivals: Vec<Vec<Line>>,
    places: Vec<(u32, Vec2)>,
}

#[derive(Clone, Copy)]
struct Line {
    source: u32,
    cost: f32,
    /// From its end to its source.
    back: Vec2,
    /// Its place among its source's exits.
    exit: u32,
    /// The source's cone that it lies in. Without one, no path bends onto it, but it may show that
    /// no shortest path bends at the source at all.
    cone: Option<u8>,
}

impl Line {
    fn new(corners: &Corners, end: DVec2, Seen { corner: source, cost }: Seen) -> Self {
        let corner = &corners.all[source as usize];
        let cone = corner.cones().iter().position(|cone| cone.holds(end - corner.point));
        let back = (corner.point - end).normalize().as_vec2();
        Self { source, cost, back, exit: NO_EXIT, cone: cone.map(|cone| cone as u8) }
    }
}

impl<'a> Lines<'a> {
    /// Also gives the graph of the lines that graze both their ends.
    pub fn new(
        corners: &'a Corners,
        metric: &'a AnyAngle,
        progress: &dyn Progress,
    ) -> Result<(Self, Graph<()>)> {
        progress.stage("joining corners", corners.all.len() as u64);
        let look = |eye: &mut Eye, corner: &Corner| {
            progress.proceed()?;
            progress.advance(1);
            Ok([0, 1].map(|hand| {
                let on = corner.fan.iter().map(|&side| corners.sides[side as usize].polygon);
                let seen = eye.look(corner.point, on, corner.cones()[hand]).iter();
                let mut lines =
                    Vec::from_iter(seen.map(|&it| Line::new(corners, corner.point, it)));
                let wall = corner.walls[hand].normalize().as_vec2();
                lines.sort_by_cached_key(|line| turn(wall, line.back).to_bits());
                lines
            }))
        };
        let lines = corners.all.par_iter().map_init(|| Eye::new(corners, metric), look);
        let mut arrivals = lines.collect::<Result<Vec<_>>>()?.into_flattened();

        let (mut degrees, mut edges) = (vec![0; corners.all.len()], Vec::new());
        for (lines, index) in arrivals.iter_mut().zip(0..) {
            for line in lines.iter_mut().filter(|line| line.cone.is_some()) {
                line.exit = degrees[line.source as usize];
                degrees[line.source as usize] += 1;
                edges.push((line.source, Edge { target: index / 2, two_way: false, data: () }));
            }
        }
        let places = corners.all.iter().map(|it| (it.polygon, it.point.as_vec2())).collect();
        Ok((Self { corners, metric, arrivals, places }, Graph::new(corners.all.len(), edges)))
    }
}

/// A number that grows with the angle between two directions of length one.
#[inline]
fn turn(from: Vec2, to: Vec2) -> f32 {
    from.distance_squared(to)
}

/// The best way from a corner so far.
#[derive(Clone, Copy)]
struct Label {
    run: u32,
    cost: f32,
    exit: u32,
    cone: Option<u8>,
    back: Vec2,
}

pub struct CornerSearch<'a> {
    lines: &'a Lines<'a>,
    eye: Eye<'a>,
    polygons: Search<'a, AnyAngle>,
    /// The costs on each polygon, and the run that they are from.
    fronts: Vec<Option<(u32, Front)>>,
    run: u32,
    labels: Vec<Label>,
    /// The bits of a cost, and then a corner.
    queue: BinaryHeap<Reverse<u64>>,
    moves: Vec<(u32, u32)>,
}

impl<'a> CornerSearch<'a> {
    pub fn new(lines: &'a Lines<'a>, polygons: Search<'a, AnyAngle>) -> Self {
        let label = Label { run: 0, cost: 0.0, exit: 0, cone: None, back: Vec2::ZERO };
        Self {
            lines,
            eye: Eye::new(lines.corners, lines.metric),
            polygons,
            fronts: vec![None; lines.metric.polygons.len()],
            run: 0,
            labels: vec![label; lines.places.len()],
            queue: BinaryHeap::new(),
            moves: Vec::new(),
        }
    }

    #[inline]
    fn offer(&mut self, &Line { source, cost, back, exit, cone }: &Line, beyond: f32) {
        let (label, cost) = (&mut self.labels[source as usize], beyond + cost);
        if (label.run != self.run) | (cost < label.cost * GAIN) {
            *label = Label { run: self.run, cost, exit, cone, back };
            if cone.is_some() {
                self.queue.push(Reverse(u64::from(cost.to_bits()) << 32 | u64::from(source)));
            }
        }
    }

    /// Whether a corner's polygon is in the goal's tree, with no much cheaper way.
    #[inline]
    fn is_good(&self, corner: u32, cost: f32) -> bool {
        let (polygon, point) = self.lines.places[corner as usize];
        let front = self.fronts[polygon as usize].as_ref().filter(|(run, _)| *run == self.run);
        front.is_some_and(|(_, front)| cost <= front.cost_at(point) * ALLOWANCE)
    }
}

impl Trees for CornerSearch<'_> {
    const STAGE: &'static str = "building corner tables";
    const INHERITS: bool = false;

    fn tree(&mut self, task: &Task) -> &[(u32, u32)] {
        self.run += 1;
        self.moves.clear();
        let (lines, anchor) = (self.lines, task.goal.anchor);
        self.polygons.visit(task, |at, front| self.fronts[at as usize] = Some((self.run, *front)));

        let middle = lines.metric.polygons[anchor as usize].0.as_dvec2();
        for seen in self.eye.look(middle, [anchor].into_iter(), Cone::default()).to_vec() {
            self.offer(&Line::new(lines.corners, middle, seen), 0.0);
        }
        while let Some(Reverse(key)) = self.queue.pop() {
            let corner = key as u32;
            let Label { cost, exit, cone, back, .. } = self.labels[corner as usize];
            let is_current = u64::from(cost.to_bits()) == key >> 32;
            let Some(cone) = cone.filter(|_| is_current && self.is_good(corner, cost)) else {
                continue;
            };
            self.moves.extend((exit != NO_EXIT).then_some((corner, exit)));
            // A taut string comes from the other cone, between the wall and straight on.
            let sign = if cone == 0 { 1.0 } else { -1.0 };
            let arrivals = lines.arrivals[2 * corner as usize + usize::from(1 - cone)].iter();
            for line in arrivals.take_while(|line| sign * back.perp_dot(line.back) >= -1e-6) {
                self.offer(line, cost);
            }
        }
        &self.moves
    }
}
