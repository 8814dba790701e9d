//! A person's corrections to a day: one line, or all of its text.

use schemars::JsonSchema;
use scratchpad_core::Page;
use scratchpad_core::files::text_file::{TextFile, with_bare_line_ends};
use scratchpad_core::pad::line_edit::{self, ClickedLine};
use scratchpad_core::pad::{edited, write};
use serde::{Deserialize, Serialize};

use super::common::Date;
use super::days::{DayChanged, version_for};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::{Nothing, Output};

#[derive(Serialize, JsonSchema)]
pub struct DayText {
    /// The template, if the day has no file yet.
    content: String,
}

impl Output for DayText {}

pub fn text(app: &App, date: Date, _: Nothing) -> Answer<DayText> {
    let page = app.pad()?.page_to_write(date.day()?)?;
    page.file.ensure_decoded(&page.path)?;
    Ok(DayText { content: page.text().into() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// The text that you started from. What others have changed since is kept.
    base: String,
    /// What you made of it.
    content: String,
    /// Any random text. A change that is sent again with the same key and content is made once, also after a restart.
    key: Option<String>,
}

pub fn edit(app: &App, date: Date, Edit { base, content, key }: Edit) -> Answer<DayChanged> {
    let (day, pad) = (date.day()?, app.pad()?);
    write::ensure_within_limit(content.len())?;
    let base = Page::new(day, pad.path(day), TextFile::decode(base.into_bytes()), None);
    let id = version_for(key, &content);
    let saved = edited::save(&pad, &base, &with_bare_line_ends(&content), id)?;
    Ok(DayChanged::new(saved.message(), &saved.change).with_warnings(saved.warnings))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditLine {
    /// The whole line, as it stands in the day.
    old: String,
    /// One line or several. Empty to remove the line.
    content: String,
    /// If several lines have that text: which of them, from 1.
    #[serde(default = "one")]
    place: usize,
    /// How many lines had that text when you looked. Refused if that is no longer so.
    #[serde(default = "one")]
    among: usize,
    /// How the page tells lines with the same text apart. It then decides, and not `place`.
    spot: Option<String>,
    /// Any random text. A change that is sent again with the same key and content is made once, also after a restart.
    key: Option<String>,
}

fn one() -> usize {
    1
}

pub fn edit_line(app: &App, date: Date, edit: EditLine) -> Answer<DayChanged> {
    let EditLine { old, content, place, among, spot, key } = edit;
    let (day, line) = (date.day()?, ClickedLine { text: &old, place, among, spot: spot.as_deref() });
    let saved = line_edit::edit(&app.pad()?, day, line, &content, version_for(key, &content))?;
    let verb = if content.trim().is_empty() { "Removed" } else { "Changed" };
    let message = format!("{verb} a line of {}.", day.with_weekday());
    Ok(DayChanged::new(message, &saved.change).with_warnings(saved.warnings))
}
