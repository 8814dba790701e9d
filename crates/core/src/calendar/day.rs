//! Calendar days, and the grammar that names them.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::wrong_call;
use crate::text::phrase::excerpt;

const FORMS: &str = "YYYY-MM-DD (years 1000-9999), today, yesterday, tomorrow, or a signed offset such as -3 or +1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Day(NaiveDate);

impl Day {
    pub fn new(date: NaiveDate) -> Option<Self> {
        (1000..=9999).contains(&date.year()).then_some(Self(date))
    }

    /// Exactly `YYYY-MM-DD`; chrono's own parser would also take `26-1-5`.
    pub fn from_iso(text: &str) -> Option<Self> {
        Self::from_iso_bytes(text.as_bytes())
    }

    pub(crate) fn from_iso_bytes(text: &[u8]) -> Option<Self> {
        let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else {
            return None;
        };
        let number =
            |digits: &[u8]| digits.iter().try_fold(0, |sum, &digit| Some(sum * 10 + char::from(digit).to_digit(10)?));
        let year = number(&[y1, y2, y3, y4])?.cast_signed();
        Self::new(NaiveDate::from_ymd_opt(year, number(&[m1, m2])?, number(&[d1, d2])?)?)
    }

    /// The day that `text` names, counting from `today`.
    pub fn parse(text: &str, today: Self) -> Result<Self> {
        let day = match text.trim().to_ascii_lowercase().as_str() {
            "" | "today" => Some(today),
            "yesterday" => today.offset(-1),
            "tomorrow" => today.offset(1),
            signed if signed.starts_with(['+', '-']) => signed.parse().ok().and_then(|days| today.offset(days)),
            other => Self::from_iso(other),
        };
        day.ok_or_else(|| {
            let meant =
                today.nearest_with_weekday(text).map(|[last, next]| format!(": it could mean {last} or {next}"));
            wrong_call!("\"{}\" is not a date{}; use {FORMS}", excerpt(text, 24), meant.unwrap_or_default())
        })
    }

    /// Like [`Self::parse`], for a date that may be left out: a blank text names no day.
    pub fn parse_optional(text: &str, today: Self) -> Result<Option<Self>> {
        if text.trim().is_empty() { Ok(None) } else { Self::parse(text, today).map(Some) }
    }

    /// The two nearest days, one on each side, that have the weekday which `text` names. Today counts as one of them.
    fn nearest_with_weekday(self, text: &str) -> Option<[Self; 2]> {
        let weekday: Weekday = text.split_whitespace().next_back()?.parse().ok()?;
        let since = i64::from(self.0.weekday().days_since(weekday));
        let is_past = since == 0 && text.trim_start().to_ascii_lowercase().starts_with("last");
        let last = self.offset(if is_past { -7 } else { -since })?;
        Some([last, last.offset(7)?])
    }

    /// One day, or `FIRST..LAST` with both ends included.
    pub fn parse_range(text: &str, today: Self) -> Result<RangeInclusive<Self>> {
        let Some((first, last)) = text.split_once("..") else {
            return Self::parse(text, today).map(|day| day..=day);
        };
        ensure!(
            !first.trim().is_empty() && !last.trim().is_empty(),
            wrong_call!("a range needs a date on both sides, as in -6..today; a date is {FORMS}")
        );
        let (first, last) = (Self::parse(first, today)?, Self::parse(last, today)?);
        ensure!(first <= last, wrong_call!("the range runs backwards; use {last}..{first}"));
        Ok(first..=last)
    }

    pub fn offset(self, days: i64) -> Option<Self> {
        Self::new(self.0.checked_add_signed(TimeDelta::try_days(days)?)?)
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }

    pub fn date(self) -> NaiveDate {
        self.0
    }

    /// `Friday 2026-12-25`.
    pub fn with_weekday(self) -> String {
        format!("{} {self}", self.0.format("%A"))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn today() -> Day {
        Day::from_iso("2026-03-01").unwrap()
    }

    #[test]
    fn accepted_forms() {
        for (text, day) in [
            ("", "2026-03-01"),
            ("  ToDay ", "2026-03-01"),
            ("YESTERDAY", "2026-02-28"),
            ("tomorrow", "2026-03-02"),
            ("-3", "2026-02-26"),
            ("+0", "2026-03-01"),
            (" 2024-02-29\n", "2024-02-29"),
            ("1000-01-01", "1000-01-01"),
        ] {
            assert_eq!(Day::parse(text, today()).unwrap().to_string(), day);
        }
    }

    #[test]
    fn anything_else_is_refused_with_the_forms() {
        let texts = "3|2026-1-5|26-01-05|2026-02-30|monday|0999-12-31|+99999999999|-400000|../x|--3|+ 1|-|2026-+1-05|２０２６-01-05|-1..today";
        for text in texts.split('|') {
            let error = Day::parse(text, today()).unwrap_err().to_string();
            assert!(error.contains("YYYY-MM-DD"), "{text}: {error}");
        }
    }

    #[test]
    fn a_weekday_is_refused_with_the_two_dates_it_could_mean() {
        for (text, dates) in [
            ("Friday", "2026-02-27 or 2026-03-06"),
            ("next mon", "2026-02-23 or 2026-03-02"),
            ("sunday", "2026-03-01 or 2026-03-08"),
            ("last sunday", "2026-02-22 or 2026-03-01"),
        ] {
            let error = Day::parse(text, today()).unwrap_err().to_string();
            assert!(error.contains(dates), "{text}: {error}");
        }
    }

    #[test]
    fn ranges() {
        let week = Day::parse_range(" -6 .. today", today()).unwrap();
        assert_eq!(week, today().offset(-6).unwrap()..=today());
        for text in ["today..-1", "..", "-1..", "../x", "-2..-1..today"] {
            assert!(Day::parse_range(text, today()).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_offset_and_its_date_name_the_same_day(days in -370_000_i64..2_900_000) {
            let day = Day::parse(&format!("{days:+}"), today()).unwrap();
            prop_assert_eq!(day.days_since(today()), days);
            prop_assert_eq!(Day::parse(&day.to_string(), today()).unwrap(), day);
        }

        #[test]
        fn only_the_canonical_spelling_is_a_date(text in "[0-9]{3,4}-[01]?[0-9]-[0-3]?[0-9]") {
            let canonical = text.parse::<NaiveDate>().is_ok_and(|date| date.year() >= 1000 && date.to_string() == text);
            prop_assert_eq!(Day::parse(&text, today()).is_ok(), canonical);
        }
    }
}
