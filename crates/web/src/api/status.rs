//! The rollup's status, and the only two settings that a request can change.

use schemars::JsonSchema;
use scratchpad_app::settings::{ROLLUP_AT, Saved};
use scratchpad_core::config;
use scratchpad_core::config::edit::Value;
use scratchpad_memory::status::{self, Status};
use serde::Deserialize;

use super::Done;
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::routes::{Nothing, Output};

impl Output for Status {}

pub fn status(app: &App, _: Nothing, _: Nothing) -> Answer<Status> {
    Ok(status::read(&app.pad()?, &app.machine, None)?)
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
    let at = at.transpose()?.map(|at| (ROLLUP_AT, Value::from(at.format("%H:%M").to_string())));
    let settings = Vec::from_iter(at.into_iter().chain(memory_enabled.map(|is_on| ("memory.enabled", is_on.into()))));
    if settings.is_empty() {
        return Err(Failure::bad("give `rollup_at`, `memory_enabled` or both"));
    }
    let _turn = app.config_turn();
    app.pad()?;
    let Saved { path, schedule_moved } = scratchpad_app::settings::set(&app.machine, &app.program, settings)?;
    let saved = format!("Saved to {}.", path.display());
    Ok(Done::saying(match schedule_moved {
        Ok(true) => format!("{saved} The schedule has the new time."),
        Ok(false) => saved,
        Err(error) => format!("{saved} The schedule did not follow: {error:#}. Run `scratchpad schedule install`."),
    }))
}
