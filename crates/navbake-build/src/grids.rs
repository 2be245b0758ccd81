//! Divides a graph's nodes into grids, and numbers them grid by grid.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use glam::{DVec2, U16Vec2};
use navbake_core::graph::Graph;
use static_aabb2d_index::hilbert_xy_to_index;

/// About how many polygons a grid should hold. Smaller grids need more far entries, and larger
/// ones more and longer fields.
const POLYGONS_A_GRID: f64 = 30.0;
/// A connected part of a grid with fewer polygons moves to a neighbour's grid.
const SLIVER: usize = 8;
/// It stays if it covers this share of a square. A plain of large polygons would else become one
/// section, and paths into it would aim at an anchor that is far from their goal.
const SLIVER_SHARE: f64 = 0.3;
/// A route graph has an entry for each node in each grid, so its grids are larger.
const NODES_A_CLUSTER: usize = 64;
/// Keeps a cluster's fields within the format's limit whatever its nodes' degrees.
const _: () = assert!(NODES_A_CLUSTER * 32 < navbake_runtime::format::Node::MAX_FIELD_BITS);

/// Runs of nodes that share fields.
#[derive(Debug, Clone)]
pub struct Grids {
    /// The old index of each node.
    pub order: Vec<u32>,
    /// Each grid's place in the plane. No two grids of a navmesh have the same.
    pub squares: Vec<U16Vec2>,
    /// The grid of each node, by new index.
    pub of_node: Vec<u32>,
    first_node: Vec<u32>,
}

impl Grids {
    /// Squares of about `size`, or of a size that suits the density. Also gives the size used.
    pub fn of_squares<E: Copy>(
        graph: &Graph<E>,
        places: &[DVec2],
        areas: &[f64],
        size: Option<f64>,
    ) -> (Self, f64) {
        let plane = Plane::new(places);
        let size = size.unwrap_or_else(|| plane.choose_size()).max(plane.least_size());
        let mut squares: Vec<U16Vec2> = plane.squares(size).collect();
        merge_slivers(graph, &mut squares, |node| areas[node as usize] / (size * size));

        // Along a Hilbert curve, so that polygons near each other share cache lines.
        let curve = |square: U16Vec2| hilbert_xy_to_index(square.x, square.y);
        let fine: Vec<u32> = plane.squares(plane.least_size()).map(curve).collect();
        let mut order: Vec<u32> = graph.nodes().collect();
        order.sort_by_cached_key(|&node| (curve(squares[node as usize]), fine[node as usize]));
        let runs = order.chunk_by(|&a, &b| squares[a as usize] == squares[b as usize]);
        (Self::from_runs(runs.map(|run| (squares[run[0] as usize], run))), size)
    }

    /// Clusters of nodes that are near each other along the edges, for a graph with no plane.
    pub fn of_clusters<E: Copy>(graph: &Graph<E>) -> Self {
        let mut neighbours = vec![Vec::new(); graph.node_count()];
        for (source, edge) in graph.all_edges() {
            neighbours[source as usize].push(edge.target);
            neighbours[edge.target as usize].push(source);
        }
        let mut placed = vec![false; graph.node_count()];
        let mut order = Vec::new();
        // Each cluster grows breadth first from the border that the earlier ones left.
        let (mut growing, mut border) = (VecDeque::new(), VecDeque::new());
        let mut rest = graph.nodes();
        while let Some(node) =
            growing.pop_front().or_else(|| border.pop_front()).or_else(|| rest.next())
        {
            if !std::mem::replace(&mut placed[node as usize], true) {
                order.push(node);
                growing.extend(&neighbours[node as usize]);
                if order.len() % NODES_A_CLUSTER == 0 {
                    border.append(&mut growing);
                }
            }
        }
        Self::from_runs(order.chunks(NODES_A_CLUSTER).map(|run| (U16Vec2::ZERO, run)))
    }

