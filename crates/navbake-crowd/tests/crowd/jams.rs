//! The scenes in which crowds jam. All must arrive, with no overlap, and then stand still.

use fastrand::Rng;
use navbake_bench::{Sampler, Scene, Trip, bake_floors};
use navbake_crowd::{Agent, Status};

use crate::trial::{Trial, field, keep, open, place};

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("NAVBAKE_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

fn trial<'a>(scene: &'a Scene, rng: &mut Rng) -> (Trial<'a>, Agent) {
    let agent = Agent::new(0.25 + 0.35 * rng.f32(), 2.0 + 4.0 * rng.f32());
    let mut trial = Trial::new(open(&scene.bytes), agent, &scene.trips);
    trial.tick = rng.choice([1.0 / 30.0, 0.05, 0.1]).unwrap();
    println!("{} times {agent:?}, in ticks of {}", scene.trips.len(), trial.tick);
    (trial, agent)
}

#[test]
fn groups_pass_doorways_and_corridors_from_both_sides() {
    for [width, length] in [[1.6, 0.6], [2.4, 0.6], [1.6, 8.0], [2.5, 20.0], [4.0, 30.0]] {
        let scene = Scene::passage(width, length, 20).unwrap();
        for mut rng in seeds(2).map(|seed| Rng::with_seed(seed + (10.0 * length * width) as u64)) {
            let (mut trial, Agent { radius, speed, .. }) = trial(&scene, &mut rng);
            // Three times as long as one file of them all would take.
            trial.arrive(&scene.trips, 3.0 * (length + 40.0 + 80.0 * radius) / speed);
            assert_eq!(trial.overlaps(), 0);
        }
    }
}

/// The goals stand in ranks too close to walk between, so latecomers shove others off theirs.
#[test]
fn those_who_are_shoved_off_their_places_in_the_ranks_get_back() {
    let Scene { bytes, mut trips } = Scene::passage(4.0, 30.0, 100).unwrap();
    for mut rng in seeds(4).map(Rng::with_seed) {
        trips.iter_mut().for_each(|[from, _]| from[0] += 0.01 * rng.f32());
        let mut trial = Trial::new(open(&bytes), Agent::new(0.5, 3.5), &trips);
        trial.tick = 0.1;
        trial.arrive(&trips, 150.0);
    }
}

#[test]
fn two_streams_pass_a_narrow_tunnel_at_slow_ticks() {
    let scene = Scene::passage(1.8, 12.0, 40).unwrap();
    for tick in [0.33, 0.4, 0.5] {
        let mut trial = Trial::new(open(&scene.bytes), Agent::new(0.5, 3.5), &scene.trips);
        trial.tick = tick;
        trial.arrive(&scene.trips, 1500.0 * tick);
    }
}

#[test]
fn agents_whose_goals_are_packed_in_a_corner_come_to_rest() {
    let bytes = bake_floors(&[[0.0, 0.0, 25.0, 15.0, 0.0]], "").unwrap();
    for mut rng in seeds(30).map(Rng::with_seed) {
        let mut near = || 0.6 + 2.4 * rng.f32();
        let trip = |it: u8| [[3.0 + 1.5 * f32::from(it), 0.0, 12.0], [near(), 0.0, near()]];
        let trips: Vec<Trip> = (0..12).map(trip).collect();
        let mut trial = Trial::new(open(&bytes), Agent::new(0.6, 3.5), &trips);
        trial.settle(120.0);
        assert_eq!(trial.count(Status::Arrived) + trial.count(Status::Near), 12);
    }
}

#[test]
fn a_circle_swaps_sides() {
    for (count, seed) in
        [2, 5, 8, 48].into_iter().flat_map(|it| seeds(2).map(move |seed| (it, seed)))
    {
        let scene = Scene::circle(count).unwrap();
        let (mut trial, agent) = trial(&scene, &mut Rng::with_seed(seed));
        let across = place(scene.trips[0][0]).distance(place(scene.trips[0][1]));
        trial.arrive(&scene.trips, across / agent.speed * if count == 2 { 1.15 } else { 4.0 });
        assert_eq!(trial.overlaps(), 0);
    }
}

#[test]
fn agents_cross_the_keep_by_its_stairs_and_links() {
    let bytes = keep();
    for seed in seeds(3) {
        let (mut sampler, mut trips) =
            (Sampler::new(open(&bytes), seed).unwrap(), Vec::<Trip>::new());
        while trips.len() < 40 {
            let trip = sampler.pair().unwrap().map(|end| end.position);
            let is_apart =
                |other: &Trip| (0..2).all(|it| place(other[it]).distance(place(trip[it])) > 2.0);
            trips.extend(trips.iter().all(is_apart).then_some(trip));
        }
        let scene = Scene { bytes: bytes.clone(), trips };
        let (mut trial, agent) = trial(&scene, &mut Rng::with_seed(seed));
        trial.arrive(&scene.trips, 400.0 / agent.speed);
    }
}

