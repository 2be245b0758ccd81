//! The benchmark map: terraced hills with cliffs, woods, ruins and hamlets, of any size.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;

use super::building::Building;
use super::model::{Frame, Model, circle};
use super::{ease, noise};

/// The side in metres that gives about 20,000 polygons at the default settings.
pub const SIDE: f64 = 1240.0;
/// The land is divided into square plots of this side, each with a hamlet or ruins in its middle.
const PLOT: f64 = 220.0;
/// The radius of the level ground that they stand on.
const CLEARING: f64 = 36.0;
/// The height of a cliff.
const TERRACE: f64 = 9.0;

/// The same arguments always give the same map.
pub fn build(side: f64, seed: u64) -> Model {
    let (land, mut model, mut rng) = (Land { seed }, Model::default(), Rng::with_seed(seed));
    model.object("ground", "grass");
    model.terrain([0.0, side], 5.0, |x, z| land.height(x, z));

    let plots = ((side / PLOT).ceil()) as u32;
    for (column, row) in (0..plots).flat_map(|row| (0..plots).map(move |column| (column, row))) {
        let [x, z] = land.site(f64::from(column) * PLOT, f64::from(row) * PLOT);
        let frame = Frame::at([x, land.height(x, z), z], TAU * rng.f64());
        if x.max(z) + CLEARING < side {
            let build = if (column + row) % 2 == 0 { hamlet } else { ruins };
            build(&mut model, frame, &mut rng);
        }
    }

    model.object("woods", "wood");
    for _ in 0..(side * side / 225.0) as u64 {
        let [x, z] = [(); 2].map(|()| 3.0 + (side - 6.0) * rng.f64());
        let density = 0.08 + ease(0.05, 0.35, noise(seed, 140.0, x, z));
        if rng.f64() < density && land.to_site(x, z) > CLEARING {
            model.tree(Frame::at([x, land.height(x, z), z], TAU * rng.f64()), 0.8 + rng.f64());
        }
    }
    model
}

struct Land {
    seed: u64,
}

impl Land {
    /// The middle of the clearing in the plot that holds a point.
    fn site(&self, x: f64, z: f64) -> [f64; 2] {
        let [x, z] = [x, z].map(|at| ((at / PLOT).floor() + 0.5) * PLOT);
        [x + 30.0 * noise(self.seed, 1.0, x, z), z + 30.0 * noise(self.seed, 2.0, x, z)]
    }

    fn to_site(&self, x: f64, z: f64) -> f64 {
        let [site_x, site_z] = self.site(x, z);
        (x - site_x).hypot(z - site_z)
    }

    fn height(&self, x: f64, z: f64) -> f64 {
        let [site_x, site_z] = self.site(x, z);
        let level = self.wild(site_x, site_z);
        level + (self.wild(x, z) - level) * ease(CLEARING, 78.0, self.to_site(x, z))
    }

    /// Hills that are cut into terraces in some parts. Where the cliffs fade there are passes.
    fn wild(&self, x: f64, z: f64) -> f64 {
        let noise = |size| noise(self.seed, size, x, z);
        let hills = 30.0 * noise(310.0) + 9.0 * noise(95.0);
        let storey = (hills / TERRACE).floor();
        let terraced = TERRACE * (storey + ease(0.46, 0.54, hills / TERRACE - storey));
        hills + (terraced - hills) * ease(-0.35, 0.0, noise(70.0)) + 0.9 * noise(19.0)
    }
}

/// Buildings that face a square.
fn hamlet(model: &mut Model, square: Frame, rng: &mut Rng) {
    for side in 0..rng.u32(2..=4) {
        model.object("house", "stone");
        let house = Building {
            half_width: 8.0 + 2.0 * rng.f64(),
            half_depth: 6.0 + rng.f64(),
            storeys: rng.u32(2..=4),
        };
        let street = square.within([0.0; 3], FRAC_PI_2 * f64::from(side));
        house.build(model, street.within([0.0, 0.0, -23.0], 0.0));
    }
}

/// The broken walls of a block of rooms, in a ring of columns.
fn ruins(model: &mut Model, middle: Frame, rng: &mut Rng) {
    const ROOM: f64 = 9.0;
    model.object("ruins", "stone");
    for turn in [0.0, FRAC_PI_2] {
        let frame = middle.within([0.0; 3], turn);
        for (line, room) in (-2..=2).flat_map(|line| (-2..2).map(move |room| (line, room))) {
            let (z, x) = (ROOM * f64::from(line), ROOM * f64::from(room));
            let (length, top) = (ROOM * (0.4 + rng.f64()).min(1.0), 1.5 + 3.5 * rng.f64());
            if rng.f64() < 0.7 {
                model.block(frame, [x, x + length], [-1.0, top], [z - 0.4, z + 0.4]);
            }
        }
    }
    for [x, z] in circle(CLEARING - 5.0, 14) {
        model.prism(
            middle.within([x, 0.0, z], 0.0),
            &circle(0.8, 6),
            [-1.0, 2.0 + 5.0 * rng.f64()],
        );
    }
}

#[test]
fn only_the_seed_changes_the_map() {
    assert!(build(250.0, 1).obj == build(250.0, 1).obj);
    assert!(build(250.0, 1).obj != build(250.0, 2).obj);
}
