//! Folding in all that a sync tool could not merge, in the days and in memory.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::pad::conflicts::{self, Merged};
use scratchpad_core::pad::leftovers;
use scratchpad_core::{Day, Environment, Pad};

pub struct Report {
    pub days: Vec<(Day, Merged)>,
    pub memory_files: Vec<PathBuf>,
    /// Sentences on what else was done.
    pub remarks: Vec<String>,
    /// Of what could not be checked or merged.
    pub errors: Vec<anyhow::Error>,
}

pub fn run(pad: &Pad, environment: &Environment) -> Result<Report> {
    let (unmerged, mut errors) = conflicts::find(pad)?;
    let (memory_files, memory_errors) = scratchpad_memory::merge::merge(pad);
    errors.extend(memory_errors);
    errors.extend(leftovers::remove(pad).err());
    let mut days = Vec::new();
    for found in &unmerged {
        match conflicts::merge(pad, environment, found) {
            Ok(merged) => days.push((found.day, merged)),
            Err(error) => errors.push(error),
        }
    }
    Ok(Report { days, memory_files, remarks: Vec::new(), errors })
}
