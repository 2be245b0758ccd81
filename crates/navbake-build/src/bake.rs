//! The pipeline, from a recipe to the bytes of a blob.

use std::path::{Path, PathBuf};

use navbake_core::graph::{Edge, Graph};
use navbake_core::plan::{Plan, SourceKind};
use navbake_core::scene::Scene;
use navbake_core::{Error, Options, Progress, Recipe, Result, Shard, Up};
use navbake_read::{
    Imported, Loaded, Polygons, RouteSpec, Source, Triangles, read, read_polygons, read_triangles,
};
use navbake_voxel::{self as voxel, Voxelised};

use crate::applied;
use crate::arrange::Arranged;
use crate::grids::Grids;
use crate::mesh::{LeftOut, Linked, Reach, Solids, Stitched};
use crate::tables::{AnyAngle, Exact, Tables, Tier, Tiering, choose_tiers, warn_if_large};
use crate::write::{self, Numbering, Provenance};

/// A finished bake.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Baked {
    /// The blob.
    pub bytes: Vec<u8>,
    /// Every input file that was read, with the buffers of glTF files.
    pub files: Vec<PathBuf>,
    /// What the voxel stage did, if the inputs were geometry.
    pub voxels: Option<VoxelSummary>,
}

/// What the voxel stage did.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct VoxelSummary {
    /// The agent's radius in metres.
    pub radius: f64,
    /// The width of a voxel in metres, as it was given or chosen.
    pub cell_size: f64,
    /// How many tiles have a floor in them.
    pub tiles: usize,
    /// How many of those came from the cache.
    pub cached_tiles: usize,
    /// The ground inside closed solids.
    pub buried: LeftOut,
    /// The islands under [`Settings::least_island`](crate::Settings::least_island).
    pub small: LeftOut,
}

/// Bakes a recipe on the current rayon pool. The same recipe and files always give the same bytes.
pub fn bake(recipe: &Recipe, options: &Options, progress: &dyn Progress) -> Result<Baked> {
    let plan = Plan::new(recipe)?;
    let Loaded { source, files } = read(&recipe.inputs, &plan, progress)?;
    Ok(Baked { files, ..bake_source(source, &plan, options, progress)? })
}

