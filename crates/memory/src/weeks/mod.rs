//! `memory/weeks/`: one file per ISO week, with an entry per day.

pub(crate) mod coverage;
pub(crate) mod store;
pub mod view;