#[test]
fn long_strides_meet_on_winding_stairs_without_overlap() {
    let mut floors = vec![[-20.0, -8.0, 0.0, 8.0, 0.0], [3.0, 0.0, 6.0, 3.0, 3.0]];
    for step in (0..5_u8).map(f32::from) {
        let (from, to, y) = (0.6 * step, 0.6 * step + 0.6, 0.5 * step + 0.5);
        floors.extend([[from, 0.0, to, 3.0, y], [3.0, 3.0 + from, 6.0, 3.0 + to, 3.0 + y]]);
    }
    floors.push([-4.0, 6.0, 14.0, 26.0, 6.0]);
    let bytes = bake_floors(&floors, "").unwrap();
    for mut rng in seeds(8).map(Rng::with_seed) {
        let trip = |it: u8| {
            let [far, aside] =
                [f32::from(it / 4), f32::from(it % 4)].map(|it| 2.0 * it + rng.f32());
            let ends = [[-4.0 - far, 0.0, aside - 4.0], [aside, 6.0, 10.0 + far]];
            if it.is_multiple_of(2) { ends } else { [ends[1], ends[0]] }
        };
        let trips: Vec<Trip> = (0..24).map(trip).collect();
        let mut trial = Trial::new(open(&bytes), Agent::new(0.4, 6.0), &trips);
        trial.tick = 0.5;
        trial.arrive(&trips, 90.0);
    }
}

#[test]
fn agents_that_start_on_one_point_come_apart() {
    let scene = Scene::passage(2.0, 0.6, 20).unwrap();
    let trips: Vec<Trip> = scene.trips.iter().map(|trip| [[-5.0, 0.0, 0.0], trip[1]]).collect();
    let mut trial = Trial::new(open(&scene.bytes), Agent::new(0.5, 3.5), &trips);
    (0..75).for_each(|_| trial.step());
    assert_eq!(trial.overlaps(), 0);
    trial.arrive(&trips, 60.0);

    let mut idle = Trial::new(open(&scene.bytes), Agent::new(0.5, 3.5), &[]);
    (0..30).for_each(|_| _ = idle.add(Agent::new(0.5, 3.5), [-29.7, 0.0, 9.4], None));
    idle.settle(10.0);
    assert_eq!((idle.overlaps(), idle.count(Status::Idle)), (0, 30));
}

#[test]
fn a_pack_with_one_goal_rests_in_a_heap_round_it() {
    let (bytes, goal) = (field(), [8.0, 0.0, 0.0]);
    let start = |index: usize| [-18.0 + 1.5 * (index / 10) as f32, 0.0, 1.5 * (index % 10) as f32];
    let trips = (0..60).map(|index| [start(index), goal]).collect();
    let scene = Scene { bytes, trips };
    for seed in seeds(3) {
        let (mut trial, agent) = trial(&scene, &mut Rng::with_seed(seed));
        trial.settle(60.0);
        assert_eq!(trial.count(Status::Arrived) + trial.count(Status::Near), 60);
        let distances = trial.positions().into_iter().map(|it| place(it).distance(place(goal)));
        // Twice the radius of the tightest heap.
        assert!(distances.fold(0.0, f32::max) < 2.0 * agent.radius * (60.0_f32 / 0.9).sqrt());
    }
}

#[test]
fn those_who_rest_make_way_whatever_their_priority_and_then_go_back() {
    let bytes = bake_floors(
        &[[-15.0, -5.0, -2.0, 5.0, 0.0], [-2.0, -0.8, 2.0, 0.8, 0.0], [2.0, -5.0, 15.0, 5.0, 0.0]],
        "",
    )
    .unwrap();
    let trips = [[[-10.0, 0.0, 0.0], [10.0, 0.0, 3.0]], [[0.0; 3]; 2]];
    for priority in [0, 9] {
        let mut trial = Trial::new(open(&bytes), Agent::new(0.5, 3.0), &trips[..1]);
        trial.add(Agent::new(0.5, 3.0).with_priority(priority), trips[1][0], Some(trips[1][1]));
        trial.arrive(&trips, 20.0);
    }
}

#[test]
fn two_whose_goals_are_in_each_others_way_come_to_rest() {
    let bytes = bake_floors(&[[0.0, -0.8, 20.0, 0.8, 0.0]], "").unwrap();
    let trips = [[[2.0, 0.0, 0.0], [12.0, 0.0, 0.0]], [[18.0, 0.0, 0.0], [8.0, 0.0, 0.0]]];
    let mut trial = Trial::new(open(&bytes), Agent::new(0.5, 3.0), &trips);
    trial.settle(90.0);
    assert_eq!(trial.count(Status::Arrived) + trial.count(Status::Near), 2);
}

#[test]
fn an_endless_stream_does_not_keep_a_doorway_for_ever() {
    let scene = Scene::passage(1.6, 0.6, 0).unwrap();
    let stream: Vec<Trip> =
        (0..12).map(|it| [[-3.0 - 1.2 * it as f32, 0.0, 0.0], [25.0, 0.0, 0.0]]).collect();
    let mut trial = Trial::new(open(&scene.bytes), Agent::new(0.5, 3.5), &stream);
    (0..150).for_each(|_| trial.step());
    trial.add(Agent::new(0.5, 3.5), [3.0, 0.0, 6.0], Some([-5.0, 0.0, 8.0]));
    let is_through = (0..1800).any(|_| {
        trial.step();
        for (index, [x, ..]) in trial.positions().into_iter().enumerate().take(12) {
            if x > 4.0 {
                trial.crowd.set_position(trial.ids[index], [-12.0, 0.0, 0.0]).unwrap();
            }
        }
        trial.state(12).status == Status::Arrived
    });
    assert!(is_through);
}
