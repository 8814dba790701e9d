//! The parts of a note, as several pages show them.

use maud::{Markup, html};
use scratchpad_core::Pad;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::file::SEEN;
use scratchpad_memory::notes::{Evidence, Note};

use crate::{cited, links, markdown};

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
