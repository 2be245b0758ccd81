use super::*;

#[test]
fn a_goal_straight_below_a_balcony_is_reached_by_the_ramp() {
    let [above, below] = [[16.0, 4.0, 16.0], [16.0, 0.0, 16.0]];
    for map in balcony().bakes() {
        for path in [map.path(above, below), map.relaxed(above, below), map.relaxed(below, above)] {
            assert!(map.points(&path).iter().any(|point| point.x < 5.0 && point.z < 5.0));
        }
    }
}

#[test]
fn a_path_takes_every_turn_of_a_spiral_stair() {
    let at = |step: i32, radius: f64| {
        let (sin, cos) = (f64::from(step) * TAU / 24.0).sin_cos();
        [radius * cos, f64::from(step) / 6.0, radius * sin]
    };
    let stair = (0..100).fold(Level::new(), |level, step| {
        level.face(&[at(step, 2.0), at(step + 1, 2.0), at(step + 1, 7.0), at(step, 7.0)])
    });
    for map in stair.bakes() {
        for path in [map.path(at(2, 5.0), at(98, 5.0)), map.relaxed(at(2, 5.0), at(98, 5.0))] {
            let turns = map.points(&path);
            let angle: f32 = turns.array_windows().map(|[a, b]| a.xz().angle_to(b.xz())).sum();
            assert_near(angle / TAU as f32, 4.0, 0.01);
        }
    }
}

#[test]
fn a_point_between_floors_belongs_to_the_one_underfoot_unless_the_reach_says_otherwise() {
    for map in balcony().bakes() {
        let floor = |y: f64, reach: Option<[f32; 2]>| {
            let reach = reach.map(|reach| reach.map(|part| part * map.units()));
            let reach = reach.map(|[up, down]| Reach { sideways: 0.0, up, down });
            let mesh = map.mesh().with_reach(reach.unwrap_or(map.mesh().reach())).unwrap();
            let found = mesh.closest_point(map.at([16.0, y, 10.0])).ok();
            found.map(|found| map.metres(found.position).y.round())
        };
        assert_eq!(floor(2.8, None), Some(0.0));
        assert_eq!(floor(3.9, None), Some(4.0));
        assert_eq!(floor(2.0, Some([3.0, 1.0])), Some(4.0));
        assert_eq!(floor(3.9, Some([0.0, 5.0])), Some(0.0));
        assert_eq!(floor(2.0, Some([1.0, 1.0])), None);
    }
}

#[test]
fn a_ray_from_one_deck_to_another_is_not_clear() {
    for map in balcony().bakes() {
        for (from, to, outcome) in [
            (0.0, 4.0, RayOutcome::OtherFloor),
            (4.0, 0.0, RayOutcome::OtherFloor),
            (4.0, 4.0, RayOutcome::Clear),
        ] {
            for z in [8.0, 17.0] {
                let ray = map.mesh().raycast(map.locate([16.0, from, 8.0]), map.at([16.0, to, z]));
                assert_eq!(ray.unwrap().outcome, outcome);
            }
        }
    }
}

#[test]
fn heights_follow_a_hill_inside_a_polygon() {
    let hill = |x: f64| 3.0 * (x / 60.0 * TAU).sin().powi(2);
    let level = (0..30)
        .map(f64::from)
        .fold(Level::new(), |level, x| level.ramp([x, 0.0, x + 1.0, 12.0], hill(x), hill(x + 1.0)));
    for map in level.bakes() {
        let (mesh, mut path) = (map.mesh(), map.path([1.0, 0.0, 6.0], [29.0, 0.0, 6.0]));
        mesh.follow_ground(&mut path, map.units()).unwrap();
        assert!(path.corners().len() >= 29);
        for point in map.points(&path) {
            assert_near(point.y, hill(point.x.into()) as f32, 0.4);
        }
        let triangles = mesh.polygons().flat_map(|p| mesh.ground_triangles(p).unwrap());
        assert!(triangles.flatten().all(|vertex| (-0.2..=3.2).contains(&map.metres(vertex).y)));
    }
}

#[test]
fn the_edge_of_a_ramp_does_not_take_the_height_of_the_ground_below() {
    // Here one region holds the ramp and the ground beneath it.
    let map = storeys(18, 60.0).bake();
    let deck = map.locate([25.0, 1.1, 21.4]).polygon;
    let edge = map.mesh().closest_point_on(deck, [26.7, 1.5, 21.45]).unwrap();
    assert_near(edge.position[1], 1.5, 0.3);
}
