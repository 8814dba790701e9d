//! Everything that decides what a day is. Synchronous; knows no wire protocol, terminal or database.
//!
//! An adapter reads the [`Environment`] once. From it come the [`Config`], the [`Pad`] (the folder of days) and the [`Caller`]
//! (who asks), which every operation is handed. A day is read as a [`Page`], and changed by `Pad::change`.
//!
//! The folders are layers, and each uses only those before it: `failure`, `files`, `text`, `scope`, `outline`,
//! `merge`, `calendar`, `config`, `pad`, `tasks`, `decisions`, `formats`, `agent`. No two files import each other.

pub mod agent;
pub mod calendar;
pub mod config;
pub mod decisions;
pub mod failure;
pub mod files;
pub mod formats;
pub mod merge;
pub mod outline;
pub mod pad;
pub mod scope;
pub mod tasks;
pub mod text;

pub use agent::caller::Caller;
pub use agent::projects::Place;
pub use calendar::day::Day;
pub use calendar::week::Week;
pub use config::{Config, Environment, Host};
pub use outline::Outline;
pub use pad::folder::Pad;
pub use pad::page::Page;
pub use scope::{Part, Project, Scope, Work};
pub use text::warning::Warning;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
