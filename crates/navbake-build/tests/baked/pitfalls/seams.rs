use super::*;

#[test]
fn a_ramp_in_two_files_that_meet_on_a_tile_line_is_one_piece() {
    let west = Level::new().ramp([0.0, 0.0, TILE, 10.0], 0.0, 9.6);
    for map in west.next_file().ramp([TILE, 0.0, 2.0 * TILE, 10.0], 9.6, 19.2).bakes() {
        let path = map.path([4.0, 1.0, 3.0], [72.0, 18.0, 7.0]);
        assert_eq!(path.corners().len(), 2);
        assert_near(map.length(&path), 70.2, 0.2);
    }
}

#[test]
fn levels_that_touch_at_the_end_of_an_edge_are_crossed_only_within_the_climb() {
    // The east side rises along the line, from the west's height to 6 m over it.
    let east = [[TILE, 0.0, 0.0], [TILE, 6.0, 30.0], [60.0, 6.0, 30.0], [60.0, 0.0, 0.0]];
    for map in Level::new().floor([0.0, 0.0, TILE, 30.0], 0.0).face(&east).bakes() {
        let mut path = map.relaxed([30.0, 0.0, 25.0], [50.0, 5.0, 25.0]);
        map.mesh().follow_ground(&mut path, 0.1 * map.units()).unwrap();
        let crossing = map.points(&path).into_iter().find(|point| point.x >= TILE as f32);
        assert!(crossing.unwrap().z < 5.5, "{crossing:?}");
    }
}

#[test]
fn a_tile_line_that_is_half_wall_is_open_along_the_rest() {
    let floor = Level::new().floor([0.0, 0.0, 60.0, 20.0], 0.0);
    for map in floor.block([TILE + 0.6, 0.0, 60.0, 10.0], 0.0, 3.0).bakes() {
        assert_eq!(map.path([30.0, 0.0, 15.0], [50.0, 0.0, 15.0]).corners().len(), 2);
        let mut agent = map.locate([37.0, 0.0, 3.0]);
        assert!(!map.mesh().raycast(agent, map.at([45.0, 0.0, 3.0])).unwrap().is_clear());
        for _ in 0..60 {
            let to = Vec3::from(agent.position) + Vec3::from(map.at([0.3, 0.0, 0.2]));
            agent = map.mesh().move_along(agent, to.into(), &mut Scratch::new()).unwrap();
        }
        assert!(map.metres(agent.position).x > 42.0, "{agent:?}");
    }
}

#[test]
fn lines_by_the_point_where_four_tiles_meet_are_straight() {
    for map in Level::new().floor([0.0, 0.0, 3.0 * TILE, 3.0 * TILE], 0.0).bakes() {
        for (turn, aside) in (0..48).flat_map(|turn| [0.0, 0.01, -2.0].map(|by| (turn, by))) {
            let (z, x) = (f64::from(turn) * TAU / 48.0).sin_cos();
            let end = |by: f64| [TILE + aside + x * by, 0.0, TILE + z * by];
            for (from, to) in [(-30.0, 30.0), (0.0, 20.0), (20.0, 0.0), (-0.5, 35.0)] {
                let path = map.path(end(from), end(to));
                assert_eq!(path.corners().len(), 2, "{:?}", map.points(&path));
            }
        }
    }
}
