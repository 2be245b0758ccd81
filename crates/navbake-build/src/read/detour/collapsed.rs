//! Takes out the polygons that have no area, and joins their neighbours to each other.
//!
//! Recast leaves some, with all their corners on one line, and Detour's paths go through them.
//! They have no inside to tell left from right by, so no later stage can use them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::patch::{Corner, Polygon, Side};

/// Each side, as the corner that starts it and the position that ends it.
pub fn sides(corners: &[Corner]) -> impl Iterator<Item = (Corner, DVec3)> {
    let ends = corners.iter().cycle().skip(1).map(|corner| corner.position);
    corners.iter().copied().zip(ends)
}

/// Twice the area seen from above, which is positive for Detour's winding.
pub fn signed_area(corners: &[Corner]) -> f64 {
    let offset = |position: DVec3| position - corners[0].position;
    sides(corners).map(|(start, end)| offset(start.position).cross(offset(end)).y).sum()
}

/// Whether a polygon is no wider than `rounding`.
pub fn is_collapsed(corners: &[Corner], rounding: f64) -> bool {
    let sides = || sides(corners).map(|(start, end)| [start.position.xz(), end.xz()]);
    let longest = sides().max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
    longest.is_none_or(|[from, to]| {
        let aside = |place: DVec2| (to - from).perp_dot(place - from).abs();
        sides().all(|[corner, _]| aside(corner) <= rounding * from.distance(to))
    })
}

/// The polygons that have not collapsed, numbered afresh.
pub fn dissolve(mut polygons: Vec<Polygon>, collapsed: &[bool]) -> Vec<Polygon> {
    let mut seen = vec![false; polygons.len()];
    for first in (0..polygons.len()).filter(|&index| collapsed[index]) {
        let rim = rim(&polygons, collapsed, first, &mut seen);
        close(&mut polygons, &rim);
    }
    let mut numbers = 0..;
    let side_into: Vec<Side> = (collapsed.iter())
        .map(|&gone| if gone { None } else { numbers.next() })
        .map(|number| number.map_or(Side::Wall, Side::Portal))
        .collect();
    for corner in polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
        if let Side::Portal(old) = corner.side {
            corner.side = side_into[old as usize];
        }
    }
    polygons.into_iter().zip(collapsed).filter(|(_, gone)| !**gone).map(|(it, _)| it).collect()
}

/// A side that leads out of a group of collapsed polygons.
struct Exit {
    ends: [DVec2; 2],
    side: Side,
}

/// The ways out of the collapsed polygons that are joined to `first`, unless it has been seen.
fn rim(polygons: &[Polygon], collapsed: &[bool], first: usize, seen: &mut [bool]) -> Vec<Exit> {
    let (mut rim, mut queue) = (Vec::new(), vec![first]);
    while let Some(index) = queue.pop() {
        if std::mem::replace(&mut seen[index], true) {
            continue;
        }
        for (Corner { position, side }, end) in sides(&polygons[index].corners) {
            match side {
                Side::Portal(other) if collapsed[other as usize] => queue.push(other as usize),
                Side::Wall => {}
                _ => rim.push(Exit { ends: [position.xz(), end.xz()], side }),
            }
        }
    }
    rim
}

/// Joins the exits that face each other across a line, wherever they overlap.
fn close(polygons: &mut [Polygon], rim: &[Exit]) {
    let Some(Exit { ends: [from, to], .. }) = rim.first() else { return };
    let along = |place: &DVec2| (place - from).dot(to - from);
    let mut stops: Vec<DVec2> = rim.iter().flat_map(|exit| exit.ends).collect();
    stops.sort_by(|a, b| along(a).total_cmp(&along(b)));
    stops.dedup();
    // Each exit as the gaps between stops that it covers, and whether it runs backwards.
    let spans = rim.iter().map(|exit| {
        let [a, b] = exit.ends.map(|end| stops.partition_point(|stop| along(stop) < along(&end)));
        (a.min(b)..a.max(b), a > b)
    });
    let mut facing = vec![[None; 2]; stops.len()];
    for (index, (gaps, backwards)) in spans.clone().enumerate() {
        gaps.for_each(|gap| facing[gap][usize::from(backwards)] = Some(index));
    }
    for (index, (gaps, backwards)) in spans.enumerate() {
        let Side::Portal(neighbour) = rim[index].side else { continue };
        // The neighbour's side runs the other way from the exit.
        let piece = |gap: usize| {
            let [own, across] = [backwards, !backwards].map(|way| facing[gap][usize::from(way)]);
            let side = match across.filter(|_| own == Some(index)).map(|exit| rim[exit].side) {
                Some(Side::Seam) if !stops[gap].cmpeq(stops[gap + 1]).any() => None,
                side => side.filter(|&side| side != rim[index].side),
            };
            (stops[gap + usize::from(!backwards)], side.unwrap_or(Side::Wall))
        };
        let pieces: Vec<_> =
            if backwards { gaps.map(piece).collect() } else { gaps.rev().map(piece).collect() };
        divide(&mut polygons[neighbour as usize].corners, rim[index].ends[1], &pieces);
    }
}

/// Replaces the side that begins at `start` with pieces, each given by its start.
fn divide(corners: &mut Vec<Corner>, start: DVec2, pieces: &[(DVec2, Side)]) {
    let Some(at) = corners.iter().position(|corner| corner.position.xz() == start) else { return };
    let Some((&(_, side), rest)) = pieces.split_first() else { return };
    let (from, to) = (corners[at].position, corners[(at + 1) % corners.len()].position);
    let corner = |&(place, side): &(DVec2, Side)| {
        let height = from.lerp(to, start.distance(place) / start.distance(to.xz())).y;
        Corner { position: DVec3::new(place.x, height, place.y), side }
    };
    corners[at].side = side;
    corners.splice(at + 1..at + 1, rest.iter().map(corner));
}
