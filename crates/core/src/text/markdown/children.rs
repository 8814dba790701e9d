//! The children of a heading in Logseq's outline, as a text of their own. That is all that `only_under` shows there.
//!
//! Logseq saves every line as a block. Only the indent tells a heading's own blocks from the diary that follows them.

use std::ops::Range;

use super::item::{self, Task};

use super::{markers, nesting};
use crate::text::lines;

/// Where the children of the heading whose line ends at `start` stand. Without any, it is the empty place for the first.
pub fn extent(text: &str, start: usize) -> Range<usize> {
    let is_child = |line: &str| item::item_text(line).is_some() || markers::is_any_marker(line);
    let mut extent = start..start;
    for (offset, line) in lines::with_offsets(&text[start..]) {
        if line.trim().is_empty() {
            continue;
        }
        let is_indented = line.starts_with([' ', '\t']);
        let end = start + offset + line.len();
        if extent.is_empty() && !is_child(line) && (is_indented || is_property(line)) {
            // The heading's block goes on, as with `collapsed:: true`.
            extent = end..end;
        } else if is_indented || markers::is_any_marker(line) {
            extent.end = end;
        } else {
            break;
        }
    }
    extent
}

/// The indent of the first of `children`; a tab if there is none.
pub fn indent(children: &str) -> &str {
    let first = children.lines().find(|line| !line.trim().is_empty() && !markers::is_any_marker(line));
    first.map_or("\t", nesting::margin)
}

pub fn outdented(children: &str, indent: &str) -> String {
    let lines = children.split_inclusive('\n');
    lines.map(|line| line.strip_prefix(indent).unwrap_or_else(|| line.trim_start_matches([' ', '\t']))).collect()
}

/// Git's markers stay at the margin, where git and `merge` look for them.
pub fn indented(blocks: &str, indent: &str) -> String {
    let mut children = String::new();
    for line in blocks.split_inclusive('\n') {
        if line != "\n" && !markers::is_any_marker(line) {
            children.push_str(indent);
        }
        children.push_str(line);
    }
    children
}

/// `text` as Logseq would save it: whatever starts at the margin is a `-` block, with no blank line before it.
pub fn as_blocks(text: &str) -> String {
    let (mut blocks, mut pending) = (String::new(), String::new());
    for line in lines::tidy(text).split_inclusive('\n') {
        if markers::is_any_marker(line) {
            push_blocks(&mut blocks, &std::mem::take(&mut pending));
            blocks.push_str(line);
        } else {
            pending.push_str(line);
        }
    }
    push_blocks(&mut blocks, &pending);
    blocks
}

fn push_blocks(blocks: &mut String, text: &str) {
    // A side of a conflict may start among the children of the block before it.
    let nested_end = if blocks.is_empty() { 0 } else { first_at_margin(text) };
    let (nested, rest) = text.split_at(nested_end);
    blocks.push_str(nested);
    let rest = nesting::outdented(rest).unwrap_or_else(|| rest.trim_start().to_owned());
    for line in nesting::nested(&rest, "").split_inclusive('\n') {
        if line.starts_with(char::is_whitespace) {
            blocks.push_str(line);
            continue;
        }
        while blocks.ends_with("\n\n") {
            blocks.pop();
        }
        match item::item_text(line) {
            _ if line.starts_with('-') => blocks.push_str(line),
            Some(words) if line.starts_with(['*', '+']) || Task::parse(line).is_some() => {
                blocks.extend(["- ", words, "\n"]);
            }
            _ => blocks.extend(["- ", line]),
        }
    }
}

fn first_at_margin(text: &str) -> usize {
    let first = lines::with_offsets(text).find(|(_, line)| !line.starts_with(char::is_whitespace));
    first.map_or(text.len(), |(start, _)| start)
}

fn is_property(line: &str) -> bool {
    line.split_once(":: ").is_some_and(|(key, _)| !key.contains(' '))
}
