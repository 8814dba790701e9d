//! One day, with what is open and what changed.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use maud::{Markup, html};
use scratchpad_core::pad::known::scope_has_content;
use scratchpad_core::pad::naming::Listing;
use scratchpad_core::pad::page::lossy_warning;
use scratchpad_core::tasks::tick;
use scratchpad_core::text::cut;
use scratchpad_core::text::markdown::outline::{self, Heading};
use scratchpad_core::text::markdown::part::Title;
use scratchpad_core::text::phrase::grouped;
use scratchpad_core::{Day, Pad, Page, Week};
use serde_json::json;

use super::layout::{Layout, Tab};
use super::widgets::{self, day_name};
use super::{heat_map, history, open_items};
use crate::api::{self, Date};
use crate::app::App;
use crate::failure::Answer;
use crate::filter::Filter;
use crate::links::{self, Lines};
use crate::markdown::{self, Extras};
use crate::routes::Nothing;

const MOST_HEADINGS_OFFERED: usize = 20;

pub fn today(app: &App, _: Nothing, lines: Lines, filter: &Filter) -> Answer<Markup> {
    let pad = app.pad()?;
    page(&pad, pad.today()?, &lines, filter)
}

pub fn any(app: &App, date: Date, lines: Lines, filter: &Filter) -> Answer<Markup> {
    date.day().and_then(|day| page(&app.pad()?, day, &lines, filter))
}

fn page(pad: &Pad, day: Day, lines: &Lines, filter: &Filter) -> Answer<Markup> {
    let (today, listing) = (pad.today()?, pad.list()?);
    // One bad file must not take the heat map, and with it the way to other days.
    let page = pad.page(day);
    let week = Week::of(day);
    let neighbour = |days| day.offset(days).map(links::day);
    Ok(Layout { title: &day_name(day), tab: (day == today).then_some(Tab::Today) }.filtered(pad, filter, html! {
        header.title #title data-live {
            div {
                h1 { (day_name(day)) }
                p.muted { (day) " · " (widgets::relative(today.days_since(day))) " · " a href=(links::week(week)) { (week) } }
            }
            (widgets::pager("day", neighbour(-1), neighbour(1)))
        }
        .columns {
            .card {
                article #day data-live {
                    @match &page {
                        Ok(page) => (notes(pad, &listing, page, today, lines, filter)),
                        Err(error) => (widgets::notice(&format!("{error:#}"))),
                    }
                }
                #add data-live="under drafts" { (quick_add(pad, day, filter)) }
            }
            aside {
                @if let Ok(page) = &page { section #budget data-live { (budget(pad, page)) } }
                section #open data-live { @if day == today { (open_items::panel(pad, &listing, today, filter)) } }
                section #history data-live { (history::panel(pad, day)) }
            }
        }
        section #year data-live { (heat_map::around(pad, &listing, day, today)) }
    }))
}

fn notes(pad: &Pad, listing: &Listing, page: &Page, today: Day, Lines { lines }: &Lines, filter: &Filter) -> Markup {
    let mut namesakes = HashMap::new();
    let shown = tick::checkboxes(page).into_iter().take_while(|found| found.range.end <= markdown::SHOWN_BYTES);
    let boxes = shown.map(|found| {
        let number = namesakes.entry(found.task.key()).and_modify(|seen| *seen += 1).or_insert(0);
        let id = id_of(("task", found.task.key(), *number));
        let state = match &page.text()[found.range.clone()] {
            "[ ]" | "[x]" | "[X]" | "TODO" | "DONE" => None,
            "[/]" => Some("doing"),
            "[>]" => Some("moved"),
            "[-]" => Some("cancelled"),
            keyword => Some(keyword),
        };
        let input = checkbox(&id, page.day, found.line, &found.revision(), found.task.text, !found.task.is_open);
        (found.range, html! { (input) @if let Some(state) = state { " " span.chip { (state) } } })
    });
    let cited = markdown::span_of(page.text(), page.first_line(), lines.as_ref());
    let mut hidden = filter.hidden(page.text());
    hidden.retain(|range| range.end <= cited.start || cited.end <= range.start);
    let has_conflict = page.has_conflict_markers() || listing.conflict_copies.iter().any(|(of, _)| *of == page.day);
    html! {
        @if page.file.is_lossy() { (widgets::notice(&lossy_warning(page.day))) }
        @if let Err(error) = page.ensure_not_torn() { (widgets::notices(&[error])) }
        @else if has_conflict { (widgets::notice("This day has a sync conflict. `scratchpad merge` folds it in.")) }
        @if lines.is_some() && cited.is_empty() {
            (widgets::notice("The day has changed, and no longer has the line that was cited."))
        }
        @if !pad.has_content(page) { (empty(pad, listing, page.day, today)) }
        @else if !scope_has_content(pad, page, &filter.scope) { p.muted { "The filter leaves nothing of this day." } }
        (markdown::render(page.text(), Extras { inserts: boxes.collect(), cited, hidden, ..Extras::default() }))
    }
}

