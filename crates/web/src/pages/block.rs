//! The block, exactly as a host's agents get it.

use anyhow::Result;
use maud::{Markup, html};
use scratchpad_conversations::handover;
use scratchpad_core::text::cut;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Caller, Host, Pad, Scope, config};
use serde::Deserialize;

use super::widgets;
use crate::app::App;

#[derive(Deserialize)]
pub struct Reader {
    host: Option<String>,
}

impl Reader {
    pub fn host(&self) -> Result<Host> {
        self.host.as_ref().map_or(Ok(Host::default()), |name| name.parse())
    }
}

/// For the agents of `scope`. Those of [`Scope::All`] work where `serve` was started.
pub fn card(app: &App, host: Host, scope: &Scope) -> Result<Markup> {
    let (pad, here) = app.open(Some(host))?;
    let (caller, remark) = caller(app, &pad, here, host, scope)?;
    let block = if caller.is_off { None } else { Some(handover::block_for_date(&pad, &caller, "")?) };
    Ok(html! {
        section.card #block data-live {
            header.row {
                h2.grow { "What agents get" }
                nav.parts aria-label="Host" {
                    @for other in Host::ALL {
                        a href={ "?host=" (other.name()) "#block" } aria-current=[(other == host).then_some("page")] { (other.name()) }
                    }
                }
            }
            @match block {
                Some(block) => {
                    @let text = &block.text;
                    (widgets::notices(block.warning.as_slice()))
                    pre.block { (text) }
                    p.muted { (count(cut::length(text), "character")) ", at the start of every conversation. " (remark) }
                },
                None => p.muted { "Nothing: " code { (config::OFF) } " is set, or this folder is off." },
            }
        }
    })
}

/// Also gives what has to be said about who that is.
fn caller(app: &App, pad: &Pad, here: Caller, host: Host, scope: &Scope) -> Result<(Caller, Markup)> {
    let project = match scope {
        Scope::All => return Ok((here, html! {})),
        Scope::General => {
            return Ok((here.in_scope(scope), html! { "This is for agents outside a project." }));
        }
        Scope::Project(project) | Scope::Branch(project, ..) | Scope::Work(project, _) => project,
    };
    Ok(match scratchpad_app::projects::agent_in(app.environment(), pad, project, host)? {
        Some(caller) => {
            let remark =
                html! { @if let Some(folder) = &caller.folder { "This is for " code { (folder.display()) } "." } };
            (caller, remark)
        }
        None => {
            let remark = html! { "No agent has worked in its folder on this machine, so the branch and any handover are missing." };
            (here.in_scope(scope), remark)
        }
    })
}
