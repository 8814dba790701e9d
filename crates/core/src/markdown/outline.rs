//! Frontmatter, headings, and the stretches in which nothing is markup.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::markers;
use super::task::{self, Task};
use crate::lines;

const DEEPEST_LIST: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading<'a> {
    pub level: usize,
    pub title: &'a str,
    /// Its whole line, or lines if it is underlined.
    pub range: Range<usize>,
}

/// Splits off YAML frontmatter. A day that only opens with a horizontal rule has none.
pub fn split_frontmatter(text: &str) -> (&str, &str) {
    let mut rows = lines::with_offsets(text);
    if rows.next().is_none_or(|(_, line)| line.trim_end() != "---") {
        return ("", text);
    }
    // Whether the last key's value may follow on further lines; `None` before the first key.
    let mut takes_items = None;
    for (start, line) in rows {
        match line.trim_end() {
            "---" | "..." => return text.split_at(start + line.len()),
            line if line.is_empty() || line.starts_with('#') => {}
            line if takes_items.is_some() && line.starts_with([' ', '\t', ']', '}']) => {}
            line if takes_items == Some(true) && line.starts_with('-') && Task::parse(line).is_none() => {}
            line if line.contains(':') && !line.starts_with(['-', '*', '+']) => takes_items = Some(line.ends_with(':')),
            _ => break,
        }
    }
    ("", text)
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

/// The headings that divide `text`: not those after a list marker, or in a quote, code or a comment.
///
/// Markdown lets a fence or comment that someone forgot to close swallow the headings after it, which would pull a
/// diary into our section. So wherever that may have happened, a line that looks like a heading is one.
pub fn headings(text: &str) -> Vec<Heading<'_>> {
    let conflicts = markers::conflicts(text);
    let blocks = blocks(text);
    let fences_are_odd = blocks.last().is_some_and(|last| last.is_top_level && last.kind == Kind::Unclosed);
    let mut found = Vec::new();
    for block in blocks {
        let source = &text[block.range.clone()];
        let lookalikes = lines::with_offsets(source).filter_map(|(offset, line)| {
            let start = block.range.start + offset;
            atx(line).map(|(level, title)| Heading { level, title, range: start..start + line.len() })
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

fn heading<'a>(
    text: &'a str,
    range: Range<usize>,
    level: usize,
    conflicts: &[markers::Conflict],
) -> Option<Heading<'a>> {
    let source = text[range.clone()].trim_end();
    let title = match source.rsplit_once('\n') {
        None => atx(source)?.1,
        // An empty list item and the middle of a git conflict both look like underlines.
        Some((_, underline)) if underline.trim() == "-" => return None,
        Some(_) if conflicts.binary_search_by_key(&range.end, |conflict| conflict.theirs.start).is_ok() => return None,
        Some((title, _)) => title.trim(),
    };
    Some(Heading { level, title, range })
}

/// Code fences and comments, in order and as whole lines.
pub fn literal_ranges(text: &str) -> Vec<Range<usize>> {
    ranges(text, |block| matches!(block.kind, Kind::Code | Kind::Comment | Kind::Unclosed))
}

/// The code fences that are closed.
pub fn closed_fences(text: &str) -> Vec<Range<usize>> {
    ranges(text, |block| block.kind == Kind::Code)
}

/// Whether a code fence or comment would run on into whatever follows `text`.
pub fn ends_unclosed(text: &str) -> bool {
    !ranges(text, |block| block.kind == Kind::Unclosed && block.is_top_level).is_empty()
}

/// Whether `offset` lies in one of the ordered `ranges`.
pub fn covers(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).is_some_and(|range| range.start <= offset)
}

fn ranges(text: &str, wanted: impl Fn(&Block) -> bool) -> Vec<Range<usize>> {
    // Most days have neither code nor comments, and the hook reads fifteen of them.
    if !["```", "~~~", "<!--"].iter().any(|opener| text.contains(opener)) {
        return Vec::new();
    }
    blocks(text).into_iter().filter(wanted).map(|block| block.range).collect()
}

#[derive(PartialEq, Eq)]
enum Kind {
    Heading(usize),
    Code,
    Comment,
    /// A code fence or comment with no end.
    Unclosed,
    Html,
}

struct Block {
    kind: Kind,
    range: Range<usize>,
    is_top_level: bool,
}

fn blocks(text: &str) -> Vec<Block> {
    let (frontmatter, body) = split_frontmatter(text);
    let body = for_parser(body);
    let mut events = Parser::new(&body).into_offset_iter().peekable();
    let mut blocks = Vec::new();
    let mut depth = 0_usize;
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        let source = &body[range.clone()];
        let kind = match event {
            Event::Start(Tag::Heading { level, .. }) => Kind::Heading(level as usize),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                // A last line that only looks like a closing fence, being indented or quoted, is among the code.
                let code = std::iter::from_fn(|| events.next_if(|(event, _)| matches!(event, Event::Text(_))));
                let opener_end = range.start + source.find('\n').unwrap_or(source.len());
                let after_code = body.get(code.last().map_or(opener_end, |(_, code)| code.end)..range.end);
                if after_code.is_some_and(|rest| rest.contains(['`', '~'])) { Kind::Code } else { Kind::Unclosed }
            }
            Event::Start(Tag::HtmlBlock) if !source.trim_start().starts_with("<!--") => Kind::Html,
            Event::Start(Tag::HtmlBlock) if source.contains("-->") => Kind::Comment,
            Event::Start(Tag::HtmlBlock) => Kind::Unclosed,
            _ => continue,
        };
        let start = body[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
        let last = range.start + source.trim_end().len();
        let end = body[last..].find('\n').map_or(body.len(), |newline| last + newline + 1);
        blocks.push(Block {
            kind,
            range: frontmatter.len() + start..frontmatter.len() + end,
            is_top_level: depth == 1,
        });
    }
    blocks
}

/// `text` with every offset in its place, but without two things that the parser must not meet: a carriage return,
/// which ends a line for it and not for us, and a nest of lists that it would walk again at each blank line.
pub fn for_parser(text: &str) -> Cow<'_, str> {
    let is_too_deep = |line: &str| {
        line.len() > DEEPEST_LIST
            && std::iter::successors(Some(line), |rest| task::item_text(rest)).nth(DEEPEST_LIST).is_some()
    };
    if !text.contains('\r') && !text.split('\n').any(is_too_deep) {
        return text.into();
    }
    let plain = |line: &str| if is_too_deep(line) { "x".repeat(line.len()) } else { line.replace('\r', " ") };
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n").into()
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn a_nest_too_deep_to_parse_is_a_plain_line() {
        let text = format!("{}```\n# A\n", "- 1. ".repeat(DEEPEST_LIST));
        assert_eq!(literal_ranges(&text), []);
        assert_eq!(headings(&text), [Heading { level: 1, title: "A", range: text.len() - 4..text.len() }]);
    }

    #[test]
    fn rules_are_not_frontmatter() {
        assert_eq!(split_frontmatter("---\n- [ ] call: Ana\n---\n").0, "");
        assert_eq!(split_frontmatter("---\ntags:\n- a\n---\nx"), ("---\ntags:\n- a\n---\n", "x"));
        assert_eq!(split_frontmatter("---\nid: 1\n").0, "");
        assert_eq!(split_frontmatter("---\n## Standup\nBlocker: CI\n- fix it\n\n---\n").0, "");
        assert_eq!(split_frontmatter("---\nTo do:\n- [ ] fix it\n---\n").0, "");
    }
}
