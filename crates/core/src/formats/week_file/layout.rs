//! Where a week's file is, and where each day's entry stands in it.

use std::ops::Range;
use std::path::PathBuf;

use crate::calendar::day::Day;
use crate::calendar::week::Week;
use crate::pad::folder::Pad;
use crate::text::lines;

/// The heading of a day's entry, before the date.
pub const HEADING: &str = "## Compaction for ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub day: Day,
    /// Where its heading starts.
    pub start: usize,
    /// From there to the next entry. Any other heading is a person's, and belongs to the entry.
    pub body: Range<usize>,
}

pub fn dir(pad: &Pad) -> PathBuf {
    pad.memory_dir().join("weeks")
}

pub fn path(pad: &Pad, week: Week) -> PathBuf {
    dir(pad).join(format!("{week}.md"))
}

/// The week whose file has this name.
pub fn named(file_name: &str) -> Option<Week> {
    Week::from_iso(file_name.strip_suffix(".md")?)
}

/// The entries in the order they stand; a day may have several.
///
/// It goes by lines, not by markdown, so that a code fence left open in one entry cannot swallow the next.
pub fn entries(week: Week, text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (start, line) in lines::with_offsets(text) {
        let day = line.strip_prefix(HEADING).and_then(|date| Day::from_iso(date.trim_end()));
        if let Some(day) = day.filter(|&day| Week::of(day) == week) {
            if let Some(previous) = spans.last_mut() {
                previous.body.end = start;
            }
            spans.push(Span { day, start, body: start + line.len()..text.len() });
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_day_of_the_week_ends_an_entry() {
        let first = "```\n## Mine\n## Compaction for 2026-05-11\n";
        let text = format!("# Week\n## Compaction for 2026-05-05 \n{first}## Compaction for 2026-05-04");
        let spans = entries(named("2026-W19.md").unwrap(), &text);
        let found: Vec<_> = spans.into_iter().map(|span| (span.day.to_string(), &text[span.body])).collect();
        assert_eq!(found, [("2026-05-05".into(), first), ("2026-05-04".into(), "")]);
    }
}
