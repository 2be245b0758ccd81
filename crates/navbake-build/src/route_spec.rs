//! A route graph as its file describes it.

/// Nodes and directed edges. Ids are unique, indices are in range, costs are finite and not negative.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RouteSpec {
    pub nodes: Vec<NodeSpec>,
    /// A two-way edge of the file stands here once in each direction.
    pub edges: Vec<EdgeSpec>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NodeSpec {
    pub id: String,
    /// Whether a route may start or end here.
    pub endpoint: bool,
    /// Only for drawing. A position of two numbers is (x, 0, z).
    pub position: Option<[f64; 3]>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct EdgeSpec {
    pub from: u32,
    pub to: u32,
    pub kind: String,
    pub cost: f64,
}
