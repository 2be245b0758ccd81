//! Queries on baked navigation data.
