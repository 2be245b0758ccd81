//! The faults that navmesh tools are known for, each as a small level with its right answer.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3, Vec3Swizzles};
use navbake_build::{Options, Recipe, Silent, Up, bake, write_atomically};
use navbake_runtime::{
    BlobFile, Completion, Filter, Path, QueryError, RayOutcome, Reach, Scratch, Target,
};

use crate::level::{CONVENTIONS, Level, Map, PLAIN, TILE, assert_near, bake_grid, link, open};
use crate::samples::storeys;

fn room() -> Level {
    Level::new().floor([0.0, 0.0, 20.0, 20.0], 0.0)
}

/// A room with a deck 4 m over its east end, and a ramp up along its north side.
fn balcony() -> Level {
    room().ramp([2.0, 0.0, 12.0, 4.0], 0.0, 4.0).floor([12.0, 0.0, 20.0, 20.0], 4.0)
}

mod seams {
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
}

mod precision {
    use super::*;

    #[test]
    fn a_moved_turned_or_rescaled_level_has_the_same_connections_and_lengths() {
        let maps: Vec<Map> = storeys(3, 60.0).bakes().collect();
        let (plain, mut rng) = (maps[0].mesh(), Rng::with_seed(1));
        let mut others = 0;
        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| {
                let polygon = plain.polygon(rng.u32(..plain.polygon_count())).unwrap();
                plain.centre(polygon).unwrap().position.map(f64::from)
            });
            let cost = |map: &Map| {
                map.try_path(from, to)
                    .ok()
                    .map(|path| map.mesh().cost(&path).unwrap() / map.units())
            };
            for map in &maps[1..] {
                assert_eq!(map.mesh().polygon_count(), plain.polygon_count());
                assert_eq!(map.mesh().links().len(), plain.links().len());
                let [moved, plain] = [map, &maps[0]].map(cost);
                assert_eq!(moved.is_some(), plain.is_some());
                others += moved.zip(plain).map_or(0, |(a, b)| u32::from((a - b).abs() > 0.01));
            }
        }
        // Rounding may break a tie in the tables the other way.
        assert!(others <= 12, "{others} of 1200 routes differ");
    }

    #[test]
    fn floors_that_touch_at_a_point_are_not_joined() {
        let level =
            Level::new().floor([0.0, 0.0, TILE, TILE], 0.0).floor([TILE, TILE, 60.0, 60.0], 0.0);
        for map in level.settings(|settings| settings.radius = Some(0.0)).bakes() {
            assert!(!map.reaches([30.0, 0.0, 30.0], [50.0, 0.0, 50.0]));
            let ray = map.mesh().raycast(map.locate([30.0, 0.0, 30.0]), map.at([50.0, 0.0, 50.0]));
            assert!(!ray.unwrap().is_clear());
        }
    }

    #[test]
    fn floors_far_apart_keep_their_heights() {
        let stray = [[9e3, 0.0, 9e3], [9e3, 0.0, 9004.0], [9004.0, 0.0, 9e3]];
        for map in room().floor([0.0, 0.0, 20.0, 20.0], 4000.0).face(&stray).bakes() {
            for y in [0.0, 4000.0] {
                let height = map.mesh().ground_height(map.at([5.0, y + 0.5, 5.0])).unwrap();
                assert_near(height / map.units(), y as f32, 0.01);
                assert_eq!(map.path([2.0, y, 2.0], [18.0, y, 15.0]).corners().len(), 2);
            }
            assert_eq!(map.mesh().locate(map.at([5.0, 2000.0, 5.0])), Err(QueryError::OffMesh));
        }
    }
}

mod floors {
    use super::*;

