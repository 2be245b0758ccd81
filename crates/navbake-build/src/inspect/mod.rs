//! Looks into a finished blob: what it holds, where its bytes went, and whether it is sound.

mod network;
mod pins;
// Shared with the command line, and no promise to anybody else.
#[doc(hidden)]
pub mod query;
mod sizes;
mod stats;
mod survey;
#[cfg(test)]
mod tests;
mod verify;

pub use pins::{PinOutcome, check_routes};
pub use sizes::{Bytes, GridSize, TableBytes};
pub use stats::{Stats, stats};
pub use survey::{Part, Survey, survey};
pub use verify::{Coverage, Flaw, Verified, verify};
