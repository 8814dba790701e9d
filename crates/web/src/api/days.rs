//! Changes to a day.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use scratchpad_core::Day;
use scratchpad_core::pad::history::{History, VersionId};
use scratchpad_core::pad::undo::{self, Target};
use scratchpad_core::pad::write::{Mode, Write};
use scratchpad_core::tasks::tick;
use scratchpad_core::text::phrase::excerpt;
use serde::{Deserialize, Serialize};

use super::{Date, Done, List};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::{Nothing, Output};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Append {
    #[schemars(length(min = 1))]
    content: String,
    /// Append under this heading, making it if it is missing.
    #[serde(default)]
    heading: String,
    /// File it under this project; `none` is the general part. Without it, the day is one text.
    #[serde(default)]
    project: String,
}

pub fn append(app: &App, date: Date, Append { content, heading, project }: Append) -> Answer<Done> {
    let (day, write) = (date.day()?, Write::new(Mode::Append, &content, &heading, "")?);
    let (pad, caller) = app.open(None)?;
    let write = if project.trim().is_empty() { write } else { write.filed(&pad, caller.project.as_ref(), &project)? };
    let change = write.apply(&pad, day, |_| Ok(()))?;
    Ok(Done::saying(format!("Appended to {}.", write.destination(&change))))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tick {
    line: usize,
    /// From the open item's `last`.
    revision: String,
    done: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Ticked {
    message: String,
    /// The task's new one, for changing it back.
    revision: String,
}

impl Output for Ticked {}

pub fn tick(app: &App, date: Date, Tick { line, revision, done }: Tick) -> Answer<Ticked> {
    let day = date.day()?;
    let tick::Ticked { text, revision } = tick::tick(&app.pad()?, day, line, &revision, done)?;
    let message = format!("{} \"{}\" on {day}.", if done { "Ticked" } else { "Unticked" }, excerpt(&text, 60));
    Ok(Ticked { message, revision })
}

#[derive(Serialize, JsonSchema)]
pub struct Version {
    version: VersionId,
    date: Day,
    time: DateTime<Utc>,
    /// replace, edit, merge or undo.
    kind: String,
    diff: String,
}

pub fn history(app: &App, date: Date, _: Nothing) -> Answer<List<Version>> {
    let (date, mut errors) = (date.day()?, Vec::new());
    let versions =
        History::of(&app.pad()?).versions(date)?.filter_map(|it| it.map_err(|error| errors.push(error)).ok());
    let listed = versions.map(|it| Version {
        diff: it.diff(),
        version: it.version,
        date,
        time: it.time,
        kind: it.kind.to_string(),
    });
    Ok(List::new(Vec::from_iter(listed), &errors))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// Go back to before this version. Without it, the last change is reverted.
    to: Option<String>,
    /// Revert this version alone, and keep the later ones. Refused if they changed the same lines.
    only: Option<String>,
    /// Refuse unless this is still the day's last version.
    newest: Option<String>,
}

pub fn undo(app: &App, date: Date, Undo { to, only, newest }: Undo) -> Answer<Done> {
    let day = date.day()?;
    let target = Target::new(to.as_deref(), only.as_deref())?;
    let kind = undo::undo(&app.pad()?, day, target, newest.as_deref())?.kind;
    Ok(Done::saying(match target {
        Target::Only(_) => format!("That {kind} of {day} is reverted, and later changes stay."),
        Target::Last | Target::BackTo(_) => format!("{day} is back to before that {kind}, with what was added since."),
    }))
}
