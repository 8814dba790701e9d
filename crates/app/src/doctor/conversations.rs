//! Checks of the hosts' transcripts, for the handover and the import.

use scratchpad_conversations::Transcript;
use scratchpad_conversations::health::{self, Health};
use scratchpad_core::config::HandoverTo;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Config, Environment, Host};

use super::finding::Finding;
use crate::offers;

const CHECK: &str = "conversations";

/// Nothing is opened while no setting asks for conversations.
pub fn check(environment: &Environment) -> Vec<Finding> {
    let Ok(config) = Config::load(environment) else { return Vec::new() };

    let read =
        Host::ALL.into_iter().filter(|host| config.handover != HandoverTo::Nobody || config.memory.imports(*host));
    let mut findings: Vec<Finding> = read.filter_map(|host| check_host(environment, host)).collect();
    findings.extend(offers::more_transcript_hosts(environment, &config, &[]).map(|offer| Finding::note(CHECK, offer)));
    findings
}

fn check_host(environment: &Environment, host: Host) -> Option<Finding> {
    let mut errors = Vec::new();
    let transcripts = Transcript::list(environment, &[host], &mut errors);
    let name = host.title();
    match errors.pop().map_or_else(|| health::check(&transcripts), Err) {
        Ok(Health::Empty) => None,
        Ok(Health::Readable) => Some(Finding::ok(
            CHECK,
            format!("{name} has {}; the newest is readable", count(transcripts.len(), "transcript")),
        )),
        Ok(Health::Changed(path)) => Some(Finding::fault(
            CHECK,
            format!("the format of {name}'s transcripts has changed: messages cannot be read in {}", path.display()),
            "upgrade daily-scratchpad; until then this host's new conversations are neither handed over nor imported",
        )),
        Err(error) => Some(Finding::fault(CHECK, error, "make it readable")),
    }
}
