//! A systemd user timer.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::files::disk;

use super::control::control;
use super::job::Job;
use crate::Machine;

const SERVICE: &str = "daily-scratchpad-rollup.service";
const TIMER: &str = "daily-scratchpad-rollup.timer";

pub const HOW_TO_SET_A_VARIABLE: &str =
    "`systemctl --user import-environment NAME` passes one on until you log out, and ~/.config/environment.d for good";

pub const CAVEAT: &str = "A user timer stops while you are logged out, and catches up when you log in. \
                          `loginctl enable-linger` keeps it running.";

fn dir(machine: &Machine) -> PathBuf {
    let config = machine.environment.variable("XDG_CONFIG_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    config.unwrap_or_else(|| machine.home.join(".config")).join("systemd/user")
}

pub fn paths(machine: &Machine) -> [PathBuf; 2] {
    [SERVICE, TIMER].map(|name| dir(machine).join(name))
}

/// The texts of [`paths`].
pub fn units(job: &Job) -> [String; 2] {
    let variables = job.variables.iter().map(|(name, value)| quoted(&format!("{name}={value}")));
    let environment: String = variables.map(|assignment| format!("Environment={assignment}\n")).collect();
    let start = command_line(&job.program);
    let zone = job.zone.as_ref().map(|zone| format!(" {zone}")).unwrap_or_default();
    let head = "# Written by `scratchpad schedule install`.\n[Unit]\nDescription=daily-scratchpad nightly rollup\n";
    [
        format!("{head}\n[Service]\nType=oneshot\nNice=10\n{environment}ExecStart={start}\n"),
        format!(
            "{head}\n[Timer]\nOnCalendar=*-*-* {}{zone}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n",
            job.at.format("%H:%M:00")
        ),
    ]
}

fn command_line(program: &str) -> String {
    // systemd refuses quotes and backslashes in a program's path, but not in an argument. There `$$` is a `$`.
    if program.contains(['\'', '"', '\\', '$']) {
        format!("/bin/sh -c 'exec \"$$0\" rollup' {}", quoted(program).replace('$', "$$"))
    } else {
        format!("{} rollup", quoted(program))
    }
}

pub fn starts(service: &str, program: &str) -> bool {
    service.contains(&command_line(program))
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}

fn systemctl(machine: &Machine, arguments: &[&str]) -> Result<String> {
    control(machine, "systemctl", &[&["--user"], arguments].concat())
}

pub fn start(machine: &Machine) -> Result<()> {
    // A timer that is already running keeps its old time until it is restarted.
    let steps: [&[&str]; 3] = [&["daemon-reload"], &["enable", TIMER], &["restart", TIMER]];
    steps.iter().try_for_each(|step| systemctl(machine, step).map(drop))
}

pub fn stop(machine: &Machine) -> Result<()> {
    // It fails where no systemd runs, and then there is only the link to clear away.
    let _ = systemctl(machine, &["disable", "--now", TIMER]);
    disk::remove(&dir(machine).join("timers.target.wants").join(TIMER))
}

/// What systemd gives every job. It prints an unusual value as `$'…'`.
pub fn variables(machine: &Machine) -> Vec<(String, String)> {
    let listing = systemctl(machine, &["show-environment"]).unwrap_or_default();
    let unquoted = |value: &str| match value.strip_prefix("$'").and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) => inside.replace("\\'", "'").replace("\\\\", "\\"),
        None => value.into(),
    };
    listing
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(name, value)| (name.into(), unquoted(value)))
        .collect()
}
