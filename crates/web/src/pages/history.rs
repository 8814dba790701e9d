//! A day's latest changes, as diffs.

use anyhow::Result;
use maud::{Markup, html};
use scratchpad_core::pad::history::{History, Version, VersionId};
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::item;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Day, Pad};
use serde_json::json;

use super::widgets;

const SHOWN: usize = 6;

pub fn panel(pad: &Pad, day: Day) -> Markup {
    let versions = History::of(pad).versions(day).and_then(|all| all.take(SHOWN + 1).collect::<Result<Vec<_>>>());
    html! {
        h2 { "History" }
        @match &versions {
            Err(error) => (widgets::notice(&format!("{error:#}"))),
            Ok(versions) => {
                @if versions.is_empty() { p.muted { "Nothing in this day was replaced or edited on this machine." } }
                @for version in versions.iter().take(SHOWN) { (change(pad, version, &versions[0].version)) }
                @if versions.len() > SHOWN { p.muted { code { "scratchpad history " (day) } " has the rest." } }
            }
        }
    }
}

fn change(pad: &Pad, version: &Version, newest: &VersionId) -> Markup {
    let label = if version.version == *newest { "Undo" } else { "Undo this and all after it" };
    let body = json!({"to": version.version, "newest": newest});
    let changed = [lines::gone(&version.after, &version.before), lines::gone(&version.before, &version.after)];
    let gist = changed.iter().flatten().next().map(|line| item::item_words(line).unwrap_or(line));
    html! {
        details id={ "version-" (version.version) } {
            summary {
                span.muted { (pad.config.clock.local(version.time).format("%H:%M")) } " "
                span.sentence { (version.kind) } @if let Some(gist) = gist { ": " (excerpt(gist, 60)) }
            }
            p.muted { (widgets::local_time(pad, version.time)) }
            .diff {
                @for line in version.diff().lines().filter(|line| !line.starts_with("@@")) {
                    @match line.split_at_checked(1) {
                        Some(("+", text)) => ins { (text) },
                        Some(("-", text)) => del { (text) },
                        _ => span { (line.strip_prefix(' ').unwrap_or(line)) },
                    }
                }
            }
            (widgets::action(label, &format!("/days/{}/undo", version.date), &body))
        }
    }
}
