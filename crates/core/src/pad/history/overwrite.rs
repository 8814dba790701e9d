//! Finding the lines of ours that another program's save has dropped.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use similar::TextDiff;

use super::log::Log;
use super::version::Kind;
use crate::calendar::day::Day;
use crate::files::disk::Stamp;
use crate::pad::folder::Pad;
use crate::pad::forgotten::record;
use crate::pad::marks::Mark;
use crate::text::lines;
use crate::text::markdown::item::wording;
use crate::text::markdown::{fold, outline, projects, three_way};

/// A line is looked for in this many days before and after its own, in case someone moved it there.
const NEARBY_DAYS: i64 = 7;
/// Telling a rewording takes a comparison for each pair of lines. Past this many, a line counts as dropped.
const MOST_COMPARISONS: usize = 20_000;
/// Longer lines are compared only word by word.
const SHORT_LINE_BYTES: usize = 80;

/// A line, or a whole code fence, and where it stands.
struct Passage<'a> {
    text: &'a str,
    range: Range<usize>,
}

/// `current` with the dropped lines back under their headings; `None` if there are none. `last` is what `log` ends in.
pub fn restored(pad: &Pad, day: Day, log: &Log, last: &str, current: &str) -> Option<String> {
    if lines::gone(last, current).is_empty() {
        return None;
    }
    let (written, replaced) = our_lines(log);
    let mut dropped = missing(last, current);
    let mut new = missing(current, last);
    // A stale buffer brings back what we replaced, which is nobody's rewording.
    new.retain(|passage| !replaced.contains(passage.text.trim()));
    remove_reworded(&mut dropped, new);
    dropped.retain(|passage| passage.text.lines().all(|it| it.trim().is_empty() || written.contains(&wording(it))));
    if !dropped.is_empty() {
        remove_explained(pad, day, log, last, &mut dropped);
    }
    if dropped.is_empty() {
        return None;
    }
    let mut without = last.to_owned();
    for passage in dropped.into_iter().rev() {
        without.replace_range(passage.range, "");
    }
    Some(three_way::merge(&without, last, current))
}

/// The lines of `text`, apart from its headings, that `other` lacks.
pub fn missing_lines<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    missing(text, other).into_iter().flat_map(|passage| passage.text.lines()).collect()
}

/// The wording of each line that our changes put in, and the lines that they took out.
fn our_lines(log: &Log) -> (HashSet<String>, HashSet<&str>) {
    let (mut written, mut replaced) = (HashSet::new(), HashSet::new());
    for splice in log.entries().filter(|entry| entry.kind != Kind::Overwrite).flat_map(|entry| &entry.splices) {
        written.extend(lines::gone(&splice.added, &splice.removed).into_iter().map(wording));
        replaced.extend(lines::gone(&splice.removed, &splice.added).into_iter().map(str::trim));
    }
    (written, replaced)
}

/// All of `text` but its headings.
fn passages(text: &str) -> Vec<Passage<'_>> {
    let (mut passages, mut end) = (Vec::new(), 0);
    for unit in fold::units(text).into_iter().skip(1) {
        let Some(offset) = text[end..].find(unit.text) else { continue };
        let start = end + offset;
        end = (start + unit.text.len() + 1).min(text.len());
        if outline::atx(unit.text).or(outline::item_heading(unit.text)).is_none() {
            passages.push(Passage { text: unit.text, range: start..end });
        }
    }
    passages
}

/// The passages of `text` that stand nowhere in `other`, or not as often.
fn missing<'a>(text: &'a str, other: &str) -> Vec<Passage<'a>> {
    let mut remaining: HashMap<String, usize> = HashMap::new();
    for passage in passages(other) {
        *remaining.entry(wording(passage.text)).or_default() += 1;
    }
    let mut missing = Vec::new();
    for passage in passages(text) {
        match remaining.get_mut(&wording(passage.text)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => missing.push(passage),
        }
    }
    missing
}

/// Each `new` passage can be the rewording of one that is missing.
fn remove_reworded(missing: &mut Vec<Passage>, new: Vec<Passage>) {
    if missing.len().saturating_mul(new.len()) > MOST_COMPARISONS {
        return;
    }
    let mut new: Vec<String> = new.into_iter().map(|passage| wording(passage.text)).collect();
    missing.retain(|passage| {
        let old = wording(passage.text);
        let rewording = new.iter().position(|new| is_rewording(&old, new));
        rewording.map(|index| new.swap_remove(index)).is_none()
    });
}

/// Whether it only gained words, kept most of them, or differs in a few letters.
fn is_rewording(old: &str, new: &str) -> bool {
    let [old_words, new_words] = [old, new]
        .map(|text| text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect::<HashSet<_>>());
    let shared = old_words.intersection(&new_words).count();
    if (shared > 0 && shared == old_words.len()) || 4 * shared > old_words.len() + new_words.len() {
        return true;
    }
    old.len().max(new.len()) <= SHORT_LINE_BYTES && TextDiff::from_chars(old, new).ratio() >= 0.85
}

/// Takes out what was forgotten, what left with a private project, and what another day or a conflict copy has.
fn remove_explained(pad: &Pad, day: Day, log: &Log, last: &str, dropped: &mut Vec<Passage>) {
    for forgetting in record::read_for(pad, day).0 {
        if let Some(traces) = forgetting.days.get(&day) {
            dropped.retain(|passage| !passage.text.lines().any(|line| traces.has(line)));
        }
    }
    let (marks, stretches) = (Mark::all(&pad.config).unwrap_or_default(), projects::stretches(last));
    dropped.retain(|passage| match projects::project_at(&stretches, passage.range.start) {
        Some(project) => !marks.iter().any(|mark| mark.names(project)),
        None => true,
    });
    let copies = pad.list().unwrap_or_default().conflict_copies.into_iter().filter(|(of, _)| *of == day);
    let mut elsewhere = HashSet::new();
    for page in copies.filter_map(|(_, path)| pad.page_at(day, path).ok()) {
        elsewhere.extend(passages(page.text()).iter().map(|passage| wording(passage.text)));
    }
    // An older file had its line before the save, so nothing was moved to it.
    let written = Stamp::of(&log.path).and_then(|stamp| stamp.modified);
    for other in (-NEARBY_DAYS..=NEARBY_DAYS).filter(|&offset| offset != 0).filter_map(|offset| day.offset(offset)) {
        if let Ok(page) = pad.page(other)
            && page.file.stamp().and_then(|stamp| stamp.modified) >= written
        {
            elsewhere.extend(passages(page.text()).iter().map(|passage| wording(passage.text)));
        }
    }
    dropped.retain(|passage| !elsewhere.contains(&wording(passage.text)));
}
