//! Moves a path away from the walls, for a body that is wider than the bake's agent.
//!
//! A leg that passes too near a wall is split there, and the new point is [retracted](retract).
//! The points that the result can do without are then dropped.

use super::path::{Corner, Path};
use crate::error::Result;
use crate::navmesh::moving::{Berth, Flood, blur, foot, retract, trace, walk_to};
use crate::navmesh::point::{Point, Spot};
use crate::navmesh::routing::{Slack, StraightWalk};
use crate::navmesh::terrain::{Edge, Passable, Terrain, on_terrain};
use crate::{Navmesh, QueryError, Scratch};

/// Points stand this share farther out than they must, so that legs may cut the arcs between them.
const SAG: f32 = 0.02;
/// How fast the room that is asked for grows with the distance from an end that has too little.
const FLARE: f32 = 2.0;
/// In metres, a leg that is never split.
const SHORTEST_LEG: f32 = 0.05;
const DEEPEST: u32 = 64;

impl Navmesh<'_> {
    /// Moves a path so that a body of `radius` keeps clear of the level's walls where there is room,
    /// and takes the middle where there is not.
    ///
    /// `radius` is the body's whole radius, so one of up to [`Self::agent_radius`] changes nothing.
    /// The ends and the links stay. Relax a path before this, and follow the ground after it.
    pub fn keep_clear(&self, path: &mut Path, radius: f32, scratch: &mut Scratch) -> Result<()> {
        self.check_path(path)?;
        let (margin, Scratch { flood, berths, .. }) = (self.margin(radius)?, scratch);
        if margin == 0.0 {
            return Ok(());
        }
        on_terrain!(self, |terrain| {
            path.spare_corners.clear();
            for walk in path.corners.split_inclusive(|corner| corner.link.is_some()) {
                let ends = [(0.0, 0.0); 2];
                Widening { terrain, flood, berths, margin, ends, splits_left: 0.0 }
                    .widen(walk, &mut path.spare_corners)?;
            }
            path.corners.clone_from(&path.spare_corners);
            (path.cursor, path.sighted) = (0, 0);
            Ok(())
        })
    }
}

/// A point of the old path, how far along that it is, and where it has moved to.
#[derive(Clone, Copy)]
struct Node {
    source: Spot,
    along: f32,
    berth: Berth,
}

struct Widening<'a, P> {
    terrain: Terrain<'a, P>,
    flood: &'a mut Flood,
    berths: &'a mut Vec<Berth>,
    margin: f32,
    /// How far along the walk each end is, and the room that it has.
    ends: [(f32, f32); 2],
    /// Bounds the work on a damaged blob.
    splits_left: f32,
}

