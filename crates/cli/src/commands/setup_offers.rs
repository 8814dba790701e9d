//! What `setup` asks and offers about conversations.

use std::io::{self, IsTerminal};

use anyhow::Result;
use scratchpad_app::offers;
use scratchpad_core::{Config, Environment, Host};

use crate::output;

pub fn make(environment: &Environment, config: &Config, linked: &[Host], dry_run: bool) -> Result<()> {
    if let Some(offer) = offers::more_transcript_hosts(environment, config, linked) {
        output::message(&format!("{offer}\n"));
    }
    if dry_run || linked.is_empty() || !offers::is_handover_open(config) {
        return Ok(());
    }
    output::message(offers::HANDOVER);
    let how_to_turn_on = format!("To turn it on: {}\n", offers::HANDOVER_COMMAND);
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        output::message(&how_to_turn_on);
        return Ok(());
    }
    output::message("Turn it on? [y/N]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let is_wanted = ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
    offers::answer_handover(environment, config, is_wanted)?;
    output::message(&if is_wanted { "It is on.\n".into() } else { format!("It stays off. {how_to_turn_on}") });
    Ok(())
}
