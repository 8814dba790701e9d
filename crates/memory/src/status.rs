//! How the rollup is doing on this machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, NaiveDateTime, Utc};
use schemars::JsonSchema;
use scratchpad_core::files::lock::{LOCK_WAIT, Lock};
use scratchpad_core::files::{disk, json_file};
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::nights::{self, Schedule};
use scratchpad_core::formats::notes::given;
use scratchpad_core::formats::week_file::entry::{Entry, Marker};
use scratchpad_core::text::phrase::{count, grouped};
use scratchpad_core::{Day, Pad, Warning, Week};
use serde::{Deserialize, Serialize};

use crate::model::{ModelClient, Usage};
use crate::rollup::{Outcome, Report};
use crate::weeks::store::{self, Stored};
use crate::{Machine, schedule};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Status {
    /// Where notes are sent; none without a model.
    pub model: Option<String>,
    /// In local time; none unless the schedule is installed here.
    pub next_run: Option<NaiveDateTime>,
    /// The machine that runs the schedule for this folder.
    pub scheduled_on: Option<String>,
    pub failed_days: Vec<FailedDay>,
    /// Rules that agents do not start with until a person confirms them.
    pub unconfirmed_rules: usize,
    /// The last run that rolled a day up, and in which nothing failed.
    pub last_good_run: Option<Run>,
    pub last_run: Option<Run>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FailedDay {
    pub date: Day,
    pub marker: Marker,
    pub attempts: u32,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub time: DateTime<Utc>,
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
    pub output: Report,
}

/// With `since`, no earlier week is read for failed days.
pub fn read(pad: &Pad, machine: &Machine, since: Option<Day>) -> Result<Status> {
    let clock = &pad.config.clock;
    let mut warnings = Vec::from_iter(nights::warning(pad));
    let mut installed = Schedule::read(&pad.config)?;
    if let Some(other) = installed.take_if(|schedule| !schedule.is_for(pad)) {
        warnings.push(Warning::new(format!("this machine's one schedule is for {}", other.dir.display())));
    }
    let scheduled_on = match &installed {
        Some(_) if pad.config.is_own_pad => Some(machine.name.clone()),
        _ => schedule::owner(pad)?,
    };
    if let Some(Schedule { at, .. }) = &installed {
        if *at != pad.config.rollup.at(clock) {
            warnings.push(Warning::new(
                "the rollup's time has changed in the config; run `scratchpad schedule install` again",
            ));
        }
        if let Some(other) = scheduled_on.as_ref().filter(|&owner| *owner != machine.name) {
            warnings.push(Warning::new(format!(
                "the machine {other} has taken the schedule over; run `scratchpad schedule remove` here"
            )));
        }
    }
    let (mut failed_days, mut of_whole_days) = (Vec::new(), Vec::new());
    for (week, copies) in store::list(pad)?.into_iter().filter(|(week, _)| Some(*week) >= since.map(Week::of)) {
        let stored = Warning::on_error(Stored::read(pad, week, &copies), &mut warnings);
        let entries = || stored.iter().flat_map(|stored| stored.file.entries.values());
        if pad.config.only_under.is_some() {
            of_whole_days.extend(entries().filter(|entry| is_of_whole_day(entry)).map(|entry| entry.day));
        }
        failed_days.extend(entries().filter_map(|entry| {
            let (marker, reason) = entry.marker()?;
            Some(FailedDay { date: entry.day, marker, attempts: entry.intact()?.attempts, reason: reason.into() })
        }));
    }
    if let Some(newest) = of_whole_days.last() {
        warnings.push(Warning::new(format!(
            "the summaries of {} (the newest: {newest}) were made before `only_under` was set, and may show agents lines \
             from outside that section. The next rollup makes them anew; delete any that you have edited",
            count(of_whole_days.len(), "day")
        )));
    }
    let [last_run, last_good_run] = files(pad).map(|path| Warning::on_error(Run::read(&path), &mut warnings).flatten());
    let facts = Warning::on_error(given::read_facts(pad), &mut warnings).unwrap_or_default();
    let now = clock.local(clock.now()?);
    Ok(Status {
        model: ModelClient::new(&pad.config.model, machine, 0).map(|client| client.destination()),
        next_run: installed.filter(|schedule| !schedule.is_refused).map(|schedule| schedule.next_after(now)),
        scheduled_on,
        failed_days,
        unconfirmed_rules: given::unconfirmed_rules(&facts),
        last_good_run,
        last_run,
        warnings,
    })
}

/// Under a heading, a day's text never starts on its first line.
fn is_of_whole_day(entry: &Entry) -> bool {
    let mut citations = entry.body.lines().filter_map(Cited::parse).flat_map(|cited| cited.citations);
    entry.record.as_ref().is_some_and(|record| record.from == 1) && citations.any(|citation| citation.machine.is_none())
}

impl Status {
    /// The days that the last run could give no entry at all, each with the cause.
    pub fn days_in_error(&self) -> impl Iterator<Item = (Day, &str)> {
        let days = self.last_run.iter().flat_map(|run| &run.output.days);
        let days = days.filter(|day| day.status == Outcome::Error);
        days.map(|day| (day.date, day.detail.as_deref().unwrap_or_default()))
    }
}

/// The saved runs: the last one, and the last good one.
pub(crate) fn files(pad: &Pad) -> [PathBuf; 2] {
    [pad.rollup_dir().last_run(), pad.rollup_dir().last_good_run()]
}

/// Whoever writes the saved runs holds this.
pub(crate) fn lock(pad: &Pad) -> Result<Lock> {
    let dir = pad.rollup_dir();
    disk::create_dir(dir.path())?;
    Lock::acquire(&dir.runs_lock(), LOCK_WAIT)
}

pub(crate) fn record(pad: &Pad, run: &Run) -> Result<()> {
    let _lock = lock(pad)?;
    let [last, last_good] = files(pad);
    json_file::write(&last, run)?;
    match run.output.status {
        Outcome::Error => return Ok(()),
        Outcome::RolledUp => json_file::write(&last_good, run)?,
        _ => {}
    }
    nights::record_absence(pad, run.output.is_model_absent)?;
    nights::record_run(pad, run.time)
}

impl Run {
    /// How long it took, and what it spent.
    pub fn cost(&self) -> String {
        let tokens = match (self.usage.tokens_in, self.usage.tokens_out) {
            (Some(sent), Some(got)) => {
                format!(", {} tokens in and {} out", grouped(sent as usize), grouped(got as usize))
            }
            _ if self.usage.model_calls > 0 => ", tokens not reported".into(),
            _ => String::new(),
        };
        format!("{:.1} s, {}{tokens}", self.seconds, count(self.usage.model_calls, "model call"))
    }

    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        json_file::read(path, "a later rollup rewrites it")
    }
}
