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
