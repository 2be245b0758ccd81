//! Detour tile sets: the MSET files that RecastDemo and server emulators write.

use std::path::Path;

use glam::DVec3;

use self::layout::{Connection, Poly, Tile, point};
use crate::patch::{Area, Corner, Ground, Imported, Patch, Polygon, Side};
use crate::{Error, LinkSpec, Place, Recipe, Result, Up};

mod borders;
mod layout;

/// The result of a step that leaves it to its caller to name the place.
type Checked<T> = std::result::Result<T, String>;

/// Reads a tile set as one patch for each tile.
pub fn read(path: &Path, bytes: &[u8], recipe: &Recipe) -> Result<Imported> {
    if recipe.settings.up != Up::Y {
        let cause = format!("{} is a Detour tile set, which is always y-up", path.display());
        return Err(Error::setting("up", cause));
    }
    let tiles = layout::split(path, bytes)?;
    let has_flags = tiles.iter().flat_map(|tile| tile.polys).any(|poly| poly.flags != 0);
    let filter = Filter { recipe, has_flags };
    let mut imported = Imported::default();
    for (tile, vertices) in tiles.iter().zip(borders::snapped_vertices(&tiles)) {
        let refuse = |cause| Error::input(path, Place::Item(tile.name()), cause);
        imported.patches.push(patch(tile, &vertices, &filter).map_err(refuse)?);
        for (index, connection) in tile.connections.iter().enumerate() {
            let link = link(tile, connection, &filter);
            let link = link.map_err(|cause| refuse(format!("connection {index} {cause}")))?;
            imported.connections.extend(link);
        }
        imported.climb = imported.climb.max(tile.header.climb.get().into());
    }
    imported.patches.retain(|patch| !patch.polygons.is_empty());
    if imported.patches.is_empty() {
        let why = if tiles.iter().all(|tile| tile.ground().is_empty()) {
            "has no polygons"
        } else {
            "has only polygons that `exclude_flags` or an unwalkable area leaves out"
        };
        return Err(Error::Empty { reason: format!("{} {why}", path.display()) });
    }
    Ok(imported)
}

/// Which polygons and connections are kept, and as what.
struct Filter<'a> {
    recipe: &'a Recipe,
    /// Detour's filter never enters a polygon with no flags. A set with none at all cannot have
    /// been used with that filter, so it is kept whole.
    has_flags: bool,
}

impl Filter<'_> {
    fn area(&self, poly: &Poly) -> Option<Area> {
        let flags = poly.flags.get();
        if flags & self.recipe.detour.exclude_flags != 0 || (flags == 0 && self.has_flags) {
            return None;
        }
        let areas = &self.recipe.areas;
        match areas.iter().rposition(|area| area.detour_ids.contains(&poly.area())) {
            Some(index) => areas[index].walkable.then_some(Area::Spec(index as u16)),
            None => Some(Area::Detour(poly.area())),
        }
    }
}

fn patch(tile: &Tile, vertices: &[DVec3], filter: &Filter) -> Checked<Patch> {
    let areas: Vec<_> = tile.ground().iter().map(|poly| filter.area(poly)).collect();
    let mut numbers = 0..;
    let side_into: Vec<Side> = (areas.iter())
        .map(|area| area.and_then(|_| numbers.next()).map_or(Side::Wall, Side::Portal))
        .collect();
    let polygon = |index, area| {
        let corners = corners(tile, index, vertices, &side_into)?;
        check_convex(&corners, tile.float_noise())?;
        Checked::Ok(Polygon { ground: ground(tile, index, &corners)?, corners, area })
    };
    let polygons = (areas.iter().enumerate())
        .filter_map(|(index, area)| Some((index, (*area)?)))
        .map(|(index, area)| polygon(index, area).map_err(|why| format!("polygon {index} {why}")))
        .collect::<Checked<_>>()?;
    Ok(Patch { polygons })
}

