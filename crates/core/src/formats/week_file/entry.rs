//! One day's entry in its week, and the comment that says what it was made from.

use std::collections::HashMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{HEADING, Span};
use crate::calendar::day::Day;
use crate::pad::forgotten::record::Forgetting;
use crate::text::lines;

pub const COMPUTED: &str = "computed";
pub const VERBATIM: &str = "verbatim";

const COMMENT: &str = "<!-- scratch:entry ";
pub(super) const MARKER: &str = "> **weekly fold ";
pub(super) const FLAG: &str =
    "> **The day changed after this entry was edited by hand.** Delete the entry to have it made anew.";

/// The first attempt and three retries.
const MOST_ATTEMPTS: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub day: Day,
    /// `None` if a person wrote the entry, or changed the comment beyond reading.
    pub record: Option<Record>,
    pub body: String,
}

/// The state of a day that an entry is made from. Its fields are as in [`Record`].
#[derive(Clone, Copy)]
pub struct Basis {
    pub day: Day,
    pub source: u64,
    pub unticked: u64,
    pub from: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The hashes of the day's text, with and without its ticks.
    pub source: u64,
    pub unticked: u64,
    /// The line of the day's file on which that text started.
    pub from: usize,
    body: u64,
    /// [`COMPUTED`], [`VERBATIM`] or a model.
    pub by: String,
    /// How many runs have asked a model for it.
    pub attempts: u32,
    /// The model was absent, so the next run that reaches one makes the entry anew.
    pub awaits_model: bool,
    /// The text of the day that a hand-edited entry was last flagged for.
    flagged: Option<u64>,
    /// The forgettings that were already erased from the day when it was made.
    pub after: Vec<String>,
}

/// Why an entry is the computed one although a model was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Marker {
    Failed,
    Abandoned,
    Unresolvable,
}

impl Entry {
    pub fn new(basis: Basis, by: &str, attempts: u32, body: &str) -> Self {
        // A comment that a note opens would hide the rest of the week. Escaped, it reads the same.
        let body = lines::tidy(&body.replace("<!--", "<\\!--"));
        let record = Record {
            source: basis.source,
            unticked: basis.unticked,
            from: basis.from,
            body: hash(&body),
            by: by.into(),
            attempts,
            awaits_model: false,
            flagged: None,
            after: Vec::new(),
        };
        Self { day: basis.day, record: Some(record), body }
    }

    /// The computed `body` under the marker that is due after this many failed attempts.
    pub fn failed(basis: Basis, attempts: u32, reason: &str, body: &str) -> Self {
        let marker = if attempts < MOST_ATTEMPTS { Marker::Failed } else { Marker::Abandoned };
        Self::new(basis, COMPUTED, attempts, &marker.above(reason, body))
    }

    pub fn awaiting_model(self) -> Self {
        Self { record: self.record.map(|record| Record { awaits_model: true, ..record }), ..self }
    }

    pub fn awaits_model(&self) -> bool {
        self.intact().is_some_and(|record| record.awaits_model)
    }

    /// The entry that stands at `span` in a week's `text`.
    pub fn parse(span: &Span, text: &str) -> Self {
        let (day, text) = (span.day, lines::tidy(&text[span.body.clone()]));
        let (first, rest) = text.split_once('\n').unwrap_or_default();
        match Record::parse(first) {
            Some(record) => Self { day, record: Some(record), body: lines::tidy(rest) },
            None => Self { day, record: None, body: text },
        }
    }