    fn from_runs<'a>(runs: impl Iterator<Item = (U16Vec2, &'a [u32])>) -> Self {
        let mut grids = Self {
            order: Vec::new(),
            squares: Vec::new(),
            of_node: Vec::new(),
            first_node: vec![0],
        };
        for ((square, nodes), grid) in runs.zip(0..) {
            grids.squares.push(square);
            grids.order.extend(nodes);
            grids.of_node.resize(grids.order.len(), grid);
            grids.first_node.push(grids.order.len() as u32);
        }
        grids
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }

    /// A grid's nodes, by new index.
    pub fn nodes(&self, grid: usize) -> Range<u32> {
        self.first_node[grid]..self.first_node[grid + 1]
    }

    /// The square of a node's grid.
    #[inline]
    pub fn square_of(&self, node: u32) -> U16Vec2 {
        self.squares[self.of_node[node as usize] as usize]
    }
}

/// Places, and the box round them.
struct Plane<'a> {
    places: &'a [DVec2],
    min: DVec2,
    extent: f64,
}

impl<'a> Plane<'a> {
    fn new(places: &'a [DVec2]) -> Self {
        let min = places.iter().fold(DVec2::INFINITY, |min, &place| min.min(place));
        let extent = places.iter().map(|&place| (place - min).max_element()).fold(1e-3, f64::max);
        Self { places, min, extent }
    }

    /// The least size whose squares can be counted in 16 bits.
    fn least_size(&self) -> f64 {
        self.extent / f64::from(u16::MAX)
    }

    fn squares(&self, size: f64) -> impl Iterator<Item = U16Vec2> {
        self.places.iter().map(move |&place| ((place - self.min) / size).as_u16vec2())
    }

    /// Bisects for the size at which the squares are full enough.
    fn choose_size(&self) -> f64 {
        let [mut small, mut large] = [self.least_size(), self.extent * 1.01];
        for _ in 0..12 {
            let size = (small * large).sqrt();
            *(if self.load(size) < POLYGONS_A_GRID { &mut small } else { &mut large }) = size;
        }
        large
    }

    /// The mean count of a square. A town on a plain counts for more, since a grid's fields cost
    /// the square of its count.
    fn load(&self, size: f64) -> f64 {
        let mut counts = hashbrown::HashMap::<U16Vec2, usize>::new();
        self.squares(size).for_each(|square| *counts.entry(square).or_default() += 1);
        let total = self.places.len() as f64;
        let seen_by_a_polygon =
            counts.values().map(|count| count * count).sum::<usize>() as f64 / total;
        (total / counts.len() as f64).max(seen_by_a_polygon / 2.0)
    }
}

/// Moves each sliver to the square of the neighbour that it shares the most edges with.
fn merge_slivers<E: Copy>(graph: &Graph<E>, squares: &mut [U16Vec2], share: impl Fn(u32) -> f64) {
    let mut parts = graph.parts(|node| squares[node as usize]);
    let mut smallest_first: Vec<usize> = (0..parts.members.len()).collect();
    smallest_first.sort_by_key(|&part| parts.members[part].len());
    let is_sliver = |members: &[u32]| {
        (1..SLIVER).contains(&members.len())
            && members.iter().map(|&node| share(node)).sum::<f64>() < SLIVER_SHARE
    };
    for mut part in smallest_first {
        while is_sliver(&parts.members[part]) {
            let mut shared = BTreeMap::<usize, usize>::new();
            for edge in parts.members[part].iter().flat_map(|&node| graph.edges(node)) {
                let other = parts.of_node[edge.target as usize] as usize;
                if edge.two_way && other != part {
                    *shared.entry(other).or_default() += 1;
                }
            }
            let best = shared
                .into_iter()
                .max_by_key(|&(other, edges)| (edges, parts.members[other].len()));
            let Some((host, _)) = best else { break };
            let square = squares[parts.members[host][0] as usize];
            for node in std::mem::take(&mut parts.members[part]) {
                (squares[node as usize], parts.of_node[node as usize]) = (square, host as u32);
                parts.members[host].push(node);
            }
            part = host;
        }
    }
}
