//! `memory/weeks/YYYY-Www.md`. The block, search, `forget` and the rollup all read it through here.

pub mod entry;
pub mod file;
mod layout;
pub mod summary;

pub use self::layout::{Span, dir, entries, named, path};
