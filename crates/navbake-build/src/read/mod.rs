//! Readers for the files that users bake.

mod limits;
mod merge;
mod obj;
pub(crate) mod text;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::patch::Imported;
use crate::route_spec::RouteSpec;
use crate::scene::Scene;
use crate::{Error, Place, Progress, Recipe, Result, Silent};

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
    let mut scene = Scene::default();
    let mut files = Vec::new();
    progress.stage("read", recipe.inputs.len() as u64);
    for input in &recipe.inputs {
        let bytes = read_file(&input.path)?;
        files.push(input.path.clone());
        let part = obj::read(&input.path, &text::decode(&bytes), progress)?;
        if part.triangles.is_empty() {
            return Err(Error::input(&input.path, Place::File, "it has no triangles"));
        }
        merge::add(&mut scene, part, input, &recipe.settings)?;
        progress.advance(1);
    }
    Ok(Loaded { source: Source::Geometry(scene), files })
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
