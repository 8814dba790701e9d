//! What changes displaced. Kept per machine and outside the pad folder, so that a grep there finds no old text.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::folder::Pad;
use super::page::Page;
use crate::calendar::day::Day;
use crate::files::diff::DIFF_TIME;
use crate::files::disk::Unconfirmed;
use crate::files::text_file::LineEnd;
use crate::files::{disk, json_file};
use crate::text::id::text_id;
use crate::text::lines;
use crate::text::markdown::fold;

const HISTORY: &str = "history";
/// Holds the path of the pad folder that a history is of.
const OWNER: &str = "folder";
const LANDED: &str = "json";
/// A version is kept before its change is made, and has this extension until it is known to have landed.
const PENDING: &str = "pending";
pub(super) const APPENDED: &str = "appended";
/// Opens a list of appended lines that has been kept ever since its version landed.
const COMPLETE: &str = "complete\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Replace,
    Edit,
    Merge,
    Undo,
}

/// A conflict copy that a merge folded in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConflictCopy {
    pub name: String,
    pub text: String,
}

/// Why a day is being changed.
#[derive(Clone, Debug)]
pub struct Reason {
    pub kind: Kind,
    pub copies: Vec<ConflictCopy>,
}

text_id!(
/// Names one change to a day.
VersionId
);

/// One change to one day.
#[derive(Debug, Serialize, Deserialize)]
pub struct Version {
    pub version: VersionId,
    pub date: Day,
    pub time: DateTime<Utc>,
    pub kind: Kind,
    pub before: String,
    pub after: String,
    /// The file's own, which a cleared file no longer shows.
    pub line_end: LineEnd,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<ConflictCopy>,
}

/// `history/FOLDER/VIEW/DATE/ORDER-VERSION.json`. Each view has its own, so that a whole file kept
/// before `only_under` was set is neither shown nor restored into the section.
pub struct History<'a> {
    pad: &'a Pad,
    folder: PathBuf,
}

impl<'a> History<'a> {
    pub fn of(pad: &'a Pad) -> Self {
        Self { pad, folder: pad.config.state_dir.join(HISTORY).join(pad.folder_key()) }
    }

    fn view(&self) -> PathBuf {
        self.folder.join(self.pad.view_key())
    }

    /// The days that have versions, oldest first.
    pub fn days(&self) -> Result<Vec<Day>> {
        let dirs = disk::entries(&self.view())?;
        let days = dirs.iter().filter_map(|dir| Day::from_iso(dir.file_name()?.to_str()?));
        Ok(days.filter(|&day| !self.files(day).is_ok_and(|files| files.is_empty())).collect())
    }

    fn dir(&self, day: Day) -> PathBuf {
        self.view().join(day.to_string())
    }

    /// Every append asks, and most days have none: this is a fifth of the calls that listing a missing folder takes.
    fn has_no_folder(&self, day: Day) -> bool {
        matches!(self.dir(day).try_exists(), Ok(false))
    }

    /// Of the changes that landed, oldest first.
    fn files(&self, day: Day) -> Result<Vec<PathBuf>> {
        let mut files = disk::entries(&self.dir(day))?;
        files.retain(|file| is_version(file) && !(is_pending(file) && self.never_landed(file).unwrap_or(false)));
        Ok(files)
    }

    /// Whether the day shows no trace of a pending change. When in doubt, the old text is kept.
    fn never_landed(&self, pending: &Path) -> Result<bool> {
        let Version { date, before, after, copies, .. } = Version::read(pending)?;
        let page = self.pad.page(date)?;
        let text = page.text();
        if text == after || text == before {
            return Ok(text != after);
        }
        if !page.exists() {
            return Ok(!self.pad.is_beyond_template(&before));
        }
        // Someone has added to the day since.
        let has_nothing_new = lines::gone(&after, text) == lines::gone(&after, &before);
        Ok(copies.is_empty() && has_nothing_new && lines::gone(&before, text).is_empty())
    }

