//! Recast and Detour behind safe types, as peers for the benchmark and oracles for tests.

mod peer;
mod sample;

pub use peer::{Connection, Detour, DetourPoint, DetourRay, RecastLevel, TileSet};
pub use sample::Sampler;

/// The result of anything that the benchmark does.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
