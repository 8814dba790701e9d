//! Changing the config, and what has to follow a change.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::config::edit::{Edited, Value};
use scratchpad_core::{Config, Pad};
use scratchpad_memory::{Machine, schedule};

pub const ROLLUP_AT: &str = "rollup.at";

pub struct Saved {
    pub path: PathBuf,
    /// Whether an installed schedule was moved to a new time.
    pub schedule_moved: Result<bool>,
}

/// Sets the keys, or none of them if one is bad. `program` is the path of `scratchpad`, for the schedule.
pub fn set(machine: &Machine, program: &Path, settings: Vec<(&'static str, Value)>) -> Result<Saved> {
    // A newer format is refused before anything is changed.
    Pad::open_even_if_gone(Config::load(&machine.environment)?)?;
    let sets_time = settings.iter().any(|(key, _)| *key == ROLLUP_AT);
    let pad = Pad::open(Edited::with(&machine.environment, settings)?.save()?)?;
    let schedule_moved = if sets_time { schedule::follow_config(&pad, machine, program) } else { Ok(false) };
    Ok(Saved { path: pad.config.path, schedule_moved })
}
