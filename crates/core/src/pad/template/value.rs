//! What a template is made of, and the dates that it asks for.

use chrono::{Months, NaiveDateTime, TimeDelta};

use crate::calendar::day::Day;
use crate::calendar::moment;
use crate::calendar::pattern::NamePattern;

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Value),
    /// A placeholder that we do not know. It stays as it is.
    Unknown(String),
    /// A command that only running it would fill in. It is left out.
    Code {
        source: String,
        output: Output,
    },
    /// What a script may or may not put into the note, so we do not.
    Conditional(Vec<Piece>),
}

/// What a command leaves in a note where Templater runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Nothing, or what a person typed in answer.
    NoneOfItsOwn,
    Quote,
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Value {
    IsoDate,
    /// The file's name without its extension.
    Title,
    /// A day's path inside the pad folder without its extension, which is how a link names it.
    Name(Vec<Shift>),
    /// In a Moment format.
    Formatted(Vec<Shift>, String),
}

#[derive(Clone, Copy, Debug)]
pub enum Shift {
    Months(i32),
    Time(TimeDelta),
}

impl Value {
    /// `None` if we cannot spell that format.
    pub fn formatted(shifts: Vec<Shift>, format: &str) -> Option<Self> {
        moment::format(format, NaiveDateTime::default()).ok()?;
        Some(Self::Formatted(shifts, format.into()))
    }

    /// `None` for a date beyond the calendar.
    pub fn spell(&self, time: NaiveDateTime, naming: &NamePattern) -> Option<String> {
        let shifted = |shifts: &[Shift]| shifts.iter().try_fold(time, |time, shift| shift.applied_to(time));
        let path = |time: NaiveDateTime| Day::new(time.date()).map(|day| naming.relative_path(day));
        match self {
            Self::IsoDate => Some(time.date().to_string()),
            Self::Title => Some(path(time)?.file_stem()?.to_str()?.into()),
            Self::Name(shifts) => Some(path(shifted(shifts)?)?.with_extension("").to_str()?.replace('\\', "/")),
            Self::Formatted(shifts, format) => moment::format(format, shifted(shifts)?).ok(),
        }
    }
}

impl Shift {
    /// In Moment's units, where `M` is months and `m` is minutes.
    pub fn new(count: i32, unit: &str) -> Option<Self> {
        let seconds = |each: i64| TimeDelta::try_seconds(i64::from(count) * each).map(Self::Time);
        let months = |each: i32| count.checked_mul(each).map(Self::Months);
        match unit.to_ascii_lowercase().as_str() {
            "y" | "year" | "years" => months(12),
            "q" | "quarter" | "quarters" => months(3),
            "month" | "months" => months(1),
            "m" if unit == "M" => months(1),
            "w" | "week" | "weeks" => seconds(7 * 86_400),
            "d" | "day" | "days" => seconds(86_400),
            "h" | "hour" | "hours" => seconds(3_600),
            "m" | "minute" | "minutes" => seconds(60),
            "s" | "second" | "seconds" => seconds(1),
            _ => None,
        }
    }

    pub fn days(count: i32) -> Self {
        Self::Time(TimeDelta::days(count.into()))
    }

    /// `+1d` or `-2M`.
    pub fn parse(text: &str) -> Option<Self> {
        let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
        Self::new(count.parse().ok()?, unit)
    }

    fn applied_to(self, time: NaiveDateTime) -> Option<NaiveDateTime> {
        match self {
            Self::Months(count @ 0..) => time.checked_add_months(Months::new(count.unsigned_abs())),
            Self::Months(count) => time.checked_sub_months(Months::new(count.unsigned_abs())),
            Self::Time(delta) => time.checked_add_signed(delta),
        }
    }
}
