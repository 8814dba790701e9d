//! The nightly rollup: every past day becomes an entry in its week.

mod need;
mod pass;
mod report;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use scratchpad_core::Pad;
use scratchpad_core::files::lock::Lock;
use scratchpad_core::formats::nights::Schedule;

use self::pass::Pass;
pub use self::report::{DayReport, Outcome, Report};
use crate::model::Usage;
use crate::{Machine, schedule, status};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Write nothing and call no model; say what a run would do.
    pub dry_run: bool,
    /// Use the model for days older than `catch_up_days` too, and for those that have only a computed entry.
    pub backfill: bool,
}

/// It waits for any other run on that folder, however long it takes: the model's timeout bounds each one.
pub fn run(pad: &Pad, machine: &Machine, options: Options) -> Result<Report> {
    schedule::ensure_not_left_behind(pad, machine)?;
    if options.dry_run {
        let (report, _) = Pass::new(pad, machine, options)?.run()?;
        let message = format!("A dry run, which wrote and sent nothing. A real one would report: {}", report.message);
        return Ok(Report { message, ..report });
    }
    let turn = take_turn(pad);
    let (time, start) = (pad.config.clock.now()?, Instant::now());
    let outcome = match &turn {
        Ok(_) => Pass::new(pad, machine, options).and_then(Pass::run).map_err(|error| Report::of_error(&error)),
        Err(error) => Err(Report::of_error(error)),
    };
    let (mut report, usage) = outcome.unwrap_or_else(|report| (report, Usage::default()));
    let run = status::Run { time, seconds: start.elapsed().as_secs_f64(), usage, output: report.clone() };
    if let Err(error) = status::record(pad, &run) {
        report.warnings.push(format!("the run is not in `scratchpad status`: {error:#}"));
    }
    Ok(report)
}

/// `None` if there is no folder and nothing that could fill it: an unmounted drive must not get a new, empty pad.
fn take_turn(pad: &Pad) -> Result<Option<Lock>> {
    if !pad.config.dir.exists() {
        // Installing the schedule made the folder.
        ensure!(
            Schedule::of(pad)?.is_none(),
            "the folder {} is gone; bring it back, or run `scratchpad schedule install` for the new one",
            pad.config.dir.display()
        );
        if !pad.config.memory.transcripts {
            return Ok(None);
        }
    }
    if !pad.own_dir().exists() {
        drop(pad.lock()?);
    }
    Lock::acquire(&pad.own_dir().join("rollup.lock"), Duration::MAX).map(Some)
}
