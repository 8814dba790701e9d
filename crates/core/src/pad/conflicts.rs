//! Finding and folding in what a sync tool could not merge.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::folder::Pad;
use super::history::{ConflictCopy, History, Kind, Reason};
use super::naming::Listing;
use super::page::Page;
use super::removals::{self, Lines, Removals};
use super::side_files;
use crate::calendar::day::Day;
use crate::failure::refused;
use crate::files::git::{self, Tracked};
use crate::files::rewrite::{self, Replacement};
use crate::text::markdown::fold::fold;
use crate::text::markdown::markers;

/// One day's unmerged versions.
#[derive(Debug)]
pub struct Unmerged {
    pub day: Day,
    pub copies: Vec<PathBuf>,
    pub has_markers: bool,
}

#[derive(Debug, Default)]
pub struct Merged {
    /// Lines not taken over, because git or history proves that they were removed.
    pub left_out: usize,
    /// Lines that stay although a side lacks them, because nothing shows whether they are new or were removed.
    pub undecided: usize,
    /// Those among them that this machine once removed.
    pub once_removed: Vec<String>,
    /// Copies that stay, emptied of our section, because the rest of them is not ours to merge.
    pub kept_copies: Vec<PathBuf>,
}

/// The conflict copies that hold something of ours.
pub fn copies(pad: &Pad, listing: &Listing) -> Vec<(Day, PathBuf)> {
    let has_nothing_of_ours = |(day, path): &(Day, PathBuf)| {
        pad.config.only_under.is_some() && pad.page_at(*day, path.clone()).is_ok_and(|copy| copy.text().is_empty())
    };
    let mut copies = [listing.conflict_copies.clone(), side_files::copies(pad, listing)].concat();
    copies.retain(|copy| !has_nothing_of_ours(copy));
    copies.sort();
    copies.dedup();
    copies
}

/// Every day with copies or markers, oldest first, and the errors of days that could not be checked or
/// are not ours to merge.
pub fn find(pad: &Pad) -> Result<(Vec<Unmerged>, Vec<anyhow::Error>)> {
    find_with(pad, Vec::new())
}

/// Like [`find`], and takes the `named` files for copies too.
pub fn find_with(pad: &Pad, named: Vec<(Day, PathBuf)>) -> Result<(Vec<Unmerged>, Vec<anyhow::Error>)> {
    let mut listing = pad.list()?;
    listing.conflict_copies.extend(named);
    listing.conflict_copies.sort();
    listing.conflict_copies.dedup();
    let mut found = BTreeMap::new();
    let mut errors = Vec::new();
    for &day in &listing.days {
        match pad.page(day).and_then(|page| page.ensure_not_torn().map(|()| page)) {
            Ok(page) if page.has_conflict_markers() => {
                drop(found.insert(day, Unmerged { day, copies: Vec::new(), has_markers: true }))
            }
            Ok(page) => errors.extend(markers::conflict_in_list(page.text()).map(|line| {
                let line = page.first_line() + line;
                refused!(
                    "{day} has git conflict markers inside a list item, from line {line}; resolve them in an editor"
                )
            })),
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
    let stages = unmerged.has_markers.then(|| git_stages(pad, day)).flatten();
    let lock = pad.lock()?;
    let copies = unmerged.copies.iter().map(|path| pad.page_at(day, path.clone())).collect::<Result<Vec<_>>>()?;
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
            if !page.exists() {
                versions.remove(0);
            }
            // Git's base says nothing about a copy, or about the sides of an older conflict that was committed.
            let stages = stages.as_ref().filter(|_| copies.is_empty() && versions.len() == 2);
            let text;
            let is_untouched = stages.is_some_and(|stages| stages.with_markers.as_deref() == Some(page.text()));
            (text, merged) = join(pad, day, &versions, stages.map(|stages| &stages.texts), is_untouched)?;
            Ok(text)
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

struct Stages {
    /// The day's text in git's merge base, and on its two sides.
    texts: [String; 3],
    /// The day as git left it.
    with_markers: Option<String>,
}

fn git_stages(pad: &Pad, day: Day) -> Option<Stages> {
    let git::Unmerged { base, ours, theirs, with_markers } =
        Tracked::find(&|| pad.config.git(), &pad.path(day))?.unmerged()?;
    let files = [base, ours, theirs];
    let are_plain = files.iter().all(|file| markers::conflicts(file.text()).is_empty());
    let text = |file| pad.page_from(day, file).text().to_owned();
    are_plain.then(|| Stages { texts: files.map(text), with_markers: with_markers.map(text) })
}

/// One text with every line of the `versions`, but for those that were provably removed.
/// `is_untouched` says that nobody has changed the day since git wrote its markers.
fn join(
    pad: &Pad,
    day: Day,
    versions: &[String],
    stages: Option<&[String; 3]>,
    is_untouched: bool,
) -> Result<(String, Merged)> {
    let sides: Vec<Lines> = versions.iter().map(|text| Lines::new(text)).collect();
    let stages = stages.map(|texts| texts.each_ref().map(|text| Lines::new(text)));
    let removals = sides.iter().map(|side| match &stages {
        Some(stages) => Ok(removals::by_base(side, &sides, stages)),
        None => removals::by_history(&History::of(pad), day, side, &sides),
    });
    let removals: Vec<Removals> = removals.collect::<Result<_>>()?;

    let mut left_out: HashSet<u64> = removals.iter().flat_map(|of_side| &of_side.proven).copied().collect();
    left_out.retain(|line| {
        let is_new_nowhere =
            sides.iter().zip(&removals).all(|(side, of)| side.count(*line) == 0 || of.proven.contains(line));
        // Outside the markers it was typed since, unless git took it for a line that had moved there.
        is_new_nowhere && (is_untouched || sides.iter().any(|side| side.count(*line) == 0))
    });
    let appended = History::of(pad).appended_in_conflict(day)?;
    for unit in sides.iter().flat_map(Lines::units).filter(|unit| appended.contains(&unit.words)) {
        left_out.remove(&unit.exact);
    }
    let text = versions.iter().cloned().reduce(|ours, theirs| fold(&ours, &theirs, &left_out)).unwrap_or_default();

    let keys = |lines: &Lines| lines.units().iter().map(|unit| unit.key).collect::<HashSet<u64>>();
    let (folded, keys_of_sides) = (Lines::new(&text), Vec::from_iter(sides.iter().map(keys)));
    let all_keys: HashSet<u64> = keys_of_sides.iter().flatten().copied().collect();
    let left_out_count = all_keys.difference(&keys(&folded)).count().min(left_out.len());
    let mut merged = Merged { left_out: left_out_count, ..Merged::default() };
    for unit in folded.units().iter().filter(|unit| stages.is_none() && !left_out.contains(&unit.exact)) {
        if keys_of_sides.iter().any(|keys| !keys.contains(&unit.key)) {
            merged.undecided += 1;
            if removals.iter().any(|of_side| of_side.possible.contains(&unit.exact)) {
                merged.once_removed.push(unit.text.into());
            }
        }
    }
    Ok((text, merged))
}
