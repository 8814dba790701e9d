//! Taking text out of the days, their conflict copies and their history, with nothing kept of it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::Pad;
use super::history::History;
use crate::calendar::day::Day;
use crate::files::disk;
use crate::files::lock::Lock;
use crate::outline::arrange;

/// What an erasing did.
#[derive(Debug, Default)]
pub struct Erased {
    /// The files that changed, with the numbers that the changed lines had.
    pub files: BTreeMap<PathBuf, BTreeSet<usize>>,
    /// How many versions in history lost a line.
    pub versions: usize,
    /// One for each file that could not be erased.
    pub errors: Vec<anyhow::Error>,
}

impl Erased {
    pub fn record_change(&mut self, path: &Path, before: &str, after: &str, first_line: usize) {
        if before != after {
            let kept: HashSet<&str> = after.lines().collect();
            let changed = (first_line..).zip(before.lines()).filter(|(_, line)| !kept.contains(line));
            self.files.entry(path.into()).or_default().extend(changed.map(|(number, _)| number));
        }
    }
}

/// Replaces each day, conflict copy and version in history that `is_wanted` with `without(day, text)`.
pub fn erase_in_days(
    pad: &Pad,
    lock: &Lock,
    is_wanted: impl Fn(Day, &Path) -> bool,
    without: impl Fn(Day, &str) -> String,
) -> Erased {
    let mut erased = Erased::default();
    let files = day_files(pad).map_err(|error| erased.errors.push(error)).unwrap_or_default();
    let without = |day: Day, text: &str| {
        let rest = without(day, text);
        if rest == text { rest } else { arrange::with_erased_names(text, rest) }
    };
    for (day, path) in files.into_iter().filter(|(day, path)| is_wanted(*day, path)) {
        let read = || pad.page_at(day, path.clone());
        let change = disk::remove_staged(&path)
            .and_then(|()| pad.change_locked(lock, read, None, |page| Ok(without(day, page.text()))));
        match change {
            Ok(change) => erased.record_change(&path, change.before.text(), &change.after, change.before.first_line()),
            Err(error) => erased.errors.push(error.context(path.display().to_string())),
        }
    }
    let history = History::of(pad);
    erased.errors.extend(history.remove_side_files(lock, |day| is_wanted(day, &history.folder)).err());
    let stored = history.all_files().map_err(|error| erased.errors.push(error)).unwrap_or_default();
    for file in stored.iter().filter(|file| is_wanted(file.day, &file.path)) {
        match file.rewrite(|text| without(file.day, text)) {
            Ok(changed) => erased.versions += changed,
            Err(error) => erased.errors.push(error),
        }
    }
    erased
}

pub(super) fn day_files(pad: &Pad) -> Result<Vec<(Day, PathBuf)>> {
    let listing = pad.list()?;
    let side_files = super::side_files::shown(pad, &listing);
    Ok(listing.days.iter().map(|&day| (day, pad.path(day))).chain(listing.conflict_copies).chain(side_files).collect())
}
