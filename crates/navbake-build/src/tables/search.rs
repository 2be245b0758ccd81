//! One backward search from a goal, which gives each node that it keeps a move toward that goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navbake_core::graph::{Edge, Graph};

use super::Metric;

/// The edges that arrive at each node, each with its place among its source's exits.
pub(super) struct Reversed<M: Metric>(Graph<(u32, M::Prepared)>);

impl<M: Metric> Reversed<M> {
    pub fn new(graph: &Graph<M::Edge>, metric: &M) -> Self {
        let edges = graph.nodes().flat_map(|source| {
            graph.edges(source).iter().zip(0..).map(move |(edge, exit)| {
                let data = (exit, metric.prepare(source, &edge.data));
                (edge.target, Edge { target: source, two_way: edge.two_way, data })
            })
        });
        Self(Graph::new(graph.node_count(), edges.collect()))
    }
}

/// What a search is for.
pub(super) struct Task<F> {
    pub root: u32,
    /// Whether a node lies in the neighbourhood.
    pub inside: F,
    /// The root of the next coarser tree, which this one must hold. Nodes that are not kept follow
    /// that tree, so with one the search may stop early.
    pub parent: Option<u32>,
    /// With a parent, the search stops when it has settled one node outside for each so many kept.
    /// What is left inside is then far enough from the goal for the parent's moves to serve.
    pub kept_for_each_outside: usize,
}

/// A node waits so long in a queue of this length that its edges are worth fetching meanwhile.
const LONG_QUEUE: usize = 64;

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
struct Waiting<L> {
    label: L,
    exit: u32,
    /// Whether the node and all its route lie in the neighbourhood.
    inside: bool,
}

pub(super) struct Search<M: Metric> {
    marks: Vec<Mark>,
    run: u32,
    /// Only queued nodes have labels, and slots are used again, so they stay in the nearest cache.
    waiting: Vec<Waiting<M::Label>>,
    free: Vec<u32>,
    queue: BinaryHeap<Reverse<M::Key>>,
    moves: Vec<(u32, u32)>,
}

impl<M: Metric> Search<M> {
    pub fn new(nodes: usize) -> Self {
        let (waiting, free, moves) = Default::default();
        Self {
            marks: vec![Mark::default(); nodes],
            run: 0,
            waiting,
            free,
            queue: BinaryHeap::new(),
            moves,
        }
    }

    /// The nodes whose whole route to the root stays inside, but for the root, with their moves.
    pub fn tree(
        &mut self,
        graph: &Reversed<M>,
        metric: &M,
        task: &Task<impl Fn(u32) -> bool>,
    ) -> &[(u32, u32)] {
        // Looking outside too spares a node whose best route leaves a worse one that stays.
        for confined in [false, true] {
            self.run(graph, metric, task, confined);
            if task.parent.is_none_or(|parent| self.marks[parent as usize].run == self.run + KEPT) {
                break;
            }
        }
        &self.moves[1..]
    }

    fn run(
        &mut self,
        graph: &Reversed<M>,
        metric: &M,
        task: &Task<impl Fn(u32) -> bool>,
        confined: bool,
    ) {
        self.run += KEPT + 1;
        self.moves.clear();
        self.queue.clear();
        self.waiting.clear();
        self.free.clear();
        let label = metric.start(task.root);
        self.offer(task.root, Waiting { label, exit: 0, inside: true });
        self.queue.push(Reverse(M::key(&label, task.root)));

        let (mut waiting_inside, mut outside) = (1_isize, 0);
        let mut keys = Vec::new();
        while waiting_inside > 0
            && let Some(&Reverse(key)) = self.queue.peek()
        {
            let node = M::node(key);
            let Some(from) = self.settle(node) else {
                self.queue.pop();
                continue;
            };
            if from.inside {
                waiting_inside -= 1;
                self.moves.push((node, from.exit));
            } else {
                outside += task.kept_for_each_outside;
                if outside > self.moves.len()
                    && task.parent.is_some_and(|parent| self.is_settled(parent))
                {
                    break;
                }
            }

            // A label is one long chain of arithmetic, so the queue is not touched until all are begun.
            keys.clear();
            for &Edge { target: source, data: (exit, ref edge), .. } in graph.0.edges(node) {
                let inside = from.inside & (task.inside)(source);
                if !self.is_settled(source) && (inside || !confined) {
                    let label = M::extend(&from.label, edge);
                    if let Some(change) = self.offer(source, Waiting { label, exit, inside }) {
                        waiting_inside += change;
                        if self.queue.len() > LONG_QUEUE {
                            prefetch(graph.0.edges(source));
                        }
                        keys.push(Reverse(M::key(&label, source)));
                    }
                }
            }
            self.queue.pop();
            keys.iter().for_each(|&key| self.queue.push(key));
        }
    }

    #[inline]
    fn is_settled(&self, node: u32) -> bool {
        self.marks[node as usize].run > self.run + QUEUED
    }

    /// Keeps a label if it is its node's best, and gives the change in the queued nodes inside.
    #[inline(always)]
    fn offer(&mut self, node: u32, new: Waiting<M::Label>) -> Option<isize> {
        let mark = &mut self.marks[node as usize];
        let mut change = isize::from(new.inside);
        if mark.run == self.run + QUEUED {
            let old = &self.waiting[mark.slot as usize];
            if M::key(&new.label, node) >= M::key(&old.label, node) {
                return None;
            }
            change -= isize::from(old.inside);
        } else {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.waiting.push(new);
                self.waiting.len() as u32 - 1
            });
            *mark = Mark { run: self.run + QUEUED, slot };
        }
        self.waiting[mark.slot as usize] = new;
        Some(change)
    }

    /// Takes a node's label, unless a better one has settled it already.
    #[inline(always)]
    fn settle(&mut self, node: u32) -> Option<Waiting<M::Label>> {
        let mark = &mut self.marks[node as usize];
        (mark.run == self.run + QUEUED).then(|| {
            let waiting = self.waiting[mark.slot as usize];
            mark.run = self.run + if waiting.inside { KEPT } else { SETTLED };
            self.free.push(mark.slot);
            waiting
        })
    }
}

/// Starts to fetch some items into the cache.
#[inline(always)]
fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(items) + 63).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

        // SAFETY: every x86-64 has SSE, and a prefetch cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().wrapping_byte_add(offset).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}
