//! Importing new messages before a search, so that this morning's conversation is found.

use std::time::Duration;

use anyhow::anyhow;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Environment, Pad};
use scratchpad_memory::{Machine, episodes};

const TIME: Duration = Duration::from_millis(500);

/// Gives what the search should warn of. It never stops one.
pub fn before_search(pad: &Pad, environment: &Environment) -> Vec<anyhow::Error> {
    if !pad.config.memory.transcripts || environment.is_off() {
        return Vec::new();
    }
    let imported = match Machine::new(environment) {
        Ok(machine) => episodes::catch_up(pad, &machine, TIME),
        Err(error) => return vec![error],
    };
    let mut warnings = Vec::new();
    // A transcript's path names its folder, which may be a private project's.
    if !imported.errors.is_empty() {
        warnings.push(anyhow!("some conversations could not be imported; `scratchpad rollup` says why"));
    }
    if imported.waiting > 0 {
        warnings.push(anyhow!(
            "up to {} not imported yet; each search imports some more, and `scratchpad rollup` imports them all",
            count(imported.waiting, "conversation")
        ));
    }
    warnings
}