    #[test]
    fn a_goal_straight_below_a_balcony_is_reached_by_the_ramp() {
        let [above, below] = [[16.0, 4.0, 16.0], [16.0, 0.0, 16.0]];
        for map in balcony().bakes() {
            for path in
                [map.path(above, below), map.relaxed(above, below), map.relaxed(below, above)]
            {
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
                    let ray =
                        map.mesh().raycast(map.locate([16.0, from, 8.0]), map.at([16.0, to, z]));
                    assert_eq!(ray.unwrap().outcome, outcome);
                }
            }
        }
    }

    #[test]
    fn heights_follow_a_hill_inside_a_polygon() {
        let hill = |x: f64| 3.0 * (x / 60.0 * TAU).sin().powi(2);
        let level = (0..30).map(f64::from).fold(Level::new(), |level, x| {
            level.ramp([x, 0.0, x + 1.0, 12.0], hill(x), hill(x + 1.0))
        });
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
}

mod routes {
    use super::*;

    #[test]
    fn a_start_that_is_the_goal_is_one_corner() {
        for map in room().bakes() {
            let here = map.locate([5.0, 0.0, 5.0]);
            let path = map.relaxed([5.0, 0.0, 5.0], [5.0, 0.0, 5.0]);
            assert_eq!((path.corners().len(), path.length(), map.kinds(&path).len()), (1, 0.0, 0));
            let steering =
                map.mesh().steer(here.position, None, here, &mut Scratch::new()).unwrap();
            assert_eq!((steering.target, steering.corner), (Target::Goal, here.position));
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
                assert_eq!(
                    map.try_path([2.0, 0.0, 2.0], goal).err(),
                    Some(QueryError::Unreachable)
                );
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
        for (from, to) in mesh.polygons().flat_map(|from| mesh.polygons().map(move |to| (from, to)))
        {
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
}

mod links {
    use super::*;

    #[test]
    fn a_one_way_teleport_across_the_map_works_one_way() {
        let [west, east] = [[5.0, 0.0, 5.0], [905.0, 30.0, 5.0]];
        let level =
            room().floor([900.0, 0.0, 920.0, 20.0], 30.0).link("teleport", west, east, Some(1.0));
        for map in level.with(|recipe| recipe.links[0].id = Some("east".into())).bakes() {
            let path = map.path([5.0, 0.0, 15.0], [915.0, 30.0, 5.0]);
            assert_eq!(map.kinds(&path), ["walk", "teleport", "walk"]);
            assert_near(map.mesh().cost(&path).unwrap() / map.units(), 21.0, 0.01);
            assert_eq!(map.mesh().link(path.corners()[1].link.unwrap()).unwrap().id, Some("east"));
            assert_eq!(map.kinds(&map.path(west, east)), ["teleport"]);
            assert!(!map.reaches(east, west));
        }
    }

    #[test]
    fn a_link_with_an_end_off_the_mesh_fails_the_bake_by_name() {
        let level = room().link("lift", [5.0, 0.0, 5.0], [5.0, 9.0, 5.0], None);
        let baked = level.try_bake(PLAIN, |recipe| recipe.links[0].id = Some("north".into()));
        let message = baked.unwrap_err().to_string();
        assert!(message.contains("\"north\"") && message.contains("`to` end"), "{message}");
    }

    #[test]
    fn a_free_teleport_along_a_strip_is_worth_walking_back_to() {
        let level = Level::new().floor([0.0, 0.0, 100.0, 10.0], 0.0);
        for map in level.link("teleport", [2.0, 0.0, 5.0], [98.0, 0.0, 5.0], Some(0.0)).bakes() {
            let path = map.relaxed([10.0, 0.0, 5.0], [90.0, 0.0, 5.0]);
            assert_near(map.mesh().cost(&path).unwrap() / map.units(), 16.0, 0.01);
            assert_eq!(map.kinds(&map.path([90.0, 0.0, 5.0], [10.0, 0.0, 5.0])), ["walk"]);
        }
    }

    #[test]
    fn a_free_teleport_inside_one_polygon_is_taken() {
        let rows = vec![".".repeat(100); 10];
        let link = link("teleport", [2.0, 0.0, 5.0], [98.0, 0.0, 5.0], Some(0.0));
        let bytes = bake_grid(&rows, |recipe| recipe.links.push(link));
        let mut path = Path::new();
        open(&bytes).find_path([10.0, 0.0, 5.0], [90.0, 0.0, 5.0], &mut path).unwrap();
        assert_eq!(open(&bytes).cost(&path), Ok(16.0));
        // The same two polygons, from so near their border that walking is cheaper.
        open(&bytes).find_path([45.0, 0.0, 5.0], [55.0, 0.0, 5.0], &mut path).unwrap();
        assert_eq!(open(&bytes).cost(&path), Ok(10.0));
    }

    #[test]
    fn hundreds_of_links_from_one_polygon_all_work() {
        let pad =
            |index: u32| [f64::from(index % 20) * 8.0, 0.0, f64::from(index / 20) * 8.0 + 30.0];
        let level = (0..300).map(pad).fold(room(), |level, [x, y, z]| {
            level.floor([x - 2.5, z - 2.5, x + 2.5, z + 2.5], y).link(
                "jump",
                [10.0, 0.0, 10.0],
                [x, y, z],
                None,
            )
        });
        let map = level.bake();
        for to in (0..300).map(pad) {
            assert_eq!(map.kinds(&map.path([5.0, 0.0, 5.0], to)), ["walk", "jump"]);
        }
    }
}

mod input {
    use super::*;

    #[test]
    fn a_mirrored_room_has_a_floor() {
        let bytes =
            room().try_bake(PLAIN, |recipe| recipe.inputs[0].placement.scale = [-1.0, 1.0, 1.0]);
        assert_eq!(open(&bytes.unwrap()).ground_height([-10.0, 0.5, 10.0]), Ok(0.0));
    }

    #[test]
    fn an_undeclared_convention_names_its_flag() {
        let upside_down = Level::new().floor([20.0, 0.0, 0.0, 20.0], 0.0);
        let town = Level::new().floor([0.0, 0.0, 400.0, 400.0], 0.0);
        let cases = [
            (room(), CONVENTIONS[4], "--up z"),
            (upside_down, PLAIN, "--flip-winding"),
            (town, CONVENTIONS[3], "--units-per-metre"),
        ];
        for (level, convention, flag) in cases {
            let baked = level.try_bake(convention, |recipe| {
                (recipe.settings.up, recipe.settings.units_per_metre) = (Up::Y, 1.0);
            });
            let message = baked.map(|_| ()).unwrap_err().to_string();
            assert!(message.contains(flag), "{message}");
        }
    }

    #[test]
    fn a_narrow_door_is_shut_and_a_wide_one_open() {
        let mut rng = Rng::with_seed(1);
        for (width, convention) in [0.9, 2.4].into_iter().cycle().zip(CONVENTIONS.repeat(4)) {
            let (degrees, at) = (360.0 * rng.f64(), TILE - 1.0 + 2.0 * rng.f64());
            let level = Level::new()
                .floor([-6.0, -6.0, 6.0, 6.0], 0.0)
                .block([0.0, -6.0, 0.3, -width / 2.0], 0.0, 3.0)
                .block([0.0, width / 2.0, 0.3, 6.0], 0.0, 3.0);
            let turn = DQuat::from_rotation_y(degrees.to_radians());
            let place =
                |point: [f64; 3]| (turn * DVec3::from(point) + DVec3::new(at, 0.0, at)).into();
            let map = level.moved(place).floor([0.0, 0.0, 0.1, 0.1], 0.0).bake_in(convention);
            assert_eq!(map.reaches(place([-3.0, 0.0, 0.0]), place([3.0, 0.0, 0.0])), width > 2.0);
        }
    }

    #[test]
    fn the_bake_reports_the_radius_that_it_eroded() {
        let mut recipe =
            Recipe::new([concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/keep.obj")]);
        recipe.settings.radius = Some(0.7);
        let radius = bake(&recipe, &Options::default(), &Silent).unwrap().voxels.unwrap().radius;
        assert_near(radius as f32, 0.9, 1e-6);
    }

    #[test]
    fn a_tile_that_is_thick_with_posts_has_no_hole() {
        let posts = || (0..900).map(|at| [at % 30, at / 30].map(|at| f64::from(at) * 1.2 + 1.25));
        let level = posts()
            .fold(Level::new().floor([0.0, 0.0, TILE, TILE], 0.0), |level, [x, z]| {
                level.block([x, z, x + 0.2, z + 0.2], 0.0, 3.0)
            });
        let map = level.settings(|settings| settings.radius = Some(0.0)).bake();
        assert!(posts().all(|[x, z]| map.reaches([0.5, 0.0, 0.5], [x + 0.7, 0.0, z + 0.7])));
    }
}

mod operations {
    use super::*;

    #[test]
    fn threads_and_folders_do_not_change_the_bytes() {
        let level = storeys(1, 90.0);
        let bake = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| level.bake().bytes)
        };
        assert!(bake(1) == bake(5));
    }

    #[test]
    fn a_warm_cache_gives_the_same_bytes() {
        let recipe = Recipe::new([concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/keep.obj")]);
        let (folder, mut cached) = (tempfile::tempdir().unwrap(), Options::default());
        cached.cache = Some(folder.path().into());
        let [plain, _, warm] = [&Options::default(), &cached, &cached]
            .map(|options| bake(&recipe, options, &Silent).unwrap());
        assert!(warm.voxels.is_some_and(|voxels| voxels.cached_tiles == voxels.tiles));
        assert!(plain.bytes == warm.bytes);
    }

    #[test]
    fn baking_over_a_mapped_blob_harms_no_reader_and_its_handles_are_refused() {
        let (folder, [old, new]) =
            (tempfile::tempdir().unwrap(), [balcony().bake(), room().bake()]);
        let file = folder.path().join("level.navb");
        write_atomically(&file, &old.bytes).unwrap();
        let mapped = BlobFile::open(&file).unwrap();
        write_atomically(&file, &new.bytes).unwrap();
        assert!(mapped.blob().unwrap().bytes() == old.bytes);

        let (reloaded, mut scratch) = (BlobFile::open(&file).unwrap(), Scratch::new());
        let (mesh, stale) = (reloaded.navmesh().unwrap(), Some(QueryError::StaleHandle));
        let (kept, goal) = (old.locate([5.0, 0.0, 9.0]), new.locate([15.0, 0.0, 9.0]));
        let mut path = old.path([5.0, 0.0, 9.0], [16.0, 4.0, 9.0]);
        assert_eq!(mesh.next_hop(kept.polygon, goal.polygon).err(), stale);
        assert_eq!(mesh.raycast(kept, goal.position).err(), stale);
        assert_eq!(mesh.relax(&mut path, 1).err(), stale);
        assert_eq!(mesh.with_filter(&Filter::new(&old.mesh())).err(), stale);
        let steering = mesh.steer(kept.position, Some(kept.polygon), goal, &mut scratch).unwrap();
        assert_eq!(Ok(steering.polygon), mesh.locate(kept.position));
    }

    #[test]
    fn a_random_point_on_a_large_polygon_is_near_reachable_even_and_repeatable() {
        let rows = vec![".".repeat(100) + "@........."; 100];
        // A free link must not keep points from the ground that it is the cheapest way to.
        let link = link("teleport", [98.0, 0.0, 48.0], [98.0, 0.0, 52.0], Some(0.0));
        let bytes = bake_grid(&rows, |recipe| recipe.links.push(link));
        let mesh = open(&bytes);
        let centre = mesh.closest_point([99.0, 0.0, 49.99]).unwrap();
        let draw = || {
            let mut rng = Rng::with_seed(7);
            let point =
                |_| Vec3::from(mesh.random_point(centre, 5.0, || rng.f32()).unwrap().position);
            (0..2000).map(point).collect::<Vec<_>>()
        };
        let points = draw();
        assert_eq!(points, draw());
        assert!(points.iter().all(|p| p.x <= 100.0 && p.distance(centre.position.into()) <= 5.0));
        let share = |test: fn(&&Vec3) -> bool| points.iter().filter(test).count() as f32 / 2000.0;
        assert_near(share(|point| point.z < 50.0), 0.5, 0.04);
        assert_near(share(|point| point.distance(Vec3::new(99.0, 0.0, 50.0)) < 2.5), 0.298, 0.04);
    }
}
