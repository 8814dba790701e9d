//! A document as runs of lines that share a date. A week has one for each day; any other file is one.

use scratchpad_core::Day;
use scratchpad_core::formats::week_file;
use scratchpad_core::formats::week_file::summary::is_scaffolding;
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::outline;

use crate::Source;
use crate::document::{Document, Text};

pub struct Segment<'a> {
    pub day: Option<Day>,
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    /// The nearest one above it, or its own.
    pub heading: Option<&'a str>,
    pub is_heading: bool,
}

/// At least one entry. Blank lines are left out.
pub fn entries<'a>(document: &Document, text: &'a Text) -> Vec<Segment<'a>> {
    let mut headings = outline::headings(&text.body).into_iter().peekable();
    let summaries = document.week().map(|week| week_file::entries(week, &text.body));
    let mut summaries = summaries.into_iter().flatten().peekable();
    let mut finished = Vec::new();
    let mut entry = Segment { day: document.day, lines: Vec::new() };
    let mut title = None;
    for (number, (start, line)) in (text.first_line..).zip(lines::with_offsets(&text.body)) {
        let heading = headings.next_if(|heading| heading.range.start <= start);
        title = heading.as_ref().map(|heading| heading.title).or(title);
        if let Some(summary) = summaries.next_if(|summary| summary.start == start) {
            finished.push(std::mem::replace(&mut entry, Segment { day: Some(summary.day), lines: Vec::new() }));
            title = outline::atx(line).map(|(_, title)| title);
            continue;
        }
        let says_nothing = line.trim().is_empty() || (document.source == Source::Weeks && is_scaffolding(line));
        if !says_nothing {
            entry.lines.push(Line { number, text: line.trim_end(), heading: title, is_heading: heading.is_some() });
        }
    }
    finished.push(entry);
    finished
}
