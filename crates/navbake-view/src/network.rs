//! A route graph's nodes and edges, with a place for each node.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::DVec3;
use navbake_runtime::{Leg, Node, Route, RouteGraph};

use crate::space::{Space, bounds};
use crate::{Error, Result};

pub struct Network<'a> {
    pub space: Space,
    /// By node index.
    pub stops: Vec<Stop<'a>>,
    pub legs: Vec<Leg<'a>>,
    /// In order of name.
    pub kinds: Vec<&'a str>,
    pub bounds: [DVec3; 2],
}

pub struct Stop<'a> {
    pub id: &'a str,
    pub point: DVec3,
    pub endpoint: bool,
}

impl<'a> Network<'a> {
    /// The graph with each node where its file put it.
    pub fn new(graph: &RouteGraph<'a>) -> Result<Self> {
        let position = |node| match graph.position(node)? {
            Some(position) => Ok(position.map(f64::from).into()),
            None => Err(Error::NoPosition(graph.id(node)?.to_owned())),
        };
        Self::at(graph, graph.nodes().map(position).collect::<Result<_>>()?)
    }

    /// The graph with its nodes round a circle. The baker numbers neighbours together.
    pub fn on_circle(graph: &RouteGraph<'a>) -> Result<Self> {
        let count = f64::from(graph.node_count());
        let position = |node: Node| {
            let (sin, cos) = (TAU * f64::from(node.index()) / count).sin_cos();
            DVec3::new(cos, 0.0, sin) * count
        };
        Self::at(graph, graph.nodes().map(position).collect())
    }

    fn at(graph: &RouteGraph<'a>, positions: Vec<DVec3>) -> Result<Self> {
        // A graph has no up axis, so look at it along whichever of y and z it spreads less in.
        let [min, max] = bounds(positions.iter().copied());
        let space = Space { z_up: max.y - min.y > max.z - min.z, ..Space::default() };
        let (mut stops, mut legs) = (Vec::new(), Vec::new());
        for (node, position) in graph.nodes().zip(positions) {
            let (id, endpoint) = (graph.id(node)?, graph.is_endpoint(node)?);
            stops.push(Stop { id, point: space.y_up(position), endpoint });
            legs.extend(graph.legs_from(node)?);
        }
        let kinds = Vec::from_iter(legs.iter().map(|leg| leg.kind).collect::<BTreeSet<_>>());
        let bounds = bounds(stops.iter().map(|stop| stop.point));
        Ok(Self { space, stops, legs, kinds, bounds })
    }

    pub fn point(&self, node: Node) -> DVec3 {
        self.stops[node.index() as usize].point
    }

    /// The place of a leg's kind among [`Self::kinds`].
    pub fn kind(&self, leg: &Leg<'_>) -> usize {
        self.kinds.partition_point(|&kind| kind < leg.kind)
    }
}

/// The cheapest route between two ids. An end that is refused is named.
pub fn route<'a>(graph: &RouteGraph<'a>, from: &str, to: &str) -> Result<Route<'a>> {
    let end = |id: &str| {
        let node = graph.find(id).and_then(|node| graph.reachable(node, node).map(|_| node));
        node.map_err(|cause| Error::End { end: format!("node {id:?}"), cause })
    };
    let mut route = Route::new();
    graph.find_route(end(from)?, end(to)?, &mut route)?;
    Ok(route)
}
