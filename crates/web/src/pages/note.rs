//! One note: the words it came from, what can be done to it, and its versions.

use maud::{Markup, html};
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::file::SEEN;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_memory::notes::{Evidence, Ledger, Note, actions};
use serde_json::json;

use super::{changes, memory, widgets};
use crate::api::Id;
use crate::app::App;
use crate::failure::Answer;
use crate::filter::Filter;
use crate::routes::Nothing;
use crate::{cited, links, markdown};

const VERSIONS_SHOWN: usize = 20;

pub fn page(app: &App, Id { id }: Id, _: Nothing, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    let id = NoteId::new(id);
    let ledger = Ledger::peek(&pad)?;
    let versions = ledger.changes().iter().rev().filter(|change| change.steps.iter().any(|step| *step.id() == id));
    let versions: Vec<_> = versions.take(VERSIONS_SHOWN).collect();
    // A deleted note keeps its page, from which the delete can be undone.
    let note = match ledger.note(&id) {
        Err(error) if versions.is_empty() => return Err(error.into()),
        note => note.ok(),
    };
    let content = html! {
        #note data-live {
            @match note {
                Some(note) => (summary(&pad, note)),
                None => (widgets::empty("This note is deleted.", html! { p { "The same lines will not bring it back, but an undo does." } })),
            }
        }
        #correct data-live { @if let Some(note) = note { (corrections(note)) } }
        section #versions data-live {
            @if !versions.is_empty() { h2 { "Versions" } }
            @for change in versions { (changes::change(&pad, change, Some(&id), &ledger)) }
        }
    };
    let title = note.map_or_else(|| "Deleted note".into(), |note| excerpt(&note.text, 60));
    Ok(memory::around(&pad, filter, &title, None, content))
}

fn summary(pad: &Pad, note: &Note) -> Markup {
    let seen = json!({"revision": actions::revision(note)});
    let action = |label: &str, name: &str| widgets::action(label, &path(note, name), &seen);
    html! {
        section.card {
            p.muted {
                (place(note))
                " · written by " (changes::actor(note.by))
                @if let Some(day) = note.confirmed { " · confirmed " (day) }
            }
            p.lead.wording { span.stale[note.stale] { (markdown::line(&note.text)) } (chips(note)) }
            @if let Some(advice) = advice(note) { (widgets::notice(advice)) }
            .row {
                (action("Confirm", "confirm"))
                @if note.pinned { (action("Unpin", "unpin")) }
                .danger { (action("Delete", "delete")) }
            }
        }
        section.card {
            h2 { "Where it came from" }
            @if note.evidence.is_empty() { p.muted { "It was written as a note, and cites no day." } }
            (evidence(pad, &note.evidence))
        }
    }
}

fn corrections(note: &Note) -> Markup {
    let seen = json!({"revision": actions::revision(note)});
    html! {
        section.card {
            h2 { "Correct it" }
            p.muted { "A note that you edit or move is pinned: no model changes it again." }
            (widgets::form(&path(note, "edit"), &seen, html! {
                textarea.grow #text name="text" rows="1" required aria-label="The note" { (note.text) }
                button.primary { "Save" }
            }))
            (widgets::form(&path(note, "move"), &seen, html! {
                (place_fields(note.section, if note.section == Section::Playbook { "" } else { &note.topic }))
                button { "Move" }
            }))
        }
    }
}

fn path(note: &Note, action: &str) -> String {
    format!("/facts/{}/{action}", links::segment(&note.id))
}

/// Newest first.
pub fn evidence(pad: &Pad, evidence: &[Evidence]) -> Markup {
    html! {
        @for each in evidence.iter().rev() {
            blockquote.evidence {
                (markdown::line(&each.quote)) " "
                @let located = each.locate(pad);
                @if each.source.citations().is_empty() {
                    span.citation { (each.source) ", " (each.date) }
                } @else if located.is_empty() {
                    a.citation href=(links::day(each.date)) { (each.date) ", which has changed since" }
                }
                @for (index, citation) in located.iter().enumerate() {
                    @if index > 0 { " " }
                    a.citation href=(cited::citation(pad, citation)) { (citation) }
                }
            }
        }
    }
}

/// Why the note needs a look, if it does.
pub fn advice(note: &Note) -> Option<&str> {
    note.reminder
        .as_deref()
        .or(note.entry().is_withheld().then_some("Agents do not start with this unless you confirm it."))
}

pub fn chips(note: &Note) -> Markup {
    html! {
        @if note.pinned { " " span.chip { "pinned" } }
        @for mark in note.marks().iter().filter(|mark| !mark.starts_with(SEEN)) { " " span.chip.warn { (mark) } }
    }
}

/// Its section and topic. A pattern's topic is its text, and a lesson's decision has none that a person would know.
pub fn place(note: &Note) -> String {
    let has_topic = !note.topic.is_empty() && note.section != Section::Playbook && note.section.file().is_some();
    let section = section_name(note.section);
    if has_topic { format!("{section} · {}", note.topic) } else { section }
}

pub fn section_name(section: Section) -> String {
    let title = section.title();
    if Section::KNOWLEDGE.contains(&section) { format!("Knowledge: {}", title.to_lowercase()) } else { title.into() }
}

pub fn place_fields(current: Section, topic: &str) -> Markup {
    html! {
        select #section name="section" required aria-label="Section" {
            @if !Section::nameable().any(|section| section == current) { option value="" selected { "Move to…" } }
            @for section in Section::nameable() {
                option value=(section) selected[section == current] { (section_name(section)) }
            }
        }
        input.grow #topic name="knowledge_topic" value=(topic) aria-label="Topic" placeholder="Topic, for knowledge" autocomplete="off";
    }
}
