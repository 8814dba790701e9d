//! What `setup` and `doctor` offer about conversations. Both settings pass text on, so only the person turns them on.

use anyhow::Result;
use scratchpad_conversations::Transcript;
use scratchpad_core::config::edit::Edited;
use scratchpad_core::files::disk;
use scratchpad_core::{Config, Environment, Host};

pub const HANDOVER: &str = "Handover: a new conversation can be told how the last one in the same repository ended, in whichever \
    agent. It gets your last request and the agent's last answer, up to 800 characters, with credentials masked. That text \
    goes to the new agent's model, which may be another vendor's.";
pub const HANDOVER_COMMAND: &str = "scratchpad config set context.handover true";

/// Whether the handover is off, and the person was never asked about it.
pub fn is_handover_open(config: &Config) -> bool {
    !config.context.handover && !config.state_dir.asked_about_handover().exists()
}

pub fn answer_handover(environment: &Environment, config: &Config, is_wanted: bool) -> Result<()> {
    if is_wanted {
        Edited::with(environment, [("context.handover", true.into())])?.save()?;
    }
    disk::write(&config.state_dir.asked_about_handover(), b"")
}

/// Names the hosts that `transcripts = true` leaves out, of those that are `linked` or have conversations here.
pub fn more_transcript_hosts(environment: &Environment, config: &Config, linked: &[Host]) -> Option<String> {
    if !config.memory.transcripts {
        return None;
    }
    let listed = &config.memory.transcript_hosts;
    let is_used =
        |host: &Host| linked.contains(host) || !Transcript::list(environment, &[*host], &mut Vec::new()).is_empty();
    let others: Vec<Host> = Host::ALL.into_iter().filter(|host| !listed.contains(host) && is_used(host)).collect();
    if others.is_empty() {
        return None;
    }
    let titles: Vec<&str> = others.iter().map(|host| host.title()).collect();
    let names: Vec<&str> = listed.iter().chain(&others).map(|host| host.name()).collect();
    Some(format!(
        "Conversations in {} are not imported. To search them too, and send them to the rollup's model if you have set one: \
         scratchpad config set memory.transcript_hosts '{names:?}'",
        titles.join(", ")
    ))
}
