//! What the caller of a rollup gives it, and is told while it runs.

use anyhow::Result;
use scratchpad_core::Day;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Write nothing and call no model; say what a run would do.
    pub dry_run: bool,
    /// Use the model for days older than `catch_up_days` too, and for those that have only a computed entry.
    pub backfill: bool,
    /// Try every failed or abandoned day, and not only the oldest failed one.
    pub retry: bool,
    /// In a dry run, give the very text that would be sent.
    pub shows_requests: bool,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// Another rollup of this folder is under way.
    Waiting,
    /// It has read `done` of `total` bytes of transcripts.
    Importing { done: u64, total: u64 },
    /// It has reached this day, after `done` of `total`.
    At { day: Day, done: usize, total: usize, is_asking_model: bool },
}

/// What a run needs of the crates that this one does not know.
pub struct Hooks<'a> {
    /// Called when the search index may hold something forgotten.
    pub erase_index: &'a dyn Fn() -> Result<()>,
    pub progress: &'a dyn Fn(Progress),
}
