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
fn a_cheap_link_is_taken_where_the_goal_is_in_sight() {
    let level = Level::new().floor([0.0, 0.0, 30.0, 30.0], 0.0);
    for map in level.link("rail", [3.0, 0.0, 3.0], [27.0, 0.0, 3.0], Some(1.0)).bakes() {
        let path = map.path([2.0, 0.0, 3.0], [28.0, 0.0, 3.0]);
        assert_eq!(map.kinds(&path), ["walk", "rail", "walk"]);
        assert_near(map.mesh().cost(&path).unwrap() / map.units(), 3.0, 0.01);
    }
}

#[test]
fn every_free_teleport_of_a_small_map_is_found_among_many_other_links() {
    let mut rng = Rng::with_seed(1);
    let mut ends = || [(); 2].map(|()| [1.0 + 18.0 * rng.f64(), 0.0, 1.0 + 18.0 * rng.f64()]);
    let free = [(); 20].map(|()| ends());
    let level = (0..80).fold(room(), |level, _| {
        let [from, to] = ends();
        level.link("ladder", from, to, Some(50.0))
    });
    let teleport = |level: Level, &[from, to]: &[_; 2]| level.link("teleport", from, to, Some(0.0));
    let map = free.iter().fold(level, teleport).bake();
    for [from, to] in free {
        assert_near(map.mesh().cost(&map.path(from, to)).unwrap(), 0.0, 0.01);
    }
}

#[test]
fn hundreds_of_links_from_one_polygon_all_work() {
    let pad = |index: u32| [f64::from(index % 20) * 8.0, 0.0, f64::from(index / 20) * 8.0 + 30.0];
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
