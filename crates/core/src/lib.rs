//! Everything that decides what a day is. Synchronous; knows no wire protocol, terminal or database.

pub mod block;
pub mod citation;
pub mod clock;
pub mod config;
pub mod conflicts;
pub mod cut;
pub mod day;
pub mod disk;
pub mod episode;
pub mod forget;
pub mod history;
pub mod host;
pub mod json_file;
pub mod limits;
pub mod lines;
pub mod lock;
pub mod markdown;
pub mod moment;
pub mod naming;
pub mod nights;
pub mod notes;
pub mod open_items;
pub mod pad;
pub mod page;
pub mod phrase;
mod refusal;
pub mod rewrite;
pub mod secrets;
pub mod template;
pub mod text_file;
pub mod tick;
pub mod tools;
pub mod undo;
pub mod week;
pub mod week_file;
pub mod write;

pub use config::Config;
pub use day::Day;
pub use host::Host;
pub use pad::Pad;
pub use page::Page;
pub use refusal::Refusal;
pub use week::Week;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
