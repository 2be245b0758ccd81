//! The pipeline, from a recipe to the bytes of a blob.

use std::path::{Path, PathBuf};

use glam::{DVec2, Vec3Swizzles};

use crate::graph::{Edge, Graph};
use crate::grids::Grids;
use crate::mesh::{Mesh, Wanted};
use crate::numbering::Numbering;
use crate::patch::Imported;
use crate::read::{Loaded, Source, read};
use crate::route_spec::RouteSpec;
use crate::scene::Scene;
use crate::tables::{AnyAngle, Crossing, Exact, Level, Shape, Tables, plan};
use crate::write::{self, Frame, Traits};
use crate::{Error, Options, Progress, Recipe, Result, Shard, Up, voxel};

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
    /// The agent's radius in metres, after rounding up to voxels.
    pub radius: f64,
    /// How many tiles have a floor in them.
    pub tiles: usize,
    /// How many of those came from the cache.
    pub cached_tiles: usize,
}

/// Bakes a recipe on the current rayon pool. The same recipe and files always give the same bytes.
pub fn bake(recipe: &Recipe, options: &Options, progress: &dyn Progress) -> Result<Baked> {
    let Loaded { source, files } = read(recipe, progress)?;
    let baked = match source {
        Source::Geometry(scene) => bake_scene(scene, recipe, options, progress)?,
        Source::Navmesh(imported) => {
            Baked { bytes: bake_imported(imported, recipe, progress)?, ..Baked::default() }
        }
        Source::Routes(routes) => {
            Baked { bytes: bake_routes(&routes, recipe, progress)?, ..Baked::default() }
        }
    };
    Ok(Baked { files, ..baked })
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
    match read(recipe, progress)?.source {
        Source::Geometry(scene) => voxel::fill_cache(&scene, recipe, cache, shard, progress),
        Source::Navmesh(_) | Source::Routes(_) => Ok(0),
    }
}

fn bake_scene(
    scene: Scene,
    recipe: &Recipe,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Baked> {
    let voxel::Voxelised { patches, radius, climb, tiles, cached_tiles } =
        voxel::voxelise(&scene, recipe, options, progress)?;
    let mut mesh = Mesh::stitch(patches, climb);
    mesh.mark_volumes(recipe, true, progress)?;
    mesh.add_links(&Wanted::all(recipe, &[], false), &recipe.settings, progress)?;
    mesh.add_drops(&scene, recipe, radius, progress);
    drop(scene);
    let traits = Traits { flat: false, climb, radius: Some(radius) };
    let bytes = bake_mesh(mesh, recipe, traits, Shape::default(), progress)?;
    Ok(Baked {
        bytes,
        files: Vec::new(),
        voxels: Some(VoxelSummary { radius, tiles, cached_tiles }),
    })
}

fn bake_imported(imported: Imported, recipe: &Recipe, progress: &dyn Progress) -> Result<Vec<u8>> {
    let Imported { patches, climb, flat, connections } = imported;
    if flat && recipe.settings.up == Up::Z {
        return Err(Error::setting("up", "a 2D map lies at y = 0, so its up is y"));
    }
    if recipe.settings.max_drop > 0.0 && !flat {
        progress
            .warn("no drops were made: finding them needs the level's geometry, not its navmesh");
    }
    let mut mesh = Mesh::stitch(patches, climb);
    mesh.mark_volumes(recipe, false, progress)?;
    mesh.add_links(&Wanted::all(recipe, &connections, flat), &recipe.settings, progress)?;
    let traits = Traits { flat, climb, radius: recipe.settings.radius.filter(|_| flat) };
    let shape = if flat { Shape::of_flat_map() } else { Shape::default() };
    bake_mesh(mesh, recipe, traits, shape, progress)
}

pub(crate) fn bake_mesh(
    mut mesh: Mesh,
    recipe: &Recipe,
    traits: Traits,
    shape: Shape,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    mesh.prune(recipe, traits.flat, progress)?;
    if mesh.polygons.is_empty() {
        return Err(Error::Empty { reason: "no walkable polygon is left".into() });
    }
    let mut recipe = recipe.clone();
    let units = recipe.settings.units_per_metre;
    let frame = Frame::new(&mesh, units);
    let graph = mesh_graph(&mesh, &frame);
    let centre =
        |polygon: &crate::mesh::Polygon| frame.local(polygon.centroid().extend(0.0).xzy()).xz();
    let places: Vec<DVec2> =
        mesh.polygons.iter().map(|polygon| centre(polygon).as_dvec2()).collect();
    let areas: Vec<f64> = mesh.polygons.iter().map(|polygon| polygon.footprint()).collect();
    let (grids, size) = Grids::of_squares(
        &graph,
        &places,
        &areas,
        recipe.settings.grid_size.map(|size| size * units),
    );
    recipe.settings.grid_size = Some(size / units);

    let graph = graph.renumbered(&grids.order);
    let (places, polygons): (Vec<DVec2>, _) = (grids.order.iter().map(|&old| old as usize))
        .map(|old| {
            (places[old], (places[old].as_vec2(), recipe.price(mesh.polygons[old].area) as f32))
        })
        .unzip();
    let levels = plan(&graph, &grids, &places, shape);
    let tables = Tables::build(&graph, &AnyAngle { polygons }, &grids, levels, progress)?;
    write::navmesh(&mesh, (&recipe, traits, &frame), &graph, &grids, &tables)
}

/// Each polygon's portals in the order of its sides, then its links.
fn mesh_graph(mesh: &Mesh, frame: &Frame) -> Graph<Crossing> {
    let place = |position| frame.local(position).xz();
    let portals = mesh.polygons.iter().zip(0..).flat_map(|(polygon, source)| {
        polygon.sides().filter_map(move |(start, end)| {
            let data = Crossing::Portal { left: place(end), right: place(start.position) };
            Some((source, Edge { target: start.beyond?, two_way: true, data }))
        })
    });
    let links = mesh.links.iter().map(|link| {
        let (from, to) = (place(link.from.position), place(link.to.position));
        let data = Crossing::Link { from, to, cost: link.cost as f32 };
        (link.from.polygon, Edge { target: link.to.polygon, two_way: false, data })
    });
    Graph::new(mesh.polygons.len(), portals.chain(links).collect())
}

pub(crate) fn bake_routes(
    routes: &RouteSpec,
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    let unused = [
        ("area", recipe.areas.len()),
        ("link", recipe.links.len()),
        ("gate", recipe.gates.len()),
        ("seeds", recipe.seeds.len()),
    ];
    if let Some((name, _)) = unused.into_iter().find(|&(_, count)| count > 0) {
        return Err(Error::setting(name, "a route graph has no ground for this to apply to"));
    }
    let mut kinds = Numbering::default();
    let mut seen = std::collections::HashSet::new();
    let edges = (routes.edges.iter())
        .map(|edge| (edge.from, edge.to, edge.cost.abs(), kinds.number(edge.kind.as_str())))
        // An edge that is listed twice is still one way to go.
        .filter(|&(from, to, cost, kind)| seen.insert((from, to, cost.to_bits(), kind)))
        .map(|(from, target, cost, kind)| {
            (from, Edge { target, two_way: false, data: (cost, kind) })
        });
    let graph = Graph::new(routes.nodes.len(), edges.collect());
    let grids = Grids::of_clusters(&graph);
    let graph = graph.renumbered(&grids.order);
    let tables =
        Tables::build(&graph, &Exact, &grids, vec![Level::of_nodes(&grids, None)], progress)?;
    write::route_graph(&routes.nodes, kinds.items(), &graph, &grids, &tables)
}
