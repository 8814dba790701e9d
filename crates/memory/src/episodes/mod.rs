//! `memory/episodes/`: what the person and the agent said, in a file per day and machine.

mod batch;
pub(crate) mod bookmarks;
mod import;
mod listing;

pub use scratchpad_core::formats::episode::path;

pub(crate) use self::import::lock_imports;
pub use self::import::{Imported, Progress, catch_up, import};
pub use self::listing::Episodes;
