//! Chooses the tiers of the tables, and each tier's goals.
//!
//! Tier 0's goals are nodes, tier 1's sections, and further ones regions of ever larger blocks.

use std::cmp::Reverse;

use glam::{DVec2, U16Vec2};
use navbake_core::graph::{Graph, Parts};
use navbake_runtime::format::MAX_LEVELS;

use crate::grids::Grids;

/// A smaller map may have as many entries as one of this many nodes.
const SMALL_MAP: usize = 5000;

/// How many nodes a search keeps for each that it settles outside its row. A patient one fills the
/// row's square, and a hasty one leaves the corners, which are the farthest, to the parent.
const PATIENT: usize = 3;
const HASTY: usize = 24;

/// A part is a scrap beside one that has this many times its nodes.
const SCRAP: usize = 3;

/// The numbers that trade the tables' size and build time against the paths' length.
#[derive(Debug, Clone, Copy)]
pub struct Tiering {
    /// A node's own row reaches this many grids to each side.
    pub near: u32,
    /// A tier covers the whole map if that takes at most this many entries for each node.
    /// Regions cost path length, so they come in only past that.
    pub entries_a_node: usize,
    /// A tier's blocks are at least this many times as wide as those of the tier before.
    pub growth: u32,
    /// A map of at least this many grids saves time on its far tiers: scraps of regions share a
    /// row, and searches are hasty.
    pub large_map: usize,
    /// A row reaches this many of its parent's blocks to each side. It must be at least 1.
    pub reach: u32,
}

impl Default for Tiering {
    fn default() -> Self {
        Self { near: 1, entries_a_node: 36, growth: 3, large_map: 10_000, reach: 2 }
    }
}

impl Tiering {
    /// A 2D map stores no heights and needs no voxelising, and spends the room and the time on
    /// shorter paths.
    pub fn of_flat_map() -> Self {
        Self { near: 2, ..Self::default() }
    }

    /// The format has room for only so many tiers, and the last one's rows cover the whole map. On
    /// a large map blocks therefore grow faster, so that it is no more work than the two before it.
    fn growth_for(self, grids: &Grids) -> f64 {
        // With blocks of g and g² grids, a node is searched (2·reach·g)² times for each of those
        // two, and grids / g⁴ times for the last.
        let balanced = (grids.len() as f64 / f64::from(2 * self.reach).powi(2)).sqrt().cbrt();
        // In quarters, so that no machine's rounding decides.
        ((4.0 * balanced).round() / 4.0).max(self.growth.into())
    }
}

/// The goals of one table.
#[derive(Debug, Clone)]
pub struct Tier {
    /// A row covers the grids this close to its goal's centre. `None` is all grids.
    pub radius: Option<u32>,
    pub goals: Vec<Goal>,
    /// A search with a parent stops when it has settled one node outside its row for each so many
    /// kept. What is left inside is then far enough from the goal for the parent's moves to serve.
    pub kept_for_each_outside: usize,
}

/// A node, a section or a region.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    /// The node that its search starts from.
    pub anchor: u32,
    /// The square of the anchor's grid.
    pub centre: U16Vec2,
    /// The goal of the next tier that holds it, unless its own row covers all that can reach it.
    pub parent: Option<u32>,
}

impl Tier {
    /// A goal for each node.
    pub fn of_nodes(grids: &Grids, radius: Option<u32>) -> Self {
        let goal = |anchor| Goal { anchor, centre: grids.square_of(anchor), parent: None };
        Self {
            radius,
            goals: (0..grids.of_node.len() as u32).map(goal).collect(),
            kept_for_each_outside: PATIENT,
        }
    }

    pub fn row_entries(&self, grids: &Grids) -> usize {
        self.radius.map_or(grids.len(), |radius| (2 * radius as usize + 1).pow(2))
    }

    #[inline]
    pub(super) fn covers(&self, goal: &Goal, square: U16Vec2) -> bool {
        self.radius.is_none_or(|radius| u32::from(goal.centre.chebyshev_distance(square)) <= radius)
    }

    /// A grid's place in a goal's row.
    pub(super) fn slot(&self, goal: &Goal, grid: usize, grids: &Grids) -> Option<usize> {
        let Some(radius) = self.radius else { return Some(grid) };
        let square = grids.squares[grid];
        self.covers(goal, square).then(|| {
            let offset = square.as_uvec2() + radius - goal.centre.as_uvec2();
            (offset.y * (2 * radius + 1) + offset.x) as usize
        })
    }
}

