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
    let (folder, [old, new]) = (tempfile::tempdir().unwrap(), [balcony().bake(), room().bake()]);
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
        let point = |_| Vec3::from(mesh.random_point(centre, 5.0, || rng.f32()).unwrap().position);
        (0..2000).map(point).collect::<Vec<_>>()
    };
    let points = draw();
    assert_eq!(points, draw());
    assert!(points.iter().all(|p| p.x <= 100.0 && p.distance(centre.position.into()) <= 5.0));
    let share = |test: fn(&&Vec3) -> bool| points.iter().filter(test).count() as f32 / 2000.0;
    assert_near(share(|point| point.z < 50.0), 0.5, 0.04);
    assert_near(share(|point| point.distance(Vec3::new(99.0, 0.0, 50.0)) < 2.5), 0.298, 0.04);
}
