//! Route graphs against Floyd and Warshall's costs, and against listing every route.

use fastrand::Rng;
use navbake_runtime::{Blob, Node, QueryError, Route, RouteGraph};
use serde_json::json;

use crate::level::bake_files;
use crate::samples::seeds;

/// An edge's kind is its index, so that parallel ones can be told apart.
pub struct Graph {
    nodes: usize,
    edges: Vec<(usize, usize, f64)>,
}

/// Every fifth node is a helper.
fn is_endpoint(node: usize) -> bool {
    node % 5 != 4
}

impl Graph {
    /// Costs are small quarters, so that sums are exact and ties and zeros are common.
    pub fn random(rng: &mut Rng, nodes: usize, edges: usize) -> Self {
        let hub = rng.bool();
        let edge = |index| {
            let from = if hub && index % 2 == 0 { 0 } else { rng.usize(..nodes) };
            (from, rng.usize(..nodes), f64::from(rng.u8(..12).saturating_sub(2)) / 4.0)
        };
        Self { nodes, edges: (0..edges).map(edge).collect() }
    }

    pub fn bake(&self) -> Vec<u8> {
        let node = |node| json!({"id": format!("n{node}"), "endpoint": is_endpoint(node)});
        let edge = |(kind, (from, to, cost)): (usize, &(usize, usize, f64))| json!({"from": format!("n{from}"), "to": format!("n{to}"), "kind": kind.to_string(), "cost": cost});
        let nodes: Vec<_> = (0..self.nodes).map(node).collect();
        let edges: Vec<_> = self.edges.iter().enumerate().map(edge).collect();
        bake_files("json", [json!({"nodes": nodes, "edges": edges}).to_string()], |_| ()).unwrap()
    }

    fn handles(&self, baked: &RouteGraph) -> Vec<Node> {
        (0..self.nodes).map(|node| baked.find(&format!("n{node}")).unwrap()).collect()
    }

    fn least_costs(&self) -> Vec<Vec<f64>> {
        let mut costs = vec![vec![f64::INFINITY; self.nodes]; self.nodes];
        let stays = (0..self.nodes).map(|node| (node, node, 0.0));
        for (from, to, cost) in self.edges.iter().copied().chain(stays) {
            costs[from][to] = costs[from][to].min(cost);
        }
        for by in 0..self.nodes {
            let onward = costs[by].clone();
            for row in &mut costs {
                let first = row[by];
                row.iter_mut().zip(&onward).for_each(|(best, rest)| *best = best.min(first + rest));
            }
        }
        costs
    }

    /// The cost of every route that goes on from `visited` and visits no node twice.
    fn all_costs(&self, visited: &[usize], goal: usize) -> Vec<f64> {
        let at = visited[visited.len() - 1];
        if at == goal {
            return vec![0.0];
        }
        let onward = self.edges.iter().filter(|(from, to, _)| *from == at && !visited.contains(to));
        let costs = |&(_, to, cost): &(usize, usize, f64)| {
            self.all_costs(&[visited, &[to]].concat(), goal)
                .into_iter()
                .map(move |rest| cost + rest)
        };
        onward.flat_map(costs).collect()
    }

    /// Checks that a route is made of the graph's edges, end to end and with no loop.
    fn check(&self, route: &Route, from: usize, goal: usize) {
        let mut visited = vec![from];
        for leg in route.legs() {
            let (start, end, cost) = self.edges[leg.kind.parse::<usize>().unwrap()];
            assert_eq!((Some(&start), cost), (visited.last(), leg.cost));
            assert!(!visited.contains(&end));
            visited.push(end);
        }
        assert_eq!(visited.last(), Some(&goal));
    }
}

#[test]
fn every_route_is_the_cheapest() {
    for seed in seeds(24) {
        let mut rng = Rng::with_seed(seed);
        let nodes = rng.usize(2..220);
        let edges = nodes * rng.usize(2..12) / 2;
        let graph = Graph::random(&mut rng, nodes, edges);
        let (bytes, costs, mut route) = (graph.bake(), graph.least_costs(), Route::new());
        let baked = Blob::new(&bytes).unwrap().route_graph().unwrap();
        let handles = graph.handles(&baked);
        for (from, goal) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
            let wanted = match costs[from][goal] {
                _ if !is_endpoint(from) || !is_endpoint(goal) => Err(QueryError::NotAnEndpoint),
                f64::INFINITY => Err(QueryError::Unreachable),
                cost => Ok(cost),
            };
            let found = baked.find_route(handles[from], handles[goal], &mut route);
            assert_eq!(found.map(|()| route.cost()), wanted, "seed {seed}: {from} to {goal}");
            assert_eq!(baked.reachable(handles[from], handles[goal]) == Ok(true), found.is_ok());
            if found.is_ok() {
                graph.check(&route, from, goal);
                assert_eq!(
                    baked.next_hop(handles[from], handles[goal]),
                    Ok(route.legs().first().copied())
                );
            }
        }
        assert_eq!(baked.find("n"), Err(QueryError::UnknownName));
    }
}

#[test]
fn alternatives_are_the_cheapest_of_all_routes_in_order() {
    for seed in seeds(60) {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::random(&mut rng, 7, 24);
        let bytes = graph.bake();
        let baked = Blob::new(&bytes).unwrap().route_graph().unwrap();
        let handles = graph.handles(&baked);
        for (from, goal) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            let (mut costs, count) =
                (graph.all_costs(&[from], goal), [0, 1, 5, 500][rng.usize(..4)]);
            costs.sort_by(f64::total_cmp);
            costs.truncate(count);
            let routes =
                baked.cheapest_routes(handles[from], handles[goal], count).unwrap_or_default();
            assert_eq!(routes.iter().map(Route::cost).collect::<Vec<_>>(), costs, "seed {seed}");
            for (index, route) in routes.iter().enumerate() {
                graph.check(route, from, goal);
                assert!(!routes[..index].contains(route), "seed {seed}");
            }
        }
    }
}
