//! The computer that a rollup runs on, as that process sees it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use scratchpad_core::formats::episode::is_name_character;
use scratchpad_core::{Environment, config};

/// A value, so that a provider can be tried with the variables of a scheduled job in place of ours.
#[derive(Clone)]
pub struct Machine {
    /// The host's name, as it can stand in a file name and a citation.
    pub name: String,
    pub home: PathBuf,
    pub environment: Environment,
}

impl Machine {
    pub fn new(environment: &Environment) -> Result<Self> {
        let host = gethostname::gethostname().to_string_lossy().to_lowercase();
        let name: String = host.chars().take_while(|&c| c != '.').filter(|&c| is_name_character(c)).collect();
        Ok(Self {
            name: if name.is_empty() { "machine".into() } else { name },
            home: environment.home()?.to_owned(),
            environment: environment.clone(),
        })
    }

    /// The program, found on this machine's PATH, to be run with its variables.
    /// It starts at home, so that no project's settings apply and a relative path means the same every time.
    pub fn command(&self, program: &str) -> Result<Command> {
        let path = self.environment.find_program(config::expand(program, &self.home), &self.home);
        let mut command =
            self.environment.command(path.with_context(|| format!("cannot find the program {program:?}"))?);
        command.current_dir(&self.home);
        Ok(command)
    }
}
