//! The JSON routes. The pages make their changes through these too.

mod day_edits;
mod days;
mod lessons;
mod notes;
pub mod pads;
pub mod report;
pub mod search;
mod status;
mod tasks;

use axum::http::Method;
use schemars::JsonSchema;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Day, Warning};
use scratchpad_memory::notes::Version;
use serde::{Deserialize, Serialize};

use crate::failure::{Answer, Failure};
use crate::routes::{Output, Routes};

pub const PREFIX: &str = "/api/";
const GET: Method = Method::GET;
const POST: Method = Method::POST;

pub fn url(path: &str) -> String {
    format!("{PREFIX}v1{path}")
}

pub fn add_to(routes: Routes) -> Routes {
    routes
        .api(GET, "/scratch-pads/daily", "Today", pads::daily)
        .api(GET, "/scratch-pads/weekly", "This week's summaries", pads::weekly)
        .api(GET, "/scratch-pads/archive/{type}/{period}", "Any day or week", pads::archive)
        .api(
            POST,
            "/scratch-pads/rollup",
            "Run the rollup, after any that is under way. `error` comes with a 500",
            pads::rollup,
        )
        .api(GET, "/open-items", "Unticked items, oldest first", tasks::open)
        .api(GET, "/coming-up", "The tasks and notes of the next 14 days", tasks::coming_up)
        .api(POST, "/tasks/{id}/done", "Tick a task where it last stands", tasks::done)
        .api(POST, "/tasks/{id}/drop", "Close a task as dropped", tasks::drop)
        .api(POST, "/tasks/{id}/move", "Take a task and the lines under it to another day", tasks::relocate)
        .api(GET, "/report", "What was done, what is left and what is coming, by project", report::report)
        .api(POST, "/days/{date}/append", "Append to a day", days::append)
        .api(GET, "/days/{date}/text", "A day's text, to start an edit from", day_edits::text)
        .api(POST, "/days/{date}/edit", "Save a day's text, merged with what was written meanwhile", day_edits::edit)
        .api(POST, "/days/{date}/edit-line", "Change or remove one line of a day", day_edits::edit_line)
        .api(POST, "/days/{date}/tick", "Tick or untick a task", days::tick)
        .api(
            GET,
            "/days/{date}/history",
            "What was replaced or edited in a day on this machine, newest first",
            days::history,
        )
        .api(POST, "/days/{date}/undo", "Revert a day's changes, keeping what was appended since", days::undo)
        .api(GET, "/search", "Lines of the days and of memory, best first", search::search)
        .api(GET, "/facts", "The lasting notes", notes::list)
        .api(POST, "/facts", "Add a note, pinned", notes::add)
        .api(POST, "/facts/{id}/confirm", "Vouch for a note", notes::confirm)
        .api(POST, "/facts/{id}/unpin", "Hand a note back to the night pass", notes::unpin)
        .api(POST, "/facts/{id}/delete", "Delete a note", notes::delete)
        .api(POST, "/facts/{id}/edit", "Reword a note, and pin it", notes::edit)
        .api(POST, "/facts/{id}/move", "Move a note, and pin it", notes::relocate)
        .api(GET, "/facts/log", "The changes to the notes, newest first", notes::log)
        .api(POST, "/facts/undo", "Revert a change to the notes, or a whole night", notes::undo)
        .api(GET, "/lessons", "The lessons that wait for a decision", lessons::queue)
        .api(
            POST,
            "/lessons/{id}/promote",
            "Promote a pattern to the playbook, or a rule to `memory.rules_file`",
            lessons::promote,
        )
        .api(POST, "/lessons/{id}/dismiss", "Take a lesson off the queue", lessons::dismiss)
        .api(GET, "/status", "How the rollup is doing", status::status)
        .api(POST, "/settings", "Set the rollup's time or a switch in the config", status::settings)
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
pub struct List<T> {
    pub items: Vec<T>,
    /// What was left out, and why.
    pub warnings: Vec<Warning>,
}

impl<T> List<T> {
    fn new(items: impl IntoIterator<Item = T>, errors: &[anyhow::Error]) -> Self {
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
    fn saying(message: impl Into<String>) -> Self {
        Self { message: message.into(), version: None, id: None }
    }

    fn versioned(message: &str, version: Option<Version>) -> Self {
        Self { message: if version.is_some() { message } else { "Nothing changed." }.into(), version, id: None }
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

fn iso_day(text: &str) -> Answer<Day> {
    let cause = || format!("\"{}\" is not a date; use YYYY-MM-DD, in the years 1000-9999", excerpt(text, 24));
    Day::from_iso(text).ok_or_else(|| Failure::bad(cause()))
}
