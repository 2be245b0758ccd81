//! The navbake pipeline: a [`Recipe`] in, the bytes of a blob out.

mod bake;
mod error;
mod graph;
mod grids;
pub mod inspect;
mod map_file;
mod mesh;
mod numbering;
mod output;
mod patch;
mod progress;
mod read;
mod recipe;
mod recipe_check;
mod route_spec;
mod scene;
mod settings;
mod spelling;
mod tables;
mod voxel;
mod write;

pub use bake::{Baked, VoxelSummary, bake, bake_shard};
pub use error::{Error, Place, Result};
pub use map_file::{AgentRecipe, MapFile};
pub use output::write_atomically;
pub use progress::{Progress, Silent};
#[doc(hidden)]
pub use read::{read_bytes, read_scene};
pub use recipe::{
    AreaSpec, DetourSpec, GateSpec, Input, LinkSpec, Options, Placement, Recipe, Shard, Volume,
};
#[doc(hidden)]
pub use scene::{Scene, Surface, Triangle};
pub use settings::{Settings, Up};
pub use voxel::{Pruned, prune_cache};
