//! The corner tables: for each section and region, the next corner from each corner of a wall.
//!
//! A shortest path bends only round such corners, so one leap stands for many polygons, and it is
//! right wherever on those the walker came from.

mod find;
mod search;
mod sight;

use glam::Vec2;
use navbake_core::graph::Graph;
use navbake_core::{Progress, Result};

use self::find::Corners;
use self::search::{CornerSearch, Lines};
use crate::arrange::Arranged;
use crate::grids::Grids;
use crate::tables::{AnyAngle, Reversed, Search, Tables, Tier};

pub struct CornerTables {
    pub corners: Corners,
    /// The leaps that some field takes.
    pub graph: Graph<()>,
    pub grids: Grids,
    pub tables: Tables,
    /// Where each section and region is aimed at.
    pub anchors: Vec<Vec2>,
}

impl CornerTables {
    /// `tiers` are the polygon tables'. A map with no far goals or no corners needs no more.
    pub fn build(
        arranged: &Arranged,
        polygons: &Reversed<AnyAngle>,
        metric: &AnyAngle,
        tiers: &[Tier],
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let corners = Corners::new(arranged);
        if tiers.len() == 1 || corners.all.is_empty() {
            return Ok(None);
        }
        let grids = arranged.grids.of_guests(corners.all.iter().map(|corner| corner.polygon));
        let (lines, graph) = Lines::new(&corners, metric, progress)?;

        let mut tiers = tiers.to_vec();
        tiers[0].goals.clear();
        let goals = tiers.iter().flat_map(|tier| &tier.goals);
        let anchors = goals.map(|goal| metric.polygons[goal.anchor as usize].0).collect();
        let search = || CornerSearch::new(&lines, Search::new(polygons));
        let tables = Tables::build(&graph, &grids, tiers, search, progress)?;
        let (tables, graph) = tables.without_unused(&graph, &grids)?;
        Ok(Some(Self { corners, graph, grids, tables, anchors }))
    }
}
