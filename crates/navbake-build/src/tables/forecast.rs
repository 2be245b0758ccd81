//! Foretells the size of a route graph's tables, which grows with the square of its nodes.

use navbake_core::graph::Graph;
use navbake_core::{Progress, Result, Silent, Warning, WarningKind};

use super::{Exact, Layout, Tables, Tier};
use crate::grids::Grids;

/// Tables of more bytes than this get a warning.
const LARGE: f64 = 100e6;
/// The numbers of goals that the tables are tried with.
const SAMPLES: [usize; 2] = [64, 256];

type Routes = Graph<(f64, u32)>;

/// Warns, before they are built, of tables that will be large.
pub fn warn_if_large(graph: &Routes, grids: &Grids, progress: &dyn Progress) -> Result<()> {
    // At worst every goal gives every grid a field of its own.
    let nodes = graph.node_count();
    let row: usize = Layout::new(graph, grids)?.field_bytes.iter().map(|bytes| bytes + 3).sum();
    if nodes as f64 * row as f64 > LARGE
        && let bytes @ LARGE.. = expected_bytes(graph, grids)?
    {
        let size = (bytes / 1e7).round() * 10.0;
        let message = format!(
            "the tables of these {nodes} nodes will take about {size} MB, and several times that \
             to build; they grow with the square of the nodes, so consider splitting the graph"
        );
        progress.warning(Warning::new(WarningKind::Size, message));
    }
    Ok(())
}

/// How many fields the goals share depends on the graph's shape, so two samples give the trend.
fn expected_bytes(graph: &Routes, grids: &Grids) -> Result<f64> {
    let nodes = graph.node_count();
    let [few, more] = SAMPLES.map(|count| {
        let mut tier = Tier::of_nodes(grids, None);
        tier.goals = (0..count).map(|index| tier.goals[index * nodes / count]).collect();
        Tables::build(graph, &Exact, grids, vec![tier], &Silent)
    });
    let (few, more) = (few?, more?);
    let steps = (nodes as f64 / SAMPLES[1] as f64).log((SAMPLES[1] / SAMPLES[0]) as f64);
    let bytes =
        |tables: &Tables| tables.fields.iter().map(|it| it.bytes.len()).sum::<usize>() as f64;
    let fields = bytes(&more) * (bytes(&more) / bytes(&few)).powf(steps);
    // An entry is as wide as the grid with the most fields needs.
    let most = |tables: &Tables| f64::from(tables.entries[0].iter().copied().fold(1, u32::max));
    let bits =
        (most(&more) * (most(&more) / most(&few)).powf(steps)).min(nodes as f64).log2().ceil();
    Ok(fields + nodes as f64 * grids.len() as f64 * bits / 8.0)
}

#[cfg(test)]
mod tests {
    use navbake_core::graph::Edge;

    use super::*;

    #[test]
    fn the_forecast_is_near_the_size_on_a_lattice_and_on_a_tangle() {
        let (side, mut rng) = (45, fastrand::Rng::with_seed(1));
        for is_lattice in [true, false] {
            let mut edges = Vec::new();
            for (from, step) in (0..side * side).flat_map(|node| [(node, 1), (node, side)]) {
                let to =
                    if is_lattice { (from + step) % (side * side) } else { rng.u32(..side * side) };
                let data = (1.0 + 9.0 * rng.f64(), 0);
                let edge = |target| Edge { target, two_way: false, data };
                edges.extend([(from, edge(to)), (to, edge(from))]);
            }
            let graph = Graph::new((side * side) as usize, edges);
            let grids = Grids::of_clusters(&graph);
            let (graph, tiers) =
                (graph.renumbered(&grids.order), vec![Tier::of_nodes(&grids, None)]);
            let tables = Tables::build(&graph, &Exact, &grids, tiers, &Silent).unwrap();

            let (entries, fields) = (&tables.entries[0], tables.fields.iter());
            let bits = entries.iter().max().unwrap().ilog2() as usize + 1;
            let size = entries.len() * bits / 8 + fields.map(|it| it.bytes.len()).sum::<usize>();
            let ratio = expected_bytes(&graph, &grids).unwrap() / size as f64;
            assert!((0.7..1.5).contains(&ratio), "{ratio} times, lattice: {is_lattice}");
        }
    }
}
