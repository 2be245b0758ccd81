//! Bakes a level, with its warnings as Python's.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};

use navbake::files::{check_not_input, check_writable};
use navbake_build::{
    self as build, MapFile, Options, Progress, Recipe, Settings, Up, Warning, is_world_file,
};
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::blob::{Blob, from_json};
use crate::errors::{BakeError, OrRaise, choice, unknown};
use crate::level::{self, Level};
use crate::threads::{self, Stop};
use crate::{Object, arrays};

/// Bake a level, and return its `Navmesh`, `RouteGraph` or `World`. Ctrl-C stops it.
///
/// `level` is a file as `navbake bake` takes it, a list of geometry files, `Triangles` or `Polygons`.
/// The result is also saved to `output`, if that is given. `agent` chooses among a map file's sizes.
/// `areas`, `links`, `gates` and `seeds` are added to a map file's own. `cache` is a folder that
/// keeps tiles between bakes.
///
/// The settings are a map file's keys, such as `radius=0.4`, `max_drop=4` or `up="z"`, and override
/// those. Whatever deserves a look is a `BakeWarning`.
#[pyfunction]
#[pyo3(signature = (
    level, output = None, *, agent = None, areas = None, links = None, gates = None, seeds = None,
    cache = None, **settings
))]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn bake<'py>(
    py: Python<'py>,
    level: Level,
    output: Option<PathBuf>,
    agent: Option<&str>,
    areas: Option<Object<'_>>,
    links: Option<Object<'_>>,
    gates: Option<Object<'_>>,
    seeds: Option<Object<'_>>,
    cache: Option<PathBuf>,
    settings: Option<Bound<'_, PyDict>>,
) -> PyResult<Object<'py>> {
    let files = if let Level::Files(files) = &level { &files[..] } else { &[] };
    let world = files.first().filter(|&file| files.len() == 1 && is_world_file(file));
    let mut recipe = recipe_of(if world.is_some() { &[] } else { files }, agent)?;
    recipe.areas.extend(level::each(areas, level::area)?);
    recipe.links.extend(level::each(links, level::link)?);
    recipe.gates.extend(level::each(gates, level::gate)?);
    if let Some(seeds) = seeds {
        recipe.seeds.extend(arrays::points("seeds", &seeds, false, |point| point)?);
    }
    for (key, value) in settings.into_iter().flatten() {
        set(&mut recipe.settings, &key.extract::<String>()?, &value)?;
    }
    if world.is_some() && recipe != Recipe::default() {
        return Err(PyValueError::new_err("a world takes no settings; bake its zones with them"));
    }
    if let Some(output) = &output {
        check_writable(output).map_err(|cause| PyOSError::new_err(format!("{cause:#}")))?;
    }

    let home = output.as_ref().or(world).map_or(Path::new("blob"), |path| path);
    let mut options = Options::default();
    options.cache = cache;
    let (sender, warnings) = mpsc::channel();
    let work = |stop: &Stop| {
        let progress = &Reporter { stop, warnings: sender };
        match (&level, world) {
            (_, Some(file)) => build::bake_world(file, home.parent().unwrap_or(home), progress),
            (Level::Files(_), _) => build::bake(&recipe, &options, progress),
            (Level::Triangles(it), _) => build::bake_triangles(it, &recipe, &options, progress),
            (Level::Polygons(it), _) => build::bake_polygons(it, &recipe, &options, progress),
        }
    };
    let poll = || warnings.try_iter().try_for_each(|warning| warn(py, &warning));
    let baked = threads::run_and_poll(py, work, poll)?.or_raise()?;

    let blob = Blob::checked(baked.bytes).or_raise()?;
    if let Some(output) = &output {
        let checked = check_not_input(output, files.iter().chain(&baked.files));
        checked.map_err(|cause| PyValueError::new_err(cause.to_string()))?;
        blob.save(py, output.clone())?;
    }
    blob.into_kind(py, home)
}

/// The recipe of a map file, or of plain files.
fn recipe_of(files: &[PathBuf], agent: Option<&str>) -> PyResult<Recipe> {
    let agents = match (files, files.iter().find(|file| MapFile::is_map_file(file))) {
        (_, None) if agent.is_none() => return Ok(Recipe::new(files)),
        (_, None) => return Err(PyValueError::new_err("agent names a size in a map file")),
        ([_], Some(file)) => MapFile::read(file).or_raise()?.agents,
        (_, Some(file)) => {
            return Err(BakeError::new_err(format!(
                "{}: a map file is baked alone",
                file.display()
            )));
        }
    };
    let names = agents.iter().filter_map(|it| it.name.as_deref());
    let chosen = match (agent, &agents[..]) {
        (None, [only]) => only,
        (None, _) => {
            let (file, names) = (files[0].display(), Vec::from_iter(names));
            return Err(PyValueError::new_err(format!("{file}: give agent= one of {names:?}")));
        }
        (Some(name), _) => {
            let found = agents.iter().find(|it| it.name.as_deref() == agent);
            found.ok_or_else(|| unknown("agent", name, names))?
        }
    };
    Ok(chosen.recipe.clone())
}

fn set(settings: &mut Settings, key: &str, value: &Object<'_>) -> PyResult<()> {
    let wrong =
        |what| move |_| PyTypeError::new_err(format!("{key} must be {what}, not {value:?}"));
    match key {
        "up" => settings.up = choice(key, &value.to_string(), &[("y", Up::Y), ("z", Up::Z)])?,
        "flip_winding" => {
            settings.flip_winding = value.extract().map_err(wrong("True or False"))?
        }
        _ => {
            let unknown = || format!("bake() got an unexpected keyword argument '{key}'");
            let number =
                settings.number_to_set(key).ok_or_else(|| PyTypeError::new_err(unknown()))?;
            *number = value.extract().map_err(wrong("a number"))?;
        }
    }
    Ok(())
}

struct Reporter<'a> {
    stop: &'a Stop,
    warnings: Sender<Warning>,
}

impl Progress for Reporter<'_> {
    fn warning(&self, warning: Warning) {
        // The receiver outlives the bake.
        let _ = self.warnings.send(warning);
    }

    fn is_cancelled(&self) -> bool {
        self.stop.is_set()
    }
}

fn warn(py: Python<'_>, warning: &Warning) -> PyResult<()> {
    let fields = from_json(py, serde_json::to_string(warning))?.cast_into::<PyDict>()?;
    let warning = py.import("navbake._errors")?.call_method("BakeWarning", (), Some(&fields))?;
    py.import("warnings")?.call_method1("warn", (warning,)).map(drop)
}