impl<P: Passable> Widening<'_, P> {
    /// Adds the new corners of a walk, which has no link but at its last corner.
    fn widen(&mut self, walk: &[Corner], corners: &mut Vec<Corner>) -> Result<()> {
        let [first, .., last] = walk else {
            corners.extend(walk);
            return Ok(());
        };
        let terrain = self.terrain;
        let spot = |corner: &Corner| terrain.spot(corner.location());
        let leg = |[a, b]: &[Corner; 2]| Ok(spot(a)?.point.distance(spot(b)?.point));
        let length = walk.array_windows().map(leg).sum::<Result<f32>>()?;
        let [min, max] = terrain.surface.bounds();
        // The work grows with the length, so a wild vertex must not be followed out of the map.
        if length > walk.len() as f32 * (min.distance(max) + terrain.frame.metre()) {
            return Err(QueryError::Damaged);
        }
        let [start, end] = [spot(first)?, spot(last)?].map(|spot| {
            let wall = self.flood.wall_near(terrain, spot, self.margin);
            Berth { spot, room: wall.map_or(self.margin, |it| it.size) }
        });
        self.ends = [(0.0, start.room), (length, end.room)];
        self.splits_left = (1e4 + 16.0 * length / self.shortest_leg()).min(1e6);

        self.berths.clear();
        self.berths.push(start);
        let mut behind = Node { source: start.spot, along: 0.0, berth: start };
        for (index, pair @ [_, corner]) in walk.array_windows().enumerate() {
            let node = match index + 2 == walk.len() {
                true => Node { source: end.spot, along: length, berth: end },
                false => self.node(spot(corner)?, behind.along + leg(pair)?),
            };
            self.refine([behind, node], DEEPEST);
            behind = node;
        }
        self.tighten();

        corners.push(*first);
        let mut at = self.farthest_in_line(0);
        while let Some([berth, _, ..]) = self.berths.get(at..) {
            corners.push(Corner::new(terrain, berth.spot, Slack::Loose));
            at = self.farthest_in_line(at);
        }
        corners.push(*last);
        Ok(())
    }

    fn shortest_leg(&self) -> f32 {
        SHORTEST_LEG * self.terrain.frame.metre()
    }

    fn node(&mut self, source: Spot, along: f32) -> Node {
        let flared = self.ends.map(|(at, room)| room + FLARE * (along - at).abs());
        let wanted = flared.into_iter().fold(self.margin * (1.0 + SAG), f32::min);
        Node { source, along, berth: retract(self.terrain, source, wanted, self.flood) }
    }

    /// Adds the points that follow one node, up to and including another.
    fn refine(&mut self, [mut a, mut b]: [Node; 2], depth: u32) {
        let (from, to) = (a.berth.spot, b.berth.spot);
        let (length, mut fraction) = (from.point.distance(to.point), 0.5);
        let is_open = walk_to(self.terrain, from, to).is_some();
        if is_open {
            let short = self.shortest_leg().max(a.berth.room.min(b.berth.room) / 4.0);
            let Some(wall) = self.wall_beside([from, to], self.margin).filter(|_| length > short)
            else {
                return self.berths.push(b.berth);
            };
            let pinch = nearest_approach([from.point, to.point], &wall).1.distance(from.point);
            if short < pinch && pinch < length - short {
                fraction = pinch / length;
            }
            (a.source, b.source) = (from, to);
        }
        let is_parted = a.source.point.distance(b.source.point) > blur(self.terrain);
        if depth == 0 || self.splits_left < 0.0 || !is_parted {
            let sources = [a, b].map(|node| Berth { spot: node.source, room: 0.0 });
            self.berths.extend(sources.into_iter().filter(|_| !is_open).chain([b.berth]));
            return;
        }
        self.splits_left -= 1.0;
        let point = a.source.point.lerp(b.source.point, fraction.into());
        let polygon = trace(self.terrain, a.source, point, |_, _| ()).polygon;
        let along = a.along + (b.along - a.along) * fraction;
        let between = self.node(self.terrain.on_ground(polygon, point), along);
        self.refine([a, between], depth - 1);
        self.refine([between, b], depth - 1);
    }

    /// The nearest wall to a leg, at less than `limit`.
    fn wall_beside(&mut self, [from, to]: [Spot; 2], limit: f32) -> Option<Edge> {
        let gap = |edge: &Edge| nearest_approach([from.point, to.point], edge).0;
        Some(self.flood.first_wall(self.terrain, from.polygon, limit, gap)?.wall)
    }

    /// Drops each point whose neighbours have a leg that costs no more, and has all the room, or
    /// as much as they have. Unless the path turns back there, the leg must have more than the point.
    fn tighten(&mut self) {
        let mut kept = 0;
        for index in 0..self.berths.len() {
            while let Some(&[.., before, last]) = self.berths.get(..kept)
                && let Some(&next) = self.berths.get(index)
                && self.can_skip([before, last, next])
            {
                kept -= 1;
            }
            self.berths.swap(kept, index);
            kept += 1;
        }
        self.berths.truncate(kept);
    }

    fn can_skip(&mut self, [before, between, after]: [Berth; 3]) -> bool {
        let (terrain, from, to) = (self.terrain, before.spot, after.spot);
        let cost = |from, to: Spot| StraightWalk::new(terrain, from, to.point).cost();
        let goes_on = (between.spot.point - from.point).dot(to.point - between.spot.point) > 0.0;
        let gain = if goes_on { between.room * (1.0 + SAG) + blur(terrain) } else { 0.0 };
        let room = gain.max(before.room.min(after.room) / (1.0 + SAG)).min(self.margin);
        self.wall_beside([from, to], room).is_none()
            && walk_to(terrain, from, to).is_some()
            && cost(from, to) <= (cost(from, between.spot) + cost(between.spot, to)) * 1.001
    }

    /// The farthest point whose leg from another all but passes through those in between.
    fn farthest_in_line(&self, first: usize) -> usize {
        let is_in_line = |last| {
            let Some([from, between @ .., to]) = self.berths.get(first..=last) else {
                return false;
            };
            let is_on_leg = |&Berth { spot: Spot { point, .. }, room }: &Berth| {
                let aside = point.onto_segment(from.spot.point, to.spot.point).distance(point);
                let slack = if room < self.margin { SAG * room } else { 0.0 };
                aside <= slack + blur(self.terrain)
            };
            between.iter().all(is_on_leg) && walk_to(self.terrain, from.spot, to.spot).is_some()
        };
        let (mut last, mut stride) = (first + 1, 1);
        while stride > 0 {
            (last, stride) = match is_in_line(last + stride) {
                true => (last + stride, stride * 2),
                false => (last, stride / 2),
            };
        }
        last
    }
}

/// How near a leg comes to a side, and the point of the leg at which it does.
fn nearest_approach([from, to]: [Point; 2], edge: &Edge) -> (f32, Point) {
    let (line, side) = (to - from, edge.end - edge.start);
    let [along, across] = [side, line].map(|it| (edge.start - from).cross(it) / line.cross(side));
    if (0.0..=1.0).contains(&along) && (0.0..=1.0).contains(&across) {
        return (0.0, from.lerp(to, along.into()));
    }
    let points = [from, to, edge.start.onto_segment(from, to), edge.end.onto_segment(from, to)];
    let gaps = points.map(|point| (foot(point, edge).distance(point), point));
    gaps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
