//! Reading, locking and rewriting a file, in whatever encoding it has.

pub mod copies;
pub mod diff;
pub mod disk;
pub mod json_file;
pub mod lock;
pub mod rewrite;
pub mod text_file;
