//! The blob of a navmesh.

use glam::{DVec3, Vec3Swizzles};
use hashbrown::HashSet;
use navbake_core::graph::{Edge, Graph};
use navbake_core::patch::Ground;
use navbake_core::plan::{Plan, SourceKind, Space};
use navbake_core::{Result, Up, check_limit};
use navbake_runtime::format::{
    self, Exit, OPEN_VERTEX, PORTAL_SIDE, STEEP_UNIT, STRIP_START, U16, VERTEX_MASK, Vertex, tag,
};
use rayon::prelude::*;
use zerocopy::IntoBytes;

use super::cells::Cells;
use super::frame::vertex;
use super::{Frame, Numbering, Writer};
use crate::applied;
use crate::arrange::Arranged;
use crate::grids::Grids;
use crate::mesh::{Polygon, Reach};
use crate::tables::{Crossing, Tables};

/// What a blob records of how its mesh was made.
#[derive(Debug, Clone, Copy)]
pub struct Provenance {
    pub kind: SourceKind,
    /// The highest step, in the input's units.
    pub climb: f64,
    /// How far the polygons keep from walls, in metres.
    pub radius: f64,
    pub reach: Reach,
    /// A grid map's width and height in cells.
    pub map_size: Option<[usize; 2]>,
}

/// The shapes of one grid's polygons. Indices are into its own vertices.
#[derive(Default)]
struct Shapes {
    vertices: Vec<Vertex>,
    rings: Vec<U16>,
    strips: Vec<U16>,
    /// How many corners and strip entries each polygon has.
    counts: Vec<[u32; 2]>,
    /// The data of each portal's exit.
    portals: Vec<u32>,
}

impl Shapes {
    fn new(polygons: &[Polygon], frame: &Frame, on_wall: &HashSet<[u64; 2]>) -> Result<Self> {
        let mut shapes = Self::default();
        let mut vertices = Numbering::default();
        let mut index = |position| {
            vertices.insert_full(frame.local(position).to_array().map(f32::to_bits)).0 as u16
        };
        // Corners come before the ground's other vertices, since paths read only those.
        for (start, end) in polygons.iter().flat_map(|polygon| polygon.sides()) {
            shapes
                .rings
                .push((index(start.position) | start.beyond.map_or(0, |_| PORTAL_SIDE)).into());
            if start.beyond.is_some() {
                let [left, right] = [end, start.position].map(|end| {
                    index(end) | if on_wall.contains(&place_key(end)) { 0 } else { OPEN_VERTEX }
                });
                shapes.portals.push(u32::from(left) | u32::from(right) << 16);
            }
        }
        for polygon in polygons {
            let strips = strips(&polygon.ground);
            shapes
                .strips
                .extend(strips.iter().map(|&(vertex, flag)| U16::new(index(vertex) | flag)));
            shapes.counts.push([polygon.corners.len(), strips.len()].map(|count| count as u32));
        }
        let limit = usize::from(VERTEX_MASK) + 1;
        check_limit("vertices in one grid (lower the grid size)", vertices.len(), limit)?;
        shapes.vertices =
            vertices.iter().map(|bits| vertex(bits.map(f32::from_bits).into())).collect();
        Ok(shapes)
    }
}

/// The ground's triangles as strips, which take half the room and half the work to search.
fn strips(ground: &Ground) -> Vec<(DVec3, u16)> {
    const RESTART: u32 = u32::MAX;
    if ground.triangles.is_empty() {
        return Vec::new();
    }
    let indices =
        meshopt::optimize_vertex_cache(ground.triangles.as_flattened(), ground.vertices.len());
    let strips =
        meshopt::stripify(&indices, ground.vertices.len(), RESTART).expect("its bound is its own");
    let entry = |(place, &index): (usize, &u32)| {
        (ground.vertices[index as usize], if place < 2 { STRIP_START } else { 0 })
    };
    strips
        .split(|&index| index == RESTART)
        .flat_map(|strip| strip.iter().enumerate().map(entry))
        .collect()
}

fn place_key(position: DVec3) -> [u64; 2] {
    position.xz().to_array().map(f64::to_bits)
}

/// The tables take the longest, so they are built only once the rest is known to fit the format.
pub fn navmesh(
    arranged: &Arranged,
    tables: impl FnOnce() -> Result<Tables>,
    plan: &Plan,
    provenance: Provenance,
) -> Result<Vec<u8>> {
    let Arranged { navmesh, frame, graph, grids, .. } = arranged;
    let polygons = navmesh.mesh().polygons();
    let (cells, shapes) =
        rayon::join(|| Cells::new(polygons, frame), || shapes(polygons, grids, frame));
    let shapes = shapes?;
    let mut first_vertex = vec![0];
    shapes.iter().for_each(|grid| {
        first_vertex.push(first_vertex[first_vertex.len() - 1] + grid.vertices.len() as u32)
    });

    let mut writer = Writer::default();
    writer.required(tag::MESH, &[header(arranged, plan, provenance, &cells)]);
    writer.shapes(&shapes);
    writer.steep(polygons);
    writer.unreached(&navmesh.unreached, plan.space);
    writer.classes(polygons, plan)?;
    writer.tables(graph, &exits(graph, &shapes), grids, |grid| first_vertex[grid], &tables()?);
    writer.required(tag::CELLS, &cells.cells);
    writer.required(tag::CANDIDATES, &cells.candidates);
    writer.required(tag::DIVIDERS, &cells.dividers);
    writer.required(tag::FLOORS, &cells.floors);
    writer.links(navmesh.links(), frame, plan.drops);

    writer.sources(polygons, navmesh.links());

    let mut settings = plan.settings.clone();
    settings.radius = Some(provenance.radius);
    settings.grid_size = Some(arranged.grid_size / plan.space.units_per_metre);
    writer
        .optional(tag::SETTINGS, &applied::record(&settings, provenance.kind, provenance.map_size));
    writer.finish()
}

