//! A locating cell's dividers: the sides of its largest polygons, as coarse lines.

use glam::DVec2;
use navbake_runtime::format::Divider;

/// A side's line in a cell: positive on the polygon's side.
pub type Line = [i8; 3];

/// The line of a side whose ends are in cells from the cell's least corner, if it touches the cell.
pub fn line(start: DVec2, end: DVec2) -> Option<Line> {
    const REACH: f64 = 0.501;
    let (start, end) = (start - 0.5, end - 0.5);
    let inward = (end - start).perp();
    let inward = inward / inward.abs().element_sum();
    let offset = -inward.dot(start.midpoint(end));
    let touches = offset.abs() <= REACH
        && start.min(end).max_element() <= REACH
        && start.max(end).min_element() >= -REACH;
    // A point's steps are rounded down, so it is taken to lie half a step farther on.
    let offset = 2.0 * offset + inward.element_sum() / 256.0;
    touches.then(|| {
        [inward.x, inward.y, offset].map(|part| (part.clamp(-1.0, 1.0) * 127.0).round() as i8)
    })
}

/// The dividers for as many of a cell's first polygons as fit, given each one's lines.
pub fn dividers(polygons: impl Iterator<Item = Vec<Line>>) -> Vec<Divider> {
    let (mut all, mut untold) = (Vec::<Divider>::new(), Divider::POLYGONS);
    for (lines, index) in polygons.zip(0..Divider::POLYGONS.count_ones()) {
        let mut more = all.clone();
        for line in lines {
            let is_same =
                |divider: &Divider| divider.line == line || divider.line == line.map(|part| -part);
            let place = more.iter().position(is_same).unwrap_or_else(|| {
                more.push(Divider { line, sides: 0 });
                more.len() - 1
            });
            more[place].sides |= if more[place].line == line { 0x01 } else { 0x10 } << index;
        }
        if more.len() <= Divider::MOST {
            (all, untold) = (more, untold & !(1 << index));
        }
    }
    if all.is_empty() && untold != Divider::POLYGONS {
        all.push(Divider::default());
    }
    // No point lies on both sides of a line.
    all.iter_mut().take(1).for_each(|first| first.sides |= untold * 0x11);
    all
}
