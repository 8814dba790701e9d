//! A day's conversations: the exchange that a hit or a citation points into, or all of one conversation.

use maud::{Markup, html};
use scratchpad_core::Pad;
use scratchpad_core::formats::episode::{self, Message};
use serde::Deserialize;

use super::layout::Layout;
use super::project_menu;
use super::widgets::{self, day_name};
use crate::app::App;
use crate::cited::CitedLines;
use crate::failure::{Answer, Failure};
use crate::filter::Filter;
use crate::links::{self, ANCHOR};
use crate::markdown::{self, Extras};
use crate::routes::flag;

#[derive(Deserialize)]
pub struct Name {
    /// An episode's, as in `2026-05-04.laptop`.
    name: String,
}

#[derive(Deserialize)]
pub struct View {
    #[serde(flatten)]
    lines: CitedLines,
    /// The whole conversation that those lines are part of.
    #[serde(default, deserialize_with = "flag")]
    whole: bool,
}

pub fn page(app: &App, Name { name }: Name, View { lines, whole }: View, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    let missing = || Failure::missing("memory has no such conversation");
    let (day, machine) = episode::named(&name).ok_or_else(missing)?;
    let path = format!("memory/episodes/{name}.md");
    let text = scratchpad_search::memory_file(&pad, &path)?.ok_or_else(missing)?;
    let (rows, messages) = (Vec::from_iter(text.lines()), episode::messages(&text));
    // From 0, as messages count them.
    let cited = lines.lines.as_ref().map_or(0..0, |lines| lines.start().saturating_sub(1)..*lines.end());
    let hits: Vec<&Message> =
        messages.iter().filter(|it| it.lines.start < cited.end && cited.start < it.lines.end).collect();
    let conversation: Vec<&Message> = match hits.first() {
        Some(hit) => messages.iter().filter(|message| message.heading.is_same_conversation(&hit.heading)).collect(),
        None => messages.iter().filter(|message| filter.shows(message.heading.project.as_ref())).collect(),
    };
    let mut shown = conversation.clone();
    if let (Some(first), Some(last), false) = (hits.first(), hits.last(), whole) {
        shown = [first, last].iter().flat_map(|hit| episode::exchange_at(&messages, hit.lines.start)).collect();
        shown.extend(&hits);
        shown.sort_by_key(|message| message.lines.start);
        shown.dedup();
    }
    let title = if hits.is_empty() { "Conversations" } else { "A conversation" };
    let content = html! {
        .narrow #conversation data-live {
            header.title {
                div {
                    h1 { (title) }
                    p.muted { a href=(links::day(day)) { (day_name(day)) } " · on " (machine) }
                }
            }
            @if !cited.is_empty() && hits.is_empty() { (widgets::notice("No message stands on the line that was cited.")) }
            @for each in &shown { (message(&pad, filter, each, &rows, &lines)) }
            .row {
                @if shown.len() < conversation.len() {
                    a.button href={ "?whole&lines=" (cited.start + 1) "-" (cited.end) "#" (ANCHOR) } {
                        "All " (conversation.len()) " messages of that day"
                    }
                }
                a.muted href={ "/file/memory/episodes/" (links::segment(&name)) ".md" } { "The file" }
            }
        }
    };
    Ok(Layout { title, tab: None }.filtered(&pad, filter, content))
}

fn message(
    pad: &Pad,
    filter: &Filter,
    Message { heading, lines }: &Message,
    rows: &[&str],
    cited: &CitedLines,
) -> Markup {
    let unquoted = |row: &&str| format!("{}\n", row.strip_prefix("> ").or(row.strip_prefix('>')).unwrap_or(row));
    let said: String = rows[lines.start + 1..lines.end].iter().map(unquoted).collect();
    let cited = markdown::span_of(&said, lines.start + 2, cited.lines.as_ref());
    html! {
        article.card.message.person[heading.is_person] id={ "message-" (lines.start + 1) } {
            p.muted {
                b { @if heading.is_person { "You" } @else { (heading.host) } } " " (heading.time.format("%H:%M"))
                (project_menu::chip(pad, filter, heading.project.as_ref()))
                @if let Some(branch) = &heading.branch { " " code { (branch) } }
            }
            (markdown::render(&said, Extras { cited, ..Extras::default() }))
        }
    }
}
