//! The change log: one file per change, so that two machines' logs just add up.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use scratchpad_core::files::{disk, json_file};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::{Pad, text_id};
use serde::{Deserialize, Serialize};

use super::Note;

text_id!(
/// Names one change to the notes.
Version
);

const VERSION_TIME: &str = "%Y%m%dT%H%M%S%3f";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Actor {
    Person,
    Agent,
    /// The night pass.
    Model,
    /// The rollup, by rule alone.
    Rollup,
    /// A rendered line whose own change has not reached this machine.
    Sync,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Sorts after every version that its machine knew.
    pub version: Version,
    pub time: DateTime<Utc>,
    pub by: Actor,
    pub why: String,
    /// Shared by all the changes of one rollup.
    pub night: Option<String>,
    pub steps: Vec<Step>,
}

/// What happened to one note. A side is empty where there was no note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub before: Option<Note>,
    pub after: Option<Note>,
}

impl Step {
    pub fn add(note: Note) -> Self {
        Self { before: None, after: Some(note) }
    }

    pub fn change(before: &Note, after: Note) -> Self {
        Self { before: Some(before.clone()), after: Some(after) }
    }

    pub fn delete(note: &Note) -> Self {
        Self { before: Some(note.clone()), after: None }
    }

    /// Empty for a step with neither side, which only `forget` makes and never stores.
    pub fn id(&self) -> &NoteId {
        static NONE: LazyLock<NoteId> = LazyLock::new(NoteId::default);
        self.after.as_ref().or(self.before.as_ref()).map_or(&NONE, |note| &note.id)
    }
}

pub fn dir(pad: &Pad) -> PathBuf {
    pad.own_dir().join("log")
}

/// Every change, oldest first. A sync tool's copy of one counts once.
pub fn read_all(pad: &Pad) -> Result<Vec<Change>> {
    let mut changes = files(pad)?.iter().map(|path| Change::read(path)).collect::<Result<Vec<_>>>()?;
    changes.sort_by(|a, b| a.version.cmp(&b.version));
    changes.dedup_by(|a, b| a.version == b.version);
    Ok(changes)
}

pub fn files(pad: &Pad) -> Result<Vec<PathBuf>> {
    let mut paths = disk::entries(&dir(pad))?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json") && !is_hidden(path));
    Ok(paths)
}

/// A new version. It follows `last` even if this clock is behind the one that made that.
pub fn version_after(last: Option<&Change>, now: DateTime<Utc>) -> Version {
    let last = last.and_then(|last| NaiveDateTime::parse_from_str(last.version.split('-').next()?, VERSION_TIME).ok());
    let time = last.map_or(now.naive_utc(), |last| now.naive_utc().max(last + TimeDelta::milliseconds(1)));
    Version::new(format!("{}-{:06x}", time.format(VERSION_TIME), fastrand::u32(..1 << 24)))
}

impl Change {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let change = json_file::read(path, "restore it from a backup or another machine, or move it away")?;
        change.with_context(|| format!("{} went while it was read; try again", path.display()))
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        disk::write(path, format!("{}\n", serde_json::to_string_pretty(self)?).as_bytes())
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
