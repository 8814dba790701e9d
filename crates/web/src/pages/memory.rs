//! The lasting notes by section, under what the last night did to them.

use maud::{Markup, html};
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::text::phrase::count;
use scratchpad_memory::notes::{Change, Ledger, Note};
use serde_json::json;

use super::layout::{Layout, Tab};
use super::{changes, note, widgets};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::Nothing;
use crate::{links, markdown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryTab {
    Notes,
    Lessons,
    Changes,
}

const TABS: [(MemoryTab, &str, &str); 3] = [
    (MemoryTab::Notes, "Notes", "/memory"),
    (MemoryTab::Lessons, "Lessons", "/memory/lessons"),
    (MemoryTab::Changes, "Changes", "/memory/changes"),
];

/// What the pages of memory have around them.
pub fn around(title: &str, current: Option<MemoryTab>, content: Markup) -> Markup {
    Layout { title, tab: Some(Tab::Memory) }.around(html! {
        .narrow {
            header.title {
                h1 { "Memory" }
                nav.parts aria-label="Memory" {
                    @for (part, name, link) in TABS {
                        a href=(link) aria-current=[(current == Some(part)).then_some("page")] { (name) }
                    }
                }
            }
            (content)
        }
    })
}

pub fn page(app: &App, _: Nothing, _: Nothing) -> Answer<Markup> {
    let pad = app.pad()?;
    let ledger = Ledger::peek(&pad)?;
    let notes = ledger.notes();
    let waiting = notes.iter().filter(|note| note.is_unconfirmed_rule() && !note.stale).count();
    let content = html! {
        #notes data-live {
            @if !pad.config.memory.enabled && !notes.is_empty() {
                p.notice { "Agents get none of this until you " a href="/status#settings" { "switch memory on" } "." }
            }
            @if waiting > 0 {
                p.notice { "Waiting for you to confirm: " a href="#rules" { (count(waiting, "rule")) } "." }
            }
            (last_night(&pad, &ledger))
            @if notes.is_empty() {
                (widgets::empty("No lasting notes yet.", html! {
                    p { "Add what stays true, such as how you like to work. With a model set, the nightly rollup proposes more from your days." }
                }))
            }
            @for notes in notes.chunk_by(|a, b| a.section == b.section) { (section(notes)) }
        }
        section.card #new-note {
            h2 { "Add a note" }
            (widgets::form("/facts", &json!({}), html! {
                textarea.whole #text name="text" rows="1" required data-adds data-key="a" aria-label="The note" placeholder="Something that stays true…" {}
                (note::place_fields(Section::Preferences, ""))
                button.primary { "Add" }
            }))
        }
    };
    Ok(around("Memory", Some(MemoryTab::Notes), content))
}

fn last_night(pad: &Pad, ledger: &Ledger) -> Markup {
    let Some((night, time)) = ledger.changes().iter().rev().find_map(|it| Some((it.night.as_ref()?, it.time))) else {
        return html! {};
    };
    let own: Vec<&Change> = ledger.changes().iter().filter(|change| change.night.as_ref() == Some(night)).collect();
    let clock = &pad.config.clock;
    let is_recent = clock.now().is_ok_and(|now| (now - time).num_hours() < 24);
    html! {
        section.card.night #last-night {
            header.row {
                h2.grow { @if is_recent { "Last night" } @else { "The last night with changes" } }
                span.muted { (widgets::local_time(pad, time)) }
                (changes::undo("Undo the night", night, ledger))
            }
            @for change in own { (changes::steps(change.steps.iter(), ledger)) }
        }
    }
}

fn section(notes: &[&Note]) -> Markup {
    let section = notes[0].section;
    let has_topics = Section::KNOWLEDGE.contains(&section);
    let mut notes = notes.to_vec();
    notes.sort_by_key(|note| has_topics.then(|| note.topic.to_lowercase()));
    html! {
        section.card id=(section) {
            header.row {
                h2.grow { (note::section_name(section)) }
                span.muted { @if section.is_fact() { "given at the start" } @else { "given on request" } }
            }
            @for notes in notes.chunk_by(|a, b| a.topic == b.topic || section == Section::Playbook) {
                @if section != Section::Playbook && !notes[0].topic.is_empty() { h3 { (notes[0].topic) } }
                ul.notes {
                    @for note in notes {
                        li { a href=(links::note(&note.id)) id={ "note-" (note.id) } {
                            span.stale[note.stale] { (markdown::line(&note.text)) } (note::chips(note))
                            @if let Some(advice) = note::advice(note) { small.sentence { (advice) } }
                        } }
                    }
                }
            }
        }
    }
}
