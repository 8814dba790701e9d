//! The settings that the page can change. None of them is a path, a URL or a command.

use maud::{Markup, html};
use scratchpad_core::config::{HandoverTo, OpenItems};
use scratchpad_core::{Config, Host};
use serde_json::json;

use super::widgets;
use crate::links;

pub fn fields(config: &Config) -> Markup {
    html! {
        h2 { "Settings" }
        dl.facts {
            (switch("Memory", "memory_enabled", config.memory.enabled, "Give agents the facts, the summaries and three more tools", html! {}))
            (switch("Projects", "by_project", config.by_project, "Start each agent from its repository's notes, and file its lines there", html! {}))
            (handover(config.handover))
            (switch("Conversations", "transcripts", config.memory.transcripts, "Copy what was said into the pad, and search it", html! {
                small { "With a model set, the rollup sends it there too. Known kinds of credentials are masked." }
                @if config.memory.transcripts { (hosts(config)) }
            }))
            dt { label for="open-items" { "Open items" } }
            dd {
                (widgets::form("/settings", &json!({}), html! {
                    select #open-items name="open_items" required {
                        @if config.context.open_items.is_none() { option value="" selected { "Listed in a project, else counted" } }
                        @for (style, name, label) in [(OpenItems::List, "list", "Listed"), (OpenItems::Count, "count", "Counted"), (OpenItems::Off, "off", "Left out")] {
                            option value=(name) selected[config.context.open_items == Some(style)] { (label) }
                        }
                    }
                    button aria-label="Set how open items are given" { "Set" }
                }))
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
        p.muted { "An agent that is running gets a change when it is restarted." }
    }
}

/// `key` is the route's.
fn switch(title: &str, key: &str, is_on: bool, effect: &str, details: Markup) -> Markup {
    let id = key.replace('_', "-");
    html! {
        dt { label for=(id) { (title) } }
        dd {
            label {
                input id=(id) type="checkbox" role="switch" name=(key) autocomplete="off" checked[is_on] data-post=(links::api("/settings"));
                " " (effect)
            }
            (details)
        }
    }
}

fn handover(chosen: HandoverTo) -> Markup {
    let choices = [
        (HandoverTo::SameHost, "same-host", "Within each host"),
        (HandoverTo::EveryHost, "true", "Between all hosts"),
        (HandoverTo::Nobody, "false", "Off"),
    ];
    html! {
        dt { label for="handover" { "Handover" } }
        dd {
            (widgets::form("/settings", &json!({}), html! {
                select #handover name="handover" required {
                    @for (choice, name, label) in choices {
                        option value=(name) selected[choice == chosen] { (label) }
                    }
                }
                button aria-label="Set who gets the handover" { "Set" }
            }))
            small { "A new conversation is told how the last one on its work ended. Between hosts, that text may go to another vendor's model." }
        }
    }
}

fn hosts(config: &Config) -> Markup {
    html! {
        .row.hosts role="group" aria-label="Whose conversations" {
            @for host in Host::ALL {
                label {
                    input id={ "import-" (host.name()) } type="checkbox" name="imported" autocomplete="off"
                        checked[config.memory.transcript_hosts.contains(&host)]
                        data-post=(links::api("/settings")) data-fixed=(json!({"transcript_host": host}));
                    " " (host.name())
                }
            }
        }
    }
}
