//! A model that is a program on this machine.

use std::io::ErrorKind;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use scratchpad_core::config;
use scratchpad_core::files::process::{self, Finished, Limits};

use super::{Failure, Outlook, REPLY_BYTES};
use crate::Machine;

/// `words` as a command for which our own hook, tools and rollup are off.
pub fn command(machine: &Machine, words: &[String]) -> Result<Command, Failure> {
    let mut command = machine.command(words.first().map_or("", String::as_str)).map_err(|error| {
        Failure::new(format!("{error}; give its full path in `model.command`"), Outlook::Unavailable)
    })?;
    command.args(words.iter().skip(1)).env(config::OFF, "1");
    Ok(command)
}

pub fn run(mut command: Command, input: String, timeout: Duration) -> Result<Finished, Failure> {
    process::run(&mut command, input, Limits { time: timeout, bytes: REPLY_BYTES }).map_err(|error| {
        match error.kind() {
            ErrorKind::TimedOut => Failure::timed_out(timeout),
            _ => Failure::new(format!("cannot run the program: {error}"), Outlook::Unavailable),
        }
    })
}

/// What a program that succeeded has printed.
pub fn reply(finished: Finished) -> Result<String, Failure> {
    if finished.status.success() {
        return Ok(finished.stdout);
    }
    let reason = format!("the program failed ({})", finished.status);
    Err(Failure::new(reason, Outlook::Passing(Duration::ZERO)).saying(&finished.stderr))
}
