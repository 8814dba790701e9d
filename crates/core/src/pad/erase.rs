//! Taking text out of the days, their conflict copies and their history, with nothing kept of it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::Pad;
use super::forgotten::again;
use super::history::{self, APPENDED, History, Version};
use crate::calendar::day::Day;
use crate::files::disk;
use crate::files::lock::Lock;
use crate::text::markdown::projects;

/// What an erasing did.
#[derive(Debug, Default)]
pub struct Erased {
    pub files: Vec<PathBuf>,
    /// How many versions in history lost a line.
    pub versions: usize,
    /// Of the places that could not be reached.
    pub errors: Vec<anyhow::Error>,
}

/// Gives each text of the days that are `wanted`, of their conflict copies and of their history what `without` leaves of it.
pub fn erase_in_days(
    pad: &Pad,
    lock: &Lock,
    is_wanted: impl Fn(Day, &Path) -> bool,
    without: impl Fn(Day, &str) -> String,
) -> Erased {
    let mut erased = Erased::default();
    let files = day_files(pad).map_err(|error| erased.errors.push(error)).unwrap_or_default();
    let history = History::of(pad).all_files().map_err(|error| erased.errors.push(error)).unwrap_or_default();
    let hints: Vec<&PathBuf> =
        history.iter().filter(|file| file.extension().is_some_and(|it| it == APPENDED)).collect();
    // A day's hints may hold the line's hash, and beside altered texts could make a merge drop a line. Without them it keeps.
    let without = |day: Day, text: &str| {
        let rest = without(day, text);
        if rest == text {
            return Ok(rest);
        }
        hints.iter().filter(|hint| day_of(hint) == Some(day)).try_for_each(|hint| disk::remove(hint))?;
        Ok(projects::with_erased_names(text, rest))
    };
    for (day, path) in files.into_iter().filter(|(day, path)| is_wanted(*day, path)) {
        let read = || pad.page_at(day, path.clone());
        let change = disk::remove_staged(&path)
            .and_then(|()| pad.change_locked(lock, read, None, |page| without(day, page.text())));
        match change {
            Ok(change) if change.after == change.before.text() => {}
            Ok(change) => {
                again::note_erased(pad, day, change.before.text());
                erased.files.push(path);
            }
            Err(error) => erased.errors.push(error.context(path.display().to_string())),
        }
    }
    // Listed anew, because changing a day settles the version of a write that was killed.
    let history = History::of(pad).all_files().map_err(|error| erased.errors.push(error)).unwrap_or_default();
    for file in history.iter().filter(|file| day_of(file).is_none_or(|day| is_wanted(day, file))) {
        match erase_in_history(file, without) {
            Ok(is_changed) => erased.versions += usize::from(is_changed),
            Err(error) => erased.errors.push(error),
        }
    }
    erased
}

/// Gives whether a version changed.
fn erase_in_history(file: &Path, without: impl Fn(Day, &str) -> Result<String>) -> Result<bool> {
    if disk::is_staged(file) {
        return disk::remove(file).map(|()| false);
    }
    if !history::is_version(file) {
        return Ok(false);
    }
    let mut version = Version::read(file)?;
    let (day, mut is_changed) = (version.date, false);
    for text in version.texts_mut() {
        let rest = without(day, text)?;
        is_changed |= rest != *text;
        *text = rest;
    }
    if is_changed {
        version.write(file)?;
    }
    Ok(is_changed)
}

pub(super) fn day_files(pad: &Pad) -> Result<Vec<(Day, PathBuf)>> {
    let listing = pad.list()?;
    let side_files = super::side_files::shown(pad, &listing);
    Ok(listing.days.iter().map(|&day| (day, pad.path(day))).chain(listing.conflict_copies).chain(side_files).collect())
}

/// The day that a file in history is about.
pub(super) fn day_of(file: &Path) -> Option<Day> {
    Day::from_iso(file.parent()?.file_name()?.to_str()?)
}
