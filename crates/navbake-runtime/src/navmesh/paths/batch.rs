//! Many paths in one call.

use super::path::Path;
use super::write;
use crate::error::Result;
use crate::navmesh::locating::snap_ends;
use crate::navmesh::routing::{Lane, Router};
use crate::{Navmesh, Scratch};

/// How many routes are walked together.
const LANES: usize = 4;

/// The working memory of a batch.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    routers: [Router; LANES],
    path: Path,
}

impl Navmesh<'_> {
    /// Gives `take` what [`Self::find_path`] would find for each start and goal, in order.
    ///
    /// Several routes are walked together, so that their reads overlap. That saves time where the
    /// map is not in the processor's caches. Under a filter that bars anything they go one by one.
    pub fn find_paths(
        &self,
        ends: &[[[f32; 3]; 2]],
        scratch: &mut Scratch,
        mut take: impl FnMut(Result<&mut Path>),
    ) {
        self.find_abreast(ends, scratch.batch.get_or_insert_default(), &mut take);
    }

    /// Not generic, so that it is compiled once, and here.
    fn find_abreast(
        &self,
        ends: &[[[f32; 3]; 2]],
        Batch { routers, path }: &mut Batch,
        take: &mut dyn FnMut(Result<&mut Path>),
    ) {
        if self.filtered().is_some() {
            return ends
                .iter()
                .for_each(|&[from, to]| take(self.find_path(from, to, path).map(|()| &mut *path)));
        }
        let terrain = self.open();
        for ends in ends.chunks(LANES) {
            let mut pairs = ends.iter();
            let mut lanes = routers.each_mut().map(|router| {
                let [from, to] = pairs.next()?.map(|end| terrain.frame.point(end));
                let spots = from.and_then(|from| snap_ends(terrain, from, to?));
                Some(spots.map(|spots| Lane::new(terrain, router, spots)))
            });

            let mut walking = lanes.each_mut().map(|lane| lane.as_mut()?.as_mut().ok());
            while walking.iter().any(Option::is_some) {
                for lane in &mut walking {
                    lane.take_if(|lane| !lane.advance(terrain));
                }
            }
            for lane in lanes.into_iter().flatten() {
                path.clear();
                let bends = lane.and_then(|lane| lane.finish(terrain));
                take(
                    bends
                        .map(|bends| write(terrain, bends, &mut path.corners))
                        .map(|()| &mut *path),
                );
            }
        }
    }
}
