//! A position that is only just on barred ground.
//!
//! Barred ground may be walked off on any side. So an agent that leans on a door, or that rounding
//! has put over a border, must first be put back on its own side, as one beside a wall is.

use crate::navmesh::point::Spot;
use crate::navmesh::scratch::Found;
use crate::navmesh::terrain::{Passable, Terrain};

/// In metres, how far rounding may have put a position over a border.
const GRAZE: f32 = 0.01;
/// In square metres, open ground that is sealed off and smaller than this is nobody's side.
const CRANNY: f32 = 1.0;

/// The nearest open ground if a spot only leans on what bars it, and else the spot itself.
#[inline]
pub fn stand_clear(terrain: Terrain<impl Passable>, spot: Spot) -> Spot {
    if terrain.is_barred(spot.polygon) { nearest_open(terrain, spot) } else { spot }
}

#[cold]
fn nearest_open(terrain: Terrain<impl Passable>, spot: Spot) -> Spot {
    let margin = if terrain.is_by_solid(spot.polygon) { terrain.agent_radius() } else { 0.0 };
    let mut least = margin.max(GRAZE * terrain.frame.metre()).max(terrain.frame.tolerance());
    let (mut barred, mut nearest) = (Found::new(spot.polygon), spot);
    while let Some(polygon) = barred.next() {
        for portal in terrain.portals(polygon).filter(|it| it.link().is_none()) {
            let (point, beyond) = (portal.nearest(spot.point), portal.polygon());
            if point.distance(spot.point) >= least {
                continue;
            }
            if !terrain.is_barred(beyond) {
                (least, nearest) = (point.distance(spot.point), terrain.on_ground(beyond, point));
            } else {
                barred.add(beyond);
            }
        }
    }
    if nearest.polygon == spot.polygon || is_cranny(terrain, nearest.polygon) {
        spot
    } else {
        nearest
    }
}

/// Whether a polygon is part of a sealed scrap of ground, in which nobody should be left.
fn is_cranny(terrain: Terrain<impl Passable>, polygon: u32) -> bool {
    let (mut found, mut area) = (Found::new(polygon), 0.0);
    let most = CRANNY * terrain.frame.metre().powi(2);
    while let Some(polygon) = found.next().filter(|_| area < most) {
        let middle = terrain.middle(polygon).point;
        let sides = terrain.edges(polygon);
        area += sides.map(|it| (it.start - middle).cross(it.end - middle) / 2.0).sum::<f32>();
        terrain.open_exits(polygon).for_each(|exit| found.add(exit.target()));
    }
    area < most && !found.is_full()
}
