//! The notes' change log.

use maud::{Markup, html};
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_memory::notes::{Actor, Change, Ledger, Note, Step};
use serde::Deserialize;
use serde_json::json;

use super::memory::{self, MemoryTab};
use super::{note, widgets};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::Nothing;
use crate::{links, markdown};

const PER_PAGE: usize = 50;

#[derive(Deserialize)]
pub struct Position {
    /// A version.
    before: Option<String>,
}

pub fn page(app: &App, _: Nothing, Position { before }: Position) -> Answer<Markup> {
    let pad = app.pad()?;
    let ledger = Ledger::peek(&pad)?;
    let end =
        ledger.changes().partition_point(|change| before.as_ref().is_none_or(|before| *change.version < **before));
    let (older, shown) = ledger.changes()[..end].split_at(end.saturating_sub(PER_PAGE));
    let content = html! {
        #changes data-live {
            @if shown.is_empty() {
                (widgets::empty("No changes yet.", html! { p { "Every change to a note is listed here, and can be undone." } }))
            }
            @for each in shown.iter().rev() { (change(&pad, each, None, &ledger)) }
            @if !older.is_empty() { a.button href={ "?before=" (links::segment(&shown[0].version)) } { "Older changes" } }
        }
    };
    Ok(memory::around("Changes", Some(MemoryTab::Changes), content))
}

/// With `only`, the steps of other notes are counted but not shown.
pub fn change(pad: &Pad, change: &Change, only: Option<&NoteId>, ledger: &Ledger) -> Markup {
    let shown = change.steps.iter().filter(|step| only.is_none_or(|id| step.id() == id));
    let label = if shown.clone().count() < change.steps.len() {
        format!("Undo all {}", change.steps.len())
    } else {
        "Undo".into()
    };
    html! {
        article.card.change id=(change.version) {
            header.row {
                p.grow { span.sentence { (actor(change.by)) } ": " (change.why) }
                span.muted title=(change.version) { (widgets::local_time(pad, change.time)) }
                (undo(&label, &change.version, ledger))
            }
            (steps(shown, ledger))
        }
    }
}

/// The button for a version or a night, unless undoing it was the last thing done about it.
pub fn undo(label: &str, name: &str, ledger: &Ledger) -> Markup {
    if scratchpad_memory::notes::undo::is_undone(ledger, name) {
        return html! { span.chip { "undone" } };
    }
    widgets::action(label, "/facts/undo", &json!({"version": name}))
}

pub fn steps<'a>(steps: impl Iterator<Item = &'a Step>, ledger: &Ledger) -> Markup {
    let side = |note: &Note| {
        let text = markdown::line(&note.text);
        html! {
            @if ledger.note(&note.id).is_ok() { a href=(links::note(&note.id)) { (text) } } @else { (text) }
            (note::chips(note)) " " small { (note::section_name(note.section)) }
        }
    };
    html! {
        .diff {
            @for Step { before, after } in steps {
                @match (before, after) {
                    (Some(before), Some(after)) if side(before).0 == side(after).0 => span { (side(after)) },
                    _ => {
                        @if let Some(note) = before { del { (side(note)) } }
                        @if let Some(note) = after { ins { (side(note)) } }
                    }
                }
            }
        }
    }
}

pub fn actor(actor: Actor) -> &'static str {
    match actor {
        Actor::Person => "you",
        Actor::Agent => "an agent",
        Actor::Model => "the model",
        Actor::Rollup => "the rollup",
        Actor::Sync => "another machine",
    }
}
