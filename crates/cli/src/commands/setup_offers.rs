//! What `setup` asks and offers.

use std::io::{self, IsTerminal};

use anyhow::Result;
use scratchpad_app::{offers, vaults};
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
    if !can_ask() {
        output::message(&how_to_turn_on);
        return Ok(());
    }
    let is_wanted = ask("Turn it on?")?;
    offers::answer_handover(environment, config, is_wanted)?;
    output::message(&if is_wanted { "It is on.\n".into() } else { format!("It stays off. {how_to_turn_on}") });
    Ok(())
}

/// Only a yes on a terminal hands over a diary. A choice in the config is not asked for again.
pub fn wants_whole_note(environment: &Environment) -> Result<bool> {
    if !can_ask() || vaults::is_section_chosen(environment)? {
        return Ok(false);
    }
    output::message(&format!(
        "Agents get only what is under the heading {:?} in each daily note, so the rest stays yours.",
        vaults::SECTION
    ));
    ask("Let them read and change whole notes instead?")
}

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn ask(question: &str) -> Result<bool> {
    output::message(&format!("{question} [y/N]"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
