//! The navbake pipeline: a [`Recipe`] in, the bytes of a blob out.

mod applied;
mod arrange;
mod bake;
mod grids;
mod mesh;
mod tables;
mod why;
mod world;
mod write;

pub use bake::{Baked, VoxelSummary, bake, bake_polygons, bake_shard, bake_triangles};
pub use mesh::LeftOut;
pub use navbake_core::file::write_atomically;
pub use navbake_core::{
    AreaSpec, DetourSpec, Error, GateSpec, Heightmap, Input, LinkSpec, Options, Place, Placement,
    Progress, Recipe, Result, Settings, Shard, Silent, Up, Volume, Warning, WarningKind,
};
pub use navbake_read::{AgentRecipe, MapFile, Polygons, Triangles, is_world_file};
pub use navbake_voxel::{Pruned, prune_cache};
pub use why::{why, why_triangles};
pub use world::bake_world;

/// Looks into a finished blob. The crate `navbake-inspect` has the same items, and needs no C++.
pub mod inspect {
    pub use navbake_inspect::{
        Bytes, Coverage, Flaw, GridSize, Part, PinOutcome, Stats, Survey, TableBytes, Verified,
        check_routes, stats, survey, verify,
    };
    pub use navbake_inspect::{Cause, End, Explanation, Finding, InspectError, Question, why};
    pub use navbake_inspect::{Connection, Detour, Diff, Patch, diff};
}