/// Bakes a level's triangles from memory, as [`bake`] would a file of them. The recipe has no inputs.
pub fn bake_triangles(
    triangles: &Triangles,
    recipe: &Recipe,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Baked> {
    let (source, plan) = read_triangles(triangles, recipe, progress)?;
    bake_source(source, &plan, options, progress)
}

/// Bakes polygons that are the navmesh already, with no voxelising. The recipe has no inputs.
pub fn bake_polygons(
    polygons: &Polygons,
    recipe: &Recipe,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Baked> {
    let (source, plan) = read_polygons(polygons, recipe, progress)?;
    bake_source(source, &plan, options, progress)
}

/// Puts one share of a recipe's tiles in a cache, and says how many tiles that share has.
///
/// Inputs that need no voxelising have no tiles.
pub fn bake_shard(
    recipe: &Recipe,
    cache: &Path,
    shard: Shard,
    progress: &dyn Progress,
) -> Result<usize> {
    let plan = Plan::new(recipe)?;
    let Source::Geometry(mut scene) = read(&recipe.inputs, &plan, progress)?.source else {
        return Ok(0);
    };
    plan.areas.label(&mut scene.surfaces, progress);
    voxel::fill_cache(voxel::Input::new(&scene, &plan), cache, shard, progress)
}

fn bake_source(
    source: Source,
    plan: &Plan,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Baked> {
    progress.proceed()?;
    let kind = match &source {
        Source::Geometry(_) => Some(SourceKind::Geometry),
        Source::Navmesh(imported) => Some(imported.kind),
        Source::Routes(_) => None,
    };
    applied::warn_of_the_rest(plan, kind, progress);
    plan.warn_of_names(progress);
    let bytes = match source {
        Source::Geometry(scene) => return bake_scene(scene, plan, options, progress),
        Source::Navmesh(imported) => bake_imported(imported, plan, progress)?,
        Source::Routes(routes) => bake_routes(&routes, plan, progress)?,
    };
    Ok(Baked { bytes, ..Baked::default() })
}

fn bake_scene(
    mut scene: Scene,
    plan: &Plan,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Baked> {
    plan.areas.label(&mut scene.surfaces, progress);
    let (voxelised, solids) = rayon::join(
        || voxel::voxelise(voxel::Input::new(&scene, plan), options.cache.as_deref(), progress),
        || Solids::new(&scene, plan.space.units(1.0)),
    );
    let Voxelised { patches, margin, voxel, seam_step, tiles, cached_tiles } = voxelised?;
    let kind = SourceKind::Geometry;
    let reach = Reach::of_agent(plan);
    let stitched = Stitched::new(patches, seam_step).with_light_ground(plan.space);
    let marked = stitched.mark(plan, kind, plan.agent.radius, progress)?;
    let mut linked = marked.link(plan, &[], reach, progress)?;
    let buried = linked.remove_buried(&solids, plan, reach);
    let mut linked = linked.with_drops(&solids, plan, margin, progress)?;
    let small = linked.remove_small(plan, reach);
    drop(solids);
    drop(scene);

    // The blob records the voxel that was used.
    let mut plan = plan.clone();
    let [radius, cell_size, cell_height] =
        [plan.agent.radius, voxel.x, voxel.y].map(|it| plan.space.metres(it));
    (plan.settings.cell_size, plan.settings.cell_height) = (cell_size, cell_height);
    // The mesher lets a step pass the limit by a hair, so that rounding never decides.
    let climb = plan.agent.climb + plan.space.units(0.01);
    let provenance = Provenance { kind, climb, radius, reach, map_size: None };
    Ok(Baked {
        bytes: bake_linked(linked, &plan, provenance, Tiering::default(), progress)?,
        files: Vec::new(),
        voxels: Some(VoxelSummary { radius, cell_size, tiles, cached_tiles, buried, small }),
    })
}

fn bake_imported(imported: Imported, plan: &Plan, progress: &dyn Progress) -> Result<Vec<u8>> {
    let reach = Reach::of_imported(plan, &imported);
    let Imported { patches, kind, made_for, mut gaps, mut connections } = imported;
    let (flat, climb) = (kind == SourceKind::Flat, made_for.climb);
    if flat && plan.space.up == Up::Z {
        return Err(Error::setting("up", "a 2D map lies at y = 0, so its up is y"));
    }
    let distance = applied::erosion(plan, kind, made_for, progress);
    let radius = made_for.radius + distance;
    connections.iter_mut().for_each(|connection| connection.radius += distance);
    // Detour joins the borders of tiles across twice the climb.
    let (stitched, contested) = Stitched::by_climbs(patches, &[climb, 2.0 * climb]);
    gaps.extend(contested);
    let eroded = stitched.eroded(distance, plan.space, progress)?;
    let linked = if flat { eroded.recut(progress)? } else { eroded }
        .mark(plan, kind, radius, progress)?
        .link(plan, &connections, reach, progress)?
        .with_bridges(&gaps, plan.space, climb);
    let provenance = Provenance {
        kind,
        climb,
        // A file's own radius was an `f32`.
        radius: (plan.space.metres(radius) * 1e6).round() / 1e6,
        reach,
        map_size: made_for.map_size,
    };
    let tiering = if flat { Tiering::of_flat_map() } else { Tiering::default() };
    bake_linked(linked, plan, provenance, tiering, progress)
}

pub(crate) fn bake_linked(
    linked: Linked,
    plan: &Plan,
    provenance: Provenance,
    tiering: Tiering,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    let navmesh = linked.prune(plan, provenance.reach, progress)?;
    let arranged = Arranged::new(navmesh, plan);
    let Arranged { navmesh, graph, grids, centres, .. } = &arranged;
    let prices = (navmesh.mesh().polygons().iter())
        .map(|it| (plan.areas.price(it.area) * it.mean_stretch()) as f32);
    let metric = AnyAngle { polygons: centres.iter().map(|it| it.as_vec2()).zip(prices).collect() };
    let tiers = choose_tiers(graph, grids, centres, tiering);
    let tables = || Tables::build(graph, &metric, grids, tiers, progress);
    write::navmesh(&arranged, tables, plan, provenance)
}

fn bake_routes(routes: &RouteSpec, plan: &Plan, progress: &dyn Progress) -> Result<Vec<u8>> {
    let unused = [
        ("area", plan.areas.all().count()),
        ("link", plan.links.len()),
        ("gate", plan.gates.len()),
        ("seeds", plan.seeds.len()),
    ];
    if let Some((name, _)) = unused.into_iter().find(|&(_, count)| count > 0) {
        return Err(Error::setting(name, "a route graph has no ground for this to apply to"));
    }
    write::route_graph(&routes.nodes, &route_tables(routes, progress)?)
}

/// A route graph with its tables.
pub struct Routed<'a> {
    pub kinds: Numbering<&'a str>,
    /// It is numbered as `grids` says, and its edges carry their cost and an index into `kinds`.
    pub graph: Graph<(f64, u32)>,
    pub grids: Grids,
    pub tables: Tables,
}

pub fn route_tables<'a>(routes: &'a RouteSpec, progress: &dyn Progress) -> Result<Routed<'a>> {
    let mut kinds = Numbering::default();
    let mut seen = std::collections::HashSet::new();
    let edges = (routes.edges.iter())
        .map(|edge| {
            (edge.from, edge.to, edge.cost.abs(), kinds.insert_full(edge.kind.as_str()).0 as u32)
        })
        // An edge that is listed twice is still one way to go.
        .filter(|&(from, to, cost, kind)| seen.insert((from, to, cost.to_bits(), kind)))
        .map(|(from, target, cost, kind)| {
            (from, Edge { target, two_way: false, data: (cost, kind) })
        });
    let graph = Graph::new(routes.nodes.len(), edges.collect());
    let grids = Grids::of_clusters(&graph);
    let graph = graph.renumbered(&grids.order);
    warn_if_large(&graph, &grids, progress)?;
    let tables =
        Tables::build(&graph, &Exact, &grids, vec![Tier::of_nodes(&grids, None)], progress)?;
    Ok(Routed { kinds, graph, grids, tables })
}
