//! Pointers to the lines that a statement rests on.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::episode;
use crate::calendar::day::Day;
use crate::pad::folder::Pad;

/// `2026-05-04:3`, `2026-05-04:3-5` or, in an episode, `2026-05-04.laptop:12`. Lines are the file's, from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Citation {
    pub day: Day,
    /// Whose episode it is; `None` for the day's own file.
    pub machine: Option<String>,
    pub first: usize,
    pub last: usize,
}

/// A statement and its evidence: `text (2026-05-04:3, 2026-05-04:7)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cited {
    pub text: String,
    pub citations: Vec<Citation>,
}

impl Citation {
    /// One line of a day's own file.
    pub fn line(day: Day, line: usize) -> Self {
        Self { day, machine: None, first: line, last: line }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (file, lines) = text.split_once(':')?;
        let (day, machine) = match episode::named(file) {
            Some((day, machine)) => (day, Some(machine.into())),
            None => (Day::from_iso(file)?, None),
        };
        // No file has more lines than a `u32` counts, and so sums of line numbers cannot overflow.
        let number = |digits: &str| usize::try_from(digits.parse::<u32>().ok()?).ok();
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        let (first, last) = (number(first)?, number(last)?);
        (first <= last).then_some(Self { day, machine, first, last })
    }

    /// The file that it points into.
    pub fn path(&self, pad: &Pad) -> PathBuf {
        self.machine.as_ref().map_or_else(|| pad.path(self.day), |machine| episode::path(pad, self.day, machine))
    }

    /// The same lines in order, with neighbours joined into ranges.
    pub fn joined(mut citations: Vec<Self>) -> Vec<Self> {
        citations.sort();
        citations.dedup_by(|next, kept| {
            let adjoins = (next.day, &next.machine) == (kept.day, &kept.machine) && next.first <= kept.last + 1;
            if adjoins {
                kept.last = kept.last.max(next.last);
            }
            adjoins
        });
        citations
    }
}

impl Cited {
    /// `None` unless the line ends in citations.
    pub fn parse(line: &str) -> Option<Self> {
        let (text, list) = line.trim_end().strip_suffix(')')?.rsplit_once(" (")?;
        Some(Self { text: text.into(), citations: list.split(", ").map(Citation::parse).collect::<Option<_>>()? })
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let machine = self.machine.as_ref().map(|name| format!(".{name}")).unwrap_or_default();
        let last = if self.last > self.first { format!("-{}", self.last) } else { String::new() };
        write!(formatter, "{}{machine}:{}{last}", self.day, self.first)
    }
}

impl fmt::Display for Cited {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let citations: Vec<String> = self.citations.iter().map(Citation::to_string).collect();
        write!(formatter, "{} ({})", self.text, citations.join(", "))
    }
}
