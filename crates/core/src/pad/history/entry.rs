//! One line of a day's log: a version, stored as its difference from the one before.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::splice::{self, Splice};
use super::version::{ConflictCopy, Kind, Version, VersionId};
use super::view::View;
use crate::calendar::day::Day;
use crate::files::text_file::LineEnd;

/// About what a line takes apart from its texts.
const OVERHEAD_BYTES: usize = 160;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub version: VersionId,
    time: DateTime<Utc>,
    pub kind: Kind,
    line_end: LineEnd,
    /// With it, the entry needs no earlier one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// What other programs changed since the entry before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    between: Vec<Splice>,
    pub splices: Vec<Splice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    copies: Vec<ConflictCopy>,
    /// [`View::hash`] of the text that it leads to.
    pub hash: String,
    /// About how many bytes the entries since the last `start` take.
    pub chained: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Start {
    #[serde(flatten)]
    pub view: View,
    /// All of the text before the change.
    pub text: String,
}

/// Where the entry before left off, in the same view.
#[derive(Clone, Copy)]
pub struct Previous<'a> {
    pub text: &'a str,
    pub chained: usize,
}

impl Entry {
    pub fn new(view: &View, version: &Version, previous: Option<Previous>) -> Self {
        let (start, between, chained) = match previous {
            // A whole text now and then bounds what a damaged line costs, and adds at most half to the log's size.
            Some(Previous { text, chained }) if chained <= 2 * version.before.len() => {
                (None, splice::between(text, &version.before), chained)
            }
            _ => (Some(Start { view: view.clone(), text: version.before.clone() }), Vec::new(), 0),
        };
        let splices = splice::between(&version.before, &version.after);
        let bytes: usize = between.iter().chain(&splices).map(|it| it.removed.len() + it.added.len()).sum();
        Self {
            version: version.version.clone(),
            time: version.time,
            kind: version.kind,
            line_end: version.line_end,
            start,
            between,
            splices,
            copies: version.copies.clone(),
            hash: view.hash(&version.after),
            chained: chained.saturating_add(bytes + OVERHEAD_BYTES),
        }
    }

    /// How the line of the version `id` starts.
    pub fn opening(id: &str) -> String {
        format!("{{\"version\":\"{id}\"")
    }

    /// Its version, given the text that the entry before led to. `None` if the two do not fit.
    pub fn forwards(&self, day: Day, view: &View, previous: &str) -> Option<Version> {
        let before = match &self.start {
            Some(start) => start.text.clone(),
            None => splice::apply(&self.between, previous)?,
        };
        let after = splice::apply(&self.splices, &before)?;
        (view.hash(&after) == self.hash).then(|| self.version(day, before, after))
    }

    /// Its version, given the text that it led to, and the text that the entry before led to.
    pub fn backwards(&self, day: Day, after: String) -> Option<(Version, String)> {
        let before = splice::revert(&self.splices, &after)?;
        let previous = splice::revert(&self.between, &before)?;
        Some((self.version(day, before, after), previous))
    }

    fn version(&self, date: Day, before: String, after: String) -> Version {
        Version {
            version: self.version.clone(),
            date,
            time: self.time,
            kind: self.kind,
            before,
            after,
            line_end: self.line_end,
            copies: self.copies.clone(),
        }
    }
}
