//! Everything that decides what a day is. Synchronous; knows no wire protocol, terminal or database.

pub mod agent;
pub mod calendar;
pub mod config;
pub mod files;
pub mod formats;
pub mod pad;
mod refusal;
pub mod tasks;
pub mod text;

pub use agent::host::Host;
pub use calendar::day::Day;
pub use calendar::week::Week;
pub use config::Config;
pub use pad::folder::Pad;
pub use pad::page::Page;
pub use refusal::Refusal;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
