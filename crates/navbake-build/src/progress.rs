//! How a bake tells its caller what it is doing.

/// Receives progress and warnings. Calls may come from any of the bake's threads.
pub trait Progress: Sync {
    /// A stage of `steps` steps starts, and the one before it is over.
    fn stage(&self, _name: &str, _steps: u64) {}

    /// The current stage has done `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// Something that the user should look at, but that does not stop the bake.
    fn warn(&self, _message: &str) {}
}

/// Ignores progress and warnings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Progress for Silent {}
