//! A directed graph: all that grids and tables know of a navmesh or a route graph.

use std::ops::Range;

/// Edges in rows, one for each node that they leave. `E` is what else an edge carries.
#[derive(Debug, Clone)]
pub struct Graph<E> {
    first_edge: Vec<u32>,
    edges: Vec<Edge<E>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Edge<E> {
    pub target: u32,
    /// Whether it joins its ends into one section. The reverse edge must then exist, and say so too.
    pub two_way: bool,
    pub data: E,
}

impl<E: Copy> Graph<E> {
    /// Each node's edges keep the order that they are given in.
    pub fn new(nodes: usize, mut edges: Vec<(u32, Edge<E>)>) -> Self {
        edges.sort_by_key(|&(source, _)| source);
        let mut first_edge = vec![0; nodes + 1];
        edges.iter().for_each(|&(source, _)| first_edge[source as usize + 1] += 1);
        (0..nodes).for_each(|node| first_edge[node + 1] += first_edge[node]);
        Self { first_edge, edges: edges.into_iter().map(|(_, edge)| edge).collect() }
    }

    pub fn node_count(&self) -> usize {
        self.first_edge.len() - 1
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.node_count() as u32
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Where a node's edges start among all edges. One past the last node gives their count.
    pub fn first_edge(&self, node: u32) -> u32 {
        self.first_edge[node as usize]
    }

    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge<E>] {
        &self.edges[self.first_edge(node) as usize..self.first_edge(node + 1) as usize]
    }

    /// Every edge with its source, in order.
    pub fn all_edges(&self) -> impl Iterator<Item = (u32, &Edge<E>)> {
        self.nodes().flat_map(|node| self.edges(node).iter().map(move |edge| (node, edge)))
    }

    /// The same graph with node `order[i]` as node `i`.
    pub fn renumbered(&self, order: &[u32]) -> Self {
        let new = inverse(order);
        let edges = self.all_edges().map(|(source, edge)| {
            (new[source as usize], Edge { target: new[edge.target as usize], ..*edge })
        });
        Self::new(self.node_count(), edges.collect())
    }

    /// The parts that two-way edges connect among nodes that have the same key.
    pub fn parts<K: PartialEq>(&self, key: impl Fn(u32) -> K) -> Parts {
        let mut parts = Parts { of_node: vec![u32::MAX; self.node_count()], members: Vec::new() };
        for first in self.nodes() {
            if parts.of_node[first as usize] != u32::MAX {
                continue;
            }
            let (part, wanted) = (parts.members.len() as u32, key(first));
            let mut members = vec![first];
            parts.of_node[first as usize] = part;
            let mut next = 0;
            while let Some(&node) = members.get(next) {
                next += 1;
                for edge in self.edges(node).iter().filter(|edge| edge.two_way) {
                    if parts.of_node[edge.target as usize] == u32::MAX && key(edge.target) == wanted
                    {
                        parts.of_node[edge.target as usize] = part;
                        members.push(edge.target);
                    }
                }
            }
            parts.members.push(members);
        }
        parts
    }
}

/// A division of a graph's nodes.
pub struct Parts {
    pub of_node: Vec<u32>,
    pub members: Vec<Vec<u32>>,
}

/// The place of each index in a permutation.
pub fn inverse(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&index, place)| places[index as usize] = place);
    places
}
