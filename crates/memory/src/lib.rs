//! What is derived from the days: summaries, episodes, lasting notes, lessons and the nightly rollup that makes them.
//! It never changes a day, and knows no terminal, wire protocol of ours or search index.

pub mod episodes;
pub mod evidence;
pub mod excerpt;
pub mod forget;
pub mod guard;
mod items;
pub mod lessons;
pub mod machine;
pub mod merge;
pub mod model;
pub mod night;
pub mod notes;
pub mod rollup;
pub mod schedule;
pub mod source;
pub mod status;
mod summary;
pub mod weeks;

pub use machine::Machine;
