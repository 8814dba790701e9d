//! Which day it is.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Context, Result};
use chrono::{DateTime, Local, NaiveDateTime, NaiveTime, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::day::Day;

/// A named zone, from the rules that chrono-tz bundles.
#[derive(Clone, Debug)]
pub struct Zone(Tz);

impl Zone {
    /// The case of the name does not matter.
    pub fn named(name: &str) -> Option<Self> {
        let in_other_case = || TZ_VARIANTS.iter().copied().find(|zone| zone.name().eq_ignore_ascii_case(name));
        // The one name of the zone database that chrono-tz leaves out.
        let placeholder = || name.eq_ignore_ascii_case("Factory").then_some(Tz::UTC);
        name.parse().ok().or_else(in_other_case).or_else(placeholder).map(Self)
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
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
            Some(zone) => instant.with_timezone(&zone.0).naive_local(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_found_in_any_case_and_by_its_old_names() {
        for (name, found) in [
            ("europe/BERLIN", "Europe/Berlin"),
            ("Asia/Calcutta", "Asia/Calcutta"),
            ("est5edt", "EST5EDT"),
            ("Factory", "UTC"),
        ] {
            assert_eq!(Zone::named(name).unwrap().to_string(), found);
        }
        assert!(Zone::named("Etc/Unknown").is_none());
    }
}