fn corners(tile: &Tile, index: usize, vertices: &[DVec3], into: &[Side]) -> Checked<Vec<Corner>> {
    let corner = |edge: layout::Edge| {
        let [from, to] = edge.ends.map(|vertex| vertices[vertex]);
        let side = match (edge.border(), edge.neighbour()) {
            (Some(border), _) if from[border.axis] == to[border.axis] => Side::Seam,
            (Some(_), _) => return Err("has a border side that is not along the border".into()),
            // Recast joins the two sides of a polygon that has collapsed.
            (None, Some(other)) if other != index => {
                let leads_back = |back: layout::Edge| {
                    back.neighbour() == Some(index) && back.ends == [edge.ends[1], edge.ends[0]]
                };
                if !tile.ground().get(other).is_some_and(|poly| poly.edges().any(leads_back)) {
                    return Err(format!("leads to polygon {other}, which does not lead back"));
                }
                into[other]
            }
            (None, _) => Side::Wall,
        };
        Ok(Corner { position: from, side })
    };
    tile.polys[index].edges().map(corner).collect()
}

/// Refuses a polygon that has corners clearly on both sides of one of its own sides.
fn check_convex(corners: &[Corner], noise: f64) -> Checked<()> {
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let side = to.position - from.position;
        let beyond = |sign: f64| {
            corners.iter().map(|corner| corner.position - from.position).any(|offset| {
                side.cross(offset).y * sign > noise * (side.length() + offset.length())
            })
        };
        if beyond(1.0) && beyond(-1.0) {
            return Err("is not convex".into());
        }
    }
    Ok(())
}

/// A detail mesh numbers its polygon's corners first, and then its own vertices.
fn ground(tile: &Tile, index: usize, corners: &[Corner]) -> Checked<Ground> {
    fn part<T>(all: &[T], first: u32, count: u8) -> Checked<&[T]> {
        let part = all.get(first as usize..).and_then(|rest| rest.get(..count.into()));
        part.ok_or_else(|| "has a detail mesh that lies outside the tile's".into())
    }
    let Some(detail) = tile.details.get(index) else { return Ok(Ground::default()) };
    let own = part(tile.detail_vertices, detail.first_vertex.get(), detail.vertices)?;
    let triangles = part(tile.detail_triangles, detail.first_triangle.get(), detail.triangles)?;
    if triangles.is_empty() {
        return Ok(Ground::default());
    }
    let vertices: Vec<_> =
        corners.iter().map(|c| c.position).chain(own.iter().map(point)).collect();
    let triangles: Vec<_> = triangles.iter().map(|&[a, b, c, _edge_flags]| [a, b, c]).collect();
    if vertices.len() > 255 {
        return Err(format!("has {} detail vertices, and the limit is 255", vertices.len()));
    }
    match triangles.iter().flatten().find(|&&vertex| usize::from(vertex) >= vertices.len()) {
        Some(vertex) => Err(format!("uses detail vertex {vertex} of {}", vertices.len())),
        None => Ok(Ground { vertices, triangles }),
    }
}

/// A connection with its radius, unless it is left out.
fn link(tile: &Tile, connection: &Connection, filter: &Filter) -> Checked<Option<(LinkSpec, f64)>> {
    let number = usize::from(connection.poly.get());
    let Some(poly) = tile.polys.get(number).filter(|_| number >= tile.ground().len()) else {
        return Err(format!("names polygon {number}, which is not an off-mesh polygon"));
    };
    let [from, to] = connection.ends.each_ref().map(point);
    let radius = f64::from(connection.radius.get());
    if !(layout::is_position(from) && layout::is_position(to) && layout::is_length(radius)) {
        return Err(format!("is out of range: from {from} to {to} with radius {radius}"));
    }
    let mut link = LinkSpec::new("off-mesh", from.into(), to.into());
    match filter.area(poly) {
        None => return Ok(None),
        Some(Area::Spec(index)) => {
            let area = &filter.recipe.areas[usize::from(index)];
            link.kind.clone_from(&area.name);
            link.cost = Some(from.distance(to) * area.cost);
        }
        Some(_) => {}
    }
    link.two_way = connection.is_two_way();
    link.id = (connection.user_id != 0).then(|| connection.user_id.to_string());
    Ok(Some((link, radius)))
}
