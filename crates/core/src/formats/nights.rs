//! Whether the scheduled rollup is keeping its nights. The hook asks, so this costs one failed look-up without a schedule or model.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::calendar::day::Day;
use crate::config::{Config, Provider};
use crate::files::text_file::TextFile;
use crate::files::{disk, json_file};
use crate::pad::folder::Pad;
use crate::text::warning::Warning;

const MISSED_BEFORE_WARNING: i64 = 2;

/// What `scratchpad schedule install` set up on this machine.
#[derive(Debug, Serialize, Deserialize)]
pub struct Schedule {
    pub dir: PathBuf,
    pub at: NaiveTime,
    pub installed: DateTime<Utc>,
    /// The scheduler did not take the job. Cron may run it instead, so missed nights still count.
    #[serde(default)]
    pub is_refused: bool,
}

impl Schedule {
    /// The user's one schedule, whichever folder it is for.
    pub fn read(config: &Config) -> Result<Option<Self>> {
        json_file::read(&config.state_dir.schedule(), "run `scratchpad schedule install` again")
    }

    /// The schedule, if it is for this pad.
    pub fn of(pad: &Pad) -> Result<Option<Self>> {
        Ok(Self::read(&pad.config)?.filter(|schedule| schedule.is_for(pad)))
    }

    /// It is installed for the shared pad, and also rolls up every project's own.
    pub fn is_for(&self, pad: &Pad) -> bool {
        let dir = &pad.config.dir;
        pad.config.is_own_pad
            || self.dir == *dir
            || self.dir.canonicalize().is_ok_and(|real| dir.canonicalize().is_ok_and(|other| other == real))
    }

    /// Both in local time.
    pub fn next_after(&self, time: NaiveDateTime) -> NaiveDateTime {
        let same_day = time.date().and_time(self.at);
        if same_day > time { same_day } else { same_day + TimeDelta::days(1) }
    }
}

/// Notes a run that ended without an error.
pub fn record_run(pad: &Pad, time: DateTime<Utc>) -> Result<()> {
    disk::write(&pad.rollup_dir().last_night(), time.to_rfc3339().as_bytes())
}

/// The nights in a row on which no run reached the model.
#[derive(Serialize, Deserialize)]
struct Absence {
    nights: i64,
    last: Day,
}

impl Absence {
    /// A damaged file only starts the count again.
    fn read(pad: &Pad) -> Option<Self> {
        json_file::read(&pad.rollup_dir().model_absent(), "a later rollup rewrites it").ok()?
    }
}

/// Notes whether today's run needed the model and could not reach it.
pub fn record_absence(pad: &Pad, is_absent: bool) -> Result<()> {
    let (today, known) = (pad.today()?, Absence::read(pad));
    if !is_absent {
        return if known.is_some() { disk::remove(&pad.rollup_dir().model_absent()) } else { Ok(()) };
    }
    let nights = known.map_or(1, |known| known.nights.saturating_add(i64::from(known.last != today)));
    json_file::write(&pad.rollup_dir().model_absent(), &Absence { nights, last: today })
}

/// One line for the person, after two nights without a run or without the model. It never fails: the notes matter more.
pub fn warning(pad: &Pad) -> Option<Warning> {
    missed_nights(pad).or_else(|| absent_model(pad))
}

fn absent_model(pad: &Pad) -> Option<Warning> {
    if pad.config.model.provider == Provider::None {
        return None;
    }
    let nights = Absence::read(pad)?.nights;
    if nights < MISSED_BEFORE_WARNING {
        return None;
    }
    Some(Warning::new(format!(
        "the rollup has not reached its model for {nights} nights; run `scratchpad rollup`, which says why"
    )))
}

fn missed_nights(pad: &Pad) -> Option<Warning> {
    let schedule = Schedule::of(pad).ok()??;
    let last_run =
        TextFile::read(&pad.rollup_dir().last_night()).ok().flatten().and_then(|file| file.text().parse().ok());
    // It may be far younger than the schedule.
    if pad.config.is_own_pad && last_run.is_none() {
        return None;
    }
    let clock = &pad.config.clock;
    let since = clock.local(schedule.installed.max(last_run.unwrap_or(schedule.installed)));
    let missed = (schedule.next_after(clock.local(clock.now().ok()?)) - schedule.next_after(since)).num_days();
    if missed < MISSED_BEFORE_WARNING {
        return None;
    }
    Some(Warning::new(format!(
        "the rollup has missed {missed} nights; run `scratchpad rollup`, and see `scratchpad status`"
    )))
}
