//! The rollup's status, and the only two settings that a request can change.

use schemars::JsonSchema;
use scratchpad_core::Pad;
use scratchpad_core::config::edit::{Edited, Value};
use scratchpad_memory::schedule;
use scratchpad_memory::status::{self, Status};
use serde::Deserialize;

use super::Done;
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::routes::{Nothing, Output};

impl Output for Status {}

pub fn status(app: &App, _: Nothing, _: Nothing) -> Answer<Status> {
    Ok(status::of(&Pad::load()?, &app.machine, None)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// `rollup.at`, as HH:MM. An installed schedule follows it.
    rollup_at: Option<String>,
    /// `memory.enabled`.
    memory_enabled: Option<bool>,
}

pub fn settings(app: &App, _: Nothing, Settings { rollup_at, memory_enabled }: Settings) -> Answer<Done> {
    let _turn = app.config_turn();
    // From here on, a fault in the config is the request's.
    Pad::load()?;
    let at = rollup_at.as_deref().map(|at| ("rollup.at", Value::from(at.trim())));
    let edited = Edited::with(at.into_iter().chain(memory_enabled.map(|is_on| ("memory.enabled", is_on.into()))));
    let edited = edited.map_err(|error| Failure::bad(format!("not saved: {}", error.root_cause())))?;
    let pad = Pad::open(edited.save().map_err(Failure::refused)?)?;
    let saved = format!("Saved to {}.", pad.config.path.display());
    if rollup_at.is_none() {
        return Ok(Done::saying(saved));
    }
    Ok(Done::saying(match schedule::follow_config(&pad, &app.machine, &app.program) {
        Ok(true) => format!("{saved} The schedule has the new time."),
        Ok(false) => saved,
        Err(error) => format!("{saved} The schedule did not follow: {error:#}. Run `scratchpad schedule install`."),
    }))
}
