//! The sample map: a moated castle. assets/keep.toml refers to places in it.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use super::building::Building;
use super::model::{Frame, Model, circle, rectangle};
use super::{ease, noise, save};
use crate::Result;

/// The ends of the demo's path.
pub const ROAD: &str = "0,0,54";
pub const ROOF: &str = "-6,12,-8";

/// The curtain wall's inner and outer faces, from the middle, and the height of its walk.
const CURTAIN: [f64; 2] = [20.0, 24.0];
const WALK: f64 = 6.0;

const COLOURS: [(&str, &str); 7] = [
    ("grass", "0.36 0.52 0.25"),
    ("water", "0.18 0.38 0.55"),
    ("mud", "0.30 0.21 0.13"),
    ("stone", "0.62 0.60 0.56"),
    ("wood", "0.50 0.35 0.20"),
    ("slate", "0.45 0.18 0.15"),
    ("leaves", "0.13 0.33 0.17"),
];

pub fn write(folder: &Path) -> Result {
    let materials = COLOURS.map(|(name, colour)| format!("newmtl {name}\nKd {colour}\n"));
    save(&folder.join("keep.mtl"), &materials.join("\n"))?;
    save(&folder.join("keep.obj"), &obj())
}

fn obj() -> String {
    let mut model = Model::default();
    grounds(&mut model);
    bridge(&mut model);
    for side in 0..4 {
        let frame = Frame::at([0.0; 3], FRAC_PI_2 * f64::from(side));
        model.object(&format!("wall-{side}"), "stone");
        curtain(&mut model, frame, side == 0);
        model.object(&format!("tower-{side}"), "stone");
        tower(&mut model, frame.within([22.0, 0.0, 22.0], 0.0));
    }
    model.object("keep", "stone");
    let keep = Building { half_width: 9.0, half_depth: 7.0, storeys: 3 };
    keep.build(&mut model, Frame::at([-2.0, 0.0, -8.0], 0.0));
    courtyard(&mut model);
    format!("# Written by `cargo xtask assets`. Metres, y up.\nmtllib keep.mtl\n{}", model.obj)
}

/// The distance from the middle, measured so that the moat is a rounded square.
fn out(x: f64, z: f64) -> f64 {
    (x.powi(4) + z.powi(4)).powf(0.25)
}

fn height(x: f64, z: f64) -> f64 {
    let moat = ease(32.0, 35.0, out(x, z)) - ease(39.0, 42.0, out(x, z));
    let off_road = 1.0 - ease(0.0, 20.0, z) * (1.0 - ease(4.0, 22.0, x.abs()));
    let hills = 3.5 + 3.0 * noise(4, 22.0, x, z) + 0.5 * noise(4, 8.0, x, z);
    hills * ease(44.0, 62.0, out(x, z)) * off_road - 2.8 * moat
}

fn grounds(model: &mut Model) {
    model.object("ground", "grass");
    model.terrain([-60.0, 60.0], 2.0, height);
    model.object("moat", "water");
    model.sheet(Frame::default(), &rectangle([-42.0, 42.0], [-42.0, 42.0]), -1.3);
    model.object("woods", "wood");
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..260 {
        let [x, z] = [(); 2].map(|()| 112.0 * rng.f64() - 56.0);
        let on_road = z > 0.0 && x.abs() < 9.0;
        if out(x, z) > 47.0 && !on_road && noise(7, 25.0, x, z) > -0.15 {
            model.tree(Frame::at([x, height(x, z), z], TAU * rng.f64()), 0.8 + 0.5 * rng.f64());
        }
    }
}

/// An arch of planks over the moat, with a rail on each side.
fn bridge(model: &mut Model) {
    model.object("bridge", "wood");
    let frame = Frame::at([0.0, 0.0, 37.0], 0.0);
    for plank in (-7..7).map(f64::from) {
        let (top, z) = (1.2 - ((plank + 0.5) / 6.5).powi(2), [plank, plank + 1.0]);
        model.block(frame, [-2.5, 2.5], [top - 0.4, top], z);
        for x in [[-2.8, -2.5], [2.5, 2.8]] {
            model.block(frame, x, [top - 0.4, top + 1.2], z);
        }
    }
}

/// The wall on the frame's +z side, with battlements outside and an open walk inside.
fn curtain(model: &mut Model, frame: Frame, has_gate: bool) {
    if has_gate {
        model.mass(frame, &rectangle([-20.0, -2.0], CURTAIN), WALK);
        model.mass(frame, &rectangle([2.0, 20.0], CURTAIN), WALK);
        model.block(frame, [-2.0, 2.0], [4.2, WALK], CURTAIN);
    } else {
        model.mass(frame, &rectangle([-20.0, 20.0], CURTAIN), WALK);
    }
    let parapet = [CURTAIN[1] - 0.5, CURTAIN[1]];
    model.block(frame, [-17.5, 17.5], [WALK, WALK + 1.2], parapet);
    for x in (-5..=5).map(|merlon| 3.0 * f64::from(merlon)) {
        model.block(frame, [x - 0.8, x + 0.8], [WALK + 1.2, WALK + 2.0], parapet);
    }
}

/// A roofed tower that the wall-walk passes through. The castle lies towards -x and -z.
fn tower(model: &mut Model, frame: Frame) {
    let floor = WALK + 0.4;
    model.mass(frame, &circle(5.2, 8), floor);
    for side in 0..8 {
        let face = frame.within([0.0; 3], TAU * f64::from(side) / 8.0);
        if !(4..=6).contains(&side) {
            model.block(face, [-2.0, 2.0], [floor, floor + 1.3], [4.3, 4.8]);
            model.block(face, [-0.7, 0.7], [floor + 1.3, floor + 4.0], [4.3, 4.8]);
        }
    }
    model.paint("slate");
    model.cone(frame, &circle(5.8, 8), [floor + 4.0, floor + 11.5]);
}

fn courtyard(model: &mut Model) {
    let middle = Frame::default();
    model.object("wall-stair", "stone");
    for step in 1..=18 {
        let far = 16.0 - 0.6 * f64::from(step);
        let near = if step == 18 { far - 3.0 } else { far - 0.6 };
        model.mass(middle, &rectangle([-20.0, -16.8], [near, far]), WALK * f64::from(step) / 18.0);
    }
    model.object("puddle", "mud");
    let puddle: Vec<_> = circle(1.0, 12).iter().map(|[x, z]| [5.5 * x, 3.5 * z]).collect();
    model.sheet(Frame::at([-1.5, 0.0, 10.0], 0.3), &puddle, 0.03);
    model.object("well", "stone");
    model.mass(Frame::at([-11.0, 0.0, 8.0], 0.0), &circle(1.1, 8), 1.2);

    model.object("garden", "leaves");
    let garden = Frame::at([11.5, 0.0, 10.0], 0.0);
    for quarter in 0..4 {
        let corner = garden.within([0.0; 3], FRAC_PI_2 * f64::from(quarter));
        model.block(corner, [1.5, 4.5], [0.0, 1.5], [3.9, 4.5]);
        model.block(corner, [3.9, 4.5], [0.0, 1.5], [1.5, 3.9]);
    }
    model.tree(garden, 1.0);
}

#[test]
fn the_checked_in_keep_is_what_this_writes() {
    let saved = std::fs::read_to_string(crate::shell::root().join("assets/keep.obj")).unwrap();
    assert!(saved.lines().eq(obj().lines()), "run `cargo xtask assets`");
}
