//! How the rollup is doing, two settings, and the block as agents get it.

use maud::{Markup, html};
use scratchpad_conversations::handover;
use scratchpad_core::formats::week_file::entry::Marker;
use scratchpad_core::text::cut;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Host, Pad, Week, config};
use scratchpad_memory::Machine;
use scratchpad_memory::status::{self, Run, Status};
use serde::Deserialize;
use serde_json::json;

use super::layout::{Layout, Tab};
use super::{DAYS_BACK, widgets};
use crate::app::App;
use crate::failure::Answer;
use crate::routes::Nothing;
use crate::{api, links, markdown};

#[derive(Deserialize)]
pub struct Reader {
    host: Option<String>,
}

pub fn page(app: &App, _: Nothing, Reader { host }: Reader) -> Answer<Markup> {
    let host = host.map_or(Ok(Host::default()), |name| name.parse())?;
    let (pad, caller) = app.open(Some(host))?;
    let today = pad.today()?;
    let status = status::read(&pad, &app.machine, today.offset(-DAYS_BACK));
    let block = if caller.is_off { None } else { Some(handover::block_for_date(&pad, &caller, "")?.text) };
    Ok(Layout { title: "Status", tab: Some(Tab::Status) }.around(html! {
        .narrow {
            header.title { h1 { "Status" } }
            section.card #rollup data-live {
                header.row { h2.grow { "The rollup" } (widgets::action("Run now", "/scratch-pads/rollup", &json!({}))) }
                @match &status {
                    Ok(status) => (rollup(&pad, &app.machine, status)),
                    Err(error) => (widgets::notice(&format!("{error:#}"))),
                }
            }
            section.card #settings data-live { (settings(&pad)) }
            section.card #block data-live { (what_agents_get(host, block.as_deref())) }
            p.muted { "For scripts, there is " a href=(api::url("/openapi.json")) { "an API" } "." }
        }
    }))
}

fn rollup(pad: &Pad, machine: &Machine, status: &Status) -> Markup {
    let good = status.last_good_run.as_ref();
    let last = status
        .last_run
        .as_ref()
        .filter(|last| good.is_none_or(|good| good.output.message != last.output.message || good.time != last.time));
    html! {
        (widgets::notices(&status.warnings))
        dl.facts {
            dt { "Next run" }
            dd {
                @match (status.next_run, &status.scheduled_on) {
                    (Some(time), _) => (time.format(widgets::TIME)),
                    (None, Some(other)) if *other != machine.name => { "On the machine " (other) },
                    (None, _) => { "Not scheduled. " code { "scratchpad schedule install" } " sets it up." },
                }
            }
            dt { "Last good run" }
            dd { @match good { Some(good) => (run(pad, good)), None => "None yet." } }
            @if let Some(last) = last { dt { "Last run" } dd { (run(pad, last)) } }
            dt { "Failed days" }
            dd {
                @if status.failed_days.is_empty() { "None in the past year." }
                @for day in &status.failed_days {
                    p {
                        a href={ (links::week(Week::of(day.date))) "#" (day.date) } { (day.date) } " "
                        span.chip.warn { (day.marker.name()) } " after " (count(day.attempts as usize, "attempt"))
                        small.sentence { (day.reason) }
                    }
                }
                @if status.failed_days.iter().any(|day| day.marker != Marker::Unresolvable) {
                    (widgets::action("Try them again", "/scratch-pads/rollup", &json!({"retry": true})))
                }
            }
            @if status.unconfirmed_rules > 0 {
                dt { "Waiting" }
                dd { a href="/memory#rules" { (count(status.unconfirmed_rules, "rule")) " for you to confirm" } }
            }
            dt { "Model" }
            dd { (status.model.as_deref().unwrap_or("None. Entries are computed, and nothing is sent.")) }
        }
    }
}

fn run(pad: &Pad, run: &Run) -> Markup {
    html! { (widgets::local_time(pad, run.time)) small { (markdown::line(&run.output.message)) " " (run.cost()) "." } }
}

fn settings(pad: &Pad) -> Markup {
    let config = &pad.config;
    html! {
        h2 { "Settings" }
        dl.facts {
            dt { label for="memory-enabled" { "Memory" } }
            dd {
                label {
                    input #memory-enabled type="checkbox" role="switch" name="memory_enabled" autocomplete="off"
                        checked[config.memory.enabled] data-post=(api::url("/settings"));
                    " Give agents the facts, the summaries and three more tools"
                }
                small { "An agent that is running gets the change when it is restarted." }
            }
            dt { label for="rollup-at" { "Rollup time" } }
            dd {
                (widgets::form("/settings", &json!({}), html! {
                    input #rollup-at type="time" name="rollup_at" required value=(config.rollup.at(&config.clock).format("%H:%M"));
                    button { "Save" }
                }))
            }
            dt { "The rest" }
            dd { code { (config.path.display()) } }
        }
    }
}

fn what_agents_get(current: Host, block: Option<&str>) -> Markup {
    html! {
        header.row {
            h2.grow { "What agents get" }
            nav.parts aria-label="Host" {
                @for host in Host::ALL {
                    a href={ "?host=" (host.name()) "#block" } aria-current=[(host == current).then_some("page")] { (host.name()) }
                }
            }
        }
        @match block {
            Some(block) => {
                pre.block { (block) }
                p.muted { (count(cut::length(block), "character")) ", at the start of every conversation." }
            },
            None => p.muted { "Nothing: " code { (config::OFF) } " is set, or this folder is off." },
        }
    }
}
