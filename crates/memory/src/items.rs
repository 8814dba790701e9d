//! A document as the separate things it says.

use scratchpad_core::Outline;
use scratchpad_core::outline::{Line, LineKind};

/// A pasted log above a `---` is a heading, and each item under it would go through all of it again.
const TITLE_BYTES: usize = 3_000;

/// A line with content, or a whole code fence.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    /// Its first line.
    pub line: Line<'a>,
    /// The index of its last.
    pub last: usize,
    pub text: &'a str,
}

pub fn parse(text: &str) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::new();
    for line in Outline::parse(text).lines() {
        match (line.kind, items.last_mut()) {
            (LineKind::Code { opens: false, .. }, Some(fence)) => {
                fence.last = line.index;
                fence.text = &text[fence.line.start..line.start + line.text.len()];
            }
            (LineKind::Code { .. } | LineKind::Task(_) | LineKind::Note | LineKind::Label, _) if line.is_content => {
                items.push(Item { last: line.index, text: line.text, line });
            }
            _ => {}
        }
    }
    items.retain(|item| !item.is_code() || item.last > item.line.index);
    items
}

impl<'a> Item<'a> {
    pub fn is_code(&self) -> bool {
        matches!(self.line.kind, LineKind::Code { .. })
    }

    pub fn is_task(&self) -> bool {
        matches!(self.line.kind, LineKind::Task(_))
    }

    /// The nearest heading above it, with that heading's line.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        self.line
            .heading()
            .map(|heading| (heading.index, &heading.title[..heading.title.floor_char_boundary(TITLE_BYTES)]))
    }
}
