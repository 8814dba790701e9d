//! The nightly rollup: every past day becomes an entry in its week.

mod need;
mod options;
mod pass;
mod report;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use scratchpad_core::failure::Kind;
use scratchpad_core::files::lock::Lock;
use scratchpad_core::formats::nights::Schedule;
use scratchpad_core::{Pad, Warning};

pub(crate) use self::need::entry_without_model;
pub use self::options::{Hooks, Options, Progress};
use self::pass::Pass;
pub use self::report::{DayReport, Outcome, Report, Request};
use crate::model::Usage;
use crate::{Machine, schedule, status};

/// It waits for any other run on that folder, however long it takes: the model's timeout bounds each one.
pub fn run(pad: &Pad, machine: &Machine, options: Options, hooks: &Hooks) -> Result<Report> {
    schedule::ensure_not_left_behind(pad, machine)?;
    if options.dry_run {
        let (report, _) = Pass::new(pad, machine, options, hooks)?.run()?;
        let message = format!("A dry run, which wrote and sent nothing. A real one would report: {}", report.message);
        return Ok(Report { message, ..report });
    }
    let locked = lock(pad, hooks);
    let (time, start) = (pad.config.clock.now()?, Instant::now());
    let outcome = match &locked {
        Ok(_) => Pass::new(pad, machine, options, hooks).and_then(Pass::run).map_err(|error| Report::of_error(&error)),
        Err(error) => Err(Report::of_error(error)),
    };
    let (mut report, usage) = outcome.unwrap_or_else(|report| (report, Usage::default()));
    let run = status::Run { time, seconds: start.elapsed().as_secs_f64(), usage, output: report.clone() };
    if let Err(error) = status::record(pad, &run) {
        report.warnings.push(Warning::new(format!("the run is not in `scratchpad status`: {error:#}")));
    }
    Ok(report)
}

/// Whether any process on this machine is rolling up the pad.
pub fn is_running(pad: &Pad) -> bool {
    Lock::is_held(&lock_path(pad))
}

pub(crate) fn lock_path(pad: &Pad) -> PathBuf {
    pad.own_dir().join("rollup.lock")
}

/// `None` if there is no folder and nothing that could fill it: an unmounted drive must not get a new, empty pad.
fn lock(pad: &Pad, hooks: &Hooks) -> Result<Option<Lock>> {
    if !pad.config.dir.exists() {
        // Installing the schedule made the folder.
        ensure!(
            pad.config.is_own_pad || Schedule::of(pad)?.is_none(),
            "the folder {} is gone; bring it back, or run `scratchpad schedule install` for the new one",
            pad.config.dir.display()
        );
        if !pad.config.memory.transcripts {
            return Ok(None);
        }
    }
    // A writer that was stopped while it held the lock costs one wait here, and not one for each week.
    drop(pad.lock()?);
    let path = lock_path(pad);
    match Lock::acquire(&path, Duration::ZERO) {
        Err(error) if Kind::of(&error) == Kind::Busy => {
            (hooks.progress)(Progress::Waiting);
            Lock::acquire(&path, Duration::MAX).map(Some)
        }
        outcome => outcome.map(Some),
    }
}