/// The tiers for a graph in the plane, finest first.
pub fn choose_tiers<E: Copy>(
    graph: &Graph<E>,
    grids: &Grids,
    places: &[DVec2],
    tiering: Tiering,
) -> Vec<Tier> {
    let catchments = catchments(graph, grids);
    let mut tiers = Vec::new();
    let mut tier = Tier::of_nodes(grids, Some(tiering.near));
    let is_large = grids.len() >= tiering.large_map;
    let kept_for_each_outside = if is_large { HASTY } else { PATIENT };
    let (growth, mut block) = (tiering.growth_for(grids), 1);
    while tier.radius.is_some() {
        let parts = graph.parts(|node| grids.square_of(node).as_uvec2() / block);
        let hosts = match block > 1 && is_large && tiering.reach >= 2 {
            true => hosts(graph, &parts, block, grids),
            false => (0..parts.members.len()).collect(),
        };
        let mut goal_of_part = vec![None; parts.members.len()];
        let mut goals = Vec::new();
        for index in 0..tier.goals.len() {
            let child = tier.goals[index];
            if catchments[child.anchor as usize].iter().all(|&corner| tier.covers(&child, corner)) {
                continue;
            }
            let own = parts.of_node[child.anchor as usize] as usize;
            let part = hosts[own];
            tier.goals[index].parent = Some(*goal_of_part[part].get_or_insert_with(|| {
                let anchor = middle(&parts.members[part], places);
                goals.push(Goal { anchor, centre: grids.square_of(anchor), parent: None });
                goals.len() as u32 - 1
            }));
        }
        if goals.is_empty() {
            break;
        }
        block = growth.powi(tiers.len() as i32 + 1).round() as u32;
        let is_last = tiers.len() + 2 == MAX_LEVELS
            || goals.len() * grids.len()
                <= tiering.entries_a_node * graph.node_count().max(SMALL_MAP);
        let radius = (!is_last).then_some(block * tiering.reach);
        tiers.push(std::mem::replace(&mut tier, Tier { radius, goals, kept_for_each_outside }));
    }
    tiers.push(tier);
    tiers
}

/// The part whose region each part joins. A block's border cuts scraps off the ground beyond it,
/// and each goes back to the largest part that it touches. That is in a block next to its own, so
/// its rows still cover a way to the anchor.
fn hosts<E: Copy>(graph: &Graph<E>, parts: &Parts, block: u32, grids: &Grids) -> Vec<usize> {
    let size = |part: usize| parts.members[part].len();
    let block_of = |part: usize| grids.square_of(parts.members[part][0]).as_uvec2() / block;
    let mut largest_first: Vec<usize> = (0..parts.members.len()).collect();
    largest_first.sort_by_key(|&part| Reverse(size(part)));
    let mut hosts = vec![usize::MAX; largest_first.len()];
    for part in largest_first {
        let edges = parts.members[part].iter().flat_map(|&node| graph.edges(node));
        let host = (edges.filter(|edge| edge.two_way))
            .map(|edge| parts.of_node[edge.target as usize] as usize)
            .filter(|&other| hosts[other] == other && size(other) >= SCRAP * size(part))
            .filter(|&other| block_of(other).chebyshev_distance(block_of(part)) <= 1)
            .max_by_key(|&other| size(other));
        hosts[part] = host.unwrap_or(part);
    }
    hosts
}

/// The member nearest to the members' mean.
fn middle(members: &[u32], places: &[DVec2]) -> u32 {
    let mean =
        members.iter().map(|&node| places[node as usize]).sum::<DVec2>() / members.len() as f64;
    let distance = |node: u32| places[node as usize].distance_squared(mean);
    members
        .iter()
        .copied()
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .expect("parts have members")
}

/// For each node, the least and greatest square of the nodes that can reach it.
fn catchments<E: Copy>(graph: &Graph<E>, grids: &Grids) -> Vec<[U16Vec2; 2]> {
    let join = |[a, b]: [U16Vec2; 2], [c, d]: [U16Vec2; 2]| [a.min(c), b.max(d)];
    let parts = graph.parts(|_| ());
    let mut boxes = vec![[U16Vec2::MAX, U16Vec2::MIN]; parts.members.len()];
    let mut downstream = vec![Vec::new(); parts.members.len()];
    for (node, &part) in graph.nodes().zip(&parts.of_node) {
        boxes[part as usize] = join(boxes[part as usize], [grids.square_of(node); 2]);
        let targets = graph.edges(node).iter().map(|edge| parts.of_node[edge.target as usize]);
        downstream[part as usize].extend(targets.filter(|&target| target != part));
    }
    let mut pending: Vec<usize> = (0..boxes.len()).collect();
    while let Some(part) = pending.pop() {
        for next in downstream[part].iter().map(|&next| next as usize) {
            let grown = join(boxes[next], boxes[part]);
            if std::mem::replace(&mut boxes[next], grown) != grown {
                pending.push(next);
            }
        }
    }
    parts.of_node.iter().map(|&part| boxes[part as usize]).collect()
}