    /// Decides about what a killed change left, while the day can still tell. Call with the pad's lock held.
    pub(crate) fn settle(&self, day: Day) -> Result<()> {
        if self.has_no_folder(day) {
            return Ok(());
        }
        for file in disk::entries(&self.dir(day))? {
            if disk::is_staged(&file) || (is_pending(&file) && self.never_landed(&file)?) {
                disk::remove(&file)?;
            } else if is_pending(&file) {
                fs::rename(&file, file.with_extension(LANDED))?;
            }
        }
        Ok(())
    }

    /// The day's versions, newest first, each read only when it is reached.
    pub fn versions(&self, day: Day) -> Result<impl Iterator<Item = Result<Version>> + use<>> {
        // One that was pending may have landed since it was listed.
        let read = |file: PathBuf| Version::read(&file).or_else(|_| Version::read(&file.with_extension(LANDED)));
        Ok(self.files(day)?.into_iter().rev().map(read))
    }

    /// The day that has this version.
    pub fn day_of(&self, version: &str) -> Result<Option<Day>> {
        for day in self.days()? {
            if self.files(day)?.iter().any(|file| name_parts(file).is_some_and(|(_, name)| name == version)) {
                return Ok(Some(day));
            }
        }
        Ok(None)
    }

    /// Every file kept under any settings, those of killed writes included, for this folder and for any that is
    /// gone: it may be this one, before a move.
    pub fn all_files(&self) -> Result<Vec<PathBuf>> {
        let below = |dirs: Vec<PathBuf>| -> Result<Vec<PathBuf>> {
            let listed = dirs.iter().filter(|dir| !dir.is_file()).map(|dir| disk::entries(dir));
            Ok(listed.collect::<Result<Vec<_>>>()?.concat())
        };
        let is_gone = |pad: PathBuf| self.pad.config.may_have_moved_from(&pad);
        let mut folders = disk::entries(&self.pad.config.state_dir.join(HISTORY))?;
        folders.retain(|folder| {
            *folder == self.folder || fs::read_to_string(folder.join(OWNER)).is_ok_and(|pad| is_gone(pad.into()))
        });
        below(below(below(folders)?)?)
    }

    /// Remembers hashes of what was appended after the day's last version, so that a merge can tell a line that
    /// was written again from one that a stale copy still has. If that fails the list goes, and
    /// without one a merge leaves nothing out.
    pub(crate) fn note_appended(&self, before: &Page, content: &str) -> Result<()> {
        let day = before.day;
        let hashes =
            || String::from_iter(fold::units(content).iter().skip(1).map(|unit| format!("{:x}\n", unit.words)));
        if before.has_conflict_markers() {
            let _ = disk::create_dir(&self.dir(day)).and_then(|()| append(&self.conflict_list(day), &hashes()));
        }
        if self.has_no_folder(day) {
            return Ok(());
        }
        let Some(last) = self.files(day)?.pop() else { return Ok(()) };
        let list = last.with_extension(APPENDED);
        append(&list, &hashes()).or_else(|_| disk::remove(&list))
    }

    /// The hashes of the lines that were appended while the day had git's markers, which git's base knows nothing of.
    pub(crate) fn appended_in_conflict(&self, day: Day) -> Result<Vec<u64>> {
        let path = self.conflict_list(day);
        let text = disk::if_present(&path, fs::read_to_string(&path))?.unwrap_or_default();
        Ok(text.lines().filter_map(|hash| u64::from_str_radix(hash, 16).ok()).collect())
    }

    /// A list that stays only makes a later merge keep more.
    pub(crate) fn note_conflict_ended(&self, day: Day) {
        let _ = disk::remove(&self.conflict_list(day));
    }

    fn conflict_list(&self, day: Day) -> PathBuf {
        self.dir(day).join("conflict").with_extension(APPENDED)
    }

