use super::*;

#[test]
fn a_start_that_is_the_goal_is_one_corner() {
    for map in room().bakes() {
        let here = map.locate([5.0, 0.0, 5.0]);
        let path = map.relaxed([5.0, 0.0, 5.0], [5.0, 0.0, 5.0]);
        assert_eq!((path.corners().len(), path.length(), map.kinds(&path).len()), (1, 0.0, 0));
        let steering = map.mesh().steer(here.position, None, here, &mut Scratch::new()).unwrap();
        assert_eq!((steering.target, steering.corner), (Target::Goal, here.position));
    }
}

#[test]
fn steering_crosses_a_thin_dear_strip_at_any_angle_and_does_not_creep_along_it() {
    for width in [0.002, 0.02, 0.1, 0.5] {
        let level = Level::new().floor([0.0, 0.0, 20.0, 70.0], 0.0);
        let map = level.area("stream", 3.0, [10.0, -1.0, -1.0], [10.0 + width, 1.0, 71.0]).bake();
        let (mesh, mut scratch) = (map.mesh().with_exact_range(0.0).unwrap(), Scratch::new());
        for z in (4..68).step_by(7) {
            let [mut agent, goal] =
                [[8.0, 0.0, 2.0], [13.0, 0.0, z.into()]].map(|it| map.locate(it));
            let mut short_steps = 0;
            let arrives = (0..200).any(|_| {
                let next =
                    mesh.steer(agent.position, Some(agent.polygon), goal, &mut scratch).unwrap();
                short_steps +=
                    u32::from(Vec3::from(next.corner).distance(agent.position.into()) < 0.4);
                (agent.polygon, agent.position) = (next.polygon, next.corner);
                next.target == Target::Goal
            });
            // One short step crosses the strip, and one may lead to a corner of it.
            assert!(arrives && short_steps <= 2, "{width} m, {goal:?}: {short_steps} short steps");
        }
    }
}

#[test]
fn a_line_along_a_wall_and_along_portals_has_no_corner() {
    for map in Level::new().floor([0.0, 0.0, 150.0, 60.0], 0.0).bakes() {
        for z in [0.0, TILE] {
            assert_eq!(map.path([2.0, 0.0, z], [148.0, 0.0, z]).corners().len(), 2);
            assert_eq!(map.path([3.0 * TILE, 0.0, z], [TILE, 0.0, z]).corners().len(), 2);
        }
    }
}

#[test]
fn a_long_snake_is_walked_to_its_end() {
    const TURNS: usize = 3000;
    let rows = ["......", "@@@@@.", "......", ".@@@@@"].repeat(TURNS / 2);
    let bytes = bake_grid(&rows.into_iter().map(String::from).collect::<Vec<_>>(), |_| ());
    let (mut path, end) = (Path::new(), [0.5, 0.0, 2.0 * TURNS as f32 - 0.5]);
    open(&bytes).find_path([0.5, 0.0, 0.5], end, &mut path).unwrap();
    assert_eq!(path.corners().len(), 2 * TURNS + 1);
    assert_near(path.length(), TURNS as f32 * (17_f32.sqrt() + 1.0), 1.0);
}

#[test]
fn a_sealed_room_and_a_detached_platform_are_unreachable() {
    let walls = [[10.0, 10.0, 20.0, 10.3], [10.0, 10.0, 10.3, 20.0]];
    let level = walls.into_iter().fold(room(), |level, wall| level.block(wall, 0.0, 3.0));
    for map in level.floor([12.0, 1.0, 19.0, 8.0], 5.0).bakes() {
        for (goal, short) in [([15.0, 0.0, 13.0], 3.75), ([15.0, 5.0, 4.0], 5.0)] {
            assert_eq!(map.try_path([2.0, 0.0, 2.0], goal).err(), Some(QueryError::Unreachable));
            let (start, mut path) = (map.at([2.0, 0.0, 2.0]), Path::new());
            let found = map.mesh().find_partial_path(start, map.at(goal), &mut path);
            assert_eq!(found, Ok(Completion::Partial));
            let end = map.points(&path).pop().unwrap();
            assert_near(end.y, 0.0, 0.01);
            assert_near(end.distance(DVec3::from(goal).as_vec3()), short, 0.3);
        }
    }
}

#[test]
fn a_route_may_leave_the_grids_round_its_goal_and_come_back() {
    let hall = Level::new().floor([0.0, 0.0, 150.0, 16.0], 0.0);
    let hall = (0..28).map(|post| f64::from(post) * 5.0 + 4.0).fold(hall, |hall, x| {
        hall.block([x, 3.0, x + 0.5, 3.5], 0.0, 3.0).block([x, 12.0, x + 0.5, 12.5], 0.0, 3.0)
    });
    let hall = hall.block([0.0, 7.9, 145.0, 8.1], 0.0, 3.0);
    let map = hall.settings(|settings| settings.grid_size = Some(8.0)).bake();
    let mesh = map.mesh();
    assert_near(map.length(&map.path([2.0, 0.0, 6.0], [2.0, 0.0, 10.0])), 290.0, 4.0);
    for (from, to) in mesh.polygons().flat_map(|from| mesh.polygons().map(move |to| (from, to))) {
        assert!(mesh.corridor(from, to).unwrap().all(|hop| hop.is_ok()));
    }
}

#[test]
fn points_in_sight_of_each_other_are_joined_by_a_line_once_relaxed() {
    let posts = (0..20).map(|post| f64::from(post) * 4.0 + 8.0);
    let level = posts.fold(Level::new().floor([0.0, 0.0, 100.0, 60.0], 0.0), |level, x| {
        level.block([x, 2.0, x + 0.6, 2.6], 0.0, 3.0)
    });
    for map in level.bakes() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..200 {
            let [from, to] =
                [(); 2].map(|()| [2.0 + 96.0 * rng.f64(), 0.0, 4.0 + 55.0 * rng.f64().powi(3)]);
            let path = map.relaxed(from, to);
            assert_eq!(path.corners().len(), 2, "{:?}", map.points(&path));
        }
    }
}

#[test]
fn paths_across_a_plain_with_a_town_on_it_are_nearly_straight() {
    let posts =
        (0..180).map(|post| [185.0 + f64::from(post % 4) * 7.0, 65.0 + f64::from(post / 4) * 6.0]);
    let plain = Level::new().floor([0.0, 0.0, 400.0, 400.0], 0.0);
    let map =
        posts.fold(plain, |level, [x, z]| level.block([x, z, x + 0.5, z + 0.5], 0.0, 3.0)).bake();
    let (mut rng, mut walked, mut straight) = (Rng::with_seed(1), 0.0, 0.0);
    for _ in 0..300 {
        let [from, to] =
            [10.0, 240.0].map(|x| [x + 150.0 * rng.f64(), 0.0, 10.0 + 380.0 * rng.f64()]);
        walked += map.length(&map.path(from, to));
        straight += DVec3::from(from).distance(to.into()) as f32;
    }
    assert_near(walked / straight, 1.0, 0.02);
}
