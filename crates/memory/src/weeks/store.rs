//! Week files on disk, as editors and sync tools leave them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::files::disk::{self, Stamp};
use scratchpad_core::files::lock::Lock;
use scratchpad_core::files::rewrite::{self, Replacement};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::memory_files::{Area, Content, Role};
use scratchpad_core::formats::week_file;
use scratchpad_core::formats::week_file::file::{WeekFile, versions_in};
pub use scratchpad_core::formats::week_file::path;
use scratchpad_core::text::markdown::markers;
use scratchpad_core::{Pad, Week};

/// The weeks that have a file, each with the conflict copies that a sync tool left beside it.
pub fn list(pad: &Pad) -> Result<BTreeMap<Week, Vec<PathBuf>>> {
    let mut weeks = BTreeMap::<Week, Vec<PathBuf>>::new();
    for file in Area::Weeks.files(pad)? {
        match (file.content, file.role) {
            (Content::Week(week), Role::Current) => drop(weeks.entry(week).or_default()),
            (Content::Week(week), Role::ConflictCopy) => weeks.entry(week).or_default().push(file.path),
            _ => {}
        }
    }
    Ok(weeks)
}

/// A week as it is on disk, with its conflicts and copies folded in.
pub struct Stored {
    pub file: WeekFile,
    pub is_broken: bool,
    pub text: Option<TextFile>,
    /// The files that hold something which the joined week lacks. They are kept under another name before it is written.
    to_set_aside: Vec<PathBuf>,
    has_markers: bool,
    /// The conflict copies, as they were read.
    copies: Vec<(PathBuf, Option<Stamp>)>,
}

impl Stored {
    pub fn read(pad: &Pad, week: Week, copies: &[PathBuf]) -> Result<Self> {
        let path = path(pad, week);
        let text = TextFile::read(&path)?;
        let mut sources = Vec::from_iter(text.clone().map(|text| (path, text)));
        let mut read = Vec::new();
        for path in copies {
            let Some(copy) = TextFile::read(path)? else { continue };
            read.push((path.clone(), copy.stamp()));
            if text.as_ref().is_none_or(|own| own.text() != copy.text() || copy.is_lossy()) {
                sources.push((path.clone(), copy));
            }
        }
        let versions: Vec<Vec<WeekFile>> = sources.iter().map(|(_, source)| versions_in(week, source.text())).collect();
        let is_broken = text.is_some() && versions[0].is_empty();
        let has_markers = text.as_ref().is_some_and(|text| !markers::conflicts(text.text()).is_empty());
        let file = WeekFile::joined(versions.concat()).unwrap_or_else(|| WeekFile::new(week));
        let mut to_set_aside = Vec::new();
        if is_broken || has_markers || !read.is_empty() {
            let joined: HashSet<&str> = file.lines_by_hand().chain([""]).collect();
            for ((path, source), versions) in sources.into_iter().zip(&versions) {
                let is_all_read = !source.is_lossy() && versions.len() == markers::resolved(source.text()).len();
                if !is_all_read || versions.iter().flat_map(WeekFile::lines_by_hand).any(|line| !joined.contains(line))
                {
                    to_set_aside.push(path);
                }
            }
        }
        Ok(Self { file, is_broken, text, to_set_aside, has_markers, copies: read })
    }

    pub fn needs_repair(&self) -> bool {
        self.is_broken || self.has_markers || !self.copies.is_empty()
    }
}

/// Applies `revise`, which may run more than once, to the week as it is now. Gives the files that were set aside.
pub fn change(
    pad: &Pad,
    _lock: &Lock,
    week: Week,
    copies: &[PathBuf],
    mut revise: impl FnMut(&mut WeekFile) -> Result<()>,
) -> Result<Vec<PathBuf>> {
    let path = path(pad, week);
    let mut recovered = Vec::new();
    rewrite::until_undisturbed(path.display(), || {
        let stored = Stored::read(pad, week, copies)?;
        let mut file = stored.file.clone();
        revise(&mut file)?;
        if file == stored.file && !stored.needs_repair() {
            return Ok(Some(()));
        }
        // Copied first and removed last, so that a kill in between leaves too much and never too little.
        for original in &stored.to_set_aside {
            recovered.extend(set_aside(pad, week, original)?);
        }
        let stamp = stored.text.as_ref().and_then(TextFile::stamp);
        let old = if stored.is_broken { TextFile::default() } else { stored.text.unwrap_or_default() };
        let bytes = old.bytes_with(&file.to_string());
        let bytes = bytes.with_context(|| format!("cannot write {}", path.display()))?;
        let is_written = if file.is_blank() {
            rewrite::remove(&path, stamp)?
        } else {
            Replacement::new(&path, stamp, &bytes)?.publish()?
        };
        if is_written {
            stored.copies.iter().try_for_each(|(copy, stamp)| rewrite::remove(copy, *stamp).map(drop))?;
        }
        Ok(is_written.then_some(()))
    })?;
    Ok(recovered)
}

fn set_aside(pad: &Pad, week: Week, original: &Path) -> Result<Option<PathBuf>> {
    let Some(bytes) = disk::read_all(original)? else {
        return Ok(None);
    };
    let name = format!("{week}-recovered-{}", pad.config.clock.now()?.format("%Y%m%dT%H%M%SZ"));
    let mut path = week_file::dir(pad).join(format!("{name}.md"));
    let mut number = 1;
    // A run that was killed or failed may have kept it already.
    for file in Area::Weeks.files(pad)?.filter(|file| (&file.content, file.role) == (&Content::Week(week), Role::Stray))
    {
        if std::fs::read(&file.path).is_ok_and(|kept| kept == bytes) {
            return Ok(Some(file.path));
        }
    }
    while path.symlink_metadata().is_ok() {
        number += 1;
        path.set_file_name(format!("{name}-{number}.md"));
    }
    disk::write(&path, &bytes)?;
    Ok(Some(path))
}
