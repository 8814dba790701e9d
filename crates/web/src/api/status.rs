//! The rollup's status, and the only two settings that a request can change.

use schemars::JsonSchema;
use scratchpad_core::config::edit::{Edited, Value};
use scratchpad_core::{Pad, config};
use scratchpad_memory::schedule;
use scratchpad_memory::status::{self, Status};
use serde::Deserialize;

use super::Done;
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::routes::{Nothing, Output};

impl Output for Status {}

pub fn status(app: &App, _: Nothing, _: Nothing) -> Answer<Status> {
    Ok(status::read(&Pad::load()?, &app.machine, None)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// `rollup.at`, as HH:MM. An installed schedule follows it.
    #[schemars(pattern(r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$"))]
    rollup_at: Option<String>,
    /// `memory.enabled`.
    memory_enabled: Option<bool>,
}

pub fn settings(app: &App, _: Nothing, Settings { rollup_at, memory_enabled }: Settings) -> Answer<Done> {
    let at = rollup_at
        .as_deref()
        .map(|at| config::time_of_day(at).ok_or_else(|| Failure::bad("`rollup_at` is a 24-hour time, such as 04:00")));
    let at = at.transpose()?.map(|at| ("rollup.at", Value::from(at.format("%H:%M").to_string())));
    let settings = Vec::from_iter(at.into_iter().chain(memory_enabled.map(|is_on| ("memory.enabled", is_on.into()))));
    if settings.is_empty() {
        return Err(Failure::bad("give `rollup_at`, `memory_enabled` or both"));
    }
    let _turn = app.config_turn();
    Pad::load()?;
    let edited = Edited::with(settings)?;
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
