//! Which lines of a text are headings.

use std::ops::Range;

use super::blocks::{self, Block, Kind};
use super::markers;
use crate::text::lines;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<'a> {
    pub level: usize,
    pub title: &'a str,
    /// Its whole line, or lines if it is underlined.
    pub range: Range<usize>,
}

/// `## Title` as its level and title.
pub fn atx(line: &str) -> Option<(usize, &str)> {
    let marked = line.trim_start_matches(' ');
    let rest = marked.trim_start_matches('#');
    let level = marked.len() - rest.len();
    if line.len() - marked.len() > 3 || !(1..=6).contains(&level) || rest.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let unclosed = rest.trim_end().trim_end_matches('#');
    Some((level, if unclosed.ends_with(char::is_whitespace) { unclosed.trim() } else { rest.trim() }))
}

/// The line that [`atx`] reads back as `title`. Markdown drops closing marks, so a title that ends in some gets one more.
pub fn line(level: usize, title: &str) -> String {
    let line = format!("{} {title}", "#".repeat(level));
    if atx(&line).is_some_and(|(_, read)| read == title) { line } else { line + " #" }
}

/// `- ## Title` at any indent, which is how Logseq saves a heading, as its level and title.
pub fn in_item(line: &str) -> Option<(usize, &str)> {
    // In "- # of retries", the mark means "number".
    atx(line.trim_start_matches([' ', '\t']).strip_prefix("- ")?)
        .filter(|(level, title)| !title.is_empty() && (*level > 1 || !title.starts_with(char::is_lowercase)))
}

/// The level and title of a line that is a heading in either spelling.
pub fn parse(line: &str) -> Option<(usize, &str)> {
    atx(line).or_else(|| in_item(line))
}

/// The headings of `text` that are no list items, and its blocks. A heading in a quote, code or a comment is none.
///
/// Markdown lets a fence or comment that someone forgot to close swallow the headings after it, which would pull a
/// diary into our section. So wherever that may have happened, a line that looks like a heading is one.
pub fn with_blocks(text: &str) -> (Vec<Found<'_>>, Vec<Block>) {
    if !blocks::may_have_literal(text)
        && let Some(headings) = plain_headings(text)
    {
        return (headings, Vec::new());
    }
    let blocks = blocks::parse(text);
    (parsed_headings(text, &blocks), blocks)
}

/// The headings of a text in which each line speaks for itself, as in most days. The hook then needs no markdown parser.
fn plain_headings(text: &str) -> Option<Vec<Found<'_>>> {
    if text.contains('\r') {
        return None;
    }
    let mut found = Vec::new();
    for (start, line) in lines::with_offsets(text) {
        // Most lines are blank or plain items.
        if matches!(line.as_bytes(), [b'\n'] | [b'-', b' ', b'!'..=b'~', ..]) {
            continue;
        }
        let words = line.trim();
        let is_underline = !words.is_empty() && words.bytes().all(|byte| matches!(byte, b'-' | b'='));
        if is_underline || words.starts_with('<') {
            return None;
        }
        if let Some((level, title)) = atx(line) {
            let is_unmistakable = line.starts_with('#') && line[level..].starts_with(' ');
            if !is_unmistakable {
                return None;
            }
            found.push(Found { level, title, range: start..start + line.len() });
        }
    }
    Some(found)
}

