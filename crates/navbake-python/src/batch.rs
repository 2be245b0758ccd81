//! Many queries in one call, on all cores. One with no answer is marked, and raises nothing.

use std::ops::Range;

use navbake_runtime::{Completion, Navmesh, Path, QueryError, RayOutcome};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{self, Rows};
use crate::errors::OrRaise;
use crate::navmesh::{Workspace, with_workspace};
use crate::points::to_level;
use crate::threads::{self, Stop};
use crate::{Object, record};

/// The most queries between two looks at Ctrl-C.
const CHUNK: usize = 256;
/// A map of fewer polygons stays in the processor's caches, where walking together gains nothing.
const LARGE_MAP: u32 = 50_000;
const NOWHERE: [f32; 3] = [f32::NAN; 3];

/// As `navbake.Status`.
#[derive(Clone, Copy)]
enum Status {
    Complete,
    Partial,
    Unreachable,
    OffMesh,
    OutOfBudget,
}

/// Starts and goals. A single one serves for every pair.
pub struct Pairs {
    ends: [Vec<[f32; 3]>; 2],
    count: usize,
}

impl Pairs {
    pub fn new(mesh: &Navmesh<'_>, starts: &Object<'_>, goals: &Object<'_>) -> PyResult<Self> {
        let ends =
            [arrays::positions(mesh, "starts", starts)?, arrays::positions(mesh, "goals", goals)?];
        match ends.each_ref().map(Vec::len) {
            [count, 1] | [1, count] => Ok(Self { ends, count }),
            [count, goals] if count == goals => Ok(Self { ends, count }),
            [starts, goals] => Err(PyValueError::new_err(format!(
                "there are {starts} starts and {goals} goals; give as many of each, or one of either"
            ))),
        }
    }

    fn get(&self, index: usize) -> [[f32; 3]; 2] {
        self.ends.each_ref().map(|points| points[index.min(points.len() - 1)])
    }
}

/// Shares out `0..count`, and gives each share's result in order.
fn in_chunks<T: Send>(
    count: usize,
    stop: &Stop,
    work: impl Fn(Range<usize>, &mut Workspace) -> Result<T, QueryError> + Sync,
) -> Result<Vec<T>, QueryError> {
    let size = (count / (8 * rayon::current_num_threads())).clamp(1, CHUNK);
    let firsts = (0..count).into_par_iter().step_by(size).filter(|_| !stop.is_set());
    firsts
        .map(|first| with_workspace(|space| work(first..count.min(first + size), space)))
        .collect()
}

/// An answer for each index, or `missing` where a position is off the navmesh.
fn each<T: Copy + Send + Sync>(
    py: Python<'_>,
    count: usize,
    missing: T,
    query: impl Fn(usize, &mut Workspace) -> Result<T, QueryError> + Sync,
) -> PyResult<Vec<T>> {
    let answer = |index, space: &mut Workspace| match query(index, space) {
        Err(QueryError::OffMesh) => Ok(missing),
        answer => answer,
    };
    let chunk = |range: Range<usize>, space: &mut Workspace| -> Result<Vec<T>, _> {
        range.map(|index| answer(index, space)).collect()
    };
    threads::run(py, |stop| in_chunks(count, stop, chunk).map(|all| all.concat()))?.or_raise()
}

pub fn closest_points<'py>(mesh: &Navmesh<'_>, points: &Object<'py>) -> PyResult<Rows<'py>> {
    let (py, points) = (points.py(), arrays::positions(mesh, "points", points)?);
    let found =
        each(py, points.len(), NOWHERE, |at, _| Ok(mesh.closest_point(points[at])?.position));
    arrays::of_positions(py, mesh, found?.into_iter())
}

pub fn are_reachable<'py>(
    py: Python<'py>,
    mesh: &Navmesh<'_>,
    pairs: &Pairs,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let answers = each(py, pairs.count, false, |index, space| {
        let [start, goal] = pairs.get(index).map(|end| mesh.locate_agent(end));
        mesh.reachable_by_search(start?.polygon, goal?.polygon, &mut space.scratch)
    });
    Ok(answers?.into_pyarray(py))
}

pub fn raycasts<'py>(py: Python<'py>, mesh: &Navmesh<'_>, pairs: &Pairs) -> PyResult<Object<'py>> {
    let rays = each(py, pairs.count, (false, f32::NAN, NOWHERE), |index, _| {
        let [start, goal] = pairs.get(index);
        let ray = mesh.raycast(mesh.locate_agent(start)?, goal)?;
        Ok((ray.outcome == RayOutcome::Clear, ray.fraction, ray.end.position))
    })?;
    let clear = PyArray1::from_iter(py, rays.iter().map(|ray| ray.0));
    let fractions = PyArray1::from_iter(py, rays.iter().map(|ray| f64::from(ray.1)));
    record!(
        py,
        Rays(clear, fractions, arrays::of_positions(py, mesh, rays.iter().map(|ray| ray.2))?)
    )
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub partial: bool,
    pub costs: bool,
}

