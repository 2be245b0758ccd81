//! One backward search from a goal, which gives each node that it keeps a move toward that goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::U16Vec2;
use navbake_core::graph::{Edge, Graph};

use super::{Goal, Metric, Tier};
use crate::grids::Grids;

/// The edges that arrive at each node.
pub(super) struct Reversed<M: Metric> {
    /// Each with its place among its source's exits, and its source's square.
    arrivals: Graph<(u32, U16Vec2)>,
    /// In the same order. Most edges lead to settled nodes, so this is kept out of their way.
    prepared: Vec<M::Prepared>,
}

impl<M: Metric> Reversed<M> {
    pub fn new(graph: &Graph<M::Edge>, metric: &M, grids: &Grids) -> Self {
        let edges = graph.nodes().flat_map(|source| {
            graph.edges(source).iter().zip(0..).map(move |(edge, exit)| {
                let data = (exit, grids.square_of(source));
                (edge.target, Edge { target: source, two_way: edge.two_way, data })
            })
        });
        let arrivals = Graph::new(graph.node_count(), edges.collect());
        let prepared =
            arrivals.all_edges().map(|(_, &Edge { target: source, data: (exit, _), .. })| {
                metric.prepare(source, &graph.edges(source)[exit as usize].data)
            });
        Self { prepared: prepared.collect(), arrivals }
    }
}

/// What a search is for. A node is *inside* if the goal's row covers it.
pub(super) struct Task<'a> {
    pub tier: &'a Tier,
    pub goal: &'a Goal,
    /// The root of the next coarser tree, which this one must hold. Nodes that are not kept follow
    /// that tree, so with one the search may stop early.
    pub parent: Option<u32>,
}

