//! One backward search from a goal, which gives each node that it keeps a move toward that goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::{Edge, Graph};

/// How a search measures routes.
pub trait Metric: Sync {
    /// What an edge of the graph carries.
    type Edge: Copy + Send + Sync;
    /// What is known of a node's route.
    type Label: Copy + Default + Send;
    /// Orders the queue by cost, then by node.
    type Key: Ord + Copy + Send;

    fn start(&self, goal: u32) -> Self::Label;

    /// The label that `source` gets by taking an edge to a node that has `label`.
    fn extend(&self, label: &Self::Label, source: u32, edge: &Self::Edge) -> Self::Label;

    fn key(label: &Self::Label, node: u32) -> Self::Key;

    fn node(key: Self::Key) -> u32;
}

/// Plain sums of edge costs, which give exactly the cheapest routes.
pub struct Exact;

impl Metric for Exact {
    /// The cost, and the index of the edge's kind.
    type Edge = (f64, u32);
    type Label = f64;
    type Key = u128;

    fn start(&self, _: u32) -> f64 {
        0.0
    }

    fn extend(&self, label: &f64, _: u32, &(cost, _): &Self::Edge) -> f64 {
        label + cost
    }

    fn key(cost: &f64, node: u32) -> u128 {
        // Costs are not negative, so their bits order them.
        u128::from(cost.to_bits()) << 64 | u128::from(node)
    }

    fn node(key: u128) -> u32 {
        key as u32
    }
}

/// The edges that arrive at each node, each with the code that its source knows it by.
pub(super) struct Reversed<E>(Graph<(u32, E)>);

impl<E: Copy> Reversed<E> {
    pub fn new(graph: &Graph<E>) -> Self {
        let edges = graph.nodes().flat_map(|source| {
            graph.edges(source).iter().zip(1..).map(move |(edge, code)| {
                (
                    edge.target,
                    Edge { target: source, two_way: edge.two_way, data: (code, edge.data) },
                )
            })
        });
        Self(Graph::new(graph.node_count(), edges.collect()))
    }
}

#[derive(Clone, Copy, Default)]
struct State<L> {
    label: L,
    code: u32,
    /// Whether the node and all its route lie in the neighbourhood.
    inside: bool,
}

pub(super) struct Search<M: Metric> {
    states: Vec<State<M::Label>>,
    /// For each node, `run` once it is queued and `run + 1` once it is settled.
    marks: Vec<u32>,
    run: u32,
    queue: BinaryHeap<Reverse<M::Key>>,
    moves: Vec<(u32, u32)>,
}

impl<M: Metric> Search<M> {
    pub fn new(nodes: usize) -> Self {
        let states = vec![State::default(); nodes];
        Self { states, marks: vec![0; nodes], run: 0, queue: BinaryHeap::new(), moves: Vec::new() }
    }

    /// Keeps the nodes whose whole route is `inside`. Unless `confined`, it also looks outside,
    /// so that a node whose best route leaves is not given a worse one that stays.
    pub fn run(
        &mut self,
        graph: &Reversed<M::Edge>,
        metric: &M,
        goal: u32,
        inside: impl Fn(u32) -> bool,
        confined: bool,
    ) {
        self.run += 2;
        let (queued, settled) = (self.run, self.run + 1);
        self.moves.clear();
        self.queue.clear();
        let label = metric.start(goal);
        self.states[goal as usize] = State { label, code: 0, inside: true };
        self.queue.push(Reverse(M::key(&label, goal)));

        let mut waiting_inside = 1usize;
        while waiting_inside > 0
            && let Some(Reverse(key)) = self.queue.pop()
        {
            let node = M::node(key);
            if std::mem::replace(&mut self.marks[node as usize], settled) == settled {
                continue;
            }
            let state = self.states[node as usize];
            waiting_inside -= usize::from(state.inside);
            if state.inside && node != goal {
                self.moves.push((node, state.code));
            }
            for &Edge { target: source, data: (code, ref edge), .. } in graph.0.edges(node) {
                let mark = &mut self.marks[source as usize];
                if *mark == settled {
                    continue;
                }
                let stays = state.inside && inside(source);
                if confined && !stays {
                    continue;
                }
                let (label, old) =
                    (metric.extend(&state.label, source, edge), &mut self.states[source as usize]);
                if std::mem::replace(mark, queued) == queued {
                    if M::key(&label, source) >= M::key(&old.label, source) {
                        continue;
                    }
                    waiting_inside -= usize::from(old.inside);
                }
                *old = State { label, code, inside: stays };
                waiting_inside += usize::from(stays);
                self.queue.push(Reverse(M::key(&label, source)));
            }
        }
    }

    pub fn is_kept(&self, node: u32) -> bool {
        self.marks[node as usize] == self.run + 1 && self.states[node as usize].inside
    }

    /// Each kept node but the goal, with the code of its move.
    pub fn moves(&self) -> &[(u32, u32)] {
        &self.moves
    }
}
