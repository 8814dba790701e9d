//! Reading the model's lines, such as `- [ ] parcel zqabk`, out of a text.

use std::collections::BTreeMap;

use super::ledger::Mark;

/// In every line and note, so that one search finds them all.
pub const COMMON_WORD: &str = "parcel";

pub fn word_in(line: &str) -> Option<&str> {
    let start = line.find("zq")?;
    line.get(start..start + "zqabk".len())
}

/// The lines that have a word, each after its word.
pub fn worded_lines(text: &str) -> Vec<(&str, &str)> {
    text.lines().filter_map(|line| Some((word_in(line)?, line))).collect()
}

/// How often each word stands in the text, and how often it is ticked.
pub fn marks(text: &str) -> BTreeMap<(&str, Mark), usize> {
    let mut marks = BTreeMap::new();
    for (word, line) in worded_lines(text) {
        *marks.entry((word, Mark::Line)).or_default() += 1;
        if line.contains("[x]") {
            *marks.entry((word, Mark::Tick)).or_default() += 1;
        }
    }
    marks
}

pub fn headings_over<'a>(text: &'a str, word: &str) -> Vec<Option<&'a str>> {
    let (mut heading, mut headings) = (None, Vec::new());
    for line in text.lines() {
        heading = line.strip_prefix("## ").or(heading);
        if line.contains(word) {
            headings.push(heading);
        }
    }
    headings
}

pub fn has_markers(text: &str) -> bool {
    text.lines().any(|line| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)))
}

/// A line of `merged` that one side removed, and that the other has only from `base`.
pub fn needless_comeback(base: &str, ours: &str, theirs: &str, merged: &str) -> Option<String> {
    let (word, _) = worded_lines(merged).into_iter().find(|(word, line)| {
        let is_proven = |remover: &str, other| !remover.contains(word) && is_in_place(line, base, other);
        is_proven(ours, theirs) || is_proven(theirs, ours)
    })?;
    Some(format!("{word}: base {base:?}, ours {ours:?}, theirs {theirs:?}, merged {merged:?}"))
}

/// Whether `side` has the line as `base` does: once, unchanged, and after the same of the lines that both have.
fn is_in_place(line: &str, base: &str, side: &str) -> bool {
    let above = |text: &str, other: &str| {
        let lines = text.lines().take_while(|own| *own != line).filter(|own| !own.is_empty());
        Vec::from_iter(lines.filter(|own| other.lines().any(|theirs| theirs == *own)).map(str::to_owned))
    };
    let heading = |text: &str| {
        text.lines().take_while(|own| *own != line).filter(|own| own.starts_with('#')).last().map(str::to_owned)
    };
    let stands_once = |text: &str| text.lines().filter(|own| *own == line).count() == 1;
    stands_once(base) && stands_once(side) && heading(base) == heading(side) && above(base, side) == above(side, base)
}
