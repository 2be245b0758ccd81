//! The arguments of `navbake bake`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use navbake_build::{Settings, Shard, Up};

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  navbake bake terrain.obj houses.glb -o town.navb --radius 0.4 --max-drop 4
  navbake bake level.obj -o level.navb --up z --units-per-metre 100
  navbake bake keep.toml -o keep.navb --cache .navbake-cache --depfile keep.d
  navbake bake maps -o blobs
  navbake bake mmaps -o blobs --radius 1.5
  navbake bake world.toml -o world.navb
  navbake bake                 the same as: navbake bake assets -o baked"
)]
pub struct Args {
    /// Geometry files to merge; or one navmesh, grid map, route graph, map file or world file; or a folder of map files or of navmeshes
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The blob to write, or the folder for blobs
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Use this many threads [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Keep each tile's polygons in this folder, for later bakes
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// List the files that were read, for Make or Ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Only put share I of N of the tiles in the cache, and write no blob; I counts from 1
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "cache", conflicts_with = "depfile")]
    pub shard: Option<Shard>,
    /// Bake all of a folder's maps, even those that are up to date
    #[arg(long)]
    pub force: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "shard")]
    pub json: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub settings: Overrides,
}

fn shard(text: &str) -> Result<Shard> {
    let parse = |(index, count): (&str, &str)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    };
    let shard = text.split_once('/').and_then(parse);
    shard.filter(|it| (1..=it.count).contains(&it.index)).context("write I/N, with I from 1 to N")
}

/// The settings that were given. They win over a map file's.
#[derive(clap::Args)]
#[command(next_help_heading = "Settings (in metres; they override a map file)")]
pub struct Overrides {
    /// How far the agent's centre stays from walls [default: 0.6, and none on navmeshes and grid maps]
    #[arg(long, value_name = "M")]
    radius: Option<f64>,
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "M")]
    height: Option<f64>,
    /// The highest step that the agent walks up or down [default: 0.9]
    #[arg(long, value_name = "M")]
    climb: Option<f64>,
    /// The steepest ground that the agent walks on [default: 45]
    #[arg(long, value_name = "DEGREES")]
    slope: Option<f64>,
    /// Add one-way drops from ledges up to this high [default: 0, off]
    #[arg(long, value_name = "M")]
    max_drop: Option<f64>,
    /// What a drop or a climb costs on top of its length [default: 1]
    #[arg(long, value_name = "M")]
    drop_cost: Option<f64>,
    /// Let the agent climb back up drops of up to this height [default: 0, off]
    #[arg(long, value_name = "M")]
    max_climb_up: Option<f64>,
    /// Leave out smaller islands, unless a link, drop or seed is on them [default: 6]
    #[arg(long, value_name = "M2")]
    least_island: Option<f64>,
    /// The width of a voxel [default: half the radius, from 0.15 to 0.3]
    #[arg(long, value_name = "M")]
    cell_size: Option<f64>,
    /// The height of a voxel, and the most that heights may be off [default: 0.2]
    #[arg(long, value_name = "M")]
    cell_height: Option<f64>,
    /// The side of a table grid [default: chosen from the density of polygons]
    #[arg(long, value_name = "M")]
    grid_size: Option<f64>,
    /// The input's vertical axis [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true, value_parser = axis())]
    up: Option<Up>,
    /// How many of the input's units make a metre [default: 1]
    #[arg(long, alias = "units-per-meter", value_name = "UNITS")]
    units_per_metre: Option<f64>,
    /// The input's floors run clockwise seen from above
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    flip_winding: Option<bool>,
}

fn axis() -> impl TypedValueParser<Value = Up> {
    let up = |axis: String| if axis.eq_ignore_ascii_case("z") { Up::Z } else { Up::Y };
    PossibleValuesParser::new(["y", "z"]).map(up)
}

impl Overrides {
    pub fn apply(&self, settings: &mut Settings) {
        let numbers = [
            (self.height, &mut settings.height),
            (self.climb, &mut settings.climb),
            (self.slope, &mut settings.slope),
            (self.max_drop, &mut settings.max_drop),
            (self.drop_cost, &mut settings.drop_cost),
            (self.max_climb_up, &mut settings.max_climb_up),
            (self.least_island, &mut settings.least_island),
            (self.cell_size, &mut settings.cell_size),
            (self.cell_height, &mut settings.cell_height),
            (self.units_per_metre, &mut settings.units_per_metre),
        ];
        for (flag, setting) in numbers {
            *setting = flag.unwrap_or(*setting);
        }
        settings.fixed_voxel |= self.cell_size.is_some();
        settings.radius = self.radius.or(settings.radius);
        settings.grid_size = self.grid_size.or(settings.grid_size);
        settings.up = self.up.unwrap_or(settings.up);
        settings.flip_winding = self.flip_winding.unwrap_or(settings.flip_winding);
    }
}
