//! Readers for the files that users bake.

mod detour;
pub(crate) mod format;
mod gltf;
mod grid_map;
mod json;
pub(crate) mod limits;
mod merge;
mod mesh2d;
mod obj;
mod routes;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;

use std::collections::HashSet;
use std::fmt::Debug;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use self::format::Format;
use crate::patch::Imported;
use crate::route_spec::RouteSpec;
use crate::scene::Scene;
use crate::{Error, Input, MapFile, Place, Placement, Progress, Recipe, Result, Silent};

/// What a recipe's inputs hold.
#[derive(Debug)]
pub(crate) enum Source {
    /// Triangles to voxelise.
    Geometry(Scene),
    /// Polygons that are ready.
    Navmesh(Imported),
    /// A graph with no geometry.
    Routes(RouteSpec),
}

/// A recipe's inputs, read.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub source: Source,
    /// Every file that was read, once each.
    pub files: Vec<PathBuf>,
}

/// Reads and merges a recipe's inputs.
pub(crate) fn read(recipe: &Recipe, progress: &dyn Progress) -> Result<Loaded> {
    recipe.check()?;
    progress.stage("read", recipe.inputs.len() as u64);
    let mut scene = Scene::default();
    let mut files = Vec::new();
    for input in &recipe.inputs {
        let loaded = read_input(input, &read_file(&input.path)?, recipe, progress)?;
        progress.advance(1);
        let Source::Geometry(part) = loaded.source else { return Ok(loaded) };
        merge::add(&mut scene, part, input, &recipe.settings)?;
        files.extend(loaded.files);
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(Loaded { source: Source::Geometry(scene), files })
}

/// Reads one of a recipe's inputs. Geometry is still in the file's own axes.
fn read_input(
    input: &Input,
    bytes: &[u8],
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<Loaded> {
    let path = input.path.as_path();
    let refuse = |cause: &str| Error::input(path, Place::File, cause);
    let format = format::detect(path, bytes).map_err(refuse)?;
    if !matches!(format, Format::Obj | Format::Gltf) {
        let what = format.name();
        if recipe.inputs.len() > 1 {
            return Err(refuse(&format!(
                "{what} must be the only input; only OBJ and glTF files merge"
            )));
        }
        if input.placement != Placement::default() {
            return Err(refuse(&format!(
                "{what} cannot be moved, turned or scaled; only OBJ and glTF files can"
            )));
        }
    }

    let mut files = vec![path.to_owned()];
    let text = || text::decode(bytes);
    let source = match format {
        Format::Obj => Source::Geometry(obj::read(path, &text(), progress)?),
        Format::Gltf => {
            let (scene, buffers) = gltf::read(path, bytes, progress)?;
            files.extend(buffers);
            Source::Geometry(scene)
        }
        Format::Detour => Source::Navmesh(detour::read(path, bytes, recipe, progress)?),
        Format::Mesh2d => Source::Navmesh(mesh2d::read(path, &text())?),
        Format::GridMap => Source::Navmesh(grid_map::read_map(path, &text(), &recipe.settings)?),
        Format::GridPng => Source::Navmesh(grid_map::read_png(path, bytes, &recipe.settings)?),
        Format::RoutesJson => Source::Routes(routes::read_json(path, &text())?),
        Format::RoutesCsv => Source::Routes(routes::read_csv(path, &text())?),
        Format::MapFile => return Err(refuse("a map file cannot be an input of another bake")),
    };
    if matches!(&source, Source::Geometry(scene) if scene.triangles.is_empty()) {
        return Err(refuse("it has no triangles; points, lines and curves cannot be walked on"));
    }
    if let Source::Routes(graph) = &source
        && let Some(cause) = routes::lookalike_ids(graph)
    {
        progress.warn(&refuse(&cause).to_string());
    }
    Ok(Loaded { source, files })
}

/// Reads bytes as the file at `path` would be read, and hands back what they hold for printing.
/// This is the fuzz targets' way in.
#[doc(hidden)]
pub fn read_bytes(path: &Path, bytes: &[u8]) -> Result<Box<dyn Debug>> {
    if format::detect(path, bytes) == Ok(Format::MapFile) {
        return Ok(Box::new(MapFile::parse(path, bytes)?));
    }
    let recipe = Recipe::new([path]);
    Ok(Box::new(read_input(&recipe.inputs[0], bytes, &recipe, &Silent)?.source))
}

/// The triangles that a bake of `recipe` would voxelise, so that a benchmark's peer gets the same.
#[doc(hidden)]
pub fn read_scene(recipe: &Recipe) -> Result<Scene> {
    match read(recipe, &Silent)?.source {
        Source::Geometry(scene) => Ok(scene),
        _ => Err(Error::input(&recipe.inputs[0].path, Place::File, "it is not OBJ or glTF")),
    }
}

/// Reads a whole file, unless it is over the limit.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let io = |cause| Error::io(path, cause);
    let check = |length: u64| {
        limits::check("bytes", usize::try_from(length).unwrap_or(usize::MAX), limits::FILE_BYTES)
            .map_err(|cause| Error::input(path, Place::File, cause))
    };
    let metadata = path.metadata().map_err(io)?;
    if metadata.is_dir() {
        return Err(Error::input(path, Place::File, "it is a folder; name the files in it"));
    }
    check(metadata.len())?;
    // A pipe has no length to check beforehand.
    let mut file = File::open(path).map_err(io)?.take(limits::FILE_BYTES as u64 + 1);
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.read_to_end(&mut bytes).map_err(io)?;
    check(bytes.len() as u64)?;
    Ok(bytes)
}
