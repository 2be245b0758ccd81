//! Points along a path that follow the ground.

use super::relax::Slack;
use super::{Navmesh, Path};
use crate::QueryError;
use crate::error::Result;

/// A step so small that it gives more points than this is a mistake.
const MAX_POINTS: f32 = 1e7;

impl Navmesh<'_> {
    /// Adds corners on the ground along each walked leg, at most `step` apart seen from above.
    ///
    /// A path has corners only where it turns, so without this a leg cuts through hills and stairs.
    /// A step that would give over ten million points is [`QueryError::InvalidArgument`].
    pub fn follow_ground(&self, path: &mut Path, step: f32) -> Result<()> {
        self.check_path(path)?;
        if !(step > 0.0 && step.is_finite() && path.length() / step <= MAX_POINTS) {
            return Err(QueryError::InvalidArgument);
        }
        let points = &mut path.spare_corners;
        points.clear();
        for (a, b) in path.corners.iter().zip(path.corners.iter().skip(1)) {
            points.push(*a);
            if a.link.is_some() {
                continue;
            }
            let (from, to) = (self.spot(a.location())?, self.point(b.position)?);
            let pieces = (from.point.distance(to) / step).ceil() as u32;
            let mut fractions =
                (1..pieces).map(|piece| f64::from(piece) / f64::from(pieces)).peekable();
            let mut add = |polygon, until| {
                while let Some(fraction) = fractions.next_if(|&fraction| fraction <= until) {
                    let spot = self.on_ground(polygon, from.point.lerp(to, fraction));
                    points.push(self.corner(spot, Slack::Loose));
                }
            };
            // A leg along barred ground keeps to the open side. One across it, found before a gate
            // was shut, still gets all its points.
            if self.trace(from, to, &mut add).wall.is_some() {
                self.unfiltered().trace(from, to, add);
            }
        }
        points.extend(path.corners.last());
        path.corners.clone_from(points);
        (path.cursor, path.sighted) = (0, 0);
        Ok(())
    }
}
