//! The change log: one file per change, so that two machines' logs just add up.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use scratchpad_core::files::disk::{self, Stamp};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::markdown::markers;
use scratchpad_core::{Pad, text_id};
use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::{Evidence, Note};

text_id!(
/// Names one change to the notes.
Version
);

/// The extension of a damaged file that was set aside.
const DAMAGED: &str = "damaged";
const VERSION_TIME: &str = "%Y%m%dT%H%M%S%3f";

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
    /// Why a model dropped notes, or marked them stale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    /// The forgettings that it was made after, which therefore take nothing from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub after: Vec<String>,
}

/// A model's words on one note of a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reason {
    pub note: NoteId,
    pub text: String,
    pub evidence: Evidence,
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

/// What one file of the log holds.
pub enum Stored {
    Change(Change),
    /// Its text, which is no change.
    Damaged(String),
}

impl Stored {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::parse(read_file(path)?.text()))
    }

    /// Git leaves markers if two machines erased different words from one file. Either side is then the change.
    fn parse(text: &str) -> Self {
        let change = markers::resolved(text).iter().find_map(|text| serde_json::from_str(text).ok());
        change.map_or_else(|| Self::Damaged(text.into()), Self::Change)
    }
}

fn read_file(path: &Path) -> Result<TextFile> {
    TextFile::read(path)?.with_context(|| format!("{} disappeared while it was being read; try again", path.display()))
}

/// The file that a change was read from.
pub struct LogFile {
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
    pub has_markers: bool,
}

/// Every change with its file, oldest first. A sync tool's copy of one is there too.
pub fn read_all(pad: &Pad) -> Result<Vec<(LogFile, Change)>> {
    let mut changes = Vec::new();
    for path in files(pad, &["json"])? {
        let file = read_file(&path)?;
        match Stored::parse(file.text()) {
            Stored::Change(change) => {
                let has_markers = !markers::conflicts(file.text()).is_empty();
                changes.push((LogFile { path, stamp: file.stamp(), has_markers }, change));
            }
            Stored::Damaged(_) => bail!(
                "{} is damaged; restore it from a backup or another machine, or set it aside with `scratchpad facts repair`",
                path.display()
            ),
        }
    }
    changes.sort_by(|(_, a), (_, b)| a.version.cmp(&b.version));
    Ok(changes)
}

/// The log's files, and those that were set aside.
pub fn files_ever(pad: &Pad) -> Result<Vec<PathBuf>> {
    files(pad, &["json", DAMAGED])
}

fn files(pad: &Pad, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut paths = disk::entries(&dir(pad))?;

    paths.retain(|path| {
        path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it)) && !disk::is_hidden(path)
    });
    Ok(paths)
}

/// Renames the files that are no change, so that the notes open without them. Gives their new paths.
pub fn set_aside_damaged(pad: &Pad) -> Result<Vec<PathBuf>> {
    let paths = files(pad, &["json"])?;
    if paths.is_empty() {
        return Ok(paths);
    }
    let _lock = pad.lock()?;
    let mut set_aside = Vec::new();
    for path in paths {
        if let Stored::Damaged(_) = Stored::read(&path)? {
            let aside = path.with_extension(DAMAGED);
            std::fs::rename(&path, &aside).with_context(|| format!("cannot rename {}", path.display()))?;
            set_aside.push(aside);
        }
    }
    Ok(set_aside)
}

/// A new version. It follows `last` even if this clock is behind the one that made that.
pub fn version_after(last: Option<&Change>, now: DateTime<Utc>) -> Version {
    let last = last.and_then(|last| NaiveDateTime::parse_from_str(last.version.split('-').next()?, VERSION_TIME).ok());
    let time = last.map_or(now.naive_utc(), |last| now.naive_utc().max(last + TimeDelta::milliseconds(1)));
    Version::new(format!("{}-{:06x}", time.format(VERSION_TIME), fastrand::u32(..1 << 24)))
}

impl Change {
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        disk::write(path, format!("{}\n", serde_json::to_string_pretty(self)?).as_bytes())
    }
}
