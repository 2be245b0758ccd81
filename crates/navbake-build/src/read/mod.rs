//! Readers for the files that users bake.
