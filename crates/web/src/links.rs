//! Where on the site a thing is shown.

use std::ops::RangeInclusive;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::formats::episode;
use scratchpad_core::{Day, Pad, Scope, Week};
use serde::{Deserialize, Deserializer, de};

/// The id of the first of the lines that a link points at.
pub const CITED: &str = "cited";

const IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// `?lines=3` or `?lines=3-5`: lines of a file, from 1.
#[derive(Deserialize)]
pub struct Lines {
    #[serde(default, deserialize_with = "range")]
    pub lines: Option<RangeInclusive<usize>>,
}

fn range<'de, D: Deserializer<'de>>(value: D) -> Result<Option<RangeInclusive<usize>>, D::Error> {
    let text = String::deserialize(value)?;
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    let range = first.parse().and_then(|first| Ok(first..=last.parse()?));
    range.map(Some).map_err(|_| de::Error::custom("`lines` is a number, or two as in 3-5"))
}

/// `text` as one part of a path or a query. Ids come from synced files, and may hold anything.
pub fn segment(text: &str) -> String {
    utf8_percent_encode(text, IN_SEGMENT).to_string()
}

pub fn day(day: Day) -> String {
    format!("/day/{day}")
}

pub fn week(week: Week) -> String {
    format!("/week/{week}")
}

/// A project's own page, or the general part's.
pub fn project(scope: &Scope) -> String {
    format!("/projects?project={}", segment(crate::filter::argument(scope)))
}

pub fn note(id: &str) -> String {
    format!("/memory/notes/{}", segment(id))
}

/// One of memory's files, by its whole path. An episode is shown as conversations.
pub fn file(pad: &Pad, path: &std::path::Path) -> String {
    if let Some(stem) = path.file_stem().filter(|_| path.parent() == Some(&episode::dir(pad))) {
        return format!("/conversations/{}", segment(&stem.to_string_lossy()));
    }
    let parts = path.strip_prefix(&pad.config.dir).unwrap_or(path).iter();
    parts.fold("/file".into(), |link, part| format!("{link}/{}", segment(&part.to_string_lossy())))
}

pub fn at_lines(link: &str, first: usize, last: usize) -> String {
    let last = if last > first { format!("-{last}") } else { String::new() };
    format!("{link}?lines={first}{last}#{CITED}")
}

pub fn citation(pad: &Pad, citation: &Citation) -> String {
    let link = if citation.machine.is_some() { file(pad, &citation.path(pad)) } else { day(citation.day) };
    at_lines(&link, citation.first, citation.last)
}
