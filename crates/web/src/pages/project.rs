//! The projects, or with a filter one project's own page: where it stands, and what its agents get.

use maud::{Markup, html};
use scratchpad_core::Outline;
use scratchpad_core::pad::known::{self, Known, scope_to_read};
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Host, Pad, Page, Scope};
use scratchpad_memory::notes::Ledger;
use serde::Deserialize;

use super::block::{self, Reader};
use super::open_items::DAYS_SEARCHED;
use super::shelf::Shelf;
use super::tasks::{self, Reach};
use super::widgets::{self, day_name};
use super::{memory, project_menu};
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::filter::Filter;
use crate::links;
use crate::markdown::{self, Extras};
use crate::routes::{Nothing, flag};

#[derive(Deserialize)]
pub struct View {
    #[serde(flatten)]
    reader: Reader,
    /// Lists the projects of all years.
    #[serde(default, deserialize_with = "flag")]
    all: bool,
}

pub fn page(app: &App, _: Nothing, View { reader, all }: View, filter: &Filter) -> Answer<Markup> {
    let (pad, caller) = app.open(None)?;
    if filter.scope == Scope::All {
        return Ok(tasks::around(&pad, filter, "Projects", "/projects", list(&pad, all)?));
    }
    if matches!(&filter.scope, Scope::Project(project) if pad.config.is_private_or_off(project)) {
        return Err(Failure::missing("this pad has no such project"));
    }
    scope_to_read(&pad, caller.project.as_ref(), links::project_argument(&filter.scope))?;
    let content = own_page(app, &pad, reader.host()?, filter)?;
    Ok(tasks::around(&pad, filter, project_menu::name(&filter.scope), "/projects", content))
}

fn list(pad: &Pad, reads_all: bool) -> Answer<Markup> {
    let (today, days) = (pad.today()?, pad.list()?.days);
    let first = if reads_all { 0 } else { days.len().saturating_sub(DAYS_SEARCHED) };
    let mut projects = known::on_days(pad, days[first..].iter().rev().copied());
    projects.retain(|known| !pad.config.is_private_or_off(&known.project));
    Ok(html! {
        #project-list data-live {
            @if projects.is_empty() {
                (widgets::empty("No day names a project.", html! {
                    p {
                        "A heading such as " code { "## Project: ledger" } " makes one, and so does an agent's first note in a repository."
                        }
                }))
            } @else {
                ul.card.hits {
                    @for Known { project, last_day, days } in projects {
                        li { a href=(links::project(&Scope::Project(project.clone()))) {
                            span.lead { (project) }
                            small {
                                (count(days, "day"))
                                @if last_day > today { ", planned up to " (day_name(last_day)) }
                                @else { ", the last " (widgets::relative(today.days_since(last_day))) }
                            }
                        } }
                    }
                }
            }
            @if first > 0 { p.muted { a href="/projects?all" { "Look before " (days[first]) " too" } } }
        }
    })
}

fn own_page(app: &App, pad: &Pad, host: Host, filter: &Filter) -> Answer<Markup> {
    let today = pad.today()?;
    let last = last_day(pad, &filter.scope, today)?;
    let ledger = Ledger::peek(pad);
    let shelf = Shelf::of(pad, filter)?;
    Ok(html! {
        section.card.entry #last-section data-live {
            @match &last {
                Some(page) => {
                    header.row {
                        h2.grow { a href=(links::day(page.day)) { (day_name(page.day)) } }
                        span.muted { "last written " (widgets::relative(today.days_since(page.day))) }
                    }
                    (section(&page.outline().text_in(&filter.scope)))
                },
                None => p.muted { "Nothing is written for it yet." },
            }
        }
        (tasks::cards(pad, filter, Reach::default())?)
        @if filter.scope != Scope::General {
            section.card #knowledge data-live {
                h2 { "Knowledge" }
                @match &ledger {
                    Ok(ledger) => {
                        @let notes = Vec::from_iter(ledger.notes().into_iter().filter(|note| shelf.holds(note)));
                        @if notes.is_empty() { p.muted { "None yet. " a href="/memory#new-note" { "Add a note" } " with the project as its topic." } }
                        (memory::list(&notes))
                    },
                    Err(error) => (widgets::notice(&format!("{error:#}"))),
                }
            }
        }
        (block::card(app, host, &filter.scope)?)
    })
}

/// Its boxes only show. The list under it has those that tick.
fn section(text: &str) -> Markup {
    let boxes = Outline::parse(text).tasks().filter(|found| matches!(found.task.marker, "[ ]" | "[x]" | "[X]"));
    let inserts = boxes.map(|found| {
        let input = html! { input type="checkbox" disabled checked[!found.task.is_open] aria-label=(found.task.text); };
        (found.start + found.state().start..found.start + found.state().end, input)
    });
    markdown::render(text, Extras { inserts: inserts.collect(), ..Extras::default() })
}

/// The last day up to today on which that part says something.
fn last_day(pad: &Pad, scope: &Scope, today: Day) -> Answer<Option<Page>> {
    let says_something = |page: &Page| pad.has_content_in(page, scope);
    if let Some(page) = pad.page_or_start(today).ok().filter(says_something) {
        return Ok(Some(page));
    }
    let listing = pad.list()?;
    let mut earlier = pad.written_before(&listing, today).filter_map(Result::ok);
    Ok(earlier.find(says_something))
}
