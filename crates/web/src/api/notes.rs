//! The lasting notes and their change log.

use schemars::JsonSchema;
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::Section;
use scratchpad_memory::notes::actions::{self, Action};
use scratchpad_memory::notes::{Change, Ledger, Note, undo};
use serde::{Deserialize, Serialize};

use super::{Done, Id, List};
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::routes::Nothing;

#[derive(Serialize, JsonSchema)]
pub struct Fact {
    #[serde(flatten)]
    note: Note,
    /// Send it with a change, to have that refused if the note is no longer as you saw it.
    revision: String,
}

pub fn list(_: &App, _: Nothing, _: Nothing) -> Answer<List<Fact>> {
    let fact = |note: &Note| Fact { revision: actions::revision(note), note: note.clone() };
    Ok(List::new(Ledger::peek(&Pad::load()?)?.notes().into_iter().map(fact), &[]))
}

pub fn log(_: &App, _: Nothing, _: Nothing) -> Answer<List<Change>> {
    Ok(List::new(Ledger::peek(&Pad::load()?)?.changes().iter().rev().cloned(), &[]))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Add {
    #[schemars(extend("enum" = Section::names()))]
    section: String,
    /// In a knowledge file: the person, project or subject.
    #[serde(default)]
    topic: String,
    text: String,
}

pub fn add(_: &App, _: Nothing, Add { section, topic, text }: Add) -> Answer<Done> {
    let section = section.parse().map_err(Failure::bad)?;
    done(actions::add(&Pad::load()?, section, &topic, &text))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Seen {
    revision: Option<String>,
}

pub fn confirm(_: &App, id: Id, Seen { revision }: Seen) -> Answer<Done> {
    act(&id, &Action::Confirm, revision)
}

pub fn unpin(_: &App, id: Id, Seen { revision }: Seen) -> Answer<Done> {
    act(&id, &Action::Unpin, revision)
}

pub fn delete(_: &App, id: Id, Seen { revision }: Seen) -> Answer<Done> {
    act(&id, &Action::Delete, revision)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    text: String,
    revision: Option<String>,
}

pub fn edit(_: &App, id: Id, Edit { text, revision }: Edit) -> Answer<Done> {
    act(&id, &Action::Edit(&text), revision)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    #[schemars(extend("enum" = Section::names()))]
    section: String,
    #[serde(default)]
    topic: String,
    revision: Option<String>,
}

pub fn relocate(_: &App, id: Id, Move { section, topic, revision }: Move) -> Answer<Done> {
    act(&id, &Action::Move(section.parse().map_err(Failure::bad)?, &topic), revision)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// A version or a night, as the log lists them.
    version: String,
}

pub fn undo(_: &App, _: Nothing, Undo { version }: Undo) -> Answer<Done> {
    Ok(Done::versioned("Undone.", undo::undo(&Pad::load()?, &version).map_err(Failure::refused)?))
}

fn act(Id { id }: &Id, action: &Action, revision: Option<String>) -> Answer<Done> {
    done(actions::act(&Pad::load()?, id, action, revision.as_deref()))
}

fn done(outcome: anyhow::Result<actions::Done>) -> Answer<Done> {
    let actions::Done { id, version, what } = outcome.map_err(Failure::refused)?;
    Ok(Done { id: Some(id), ..Done::versioned(&format!("{what}."), version) })
}
