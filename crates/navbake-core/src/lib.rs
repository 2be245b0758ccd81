//! What the stages of the navbake pipeline share, in pure Rust.
//!
//! Only the items that `navbake-build` re-exports are promised to last. The rest serves navbake's
//! own crates, which pin each other's exact version.

pub mod boxes;
mod error;
pub mod file;
pub mod geometry;
pub mod graph;
pub mod patch;
pub mod plan;
mod progress;
pub mod recipe;
pub mod scene;
mod settings;
pub mod spelling;
pub mod table;
pub mod text;
pub mod toml_file;

pub use error::{Error, Excess, Place, Result, check_limit};
pub use progress::{Progress, Silent, Warning, WarningKind};
pub use recipe::{
    AreaSpec, DetourSpec, GateSpec, Heightmap, Input, LinkSpec, Options, Placement, Recipe, Shard,
    Volume,
};
pub use settings::{Settings, Up};
