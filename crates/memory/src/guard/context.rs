//! The lines that say what a cited line is about: its headings, its parent items, and its table's first row.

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
    let is_row = |line: &ExcerptLine| line.text.trim_start().starts_with('|');
    let rows =
        earlier.iter().rev().take_while(|other| is_row(line) && is_row(other) && other.is_in_same_document(line));
    earlier.iter().filter(|other| line.above.contains(&other.number)).chain(rows.last()).collect()
}
