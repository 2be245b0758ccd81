//! Finds the nodes, and links those that the agent can walk between.

use glam::{DVec2, IVec2};
use hashbrown::HashMap;

use super::probe::OVERLAP;
use super::{Columns, Foot, Geometry, NONE, Node, Probe, Surface, WAYS};
use crate::plane::{lift, stretch_within};
use crate::rules::{Facing, Hit};

/// The columns `start..end` of one row that lie under a facet, counted from the row's first.
#[derive(Clone, Copy)]
struct Run {
    start: u16,
    end: u16,
    facet: u32,
}

impl Surface {
    pub fn new(geometry: &Geometry<'_>) -> Self {
        let mut surface = Self::stand(geometry);
        let mut probe = Probe::new(geometry);
        surface.link(&mut probe);
        surface.bridge(&mut probe);
        surface
    }

    /// Puts a node wherever the middle of a column meets a place to stand.
    fn stand(geometry: &Geometry<'_>) -> Self {
        let columns = Columns::new(geometry.tile.rules.border());
        let mut nodes = Vec::with_capacity(columns.count() * 5 / 4);
        let mut starts = Vec::with_capacity(columns.count() + 1);
        let mut hits: Vec<Vec<Hit>> = vec![Vec::new(); columns.width];
        for (runs, z) in runs(geometry, columns).into_iter().zip(-columns.border..) {
            for Run { start, end, facet } in runs {
                let (under, hit) =
                    (hits[start.into()..end.into()].iter_mut(), geometry.hits(facet));
                for (hits, x) in under.zip(i32::from(start) - columns.border..) {
                    hits.push(hit(IVec2::new(x, z).as_dvec2()));
                }
            }
            for (hits, x) in hits.iter_mut().zip(-columns.border..) {
                let column = IVec2::new(x, z);
                starts.push(nodes.len() as u32);
                geometry.judge(column.as_dvec2(), hits, |hit, why| {
                    if why.is_none() {
                        nodes.push(Node::new(column, hit.y, hit.facet));
                    }
                });
                hits.clear();
            }
        }
        starts.push(nodes.len() as u32);
        Self { columns, nodes, starts }
    }

    fn join(&mut self, from: u32, way: usize, to: u32) {
        self.nodes[from as usize].links[way] = to;
        self.nodes[to as usize].links[(way + 2) % 4] = from;
    }

    fn link(&mut self, probe: &mut Probe<'_>) {
        let width = self.columns.width;
        for column in 0..self.columns.count() {
            let has_next = [(column + 1) % width != 0, column + width < self.columns.count()];
            for from in self.starts[column]..self.starts[column + 1] {
                for (way, next) in [(0, column + 1), (1, column + width)] {
                    if !has_next[way] {
                        continue;
                    }
                    // Mostly the next column has the same floors as this one.
                    let twin = self.starts[next] + (from - self.starts[column]);
                    let is_twin = twin < self.starts[next + 1]
                        && self.node(twin).facet == self.node(from).facet;
                    let to = if is_twin { Some(twin) } else { self.reach(probe, from, WAYS[way]) };
                    if let Some(to) = to.filter(|&to| self.node(to).links[way + 2] == NONE) {
                        self.join(from, way, to);
                    }
                }
            }
        }
    }

    /// The node that the agent gets to by walking straight from another, so many columns on.
    fn reach(&self, probe: &mut Probe<'_>, from: u32, offset: IVec2) -> Option<u32> {
        let (geometry, rules) = (probe.geometry, &probe.geometry.tile.rules);
        let (foot, column) = (self.node(from).foot(), self.node(from).column() + offset);
        let run = offset.as_dvec2().length();
        let rise = rules.flight(run) + run * rules.steepest;
        let mut candidates = self.nodes_in(column, [foot.y - rise, foot.y + rise]);
        if candidates.is_empty() {
            return None;
        }
        let is_next = offset.length_squared() == 1;
        let joins = |&to: &u32| {
            let to = self.node(to).foot();
            is_next && geometry.joins(foot, to) && !geometry.is_step(foot, to)
        };
        candidates.clone().find(joins).or_else(|| {
            probe.focus(foot, [foot.place, column.as_dvec2()]);
            let walk = probe.walk(foot, column.as_dvec2());
            let is_there = |&to: &u32| (self.node(to).y - walk.foot.y).abs() <= 2.0 * rules.hair;
            candidates.find(is_there).filter(|_| walk.refusal.is_none())
        })
    }

