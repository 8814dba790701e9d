//! Which day it is.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Context, Result};
use chrono::{DateTime, Local, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::day::Day;

/// A named zone, from jiff's bundled rules. chrono-tz's tables take a millisecond to relocate at every start.
#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    pub fn named(name: &str) -> Option<Self> {
        TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    fn offset_at(&self, instant: DateTime<Utc>) -> TimeDelta {
        let instant = Timestamp::from_second(instant.timestamp()).unwrap_or(Timestamp::MAX);
        TimeDelta::seconds(self.0.to_offset(instant).seconds().into())
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.iana_name().unwrap_or_default())
    }
}

#[derive(Clone, Debug)]
pub struct Clock {
    /// `None` is the system's zone.
    pub zone: Option<Zone>,
    pub day_starts_at: NaiveTime,
    /// Holds the time in place of the system's clock. A file, so that a test can move a running server's time.
    pub file: Option<PathBuf>,
}

impl Clock {
    pub fn now(&self) -> Result<DateTime<Utc>> {
        let Some(file) = &self.file else {
            return Ok(Utc::now());
        };
        let read = || anyhow::Ok(DateTime::parse_from_rfc3339(fs::read_to_string(file)?.trim())?.to_utc());
        read().with_context(|| format!("cannot read the time from {}", file.display()))
    }

    /// What a clock on the wall shows at `instant`.
    pub fn local(&self, instant: DateTime<Utc>) -> NaiveDateTime {
        match &self.zone {
            Some(zone) => instant.naive_utc() + zone.offset_at(instant),
            None => instant.with_timezone(&Local).naive_local(),
        }
    }

    pub fn day_at(&self, instant: DateTime<Utc>) -> Result<Day> {
        // Wall-clock arithmetic, so that days of 23 or 25 hours start on time.
        let shifted = self.local(instant) - (self.day_starts_at - NaiveTime::MIN);
        Day::new(shifted.date()).with_context(|| format!("the clock says {instant}, outside the years 1000-9999"))
    }

    pub fn today(&self) -> Result<Day> {
        self.day_at(self.now()?)
    }
}