fn shapes(polygons: &[Polygon], grids: &Grids, frame: &Frame) -> Result<Vec<Shapes>> {
    let on_wall: HashSet<[u64; 2]> = (polygons.iter().flat_map(|polygon| polygon.sides()))
        .filter(|(start, _)| start.beyond.is_none())
        .map(|(start, _)| place_key(start.position))
        .collect();
    let shapes = (0..grids.len()).into_par_iter().map(|grid| {
        let nodes = grids.nodes(grid);
        Shapes::new(&polygons[nodes.start as usize..nodes.end as usize], frame, &on_wall)
    });
    shapes.collect::<Vec<_>>().into_iter().collect()
}

fn exits(graph: &Graph<Crossing>, shapes: &[Shapes]) -> Vec<Exit> {
    let mut portals = shapes.iter().flat_map(|grid| grid.portals.iter().copied());
    let mut links = 0..;
    let exit = |(_, edge): (u32, &Edge<Crossing>)| {
        let (target, data) = match edge.data {
            Crossing::Portal { .. } => (edge.target, portals.next()),
            Crossing::Link { .. } => (edge.target | Exit::LINK, links.next()),
        };
        Exit { target: target.into(), data: data.expect("each edge is a portal or a link").into() }
    };
    graph.all_edges().map(exit).collect()
}

impl Writer {
    /// A byte for each polygon, unless none is steep.
    fn steep(&mut self, polygons: &[Polygon]) {
        let byte = |steepness: f64| ((steepness - 1.0) / f64::from(STEEP_UNIT)).ceil() as u8;
        let bytes: Vec<u8> = polygons.par_iter().map(|it| it.steepness().map_or(0, byte)).collect();
        if bytes.iter().any(|&byte| byte != 0) {
            self.optional(tag::STEEP, &bytes);
        }
    }

    fn unreached(&mut self, islands: &[(DVec3, f64)], space: Space) {
        let record = |&(at, area): &(DVec3, f64)| format::Unreached {
            at: space.to_input(at).map(Into::into),
            area: (area / space.units(1.0).powi(2)).into(),
        };
        if !islands.is_empty() {
            self.optional(tag::UNREACHED, &Vec::from_iter(islands.iter().map(record)));
        }
    }

    fn shapes(&mut self, shapes: &[Shapes]) {
        let mut first = [0, 0];
        let polygons: Vec<format::Polygon> =
            (shapes.iter().flat_map(|grid| &grid.counts).chain([&[0, 0]]))
                .map(|counts| {
                    let [first_corner, first_strip_entry] = first.map(u32::into);
                    first = [first[0] + counts[0], first[1] + counts[1]];
                    format::Polygon { first_corner, first_strip_entry }
                })
                .collect();
        self.required(tag::POLYGONS, &polygons);
        let joined =
            |part: fn(&Shapes) -> &[u8]| shapes.iter().map(part).collect::<Vec<_>>().concat();
        self.required(tag::VERTICES, &joined(|grid| grid.vertices.as_bytes()));
        self.required(tag::RINGS, &joined(|grid| grid.rings.as_bytes()));
        self.required(tag::STRIPS, &joined(|grid| grid.strips.as_bytes()));
    }
}

fn header(
    Arranged { navmesh, frame, .. }: &Arranged,
    plan: &Plan,
    Provenance { kind, climb, reach, .. }: Provenance,
    cells: &Cells,
) -> format::Mesh {
    let prices = || navmesh.mesh().polygons().iter().map(|polygon| plan.areas.price(polygon.area));
    let link_prices = (navmesh.links().iter())
        .map(|link| link.cost / link.from.position.xz().distance(link.to.position.xz()));
    let flags = [
        (plan.space.up == Up::Z, format::Mesh::Z_UP),
        (kind == SourceKind::Flat, format::Mesh::FLAT),
        (prices().any(|price| price != 1.0), format::Mesh::PRICED),
        (!plan.gates.is_empty(), format::Mesh::WIDE_GATES),
    ];
    let Reach { sideways, vertical } = reach;
    let step = climb.max(2.0 * plan.voxel.y).min(0.75 * vertical);
    let float = |value: f64| (value as f32).into();
    format::Mesh {
        origin: frame.origin.to_array().map(f64::into),
        min: vertex(frame.bounds[0]),
        max: vertex(frame.bounds[1]),
        flags: flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum::<u32>().into(),
        units_per_metre: float(plan.space.units_per_metre),
        step: float(step),
        reach: [sideways, vertical, 2.0 * vertical].map(float),
        least_cost: float(prices().chain(link_prices).fold(f64::INFINITY, f64::min)),
        cells_per_unit: cells.cells_per_unit.into(),
        cells: cells.counts.to_array().map(u32::into),
        cell_wrap: cells.wrap.to_array().map(u32::into),
        height_unit: cells.height_unit.into(),
        slope_unit: cells.slope_unit.into(),
    }
}
