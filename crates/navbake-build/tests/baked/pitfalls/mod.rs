//! The faults that navmesh tools are known for, each as a small level with its right answer.

mod floors;
mod input;
mod links;
mod operations;
mod precision;
mod routes;
mod seams;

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