    /// What it says, without blank lines and comments.
    pub fn said_lines(&self) -> impl Iterator<Item = &str> {
        self.body.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("<!--"))
    }

    /// [`Self::said_lines`] as one text.
    pub fn said(&self) -> String {
        self.said_lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    }

    /// Whether it may have been generated from a line that is forgotten, and `forget` has not looked at it.
    pub fn may_paraphrase(&self, forgetting: &Forgetting) -> bool {
        self.intact().is_some()
            && forgetting.touches(self.day)
            && !self.is_made_after(&forgetting.id)
            && !forgetting.spares(self.day, &self.said())
    }

    /// The record, unless a person has edited the entry.
    pub fn intact(&self) -> Option<&Record> {
        self.record.as_ref().filter(|record| record.body == hash(&self.body))
    }

    pub fn is_by_model(&self) -> bool {
        self.intact().is_some_and(|record| ![COMPUTED, VERBATIM].contains(&record.by.as_str()))
    }

    /// The marker and its reason. An entry that a person has taken over has none.
    pub fn marker(&self) -> Option<(Marker, &str)> {
        // A verbatim entry is quoted, and so could spell one.
        self.intact().filter(|record| record.by == COMPUTED)?;
        let (name, rest) = self.body.lines().next()?.strip_prefix(MARKER)?.split_once("**")?;
        let marker = [Marker::Failed, Marker::Abandoned, Marker::Unresolvable].into_iter().find(|it| it.name() == name);
        Some((marker?, rest.trim_start_matches([':', ' ']).trim_end()))
    }

    /// For a failed entry whose day can never be tried again.
    pub fn unresolvable(&self) -> Self {
        let rest = self.body.split_once('\n').map_or("", |(_, rest)| rest);
        self.reworded(&Marker::Unresolvable.above("the day's file is gone", &lines::tidy(rest)))
    }

    /// With another body, and no more or less hand-edited than before.
    pub fn reworded(&self, body: &str) -> Self {
        let record = self.intact().map(|record| Record { body: hash(body), ..record.clone() });
        Self { day: self.day, record: record.or_else(|| self.record.clone()), body: lines::tidy(body) }
    }

    /// Says that its citations now point into that state of the day.
    pub fn made_from(self, Basis { source, unticked, from, .. }: Basis) -> Self {
        Self { record: self.record.map(|record| Record { source, unticked, from, ..record }), ..self }
    }

    /// Says that it was made when these forgettings had been erased, so that it holds nothing of them.
    pub fn made_after(mut self, forgettings: Vec<String>) -> Self {
        if self.intact().is_some() {
            self.record = self.record.map(|record| Record { after: forgettings, ..record });
        }
        self
    }

    pub fn is_made_after(&self, forgetting: &str) -> bool {
        self.record.as_ref().is_some_and(|record| record.after.iter().any(|id| id == forgetting))
    }

    /// This hand-edited entry with a flag, if its day has changed. Deleting the flag dismisses it until the next change.
    pub fn flagged(&self, basis: Basis) -> Option<Self> {
        let now = basis.source;
        let record = self.record.as_ref().filter(|record| record.flagged.unwrap_or(record.source) != now)?;
        let body = if self.body.contains(FLAG) { self.body.clone() } else { format!("{FLAG}\n\n{}", self.body) };
        Some(Self { day: self.day, record: Some(Record { flagged: Some(now), ..record.clone() }), body })
    }
}

/// Editors and formatters add and trim blank lines and trailing space, which is no edit.
fn hash(body: &str) -> u64 {
    let lines: Vec<&str> = body.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    xxh3_64(lines.join("\n").as_bytes())
}

impl Record {
    fn parse(line: &str) -> Option<Self> {
        let fields = line.trim_end().strip_prefix(COMMENT)?.strip_suffix(" -->")?;
        let fields: HashMap<&str, &str> =
            fields.split(' ').map(|field| field.split_once('=')).collect::<Option<_>>()?;
        let hash = |name| u64::from_str_radix(fields.get(name)?, 16).ok();
        Some(Self {
            source: hash("source")?,
            unticked: hash("unticked")?,
            from: fields.get("from").map_or(Ok(1), |line| line.parse()).ok()?,
            body: hash("body")?,
            by: (*fields.get("by")?).into(),
            attempts: fields.get("attempts")?.parse().ok()?,
            awaits_model: fields.get("awaits") == Some(&"model"),
            flagged: hash("flagged"),
            after: fields.get("after").map(|ids| ids.split(',').map(String::from).collect()).unwrap_or_default(),
        })
    }
}

impl Marker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "FAILED",
            Self::Abandoned => "ABANDONED",
            Self::Unresolvable => "UNRESOLVABLE",
        }
    }

    fn above(self, reason: &str, body: &str) -> String {
        format!("{MARKER}{}**: {}\n\n{body}", self.name(), reason.replace('\n', " "))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, unticked, from, body, by, attempts, awaits_model, flagged, after } = self;
        let awaits = if *awaits_model { " awaits=model" } else { "" };
        let from = if *from == 1 { String::new() } else { format!(" from={from}") };
        let flagged = flagged.map(|hash| format!(" flagged={hash:016x}")).unwrap_or_default();
        let after = if after.is_empty() { String::new() } else { format!(" after={}", after.join(",")) };
        let hashes = format!("source={source:016x} unticked={unticked:016x} body={body:016x}");
        write!(formatter, "{COMMENT}{hashes} by={by} attempts={attempts}{awaits}{from}{flagged}{after} -->")
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comment = self.record.as_ref().map(|record| format!("{record}\n")).unwrap_or_default();
        write!(formatter, "{HEADING}{}\n{comment}\n{}", self.day, self.body)
    }
}
