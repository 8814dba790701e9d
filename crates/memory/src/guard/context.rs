//! The lines that say what a cited line is about: its headings, its parent items, and its table's first row.

use scratchpad_core::text::markdown::{item, outline};

use crate::excerpt::{Excerpt, ExcerptLine};

/// Those of all the `cited` lines, in order, but for any that is cited itself.
pub fn around<'a>(sent: &'a Excerpt<'a>, cited: &[usize]) -> Vec<&'a ExcerptLine<'a>> {
    let mut context = Vec::new();
    for (position, line) in sent.lines.iter().enumerate().filter(|(_, line)| cited.contains(&line.number)) {
        let is_in_reach = |other: &&ExcerptLine| other.project.is_none() || other.project == line.project;
        context.extend(above(line, &sent.lines[..position]).into_iter().filter(is_in_reach));
    }
    context.retain(|line| !cited.contains(&line.number));
    context.sort_by_key(|line| line.number);
    context.dedup_by_key(|line| line.number);
    context
}

fn above<'a>(line: &ExcerptLine, earlier: &'a [ExcerptLine<'a>]) -> Vec<&'a ExcerptLine<'a>> {
    let earlier = earlier.iter().rev().take_while(|other| other.is_in_same_document(line));
    let is_row = |line: &ExcerptLine| line.text.trim_start().starts_with('|');
    let mut found = Vec::from_iter(earlier.clone().take_while(|other| is_row(line) && is_row(other)).last());
    let mut level = outline::atx(line.text).map_or(usize::MAX, |(level, _)| level);
    let mut depth = depth_of(line.text);
    for other in earlier {
        if let Some((own, _)) = outline::atx(other.text) {
            found.extend((own < level).then_some(other));
            (level, depth) = (level.min(own), 0);
        } else if depth_of(other.text) < depth {
            depth = depth_of(other.text);
            // A paragraph above a list need not be about it, unless it leads into it.
            let is_parent = item::item_text(other.text).is_some() || other.text.trim_end_matches('*').ends_with(':');
            found.extend(is_parent.then_some(other));
        }
    }
    found
}

/// A list item lies deeper than a paragraph with the same indent.
fn depth_of(line: &str) -> usize {
    item::indent(line) + usize::from(item::item_text(line).is_some())
}