    /// Adds a node where a column falls in a crack or on a steep strip that the agent strides over.
    fn bridge(&mut self, probe: &mut Probe<'_>) {
        let (geometry, rules) = (probe.geometry, &probe.geometry.tile.rules);
        let first = self.nodes.len() as u32;
        let mut bridges: HashMap<IVec2, Vec<u32>> = HashMap::new();
        let mut loose: Vec<u32> =
            (0..first).filter(|&node| self.node(node).links.contains(&NONE)).collect();
        // Where two cracks cross, only a diagonal leads over, and its ends are linked by then.
        for offsets in [[IVec2::X, IVec2::Y], [IVec2::ONE, IVec2::new(1, -1)]] {
            for (&from, offset) in loose.iter().flat_map(|from| offsets.map(|it| (from, it))) {
                let column = self.node(from).column() + offset;
                let Foot { y, facet, place } =
                    geometry.slide(self.node(from).foot(), column.as_dvec2());
                let storey = [y - rules.height, y + rules.height];
                let is_here = |&node: &u32| (self.node(node).y - y).abs() < rules.height;
                // A floor that shows through the crack, more than a step down, is no foothold.
                let is_deep = |node: u32| {
                    let rise = geometry.rise(self.node(from).foot(), self.node(node).foot());
                    rise < 0.0 && !rules.climbs(rise) && !self.node(from).links.contains(&node)
                };
                if self.nodes_in(column, storey).all(is_deep)
                    && !bridges.get(&column).is_some_and(|nodes| nodes.iter().any(is_here))
                    && !geometry.tile.is_barred(facet, lift(place, y))
                    && self.reach(probe, from, 2 * offset).is_some()
                {
                    bridges.entry(column).or_default().push(self.nodes.len() as u32);
                    self.nodes.push(Node::new(column, y, facet));
                }
            }
            loose
                .retain(|&node| self.node(node).links.iter().filter(|&&to| to == NONE).count() > 1);
        }

        for (from, way) in
            (first..self.nodes.len() as u32).flat_map(|n| [0, 1, 2, 3].map(|w| (n, w)))
        {
            let (foot, column) = (self.node(from).foot(), self.node(from).column() + WAYS[way]);
            let others = bridges.get(&column).into_iter().flatten().copied();
            let near = self.nodes_in(column, [foot.y - rules.height, foot.y + rules.height]);
            let to = near.chain(others).find(|&to| {
                let to = self.node(to);
                to.links[(way + 2) % 4] == NONE && rules.climbs(geometry.rise(foot, to.foot()))
            });
            if let Some(to) = to.filter(|_| self.node(from).links[way] == NONE) {
                self.join(from, way, to);
            }
        }
    }
}

/// For each row, the columns under each facet that is not upright.
fn runs(geometry: &Geometry<'_>, columns: Columns) -> Vec<Vec<Run>> {
    let mut rows = Vec::from_iter((0..columns.width).map(|_| Vec::with_capacity(64)));
    let (border, last) = (f64::from(columns.border), (columns.width - 1) as f64);
    let whole = |[start, end]: [f64; 2]| {
        let [start, end] = [(start + border).max(0.0).ceil(), (end + border).min(last).floor()];
        start as u16..(end + 1.0) as u16
    };
    for (footprint, facet) in geometry.footprints.iter().zip(0..) {
        if geometry.facet(facet).facing == Facing::Upright {
            continue;
        }
        let [min, max] = footprint.bounds;
        for row in whole([min.z, max.z]) {
            let ray = (DVec2::new(0.0, f64::from(row) - border), DVec2::X);
            let under = whole(stretch_within(&footprint.sides, -OVERLAP, ray, [min.x, max.x]));
            if !under.is_empty() {
                rows[usize::from(row)].push(Run { start: under.start, end: under.end, facet });
            }
        }
    }
    rows
}
