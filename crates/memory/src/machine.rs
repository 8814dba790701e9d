//! The computer that a rollup runs on, as that process sees it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use scratchpad_core::config;
use scratchpad_core::formats::episode::is_name_character;

/// A value, so that a provider can be tried with the variables of a scheduled job in place of ours.
#[derive(Clone)]
pub struct Machine {
    /// The host's name, as it can stand in a file name and a citation.
    pub name: String,
    pub home: PathBuf,
    pub variables: BTreeMap<OsString, OsString>,
}

impl Machine {
    pub fn current() -> Result<Self> {
        let host = gethostname::gethostname().to_string_lossy().to_lowercase();
        let name: String = host.chars().take_while(|&c| c != '.').filter(|&c| is_name_character(c)).collect();
        Ok(Self {
            name: if name.is_empty() { "machine".into() } else { name },
            home: config::expand("~")?,
            variables: std::env::vars_os().collect(),
        })
    }

    /// `None` if it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    /// The program, found on this machine's PATH, to be run with its variables.
    /// It starts at home, so that no project's settings apply and a relative path means the same every time.
    pub fn command(&self, program: &str) -> Result<Command> {
        let path = which::which_in(config::expand(program)?, self.variable("PATH"), &self.home).ok();
        let mut command = Command::new(path.with_context(|| format!("cannot find the program {program:?}"))?);
        command.env_clear().envs(&self.variables).current_dir(&self.home);
        Ok(command)
    }
}
