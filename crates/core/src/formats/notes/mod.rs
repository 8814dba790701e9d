//! Lasting notes as they stand in markdown. The hook reads these files; their change log is the memory crate's.

pub mod file;
mod section;

pub use self::section::{File, Section};
