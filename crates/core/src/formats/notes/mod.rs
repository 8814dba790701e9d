//! Lasting notes as they stand in markdown. The hook reads these files; their change log is the memory crate's.

pub mod file;
pub mod given;
pub mod id;
mod section;

pub use self::section::{File, Section};