/// All of one path but its points.
struct Summary {
    status: Status,
    corners: u32,
    length: f32,
    cost: f32,
}

type Chunk = (Vec<Summary>, Vec<[f32; 3]>);

/// Adds a query's outcome to a chunk. `found` has the path, unless there is none.
fn note(
    mesh: &Navmesh<'_>,
    wanted: Wanted,
    found: Result<(Completion, &Path), QueryError>,
    (summaries, points): &mut Chunk,
) -> Result<(), QueryError> {
    let (outcome, path) =
        (found.map(|(completion, _)| completion), found.ok().map(|(_, path)| path));
    let status = match outcome {
        Ok(Completion::Complete) => Status::Complete,
        Ok(Completion::OutOfBudget) | Err(QueryError::OutOfBudget) => Status::OutOfBudget,
        Ok(_) => Status::Partial,
        Err(QueryError::Unreachable) => Status::Unreachable,
        Err(QueryError::OffMesh) => Status::OffMesh,
        Err(error) => return Err(error),
    };
    summaries.push(Summary {
        status,
        corners: path.map_or(0, |path| path.corners().len() as u32),
        length: path.map_or(f32::NAN, Path::length),
        cost: path.filter(|_| wanted.costs).map_or(Ok(f32::NAN), |path| mesh.cost(path))?,
    });
    points.extend(path.into_iter().flat_map(Path::points));
    Ok(())
}

fn find_chunk(
    mesh: &Navmesh<'_>,
    ends: &[[[f32; 3]; 2]],
    wanted: Wanted,
    Workspace { path, scratch }: &mut Workspace,
) -> Result<Chunk, QueryError> {
    let mut chunk = (Vec::with_capacity(ends.len()), Vec::new());
    if !wanted.partial && mesh.polygon_count() >= LARGE_MAP {
        let mut outcome = Ok(());
        mesh.find_paths(ends, scratch, |path| {
            let found = path.map(|path| (Completion::Complete, &*path));
            outcome = outcome.and(note(mesh, wanted, found, &mut chunk));
        });
        return outcome.map(|()| chunk);
    }
    for &[start, goal] in ends {
        let completion = match wanted.partial {
            true => mesh.find_partial_path(start, goal, path),
            false => mesh.find_path(start, goal, path).map(|()| Completion::Complete),
        };
        note(mesh, wanted, completion.map(|it| (it, &*path)), &mut chunk)?;
    }
    Ok(chunk)
}

/// Every chunk's points, end to end. Touching new memory is much of the work, so that is shared too.
fn join(origin: [f64; 3], chunks: &[Chunk]) -> Vec<[f64; 3]> {
    let mut all = vec![[0.0; 3]; chunks.iter().map(|(_, points)| points.len()).sum()];
    let mut rest = &mut all[..];
    let shares = Vec::from_iter(chunks.iter().flat_map(|(_, it)| rest.split_off_mut(..it.len())));
    shares.into_par_iter().zip(chunks).for_each(|(share, (_, points))| {
        share.iter_mut().zip(points).for_each(|(to, &from)| *to = to_level(origin, from));
    });
    all
}

pub fn find_paths<'py>(
    py: Python<'py>,
    mesh: &Navmesh<'_>,
    pairs: &Pairs,
    wanted: Wanted,
) -> PyResult<Object<'py>> {
    let chunk = |range: Range<usize>, space: &mut Workspace| {
        find_chunk(mesh, &Vec::from_iter(range.map(|index| pairs.get(index))), wanted, space)
    };
    let found = threads::run(py, |stop| {
        in_chunks(pairs.count, stop, chunk).map(|chunks| (join(mesh.origin(), &chunks), chunks))
    });
    let (points, chunks) = found?.or_raise()?;

    let summaries = || chunks.iter().flat_map(|(summaries, _)| summaries);
    let column =
        |of: fn(&Summary) -> f32| PyArray1::from_iter(py, summaries().map(|it| f64::from(of(it))));
    let ends = summaries().scan(0, |end, summary| {
        *end += i64::from(summary.corners);
        Some(*end)
    });
    record!(
        py,
        Paths(
            PyArray1::from_iter(py, summaries().map(|it| it.status as u8)),
            column(|it| it.length),
            wanted.costs.then(|| column(|it| it.cost)),
            arrays::rows(py, points)?,
            PyArray1::from_iter(py, std::iter::once(0).chain(ends)),
        )
    )
}
