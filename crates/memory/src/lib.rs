//! What is derived from the days: summaries, episodes, lasting notes, lessons and the nightly rollup that makes them.
//! It never changes a day, and knows no terminal, wire protocol of ours or search index.
//!
//! A `rollup` reads each day as a `Source`, makes its `summary` (by a `model` whose reply the `guard` checks, if one is set)
//! and stores it in its week. The same reply may propose changes to the `notes`, which the `night` curates. Every change to
//! a note goes through the `Ledger`. The formats of all these files are `core`'s, because the hook reads them too.

pub mod episodes;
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
pub mod relocate;
pub mod rollup;
pub mod schedule;
pub mod source;
pub mod status;
pub mod summary;
pub mod weeks;

pub use machine::Machine;