    /// For each of [`Self::versions`], the hashes of the lines that were appended after it; `None` if not all are known.
    pub(crate) fn appended(&self, day: Day) -> Result<Vec<Option<Vec<u64>>>> {
        let hashes = |file: &PathBuf| {
            let text = fs::read_to_string(file.with_extension(APPENDED)).ok()?;
            text.strip_prefix(COMPLETE)?.lines().map(|hash| u64::from_str_radix(hash, 16).ok()).collect()
        };
        Ok(self.files(day)?.iter().rev().map(hashes).collect())
    }

    /// Keeps the old text of a change that is about to be made. Call with the pad's lock held.
    pub(crate) fn record(&self, reason: &Reason, before: &Page, after: &str) -> Result<Pending> {
        let version = Version {
            version: VersionId::new(format!("{:08x}", fastrand::u32(..))),
            date: before.day,
            time: self.pad.config.clock.now()?,
            kind: reason.kind,
            before: before.text().into(),
            after: after.into(),
            line_end: before.file.line_end(),
            copies: reason.copies.clone(),
        };
        // Clocks can stand still or step back, so the order is counted.
        let order = self.files(before.day)?.last().and_then(|file| name_parts(file)).map_or(0, |(order, _)| order) + 1;
        let path = self.dir(before.day).join(format!("{order:08}-{}.{PENDING}", version.version));
        let keep = || {
            if !self.folder.join(OWNER).exists() {
                disk::write(
                    &self.folder.join(OWNER),
                    self.pad.config.dir.canonicalize()?.as_os_str().as_encoded_bytes(),
                )?;
            }
            version.write(&path)
        };
        if let Err(error) = keep() {
            Pending(path).end(false);
            let cause =
                if error.is::<Unconfirmed>() { "the disk did not confirm it".into() } else { format!("{error:#}") };
            bail!("not written: cannot keep the old text in history: {cause}");
        }
        Ok(Pending(path))
    }
}

/// The file of a version whose change is under way.
pub(crate) struct Pending(PathBuf);

impl Pending {
    pub fn version(&self) -> Option<VersionId> {
        name_parts(&self.0).map(|(_, version)| VersionId::new(version))
    }

    /// A failure here does not alter what happened to the day, and is left to [`History::settle`].
    pub fn end(self, has_landed: bool) {
        if !has_landed {
            let _ = disk::remove(&self.0);
        } else if fs::rename(&self.0, self.0.with_extension(LANDED)).is_ok() {
            let _ = append(&self.0.with_extension(APPENDED), COMPLETE);
        }
    }
}

fn append(file: &Path, text: &str) -> Result<()> {
    Ok(disk::open_private(file)?.write_all(text.as_bytes())?)
}

fn is_pending(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == PENDING)
}

/// Whether the file holds a [`Version`], landed or pending.
pub fn is_version(file: &Path) -> bool {
    name_parts(file).is_some()
}

fn name_parts(file: &Path) -> Option<(u64, &str)> {
    file.extension().filter(|&extension| extension == LANDED || extension == PENDING)?;
    let (order, version) = file.file_stem()?.to_str()?.split_once('-')?;
    Some((order.parse().ok()?, version))
}

impl Version {
    pub fn read(file: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(file)?)?);
        read().with_context(|| format!("cannot read the history file {}", file.display()))
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        json_file::write(file, self)
    }

    /// A unified diff, with each conflict copy that was folded in as removed lines.
    pub fn diff(&self) -> String {
        let between = |old: &str, new: &str| {
            let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
            diff.unified_diff().missing_newline_hint(false).context_radius(2).to_string()
        };
        let copies = self.copies.iter().map(|copy| format!("conflict copy {}\n{}", copy.name, between(&copy.text, "")));
        between(&self.before, &self.after) + &copies.collect::<String>()
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.before, &mut self.after].into_iter().chain(self.copies.iter_mut().map(|copy| &mut copy.text))
    }
}

impl From<Kind> for Reason {
    fn from(kind: Kind) -> Self {
        Self { kind, copies: Vec::new() }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
