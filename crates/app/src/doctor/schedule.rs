//! Whether the schedule still starts the programs that are in use.

use anyhow::Result;
use scratchpad_core::Environment;
use scratchpad_hosts::installed_program;
use scratchpad_memory::{Machine, schedule};

use super::finding::Finding;

pub fn check(environment: &Environment) -> Option<Finding> {
    // The check of the links reports a program that cannot be placed.
    let program = installed_program().ok()?;
    let is_stale = || -> Result<bool> { schedule::starts_another_program(&Machine::new(environment)?, &program) };
    let problem = match is_stale() {
        Ok(false) => return None,
        Ok(true) => format!("it starts another copy of the program than {}", program.display()),
        Err(error) => format!("{error:#}"),
    };
    Some(Finding::fault("schedule", problem, "scratchpad schedule install"))
}
