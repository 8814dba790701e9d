//! The lessons that wait for a decision.

use maud::{Markup, html};
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::text::lines;

use scratchpad_core::text::phrase::count;
use scratchpad_core::{Pad, Scope};
use scratchpad_memory::lessons::{self, Lesson, Tag};
use serde_json::json;

use super::widgets::{self, DAYS_BACK};
use super::{note_parts, shelf};
use crate::app::App;
use crate::failure::Answer;
use crate::filter::Filter;
use crate::markdown;
use crate::routes::Nothing;

pub fn page(app: &App, _: Nothing, _: Nothing, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    let (mut queue, errors) = lessons::queue(&pad, pad.today()?.offset(-DAYS_BACK))?;
    queue.retain(|lesson| filter.scope == Scope::All || is_learnt_in(&pad, lesson, filter));
    let content = html! {
        #lessons data-live {
            (widgets::notices(&errors))
            @if queue.is_empty() {
                (widgets::empty("No lesson is waiting.", html! {
                    p { "A line such as " code { "- [PATTERN] Bisect first" } " in any day makes one." }
                }))
            }
            @for each in &queue { (lesson(&pad, each)) }
            p.muted { "These are the past year's. " code { "scratchpad lessons" } " lists older ones too." }
        }
    };
    Ok(shelf::around(&pad, filter, "Lessons", Some("/memory/lessons"), content))
}

fn is_learnt_in(pad: &Pad, lesson: &Lesson, filter: &Filter) -> bool {
    let is_shown = |citation: &Citation| {
        let page = pad.page(citation.day).ok()?;
        let (start, _) = lines::with_offsets(page.text()).nth(citation.first.checked_sub(page.first_line())?)?;
        Some(filter.scope.contains(&page.outline().section_at(start).part))
    };
    lesson.evidence.iter().flat_map(|evidence| evidence.source.citations()).any(|it| is_shown(it) == Some(true))
}

fn lesson(pad: &Pad, lesson: &Lesson) -> Markup {
    let action =
        |label: &str, name: &str| widgets::action(label, &format!("/lessons/{}/{name}", lesson.id), &json!({}));
    html! {
        article.card id={ "lesson-" (lesson.id) } {
            p.lead {
                (markdown::line(&lesson.text)) " " span.chip { (lesson.tag.to_string().to_lowercase()) }
                @if let Some(severity) = lesson.severity { " " span.chip.warn { (severity.to_string().to_lowercase()) } }
            }
            details id={ "evidence-" (lesson.id) } {
                summary.muted { "Seen on " (count(lesson.dates.len(), "day")) }
                (note_parts::evidence(pad, &lesson.evidence))
            }
            .row {
                @match (lesson.tag, &pad.config.memory.rules_file) {
                    (Tag::Rule, Some(file)) => (action(&format!("Promote to {}", file.file_name().unwrap_or_default().display()), "promote")),
                    (Tag::Rule, None) => p.muted.whole {
                        "A rule needs a file: set " code { "memory.rules_file" } ", or run "
                        code { "scratchpad lessons promote " (lesson.id) " --to AGENTS.md" } "."
                    },
                    _ => (action("Promote to the playbook", "promote")),
                }
                (action("Dismiss", "dismiss"))
            }
        }
    }
}
