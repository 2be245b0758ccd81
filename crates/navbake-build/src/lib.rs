//! The navbake pipeline: a [`Recipe`] in, the bytes of a blob out.

mod error;
mod patch;
mod progress;
mod read;
mod recipe;
mod route_spec;
mod scene;
mod settings;
mod voxel;

pub use error::{Error, Place, Result};
pub use progress::{Progress, Silent};
pub use recipe::{
    AreaSpec, DetourSpec, GateSpec, Input, LinkSpec, Options, Placement, Recipe, Shard, Volume,
};
pub use settings::{Settings, Up};
