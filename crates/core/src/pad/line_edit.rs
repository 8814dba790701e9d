//! Changing or removing one line that a person points at, wherever it has moved since they saw it.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::change::Change;
use super::folder::Pad;
use super::write;
use crate::calendar::day::Day;
use crate::failure::{outdated, wrong_call};
use crate::files::text_file::with_bare_line_ends;
use crate::text::lines;
use crate::text::phrase::excerpt;

/// A line by its text. Of the `among` lines that have that text, it is number `place`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub place: usize,
    pub among: usize,
}

/// Puts `content`, which may be several lines, in the line's place. Blank content removes the line.
pub fn edit(pad: &Pad, day: Day, line: Line, content: &str) -> Result<Change> {
    write::ensure_within_limit(content.len())?;
    ensure!(!line.text.trim().is_empty() && !line.text.contains('\n'), wrong_call!("`old` must be one line of text"));
    ensure!((1..=line.among).contains(&line.place), wrong_call!("`place` must be from 1 to `among`"));
    let page = pad.page(day)?;
    page.ensure_editable()?;
    let text = page.text();
    let namesakes = lines::with_offsets(text).filter(|(_, other)| other.trim_end() == line.text.trim_end());
    let namesakes: Vec<Range<usize>> = namesakes.map(|(start, other)| start..start + other.len()).collect();
    let shown = excerpt(line.text, 60);
    ensure!(!namesakes.is_empty(), outdated!("not changed: {day} no longer has the line \"{shown}\""));
    ensure!(
        namesakes.len() == line.among,
        outdated!("not changed: the number of lines that say \"{shown}\" is now {}; look again", namesakes.len())
    );
    let range = &namesakes[line.place - 1];
    let (above, below) = (&text[..range.start], &text[range.end..]);
    let edited = match lines::tidy(&with_bare_line_ends(content)).as_str() {
        "" => without_double_gap(above, below),
        content => [above, content, below].concat(),
    };
    write::save_edited(pad, &page, &edited)
}

/// A line that stood between blank ones takes one of them along.
fn without_double_gap(above: &str, below: &str) -> String {
    match (above.strip_suffix("\n\n"), below.strip_prefix('\n')) {
        (Some(above), _) if below.is_empty() => format!("{above}\n"),
        (Some(_), Some(below)) => [above, below].concat(),
        (None, Some(below)) if above.is_empty() => below.into(),
        _ => [above, below].concat(),
    }
}
