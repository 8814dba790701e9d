//! Which lines a merge may leave out: those that one side provably removed, and another has only from before.
//!
//! Lines are counted by [`Unit::exact`], so one that was ticked, reworded or moved since is a new line, and stays.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::history::{History, Kind, added_words};
use crate::calendar::day::Day;
use crate::text::markdown::blocks;
use crate::text::markdown::fold::{self, Unit};

/// The lines of one version of a day.
pub struct Lines<'a> {
    units: Vec<Unit<'a>>,
    counts: HashMap<u64, usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut units = fold::units(blocks::split_frontmatter(text).1);
        units.remove(0);
        let mut counts = HashMap::new();
        units.iter().for_each(|unit| *counts.entry(unit.exact).or_default() += 1);
        Self { units, counts }
    }

    pub fn units(&self) -> &[Unit<'a>] {
        &self.units
    }

    pub fn count(&self, line: u64) -> usize {
        self.counts.get(&line).copied().unwrap_or(0)
    }

    /// Each text, with its [`Unit::exact`] in every place where it stands.
    fn by_text(&self) -> HashMap<&'a str, Vec<u64>> {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        self.units.iter().for_each(|unit| places.entry(unit.text).or_default().push(unit.exact));
        places
    }

    fn missing_from(&self, other: &Lines) -> HashSet<u64> {
        self.counts.keys().copied().filter(|&line| other.count(line) == 0).collect()
    }

    /// Whether it has the line, and not more often than `earlier` had: one more would be new.
    fn has_only_from(&self, earlier: &Lines, line: u64) -> bool {
        (1..=earlier.count(line)).contains(&self.count(line))
    }
}

/// What is known about the lines that one side has.
#[derive(Default)]
pub struct Removals {
    /// It has them from before they were removed.
    pub proven: HashSet<u64>,
    /// This machine removed them once, but they may have been written again.
    pub possible: HashSet<u64>,
}

/// By git's merge base: the lines of `side` that both of git's versions started with, and one no longer has.
pub fn by_base(side: &Lines, sides: &[Lines], [base, ours, theirs]: &[Lines; 3]) -> Removals {
    let removed = &base.missing_from(ours) | &base.missing_from(theirs);
    // Git may have taken the old one out of `side` already, so that its count alone does not show a new one.
    let is_repeated = |line: u64| ours.count(line).max(theirs.count(line)) > base.count(line);
    let mut proven: HashSet<u64> =
        removed.iter().copied().filter(|&line| side.has_only_from(base, line) && !is_repeated(line)).collect();

    // If git took a heading out beside the conflict, the lines under it are known only by their text.
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(Lines::by_text);
    let in_sides = Vec::from_iter(sides.iter().map(Lines::by_text));
    for (text, lines) in side.by_text() {
        let kept = match (in_ours.get(text), in_theirs.get(text)) {
            (Some(kept), None) | (None, Some(kept)) => kept,
            _ => continue,
        };
        let is_untouched = in_base.get(text) == Some(kept) && lines.len() <= kept.len();
        if is_untouched && in_sides.iter().any(|other| !other.contains_key(text)) {
            proven.extend(lines);
        }
    }
    Removals { proven, possible: HashSet::new() }
}

/// By this machine's history, for `side` against all `sides`.
///
/// A side that never got a change got none of the later ones either. Two things show that it did not get one:
/// - Another side is still just what the change made of the day. Had this side got it, they would not be in conflict.
/// - It has all of the several lines that the change removed, and none of those that it put in their place.
pub fn by_history(history: &History, day: Day, side: &Lines, sides: &[Lines]) -> Result<Removals> {
    let words: HashSet<u64> = side.units.iter().map(|unit| unit.words).collect();
    let mut removals = Removals::default();
    let mut may_be_behind = true;
    // What was appended between the version at hand and the next one that displaced text.
    let mut appended = Vec::new();
    let mut is_newest = true;
    for version in history.versions(day)? {
        // A version that cannot be read proves nothing, and may have taken back an earlier one.
        let Ok(version) = version else { break };
        if !version.kind.displaces() {
            if version.kind == Kind::Append {
                appended.extend(added_words(&version));
            }
            continue;
        }
        let appended = std::mem::take(&mut appended);
        let is_latest = std::mem::take(&mut is_newest) && appended.is_empty();
        let (before, after) = (Lines::new(&version.before), Lines::new(&version.after));
        let (removed, added) = (before.missing_from(&after), after.missing_from(&before));
        let old_words: HashSet<u64> = after.units.iter().map(|unit| unit.words).collect();
        may_be_behind &= version.is_exact && appended.iter().all(|it| !words.contains(it) || old_words.contains(it));
        // What a merge adds comes from the other side, which has it without having got the merge.
        may_be_behind &= version.kind == Kind::Merge || added.iter().all(|&line| side.count(line) == 0);
        // Undoing a merge takes lines out too, but nobody condensed them.
        if !matches!(version.kind, Kind::Replace | Kind::Edit) {
            continue;
        }
        removals.possible.extend(removed.iter().filter(|&&line| side.count(line) > 0));
        let is_still_a_side = is_latest && sides.iter().any(|other| other.counts == after.counts);
        let is_as_before = removed.len() > 1
            && removed.iter().all(|&line| side.count(line) > 0)
            && sides.iter().any(|other| added.iter().any(|&line| other.count(line) > 0));
        if may_be_behind && (is_still_a_side || is_as_before) {
            removals.proven.extend(removals.possible.iter().filter(|&&line| side.has_only_from(&before, line)));
        }
    }
    Ok(removals)
}
