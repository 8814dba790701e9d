//! A task for Windows' Task Scheduler, which the person registers with `schtasks`.
//!
//! A task cannot set variables, and a script that did would put paths through a shell. So the task starts
//! `scratchpad schedule run`, which reads them from a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use scratchpad_core::Environment;
use scratchpad_core::files::json_file;
use serde::{Deserialize, Serialize};

use super::control::{control, xml_text};
use super::job::Job;
use crate::Machine;

pub const TASK: &str = "daily-scratchpad-rollup";

pub const HOW_TO_SET_A_VARIABLE: &str = "`setx NAME VALUE` stores one for your account";

pub const CAVEAT: &str = "The task runs while you are logged in, and makes up for a time that it missed.";

const MEND: &str = "run `scratchpad schedule install` again";

/// What Windows gives every program of a logged-in person.
const OF_LOGIN: [&str; 9] =
    ["APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE"];

#[derive(Serialize, Deserialize)]
pub struct StoredJob {
    pub program: String,
    pub variables: BTreeMap<String, String>,
}

impl StoredJob {
    pub fn read(environment: &Environment) -> Result<Self> {
        let [job, _] = paths(environment)?;
        json_file::read(&job, MEND)?.context("no schedule is installed; run `scratchpad schedule install`")
    }
}

/// The job, then the task.
pub fn paths(environment: &Environment) -> Result<[PathBuf; 2]> {
    let dir = environment.state_dir()?;
    Ok([dir.windows_job(), dir.windows_task()])
}

/// The contents of [`paths`].
pub fn files(job: &Job) -> Result<[Vec<u8>; 2]> {
    ensure!(
        job.program.matches('%').count() < 2,
        "Task Scheduler would take part of {} for a variable; install the programs in another folder",
        job.program
    );
    let stored = StoredJob { program: job.program.clone(), variables: job.variables.clone() };
    // `schtasks` expects UTF-16, with a byte order mark.
    let task = format!("\u{feff}{}", task(job)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    Ok([serde_json::to_vec_pretty(&stored)?, task])
}

/// The defaults would skip a missed time, and every night on a battery.
fn task(job: &Job) -> String {
    let (program, at) = (xml_text(&job.program), job.system_at.format("%H:%M:00"));
    format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>daily-scratchpad nightly rollup</Description></RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2026-01-01T{at}</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>schedule run</Arguments></Exec>
  </Actions>
</Task>
"#
    )
}

/// What Windows gives every task: the login's variables, and those that `setx` stored.
pub fn variables(machine: &Machine) -> Vec<(String, String)> {
    let of_login = OF_LOGIN
        .into_iter()
        .filter_map(|name| Some((name.into(), machine.environment.variable(name)?.to_str()?.into())));
    let listing = control(machine, "reg", &["query", r"HKCU\Environment"]).unwrap_or_default();
    let stored = listing.lines().filter_map(|line| line.trim().split_once("    REG_SZ    "));
    of_login.chain(stored.map(|(name, value)| (name.to_ascii_uppercase(), value.into()))).collect()
}
