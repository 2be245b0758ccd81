//! Asks a blob everything, and keeps no answer. The allocation test and the fuzzer use it too.

use std::hint::black_box;

use navbake_runtime::{
    Filter, LinkId, Location, Navmesh, Obstacle, Path, Route, RouteGraph, Scratch, Surroundings,
};

/// A filter that bars every other gate, area and link kind, and has a few obstacles.
pub fn strict_filter(mesh: &Navmesh) -> Filter {
    let mut filter = Filter::new(mesh);
    mesh.gate_names().step_by(2).take(8).for_each(|name| _ = filter.shut_gate(mesh, name, true));
    for name in mesh.area_names().skip(1).step_by(2).take(8) {
        _ = filter.forbid_area(mesh, name, true);
    }
    for name in mesh.link_kinds().step_by(2).take(8) {
        _ = filter.forbid_link_kind(mesh, name, true);
    }
    _ = filter.set_flags(mesh, u16::MAX, 2);
    for [at, _] in (0..6).filter_map(|number| pair(mesh, number)) {
        let obstacle = Obstacle::Cylinder { base: at.position, radius: 1.0, height: 2.0 };
        _ = filter.add_obstacle(mesh, obstacle);
    }
    filter
}

/// The middles of two polygons that a number chooses.
pub fn pair(mesh: &Navmesh, number: u32) -> Option<[Location; 2]> {
    let centre = |prime: u32| {
        let index = number.wrapping_mul(prime).checked_rem(mesh.polygon_count())?;
        mesh.centre(mesh.polygon(index)?).ok()
    };
    Some([centre(7919)?, centre(104_729)?])
}

/// `size` serves as every radius and step.
pub fn navmesh(
    mesh: &Navmesh,
    [from, to]: [Location; 2],
    size: f32,
    path: &mut Path,
    scratch: &mut Scratch,
) {
    let (polygon, position) = (from.polygon, from.position);
    _ = black_box((
        mesh.locate(position),
        mesh.closest_point(position),
        mesh.ground_height(position),
    ));
    _ = black_box((
        mesh.closest_point_on(polygon, to.position),
        mesh.bounds(),
        mesh.grid_of(polygon),
    ));
    _ = black_box((mesh.area_of(polygon), mesh.link(LinkId(polygon.index() % 4))));
    _ = black_box((mesh.detour_polygon(polygon), mesh.link_flags(LinkId(polygon.index() % 4))));
    _ = black_box(mesh.gates_of(polygon).map(Iterator::last));
    _ = black_box(mesh.sides(polygon).map(Iterator::last));
    _ = black_box(mesh.ground_triangles(polygon).map(Iterator::last));

    _ = black_box((mesh.next_hop(polygon, to.polygon), mesh.reachable(polygon, to.polygon)));
    _ = black_box(mesh.corridor(polygon, to.polygon).map(Iterator::last));
    _ = black_box(mesh.reachable_by_search(polygon, to.polygon, scratch));
    for last in [None, Some(polygon), Some(to.polygon)] {
        _ = black_box(mesh.steer(position, last, to, scratch));
    }

    let mut fraction = 0.0;
    let random = || {
        fraction = (fraction + 0.618) % 1.0;
        fraction
    };
    _ = black_box((mesh.random_point(from, size, random), mesh.nearest_wall(from, size, scratch)));
    _ = black_box((mesh.raycast(from, to.position), mesh.move_along(from, to.position, scratch)));

    let ends = [[position, to.position], [to.position, position]];
    mesh.find_paths(&ends, scratch, |path| _ = black_box(path));
    for source in 0..4 {
        _ = black_box(match source {
            0 => mesh.find_path(position, to.position, path),
            1 => mesh.find_path_between(from, to, path),
            2 => mesh.find_partial_path(position, to.position, path).map(drop),
            _ => mesh.path_from_points(&[position, to.position, position], path),
        });
        _ = black_box((mesh.relax(path, u32::MAX), mesh.cost(path)));
        _ = black_box(mesh.segments(path).map(Iterator::last));
        // A step that is too short for a path's length gives as many points as it is allowed to.
        let step = if size > 0.0 { size.max(path.length() / 100.0) } else { size };
        _ = black_box((mesh.follow_ground(path, step), mesh.relax(path, u32::MAX)));
    }
}

/// What [`navmesh`] leaves out: walking distances, and room for a large body.
pub fn monster(
    mesh: &Navmesh,
    [from, to]: [Location; 2],
    size: f32,
    path: &mut Path,
    scratch: &mut Scratch,
) {
    let mut found = Surroundings::new();
    _ = black_box((mesh.surroundings(from, size, &mut found), mesh.distance_within(&found, to)));
    _ = black_box(mesh.nearest_target(from, &[to], size, scratch));
    _ = black_box(mesh.flee(from, &[to], size, scratch));
    _ = black_box(mesh.random_point_anywhere(from, || 0.618, scratch));
    _ = black_box((mesh.locate_agent(from.position), mesh.make_room(from, size, scratch)));
    _ = black_box((
        mesh.find_path_between(from, to, path),
        mesh.keep_clear(path, size / 3.0, scratch),
    ));
}

/// Asks about two nodes that a number chooses.
pub fn route_graph(graph: &RouteGraph, number: u32) -> Option<()> {
    let node = |prime: u32| graph.node(number.wrapping_mul(prime).checked_rem(graph.node_count())?);
    let (from, to) = (node(7919)?, node(104_729)?);
    _ = black_box((graph.id(from).map(|id| graph.find(id)), graph.position(from)));
    _ = black_box((graph.legs_from(from).map(Iterator::last), graph.next_hop(from, to)));
    _ = black_box((graph.reachable(from, to), graph.find_route(from, to, &mut Route::new())));
    _ = black_box(graph.cheapest_routes(from, to, 4));
    Some(())
}
