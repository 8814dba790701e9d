//! ISO weeks.

use std::fmt;

use anyhow::Result;
use chrono::{Datelike, Days, NaiveDate, Weekday};
use serde::{Serialize, Serializer};

use super::day::Day;
use crate::failure::wrong_call;
use crate::text::phrase::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Week {
    monday: NaiveDate,
}

impl Week {
    pub fn of(day: Day) -> Self {
        Self { monday: day.date().week(Weekday::Mon).first_day() }
    }

    /// Exactly `YYYY-Www`.
    pub fn from_iso(text: &str) -> Option<Self> {
        let (year, number) = text.split_once("-W")?;
        let year = year.parse().ok().filter(|year| (1000..=9999).contains(year))?;
        let week = Self { monday: NaiveDate::from_isoywd_opt(year, number.parse().ok()?, Weekday::Mon)? };
        (week.to_string() == text).then_some(week)
    }

    /// A week by its name, or by any date in it.
    pub fn parse(text: &str, today: Day) -> Result<Self> {
        let by_date = || Day::parse(text, today).ok().map(Self::of);
        Self::from_iso(&text.trim().to_ascii_uppercase()).or_else(by_date).ok_or_else(|| {
            wrong_call!(
                "\"{}\" is not a week; use YYYY-Www, or a date in it such as 2026-01-05 or -7",
                excerpt(text, 24)
            )
        })
    }

    pub fn start(self) -> NaiveDate {
        self.monday
    }

    pub fn end(self) -> NaiveDate {
        self.monday + Days::new(6)
    }

    pub fn days(self) -> impl Iterator<Item = Day> {
        self.monday.iter_days().take(7).filter_map(Day::new)
    }

    /// `Week 1: Dec 29 - Jan 4`.
    pub fn title(self) -> String {
        let [start, end] = [self.start(), self.end()].map(|date| date.format("%b %-d"));
        format!("Week {}: {start} - {end}", self.monday.iso_week().week())
    }
}

impl fmt::Display for Week {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.monday.format("%G-W%V").fmt(formatter)
    }
}

impl Serialize for Week {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_weeks_that_exist_have_a_name() {
        assert_eq!(Week::from_iso("2026-W53").unwrap().title(), "Week 53: Dec 28 - Jan 3");
        for text in ["2025-W53", "2026-W00", "2026-W1", "2026-W+1", "26-W01", "2026-W01-recovered", "../2026-W01"] {
            assert_eq!(Week::from_iso(text), None, "{text}");
        }
    }
}
