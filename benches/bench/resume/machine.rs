//! The computer on which a script is played.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use tempfile::TempDir;

/// A fresh HOME, with a clock that the script moves.
pub struct Machine {
    /// Not in the build folder, where a plain folder would be part of our own repository.
    home: TempDir,
    now: Cell<DateTime<Utc>>,
}

impl Machine {
    pub fn new() -> Result<Self> {
        Ok(Self { home: TempDir::new()?, now: Cell::default() })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.now.get()
    }

    pub fn command(&self, program: impl AsRef<OsStr>, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(folder).env("HOME", self.home()).env("TZ", "UTC");
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("DAILY_SCRATCHPAD_CLOCK_FILE", self.home().join("clock"));
        command
    }

    pub fn set_time(&self, time: DateTime<Utc>) -> Result<()> {
        self.now.set(time);
        Ok(fs::write(self.home().join("clock"), time.to_rfc3339())?)
    }

    pub fn pass_seconds(&self, seconds: i64) -> Result<()> {
        self.set_time(self.now() + TimeDelta::seconds(seconds))
    }
}
