//! A document as the separate things it says.

use std::collections::HashMap;

use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::item::{self, Task};
use scratchpad_core::text::markdown::{blank, blocks, outline, task};

/// A pasted log above a `---` is a heading, and each item under it would go through all of it again.
const TITLE_BYTES: usize = 3_000;

/// A line with content, or a whole code fence.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// Its first and last line in the text, from 0.
    pub first: usize,
    pub last: usize,
    pub text: &'a str,
    pub kind: Kind<'a>,
    /// The nearest heading above it, with that heading's line.
    pub heading: Option<(usize, &'a str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Task(Task<'a>),
    Note,
    Code,
    /// What follows a fence that is never closed: most often a paste that was cut short.
    UnclosedCode,
}

pub fn parse(text: &str) -> Vec<Item<'_>> {
    let starts: Vec<usize> = lines::with_offsets(text).map(|(start, _)| start).collect();
    let line_at = |offset: usize| starts.partition_point(|&start| start <= offset).saturating_sub(1);
    let tasks: HashMap<usize, Task> = task::tasks(text).into_iter().map(|found| (found.index, found.task)).collect();
    let (headings, fences) = (outline::headings(text), blocks::closed_fences(text));
    let mut items = Vec::new();
    let mut taken = 0;
    for line in blank::content_lines(text) {
        let offset = line.as_ptr().addr() - text.as_ptr().addr();
        let heading = headings[..headings.partition_point(|heading| heading.range.start <= offset)].last();
        if offset < taken || heading.is_some_and(|heading| offset < heading.range.end) || is_conflict_marker(line) {
            continue;
        }
        let heading = heading.map(|heading| {
            (line_at(heading.range.start), &heading.title[..heading.title.floor_char_boundary(TITLE_BYTES)])
        });
        let first = line_at(offset);
        items.push(match fences.binary_search_by_key(&offset, |fence| fence.start) {
            Ok(index) => {
                taken = fences[index].end;
                Item {
                    first,
                    last: line_at(taken - 1),
                    text: text[offset..taken].trim_end(),
                    kind: Kind::Code,
                    heading,
                }
            }
            Err(_) if is_fence(line) => {
                taken = offset + unclosed_code(&text[offset..]).len();
                let (last, code) = (line_at(taken - 1), text[offset..taken].trim_end());
                if last == first {
                    continue;
                }
                Item { first, last, text: code, kind: Kind::UnclosedCode, heading }
            }
            Err(_) => {
                let kind = tasks.get(&first).copied().map_or(Kind::Note, Kind::Task);
                Item { first, last: first, text: line.trim_end(), kind, heading }
            }
        });
    }
    items
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("~~~") || (line.starts_with("```") && !line.trim_start_matches('`').contains('`'))
}

/// `text` starts with a fence that is never closed. The notes are taken to go on at a blank line, heading or list item.
fn unclosed_code(text: &str) -> &str {
    let ends_code =
        |line: &str| line.trim().is_empty() || outline::atx(line).is_some() || item::item_text(line).is_some();
    lines::with_offsets(text).skip(1).find(|(_, line)| ends_code(line)).map_or(text, |(end, _)| &text[..end])
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

impl<'a> Item<'a> {
    /// What it says, without its list marker, box or quote marks.
    pub fn words(&self) -> &'a str {
        match self.kind {
            Kind::Task(task) => task.text,
            _ => item::item_text(self.text).unwrap_or(self.text.trim_start_matches([' ', '\t', '>'])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_has_only_the_start_of_an_endless_heading() {
        let text = format!("{}---\n- a\n", "a line of a log\n".repeat(1_000));
        assert_eq!(parse(&text)[0].heading, Some((0, &text[..TITLE_BYTES])));
    }
}
