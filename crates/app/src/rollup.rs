//! The rollup, and the refreshing of the search index that follows it.

use anyhow::Result;
use scratchpad_core::{Environment, Pad, config};
use scratchpad_memory::Machine;
use scratchpad_memory::rollup::{self, Options, Outcome, Report};

/// Rolls up the pad that the environment names. A failure is in the report.
pub fn run(environment: &Environment, options: Options) -> Report {
    if environment.is_off() {
        return Report::without_days(Outcome::SkippedEmpty, format!("{} is set, so nothing was done.", config::OFF));
    }
    roll_up(environment, options).unwrap_or_else(|error| Report::of_error(&error))
}

fn roll_up(environment: &Environment, options: Options) -> Result<Report> {
    let (machine, pad) = (Machine::new(environment)?, Pad::load(environment)?);
    let mut report = rollup::run(&pad, &machine, options)?;
    if !options.dry_run {
        report.warnings.extend(scratchpad_search::refresh(&pad));
    }
    Ok(report)
}
