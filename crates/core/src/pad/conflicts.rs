//! Finding and folding in what a sync tool could not merge.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::folder::Pad;
use super::history::{ConflictCopy, History, Kind, Reason};
use super::naming::Listing;
use super::page::Page;
use crate::calendar::day::Day;
use crate::files::rewrite::{self, Replacement};
use crate::text::markdown::fold::{self, fold};
use crate::text::markdown::{blocks, markers};

/// One day's unmerged versions.
#[derive(Debug)]
pub struct Unmerged {
    pub day: Day,
    pub copies: Vec<PathBuf>,
    pub has_markers: bool,
}

#[derive(Debug, Default)]
pub struct Merged {
    /// Lines not taken over, because history shows that they were removed on purpose.
    pub left_out: usize,
    /// Copies that stay, emptied of our section, because the rest of them is not ours to merge.
    pub kept_copies: Vec<PathBuf>,
}

/// The conflict copies that hold something of ours.
pub fn copies(pad: &Pad, listing: &Listing) -> Vec<(Day, PathBuf)> {
    let has_nothing_of_ours = |(day, path): &(Day, PathBuf)| {
        pad.config.only_under.is_some() && pad.page_at(*day, path.clone()).is_ok_and(|copy| copy.text().is_empty())
    };
    listing.conflict_copies.iter().filter(|copy| !has_nothing_of_ours(copy)).cloned().collect()
}

/// Every day with copies or markers, oldest first, and the errors of days that could not be checked or
/// are not ours to merge.
pub fn find(pad: &Pad) -> Result<(Vec<Unmerged>, Vec<anyhow::Error>)> {
    let listing = pad.list()?;
    let mut found = BTreeMap::new();
    let mut errors = Vec::new();
    for &day in &listing.days {
        match pad.page(day).and_then(|page| page.ensure_not_torn().map(|()| page)) {
            Ok(page) if page.has_conflict_markers() => {
                drop(found.insert(day, Unmerged { day, copies: Vec::new(), has_markers: true }))
            }
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }
    for (day, path) in copies(pad, &listing) {
        found.entry(day).or_insert(Unmerged { day, copies: Vec::new(), has_markers: false }).copies.push(path);
    }
    Ok((found.into_values().collect(), errors))
}

/// Folds the day's markers and copies into it. The originals go to history.
pub fn merge(pad: &Pad, unmerged: &Unmerged) -> Result<Merged> {
    let day = unmerged.day;
    let lock = pad.lock()?;
    let copies = unmerged.copies.iter().map(|path| pad.page_at(day, path.clone())).collect::<Result<Vec<_>>>()?;
    let removals = Removals::of(pad, day)?;
    let original = |copy: &Page| ConflictCopy {
        name: copy.path.file_name().unwrap_or_default().to_string_lossy().into(),
        text: copy.text().into(),
    };
    let reason = Reason { kind: Kind::Merge, copies: copies.iter().map(original).collect() };
    let mut merged = Merged::default();
    let change = pad.change_locked(
        &lock,
        || pad.page(day),
        Some(reason),
        |page| {
            let mut versions = Vec::new();
            for source in std::iter::once(page).chain(&copies) {
                source.file.ensure_decoded(&source.path)?;
                source.ensure_not_torn()?;
                versions.extend(markers::resolved(source.text()));
            }
            merged.left_out = 0;
            let folded = versions.into_iter().reduce(|ours, theirs| {
                let left_out = removals.only_in_stale_side(&ours, &theirs);
                merged.left_out += left_out.len();
                fold(&ours, &theirs, &left_out)
            });
            Ok(folded.unwrap_or_default())
        },
    )?;

    let page = pad.page(change.before.day)?;
    let outside: HashSet<&str> = page.outside().map(str::trim_end).chain([""]).collect();
    // A copy that has changed since it was read stays as it is, for the next merge.
    for copy in copies {
        if copy.outside().all(|line| outside.contains(line.trim_end())) {
            rewrite::remove(&copy.path, copy.file.stamp())?;
        } else if Replacement::new(&copy.path, copy.file.stamp(), &copy.bytes_with("")?)?.publish()? {
            merged.kept_copies.push(copy.path);
        }
    }
    Ok(merged)
}

/// What each of a day's changes removed and added, newest first.
struct Removals(Vec<[HashSet<u64>; 2]>);

impl Removals {
    fn of(pad: &Pad, day: Day) -> Result<Self> {
        let history = History::of(pad);
        let mut appended_since = HashSet::new();
        let mut changes = Vec::new();
        for (version, appended) in history.versions(day)?.zip(history.appended(day)?) {
            let version = version?;
            appended_since.extend(appended);
            let (before, after) = (units(&version.before), keys(&version.after));
            let added = &after - &before.iter().map(|unit| unit.key).collect();
            let removed =
                before.iter().filter(|unit| !after.contains(&unit.key) && !appended_since.contains(&unit.words));
            match version.kind {
                Kind::Replace | Kind::Edit => changes.push([removed.map(|unit| unit.key).collect(), added]),
                // Undoing a merge takes lines out too, but nobody condensed them.
                Kind::Undo => changes.push([HashSet::new(), added]),
                Kind::Merge => {}
            }
        }
        Ok(Self(changes))
    }

    /// The lines that one side has only because it never got the change that removed them.
    /// A side that holds something which that change or a later one added did get it, and has the line anew.
    fn only_in_stale_side(&self, ours: &str, theirs: &str) -> HashSet<u64> {
        let (ours, theirs) = (keys(ours), keys(theirs));
        let mut stale = HashSet::new();
        for (side, other) in [(&ours, &theirs), (&theirs, &ours)] {
            for [removed, _] in self.0.iter().take_while(|[_, added]| added.is_disjoint(side)) {
                stale.extend(removed.iter().filter(|key| side.contains(key) && !other.contains(key)));
            }
        }
        stale
    }
}

fn units(text: &str) -> Vec<fold::Unit<'_>> {
    fold::units(blocks::split_frontmatter(text).1)
}

fn keys(text: &str) -> HashSet<u64> {
    units(text).iter().map(|unit| unit.key).collect()
}
