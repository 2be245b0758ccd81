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
#[doc(hidden)]
pub use read::read_scene;
pub use recipe::{
    AreaSpec, DetourSpec, GateSpec, Input, LinkSpec, Options, Placement, Recipe, Shard, Volume,
};
#[doc(hidden)]
pub use scene::{Scene, Surface, Triangle};
pub use settings::{Settings, Up};
