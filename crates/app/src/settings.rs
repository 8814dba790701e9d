//! Reading and changing the config key by key, and what has to follow a change.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::config::catalog::{KEYS, PROJECT_KEYS};
use scratchpad_core::config::edit::{ConfigFile, Edited, Item, Key, Value};
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Environment, Pad, wrong_call};
use scratchpad_memory::{Machine, schedule};

pub const ROLLUP_AT: &str = "rollup.at";
pub const HANDOVER: &str = "context.handover";

/// Unless it is set, the rollup's time follows the start of the day.
const TIME_KEYS: [&str; 2] = [ROLLUP_AT, "day_starts_at"];

pub struct Saved {
    pub path: PathBuf,
    /// A sentence on the installed schedule, if it was moved to a new time or could not be.
    pub schedule_remark: Option<String>,
}

pub struct Setting {
    /// As it is typed in TOML.
    pub key: String,
    /// The file's or else the default; `None` if there is neither.
    pub value: Option<Value>,
    pub is_in_file: bool,
}

/// Sets the keys, or none of them if one is bad. `program` is the path of `scratchpad`, for the schedule.
pub fn set(machine: &Machine, program: &Path, settings: Vec<(&'static str, Value)>) -> Result<Saved> {
    let sets_time = settings.iter().any(|(key, _)| TIME_KEYS.contains(key));
    save(machine, program, Edited::with(&machine.environment, settings)?, sets_time)
}

/// Sets one key to a value as a person types it, which needs no quotes.
pub fn set_typed(machine: &Machine, program: &Path, key: &str, typed: &str) -> Result<(Saved, Setting)> {
    let (names, _) = known_key(key)?;
    let names: Vec<&str> = names.iter().map(Key::get).collect();
    let mut file = ConfigFile::read(&machine.environment)?;
    let as_toml = typed.trim().parse::<Value>().ok().filter(|value| !value.is_datetime());
    // `2026` may be a number or a heading, and `codex` a list of one: the first reading that the key takes is used.
    let mut readings = Vec::from_iter(as_toml);
    readings.push(typed.into());
    if key != "model.command" {
        readings.push(typed.split(',').map(str::trim).collect());
    }
    let mut first_error = None;
    for value in readings {
        file.set(&names, value)?;
        match file.checked() {
            Ok(edited) => {
                let setting = setting(&machine.environment, &file, key)?;
                return Ok((save(machine, program, edited, TIME_KEYS.contains(&key))?, setting));
            }
            Err(error) => drop(first_error.get_or_insert(error)),
        }
    }
    Err(wrong_call!("not changed: {:#}", first_error.context("no value was tried")?))
}

/// With `moves_schedule`, an installed schedule follows the rollup's time.
pub fn save(machine: &Machine, program: &Path, edited: Edited, moves_schedule: bool) -> Result<Saved> {
    // A newer format is refused before anything is changed.
    let pad = Pad::open_even_if_gone(edited.config.clone())?;
    edited.save()?;
    let mut schedule_remark = None;
    if moves_schedule {
        schedule_remark = match schedule::follow_config(&pad, machine, || scratchpad_hosts::lasting_path(program)) {
            Ok(true) => Some("The schedule has the new time.".into()),
            Ok(false) => None,
            Err(error) => {
                Some(format!("The schedule still has the old time: {error:#}. Run `scratchpad schedule install`."))
            }
        };
    }
    Ok(Saved { path: pad.config.path, schedule_remark })
}

pub fn get(environment: &Environment, key: &str) -> Result<Setting> {
    setting(environment, &ConfigFile::read(environment)?, key)
}

/// Every key, those of the config's projects last.
pub fn all(environment: &Environment) -> Result<Vec<Setting>> {
    let file = ConfigFile::read(environment)?;
    let projects = file.get(&["projects"]).and_then(Item::as_table_like);
    let names = projects.iter().flat_map(|projects| projects.iter()).map(|(name, _)| Key::new(name));
    let of_projects = names.flat_map(|name| PROJECT_KEYS.map(|(key, _)| format!("projects.{name}.{key}")));
    KEYS.iter()
        .map(|(key, _)| (*key).to_owned())
        .chain(of_projects)
        .map(|key| setting(environment, &file, &key))
        .collect()
}

fn setting(environment: &Environment, file: &ConfigFile, key: &str) -> Result<Setting> {
    let (names, mut default) = known_key(key)?;
    if key == HANDOVER && environment.state_dir()?.asked_about_handover().exists() {
        default = Some("false");
    }
    let in_file = file.get(&names.iter().map(Key::get).collect::<Vec<_>>()).and_then(Item::as_value);
    let value = in_file.map(|value| value.clone().decorated("", "")).or(default.map(str::parse).transpose()?);
    Ok(Setting { key: key.into(), value, is_in_file: in_file.is_some() })
}

/// Its names, and its default.
fn known_key(key: &str) -> Result<(Vec<Key>, Option<&'static str>)> {
    let names = Key::parse(key).unwrap_or_default();
    let known = match names.iter().map(Key::get).collect::<Vec<_>>().as_slice() {
        ["projects", _, name] => PROJECT_KEYS.iter().find(|(known, _)| known == name),
        names => KEYS.iter().find(|(known, _)| known.split('.').eq(names.iter().copied())),
    };
    let (_, default) = known.ok_or_else(|| {
        let last = key.rsplit('.').next();
        let meant = KEYS.iter().find(|(known, _)| known.rsplit('.').next() == last);
        let advice =
            meant.map_or("`scratchpad config` lists them".into(), |(known, _)| format!("did you mean `{known}`?"));
        wrong_call!("there is no key \"{}\"; {advice}", excerpt(key, 60))
    })?;
    Ok((names, *default))
}
