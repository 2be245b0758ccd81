//! How a search measures routes, and the plain way that route graphs use.

/// The labels that a search gives nodes, and their order.
pub trait Metric: Sync {
    /// What an edge of the graph carries.
    type Edge: Copy + Send + Sync;
    /// An edge, with the work done that every search would repeat.
    type Prepared: Copy + Send + Sync;
    /// What is known of a node's route.
    type Label: Copy + Send;
    /// Orders the queue by cost, then by node.
    type Key: Ord + Copy + Send;

    fn prepare(&self, source: u32, edge: &Self::Edge) -> Self::Prepared;

    fn start(&self, goal: u32) -> Self::Label;

    /// How many of so many queued nodes may be settled together. Only one at a time is exact.
    fn at_once(queued: usize) -> usize;

    /// The label that each edge's source gets by taking it to a node with the label beside it.
    fn extend(labels: [&Self::Label; 4], edges: [&Self::Prepared; 4]) -> [Self::Label; 4];

    fn key(label: &Self::Label, node: u32) -> Self::Key;

    fn node(key: Self::Key) -> u32;
}

/// Plain sums of edge costs, which give exactly the cheapest routes.
pub struct Exact;

impl Metric for Exact {
    /// The cost, and the index of the edge's kind.
    type Edge = (f64, u32);
    type Prepared = f64;
    type Label = f64;
    type Key = u128;

    fn prepare(&self, _: u32, &(cost, _): &(f64, u32)) -> f64 {
        cost
    }

    fn start(&self, _: u32) -> f64 {
        0.0
    }

    fn at_once(_: usize) -> usize {
        1
    }

    fn extend(labels: [&f64; 4], costs: [&f64; 4]) -> [f64; 4] {
        std::array::from_fn(|lane| labels[lane] + costs[lane])
    }

    fn key(cost: &f64, node: u32) -> u128 {
        // Costs are not negative, so their bits order them.
        u128::from(cost.to_bits()) << 64 | u128::from(node)
    }

    fn node(key: u128) -> u32 {
        key as u32
    }
}
