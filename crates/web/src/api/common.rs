//! The arguments and answers that several routes share.

use schemars::JsonSchema;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Day, Warning, Week};
use scratchpad_memory::notes::{Made, Version};
use serde::{Deserialize, Serialize};

use crate::failure::{Answer, Failure};
use crate::routes::Output;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
pub struct List<T> {
    pub items: Vec<T>,
    /// What was left out, and why.
    pub warnings: Vec<Warning>,
}

impl<T> List<T> {
    pub fn new(items: impl IntoIterator<Item = T>, errors: &[anyhow::Error]) -> Self {
        Self { items: items.into_iter().collect(), warnings: errors.iter().map(Warning::new).collect() }
    }
}

impl<T: Serialize + JsonSchema + 'static> Output for List<T> {}

#[derive(Serialize, JsonSchema)]
pub struct Done {
    pub message: String,
    /// Of a change to the notes or lessons, for undoing it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    /// Of the note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<NoteId>,
}

impl Done {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), version: None, id: None }
    }

    /// For a change to the notes. `message` holds if there was one.
    pub fn of_notes(message: &str, Made { version, remarks }: Made) -> Self {
        let mut message = String::from(if version.is_some() { message } else { "Nothing changed." });
        message.extend(remarks.iter().map(|remark| format!(" {remark}")));
        Self { message, version, id: None }
    }
}

impl Output for Done {}

#[derive(Deserialize, JsonSchema)]
pub struct Id {
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Date {
    /// YYYY-MM-DD.
    #[schemars(with = "Day")]
    date: String,
}

impl Date {
    pub fn day(&self) -> Answer<Day> {
        iso_day(&self.date)
    }
}

pub fn iso_day(text: &str) -> Answer<Day> {
    let cause = || format!("\"{}\" is not a date; use YYYY-MM-DD, in the years 1000-9999", excerpt(text, 24));
    Day::from_iso(text).ok_or_else(|| Failure::bad(cause()))
}

/// A body with no keys. In particular, no request can name the file that a rule goes to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

pub fn iso_week(text: &str) -> Answer<Week> {
    let cause = || format!("\"{}\" is not a week; use YYYY-Www, with a week that the year has", excerpt(text, 24));
    Week::from_iso(text).ok_or_else(|| Failure::bad(cause()))
}
