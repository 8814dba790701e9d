//! Frontmatter, and the stretches in which nothing is markup.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::item::{self, Task};
use crate::text::lines;

pub(super) const DEEPEST_LIST: usize = 100;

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

/// Most days have neither code nor comments, and then need no parser.
pub(super) fn may_have_literal(text: &str) -> bool {
    ["```", "~~~", "<!--"].iter().any(|opener| text.contains(opener))
}

fn ranges(text: &str, wanted: impl Fn(&Block) -> bool) -> Vec<Range<usize>> {
    if !may_have_literal(text) {
        return Vec::new();
    }
    parse(text).into_iter().filter(wanted).map(|block| block.range).collect()
}

#[derive(PartialEq, Eq)]
pub enum Kind {
    Heading(usize),
    Code,
    Comment,
    /// A code fence or comment with no end.
    Unclosed,
    Html,
}

pub struct Block {
    pub kind: Kind,
    pub range: Range<usize>,
    pub is_top_level: bool,
}

pub(super) fn parse(text: &str) -> Vec<Block> {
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
            && std::iter::successors(Some(line), |rest| item::item_text(rest)).nth(DEEPEST_LIST).is_some()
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
    fn rules_are_not_frontmatter() {
        assert_eq!(split_frontmatter("---\n- [ ] call: Ana\n---\n").0, "");
        assert_eq!(split_frontmatter("---\ntags:\n- a\n---\nx"), ("---\ntags:\n- a\n---\n", "x"));
        assert_eq!(split_frontmatter("---\nid: 1\n").0, "");
        assert_eq!(split_frontmatter("---\n## Standup\nBlocker: CI\n- fix it\n\n---\n").0, "");
        assert_eq!(split_frontmatter("---\nTo do:\n- [ ] fix it\n---\n").0, "");
    }
}
