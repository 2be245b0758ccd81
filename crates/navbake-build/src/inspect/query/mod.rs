//! Path queries as people write them, and their answers as JSON.
//!
//! Positions here are `f64`s in the level's coordinates. The runtime is asked in `f32`s from the
//! blob's origin, so that a level far away keeps its precision.

mod answer;
mod batch;
mod names;

use navbake_runtime::{Completion, Filter, Navmesh, Node, Path, QueryError, RouteGraph};

pub use self::answer::{Answer, Segment, Status, Way};
pub use self::batch::read_batch;
pub use self::names::{Barred, find_node, parse_point};
pub use super::network::{Map, area, from_level, to_level};

/// The two ends of a route.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Query {
    /// Positions on a navmesh.
    Points([[f64; 3]; 2]),
    /// Nodes of a route graph.
    Nodes([Node; 2]),
}

/// What to do beyond finding the route.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extras {
    /// Shorten the path as far as relaxing can.
    pub relax: bool,
    /// Go as near as possible to a goal that cannot be reached.
    pub partial: bool,
    /// Add points on the ground, this far apart.
    pub ground: Option<f32>,
    /// Give up to this many routes of a route graph in all.
    pub routes: usize,
}

impl Extras {
    /// Fills `path`, from positions that are measured as `mesh` measures them.
    #[inline]
    pub fn find_path(
        &self,
        mesh: &Navmesh<'_>,
        [from, to]: [[f32; 3]; 2],
        path: &mut Path,
    ) -> Result<Completion, QueryError> {
        let completion = if self.partial {
            mesh.find_partial_path(from, to, path)?
        } else {
            mesh.find_path(from, to, path).map(|()| Completion::Complete)?
        };
        if self.relax {
            mesh.relax(path, u32::MAX)?;
        }
        if let Some(step) = self.ground {
            mesh.follow_ground(path, step)?;
        }
        Ok(completion)
    }
}

impl<'a> Map<'a> {
    /// The same map under a filter from [`Barred::filter`].
    pub fn under(self, filter: Option<&'a Filter>) -> Result<Self, QueryError> {
        match (self, filter) {
            (Self::Mesh(mesh), Some(filter)) => mesh.with_filter(filter).map(Self::Mesh),
            _ => Ok(self),
        }
    }

    /// Answers a query. No route is an answer; a damaged blob is an error.
    pub fn answer(&self, query: Query, extras: &Extras) -> Result<Answer<'a>, QueryError> {
        match (self, query) {
            (Self::Mesh(mesh), Query::Points(ends)) => walk(mesh, ends, extras),
            (Self::Routes(routes), Query::Nodes(ends)) => travel(routes, ends, extras),
            _ => Err(QueryError::InvalidArgument),
        }
    }
}

fn walk<'a>(
    mesh: &Navmesh<'a>,
    ends: [[f64; 3]; 2],
    extras: &Extras,
) -> Result<Answer<'a>, QueryError> {
    let (ends, mut path) = (ends.map(|end| from_level(mesh, end)), Path::new());
    match extras.find_path(mesh, ends, &mut path) {
        Ok(Completion::Complete) => Answer::of_path(mesh, &path, Status::Complete),
        Ok(_) => Answer::of_path(mesh, &path, Status::Partial),
        Err(QueryError::Unreachable) => Answer::of_path(mesh, &path, Status::Unreachable),
        Err(QueryError::OffMesh) => {
            // Ground that is barred is still ground, so the ends are looked for with nothing shut.
            let nothing_shut = Filter::new(mesh);
            let open = mesh.with_filter(&nothing_shut)?;
            let ends = ["from", "to"].into_iter().zip(ends);
            let off_mesh = ends.filter(|&(_, end)| open.locate(end).is_err()).map(|(name, _)| name);
            let answer = Answer::of_path(mesh, &path, Status::OffMesh)?;
            Ok(Answer { off_mesh: off_mesh.collect(), ..answer })
        }
        Err(error) => Err(error),
    }
}

fn travel<'a>(
    routes: &RouteGraph<'a>,
    [from, to]: [Node; 2],
    extras: &Extras,
) -> Result<Answer<'a>, QueryError> {
    let found = match routes.cheapest_routes(from, to, extras.routes.max(1)) {
        Err(QueryError::Unreachable) => Vec::new(),
        found => found?,
    };
    let mut answers = found.iter().map(|route| Answer::of_route(routes, route));
    let mut best =
        answers.next().unwrap_or_else(|| Answer::of_route(routes, &Default::default()))?;
    if let Way::Route { alternatives, .. } = &mut best.way {
        *alternatives = answers.collect::<Result<_, _>>()?;
    }
    Ok(best)
}