fn parsed_headings<'a>(text: &'a str, blocks: &[Block]) -> Vec<Found<'a>> {
    let conflicts = markers::conflicts(text);
    let fences_are_odd = blocks.last().is_some_and(|last| last.is_top_level && last.kind == Kind::Unclosed);
    let mut found = Vec::new();
    for block in blocks {
        let source = &text[block.range.clone()];
        let lookalikes = lines::with_offsets(source).filter_map(|(offset, line)| {
            let start = block.range.start + offset;
            atx(line).map(|(level, title)| Found { level, title, range: start..start + line.len() })
        });
        match block.kind {
            Kind::Heading(level) if block.is_top_level => {
                found.extend(heading(text, block.range.clone(), level, &conflicts))
            }
            Kind::Heading(_) => found.extend(lookalikes),
            _ if !block.is_top_level => {}
            Kind::Unclosed | Kind::Html => found.extend(lookalikes),
            Kind::Code | Kind::Comment if opens_twice(source) => found.extend(lookalikes),
            // A comment in real code seldom has a blank line before it and two marks.
            Kind::Code if fences_are_odd => {
                found.extend(
                    lookalikes.filter(|heading| heading.level > 1 || text[..heading.range.start].ends_with("\n\n")),
                );
            }
            Kind::Code | Kind::Comment => {}
        }
    }
    found
}

/// Whether a fence or comment holds the opening of another of its kind, whose end it then took for its own.
fn opens_twice(source: &str) -> bool {
    let source = source.trim();
    match source.strip_prefix("<!--") {
        Some(inside) => inside.contains("<!--"),
        None => {
            let opener = &source[..source.len() - source.trim_start_matches(['`', '~']).len()];
            source
                .lines()
                .skip(1)
                .any(|line| line.strip_prefix(opener).is_some_and(|info| info.starts_with(char::is_alphabetic)))
        }
    }
}

fn heading<'a>(text: &'a str, range: Range<usize>, level: usize, conflicts: &[markers::Conflict]) -> Option<Found<'a>> {
    let source = text[range.clone()].trim_end();
    let title = match source.rsplit_once('\n') {
        None => atx(source)?.1,
        // An empty list item and the middle of a git conflict both look like underlines.
        Some((_, underline)) if underline.trim() == "-" => return None,
        Some(_) if conflicts.binary_search_by_key(&range.end, |conflict| conflict.theirs.start).is_ok() => return None,
        Some((title, _)) => title.trim(),
    };
    Some(Found { level, title, range })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::markdown::blocks::{DEEPEST_LIST, literal_ranges};

    fn headings(text: &str) -> Vec<Found<'_>> {
        with_blocks(text).0
    }

    #[test]
    fn what_counts_as_a_heading() {
        for (text, expected) in [
            ("---\n# yaml comment\nid: 1\n---\n# A #\n## C#", vec![(1, "A"), (2, "C#")]),
            ("#tag\n```\n# code\n```\n<!--\n# old\n-->\n> # quote\n- # item\n", vec![]),
            ("Diary\n=====\nnote\n-\n", vec![(1, "Diary")]),
            ("```\nnever closed\n## Diary\n", vec![(2, "Diary")]),
            ("# A\r# B\nc\r# D\n", vec![(1, "A\r# B")]),
            ("```\nnever closed\n## Diary\n> ```\n", vec![(2, "Diary")]),
            ("```\nnever closed\n## Diary\n\t```\n", vec![(2, "Diary")]),
            ("<div>\n## Diary\n", vec![(2, "Diary")]),
            ("<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n", vec![]),
        ] {
            let found: Vec<_> = headings(text).iter().map(|heading| (heading.level, heading.title)).collect();
            assert_eq!(found, expected, "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, ..crate::seeded() })]

        #[test]
        fn the_short_way_finds_the_same_headings(text in "(\n|\n|\n# |\n## |- |1\\. |> |  |\t|\u{a0}|#|a|```|<!--|<div>|-->|-|=|\\[a\\]: |\"){0,16}") {
            prop_assert_eq!(headings(&text), parsed_headings(&text, &blocks::parse(&text)));
        }
    }

    #[test]
    fn a_nest_too_deep_to_parse_is_a_plain_line() {
        let text = format!("{}```\n# A\n", "- 1. ".repeat(DEEPEST_LIST));
        assert!(literal_ranges(&text).is_empty());
        assert_eq!(headings(&text), [Found { level: 1, title: "A", range: text.len() - 4..text.len() }]);
    }
}
