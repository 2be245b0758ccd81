//! Whole paths: from a route to corners, and what can then be done with those.

mod batch;
mod berth;
mod ground;
mod partial;
mod path;
mod polyline;
mod relax;

pub(super) use self::batch::Batch;
pub use self::partial::Completion;
pub use self::path::{Corner, Path, Segment};
use super::locating::snap_ends;
use super::locating::{admit, beside_obstacles};
use super::point::Spot;
use super::routing::{Bend, StraightWalk};
use super::terrain::{Passable, Terrain, on_terrain};
use super::{LinkId, Location, Navmesh};
use crate::error::Result;

impl<'a> Navmesh<'a> {
    /// Fills `path` with the corners from one position to another. After an error it is empty.
    ///
    /// Both ends are moved onto the ground, within reach. The path is straight if the goal is in
    /// sight and no way costs less, and exactly the cheapest within the [exact range](Self::with_exact_range).
    /// Otherwise it follows the tables, and goes round what the filter bars.
    pub fn find_path(&self, from: [f32; 3], to: [f32; 3], path: &mut Path) -> Result<()> {
        refill(path, |path| {
            let (from, to) = (self.parts.frame.point(from)?, self.parts.frame.point(to)?);
            on_terrain!(self, |terrain| connect(terrain, snap_ends(terrain, from, to)?, path))
        })
    }

    /// As [`Self::find_path`], for ends that are already located.
    pub fn find_path_between(&self, from: Location, to: Location, path: &mut Path) -> Result<()> {
        refill(path, |path| {
            on_terrain!(self, |terrain| {
                connect(
                    terrain,
                    [admit(terrain, from)?, beside_obstacles(terrain, admit(terrain, to)?)],
                    path,
                )
            })
        })
    }

    /// As [`Self::find_path`], but where the goal cannot be reached, goes as near as it can.
    pub fn find_partial_path(
        &self,
        from: [f32; 3],
        to: [f32; 3],
        path: &mut Path,
    ) -> Result<Completion> {
        refill(path, |path| {
            let (from, to) = (self.parts.frame.point(from)?, self.parts.frame.point(to)?);
            on_terrain!(self, |terrain| partial::find(terrain, from, to, path))
        })
    }

    /// Fills `path` from any polyline that can be walked, such as a wall-follower's, to be relaxed.
    ///
    /// Each point is moved onto the ground, within reach. A leg that is not clear is
    /// [`Blocked`](crate::QueryError::Blocked). After an error the path is empty.
    pub fn path_from_points(&self, points: &[[f32; 3]], path: &mut Path) -> Result<()> {
        refill(path, |path| on_terrain!(self, |terrain| polyline::fill(terrain, points, path)))
    }

    /// Shortens a path by looking at up to `budget` corners, and says whether it is finished.
    ///
    /// A later call goes on where this one stopped, and the path is valid in between. The ends and
    /// the links stay, the cost never rises, and every leg can be walked.
    pub fn relax(&self, path: &mut Path, budget: u32) -> Result<bool> {
        self.check_path(path)?;
        on_terrain!(self, |terrain| relax::relax(terrain, path, budget))
    }

    /// Adds corners on the ground along each walked leg, at most `step` apart seen from above.
    ///
    /// A path has corners only where it turns, so without this a leg cuts through hills and stairs.
    /// A step that would give over ten million points is
    /// [`InvalidArgument`](crate::QueryError::InvalidArgument).
    pub fn follow_ground(&self, path: &mut Path, step: f32) -> Result<()> {
        self.check_path(path)?;
        on_terrain!(self, |terrain| ground::follow_ground(terrain, path, step))
    }

    /// A path's walks and links, in order.
    pub fn segments(&self, path: &Path) -> Result<impl Iterator<Item = Segment<'a>>> {
        self.check_path(path)?;
        let leaving = path.corners.split_last().map_or(&[][..], |(_, rest)| rest);
        let mut end = 0;
        Ok(leaving.chunk_by(|a, b| a.link.is_none() && b.link.is_none()).map(move |run| {
            let link = run.first().and_then(|corner| self.link(corner.link?));
            end += run.len();
            Segment {
                kind: link.map_or("walk", |link| link.kind),
                start: end - run.len(),
                end,
                link,
            }
        }))
    }

    /// A path's cost: each length along the ground times its area's cost, and each link's own.
    pub fn cost(&self, path: &Path) -> Result<f32> {
        cost_along(self.open(), &path.corners)
    }

    fn check_path(&self, path: &Path) -> Result<()> {
        path.corners.first().map_or(Ok(()), |it| self.parts.frame.index(it.polygon).map(drop))
    }
}

/// Empties a path and fills it. After an error it is empty again.
#[inline]
fn refill<T>(path: &mut Path, fill: impl FnOnce(&mut Path) -> Result<T>) -> Result<T> {
    path.clear();
    fill(path).inspect_err(|_| path.clear())
}

/// Fills a path with the corners between two spots.
fn connect(terrain: Terrain<impl Passable>, ends: [Spot; 2], path: &mut Path) -> Result<()> {
    write(terrain, path.router.path(terrain, ends)?, &mut path.corners);
    Ok(())
}

#[inline]
fn write(terrain: Terrain<impl Passable>, bends: &[Bend], corners: &mut Vec<Corner>) {
    corners.clear();
    corners.extend(bends.iter().map(|&Bend { spot, link, slack, .. }| Corner {
        link: link.map(LinkId),
        ..Corner::new(terrain, spot, slack)
    }));
}

fn cost_along(terrain: Terrain<impl Passable>, corners: &[Corner]) -> Result<f32> {
    let terrain = terrain.open();
    let mut total = 0.0;
    for [a, b] in corners.array_windows() {
        let (from, to) = (terrain.spot(a.location())?, terrain.spot(b.location())?);
        total += f64::from(match a.link {
            Some(link) => terrain.links.get(link.0)?.cost.get(),
            None => StraightWalk::new(terrain, from, to.point).cost(),
        });
    }
    Ok(total as f32)
}
