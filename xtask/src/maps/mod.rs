//! Our own maps, built from a few shapes. They are in metres, with y up.

mod building;
pub mod keep;
pub mod landscape;
mod model;

use std::fs;
use std::path::Path;

use crate::Result;

pub fn save(path: &Path, text: &str) -> Result {
    let folder = path.parent().unwrap_or(Path::new(""));
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, text));
    Ok(written.map_err(|cause| format!("{}: {cause}", path.display()))?)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
fn ease(from: f64, to: f64, at: f64) -> f64 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth noise from -1 to 1, with bumps about `size` metres across.
fn noise(seed: u64, size: f64, x: f64, z: f64) -> f64 {
    let (x, z) = (x / size, z / size);
    let knot = |dx: i64, dz: i64| {
        let place = ((x.floor() as i64 + dx) << 32) + z.floor() as i64 + dz;
        let seed = fastrand::Rng::with_seed(seed ^ size.to_bits()).u64(..) ^ place as u64;
        // Neighbouring seeds give alike first numbers, so one more round mixes them.
        2.0 * fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..)).f64() - 1.0
    };
    let mix = |a: f64, b: f64, at: f64| a + (b - a) * ease(0.0, 1.0, at - at.floor());
    mix(mix(knot(0, 0), knot(1, 0), x), mix(knot(0, 1), knot(1, 1), x), z)
}
