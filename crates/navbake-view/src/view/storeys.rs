//! Guesses a level's storeys: the heights at which much of its ground lies level.

use std::collections::BTreeMap;

use crate::ground::{Ground, Storey, area};
use crate::space::bounds;

/// The height of a bin, in metres.
const BIN: f64 = 0.25;
/// Floors are at least this many bins apart.
const APART: i64 = 8;
/// A floor has at least this share of all ground.
const SHARE: f64 = 0.005;
const MOST: usize = 16;

/// Each floor's height and its storey, from the bottom up. A single floor gives none.
pub fn find(ground: &Ground) -> Vec<(f64, Storey)> {
    let bin_height = BIN * ground.metre;
    let mut bins: BTreeMap<i64, f64> = BTreeMap::new();
    let mut total = 0.0;
    for triangle in ground.faces.iter().flat_map(|face| &face.triangles) {
        let [min, max] = bounds(*triangle);
        total += area(triangle);
        if max.y - min.y < bin_height / 2.0 {
            *bins.entry((min.y / bin_height).round() as i64).or_default() += area(triangle);
        }
    }
    let near = |bin: i64, reach: i64| {
        bins.range(bin - reach..=bin + reach).map(|(_, area)| area).sum::<f64>()
    };
    let mut peaks: Vec<i64> = bins.keys().copied().collect();
    peaks.retain(|&bin| near(bin, 1) >= total * SHARE && near(bin, 1) > near(bin, 5) * 0.5);
    peaks.sort_by(|a, b| bins[b].total_cmp(&bins[a]));

    let mut floors: Vec<i64> = Vec::new();
    for peak in peaks {
        if floors.len() < MOST && floors.iter().all(|floor| (floor - peak).abs() >= APART) {
            floors.push(peak);
        }
    }
    if floors.len() < 2 {
        return Vec::new();
    }
    floors.sort_unstable();
    // A storey takes in its stairs, up to a little under the next floor.
    let mut limits = vec![ground.bounds[0].y];
    limits.extend(floors[1..].iter().map(|&floor| (floor - 4) as f64 * bin_height));
    limits.push(ground.bounds[1].y);
    let storeys = limits.windows(2).map(|pair| Storey { low: pair[0], high: pair[1] });
    floors.iter().map(|&floor| floor as f64 * bin_height).zip(storeys).collect()
}