/// By its words and not its line, so that the focus stays with a task when lines are added above it.
fn id_of(task: impl Hash) -> String {
    format!("box-{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(task))
}

fn checkbox(id: &str, day: Day, line: usize, revision: &str, label: &str, is_done: bool) -> Markup {
    html! {
        input type="checkbox" id=(id) name="done" aria-label=(label) checked[is_done] autocomplete="off"
            data-post=(api::url(&format!("/days/{day}/tick"))) data-fixed=(json!({"line": line, "revision": revision}));
    }
}

fn empty(pad: &Pad, listing: &Listing, day: Day, today: Day) -> Markup {
    if day != today {
        let title = if day < today { "Nothing was written on this day." } else { "Nothing is planned yet." };
        return widgets::empty(title, html! { p { "You can add to any day." } });
    }
    let advice = match pad.written_before(listing, today).find_map(Result::ok) {
        Some(last) => html! {
            p { "Until it is, your agents start from " a href=(links::day(last.day)) { (day_name(last.day)) } "." }
        },
        None => {
            html! { p { "Outline the day below. Your agents see it when they start, and add to it as things land." } }
        }
    };
    widgets::empty("Today is not written yet.", advice)
}

fn quick_add(pad: &Pad, day: Day, filter: &Filter) -> Markup {
    let page = pad.page_to_write(day).ok();
    let part = page.as_ref().map(|page| filter.scope.text_in(page.text())).unwrap_or_default();
    let headings = places(&part);
    let fields = html! {
        textarea.grow #content name="content" rows="1" required data-adds data-key="a"
            aria-label="Add to the day" placeholder="Add a line of markdown…" {}
        @if !headings.is_empty() {
            select #heading name="heading" aria-label="Where" {
                option value="" selected { "At the end" }
                @for (title, label) in &headings { option value=(title) { "Under " (label) } }
            }
        }
        button.primary { "Add" }
        button #add-task { "Add as task" }
    };
    widgets::form(&format!("/days/{day}/append"), &json!({"project": filter.argument().unwrap_or_default()}), fields)
}

/// The headings that an append can name, each with its label. Of several with one title, that is the last.
fn places(text: &str) -> Vec<(&str, String)> {
    let headings = outline::headings(text);
    let place = |(index, heading): (usize, &Heading<'_>)| {
        let title = Title::parse(heading.title).ok()?;
        let has_twin = |others: &[Heading]| others.iter().any(|other| title.names(other.title));
        let (above, below) = (&headings[..index], &headings[index + 1..]);
        let parent = above.iter().rfind(|other| other.level < heading.level).filter(|_| has_twin(above));
        let label =
            parent.map_or_else(|| heading.title.into(), |parent| format!("{} › {}", parent.title, heading.title));
        (!has_twin(below)).then_some((headings[index].title, label))
    };
    headings.iter().enumerate().take(MOST_HEADINGS_OFFERED).filter_map(place).collect()
}

fn budget(pad: &Pad, page: &Page) -> Markup {
    let (length, budgets) = (cut::length(page.text()), &pad.config.context);
    html! {
        h2 { "Budget" }
        meter.over[length > budgets.soft_budget] aria-label="Budget" value=(length) max=(budgets.soft_budget) {}
        p.muted {
            (grouped(length)) " of " (grouped(budgets.soft_budget)) " characters."
            @if length > budgets.hard_cap { " Agents get only " (grouped(budgets.hard_cap)) " of them." }
            @else if length > budgets.soft_budget { " Agents are asked to condense it." }
        }
    }
}