/// What a run's number is raised by for a node that is queued, settled, or settled and kept.
const QUEUED: u32 = 0;
const SETTLED: u32 = 1;
const KEPT: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Mark {
    run: u32,
    /// The node's place in `waiting`, while it is queued.
    slot: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Waiting<L> {
    label: L,
    exit: u32,
    /// Whether the node and all its route lie in the neighbourhood.
    inside: bool,
}

/// An edge to try, from a node that has just been settled.
#[derive(Clone, Copy)]
struct Lead {
    /// Places in `Search::waiting` and `Reversed::prepared`.
    from: u32,
    edge: u32,
    source: u32,
    exit: u32,
    inside: bool,
}

pub(super) struct Search<M: Metric> {
    marks: Vec<Mark>,
    run: u32,
    /// Only queued nodes have labels, and slots are used again, so they stay in the nearest cache.
    waiting: Vec<Waiting<M::Label>>,
    free: Vec<u32>,
    queue: BinaryHeap<Reverse<M::Key>>,
    /// The nodes of one round with their slots, and the edges that they offer.
    settled: Vec<(u32, u32)>,
    leads: Vec<Lead>,
    labels: Vec<[M::Label; 4]>,
    moves: Vec<(u32, u32)>,
}

impl<M: Metric> Search<M> {
    pub fn new(nodes: usize) -> Self {
        let (waiting, free, queue, settled, leads, labels, moves) = Default::default();
        let marks = vec![Mark::default(); nodes];
        Self { marks, run: 0, waiting, free, queue, settled, leads, labels, moves }
    }

    /// The nodes whose whole route to the root stays inside, but for the root, with their moves.
    pub fn tree(&mut self, graph: &Reversed<M>, metric: &M, task: &Task) -> &[(u32, u32)] {
        // Looking outside too spares a node whose best route leaves a worse one that stays.
        for confined in [false, true] {
            self.run(graph, metric, task, confined);
            if task.parent.is_none_or(|parent| self.marks[parent as usize].run == self.run + KEPT) {
                break;
            }
        }
        &self.moves[1..]
    }

    fn run(&mut self, graph: &Reversed<M>, metric: &M, task: &Task, confined: bool) {
        self.run += KEPT + 1;
        self.moves.clear();
        self.queue.clear();
        self.waiting.clear();
        self.free.clear();
        let root = task.goal.anchor;
        let label = metric.start(root);
        self.waiting.push(Waiting { label, exit: 0, inside: true });
        self.marks[root as usize] = Mark { run: self.run + QUEUED, slot: 0 };
        self.queue.push(Reverse(M::key(&label, root)));

        let (mut waiting_inside, mut outside) = (1_isize, 0);
        while waiting_inside > 0 && !self.queue.is_empty() {
            self.settled.clear();
            for _ in 0..M::at_once(self.queue.len()) {
                let Some(Reverse(key)) = self.queue.pop() else { break };
                let node = M::node(key);
                let Some(slot) = self.settle(node) else { continue };
                let from = &self.waiting[slot as usize];
                if from.inside {
                    waiting_inside -= 1;
                    self.moves.push((node, from.exit));
                } else {
                    outside += task.tier.kept_for_each_outside;
                }
                self.settled.push((node, slot));
            }
            if outside > self.moves.len() && task.parent.is_some_and(|it| self.is_settled(it)) {
                break;
            }
            self.gather(graph, task, confined);
            waiting_inside += self.follow(graph);
        }
    }

    /// Lists the edges from the round's nodes to those that are still open.
    #[inline(always)]
    fn gather(&mut self, graph: &Reversed<M>, task: &Task, confined: bool) {
        self.leads.clear();
        for &(node, from) in &self.settled {
            let is_inside = self.waiting[from as usize].inside;
            let edges = graph.arrivals.edges(node).iter().zip(graph.arrivals.first_edge(node)..);
            for (&Edge { target: source, data: (exit, square), .. }, edge) in edges {
                let inside = is_inside & task.tier.covers(task.goal, square);
                let is_spent = self.is_settled(source) | (confined & !inside);
                // Which edges are spent cannot be foreseen, so they are dropped with no branch.
                self.leads.push(Lead { from, edge, source, exit, inside });
                self.leads.truncate(self.leads.len() - usize::from(is_spent));
            }
        }
    }

    /// Offers each lead's label, and gives the change in the queued nodes inside.
    #[inline(always)]
    fn follow(&mut self, graph: &Reversed<M>) -> isize {
        self.labels.clear();
        for leads in self.leads.chunks(4) {
            let leads = [0, 1, 2, 3].map(|lane| &leads[lane.min(leads.len() - 1)]);
            let labels = leads.map(|lead| &self.waiting[lead.from as usize].label);
            self.labels
                .push(M::extend(labels, leads.map(|lead| &graph.prepared[lead.edge as usize])));
        }
        let mut change = 0;
        for index in 0..self.leads.len() {
            change += self.offer(graph, index);
        }
        change
    }

    #[inline]
    fn is_settled(&self, node: u32) -> bool {
        self.marks[node as usize].run > self.run + QUEUED
    }

    /// Keeps a lead's label if it is its node's best, and gives the change in the queued nodes inside.
    #[inline(always)]
    fn offer(&mut self, graph: &Reversed<M>, lead: usize) -> isize {
        let (Lead { source, exit, inside, .. }, label) =
            (self.leads[lead], &self.labels.as_flattened()[lead]);
        let (mark, key) = (&mut self.marks[source as usize], M::key(label, source));
        if mark.run != self.run + QUEUED {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.waiting.push(Waiting { label: *label, exit, inside });
                self.waiting.len() as u32 - 1
            });
            *mark = Mark { run: self.run + QUEUED, slot };
            self.waiting[slot as usize].inside = false;
            prefetch(graph.arrivals.edges(source), 0, 1);
            prefetch(&graph.prepared, graph.arrivals.first_edge(source) as usize, 3);
        } else if key >= M::key(&self.waiting[mark.slot as usize].label, source) {
            return 0;
        }
        let waiting = &mut self.waiting[mark.slot as usize];
        (waiting.label, waiting.exit) = (*label, exit);
        self.queue.push(Reverse(key));
        isize::from(inside) - isize::from(std::mem::replace(&mut waiting.inside, inside))
    }

    /// Gives a node's slot, unless a better label has settled it already. The slot holds that label
    /// until the next offer.
    #[inline(always)]
    fn settle(&mut self, node: u32) -> Option<u32> {
        let mark = &mut self.marks[node as usize];
        (mark.run == self.run + QUEUED).then(|| {
            mark.run =
                self.run + if self.waiting[mark.slot as usize].inside { KEPT } else { SETTLED };
            self.free.push(mark.slot);
            mark.slot
        })
    }
}

/// Starts to fetch some items, which need not exist.
#[inline(always)]
fn prefetch<T>(items: &[T], first: usize, count: usize) {
    #[cfg(target_arch = "x86_64")]
    for index in first..first + count {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        // SAFETY: every x86-64 has SSE, and a prefetch cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, first, count);
}
