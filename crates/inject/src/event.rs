//! The hosts' hook events, and the answers they take.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use scratchpad_conversations::{Start, handover};
use scratchpad_core::agent::block::Block;
use scratchpad_core::agent::projects::in_agents_folder;
use scratchpad_core::formats::nights;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Caller, Environment, Host, Place};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::record::record;

const SESSION_START: &str = "SessionStart";
const SLASH_COMMAND: &str = "UserPromptExpansion";
/// `0` when Claude Code runs headless.
const CLAUDE_ATTENDED: &str = "CLAUDE_CODE_SESSION_ATTENDED";

/// The default is a start-up.
#[derive(Default, Deserialize)]
pub struct Event {
    hook_event_name: Option<String>,
    source: Option<String>,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    /// From our own extension.
    headless: Option<bool>,
    command_args: Option<String>,
}

impl Event {
    /// Stops at the end of the first JSON value, without waiting for stdin to close.
    pub fn read() -> Self {
        Self::deserialize(&mut serde_json::Deserializer::from_reader(io::stdin().lock())).unwrap_or_default()
    }

    fn name(&self) -> &str {
        self.hook_event_name.as_deref().unwrap_or(SESSION_START)
    }

    pub fn respond(&self, environment: &Environment, host: Host) -> Result<Option<Value>> {
        let date = match self.name() {
            SESSION_START => "",
            SLASH_COMMAND => self.command_args.as_deref().unwrap_or_default(),
            _ => return Ok(None),
        };
        let environment = &in_agents_folder(environment, Some(host), self.cwd.as_deref());
        let place = Place::find(environment);
        let recorded =
            self.start(environment, host).map_or(Ok(()), |start| record(&start, environment, place.as_ref().ok()));
        let has_block = matches!(self.source.as_deref(), Some("resume" | "fork")) && host.keeps_block_on_resume();
        if has_block || environment.is_off() || place.as_ref().is_ok_and(|place| place.is_off) {
            return Ok(recorded
                .err()
                .map(|error| json!({"systemMessage": format!("daily-scratchpad: {}", unrecorded(&error))})));
        }
        let (pad, caller) = place?.open(environment, Some(host))?;
        let caller = Caller { conversation: self.session_id.clone(), ..caller };

        let Block { text, warning, .. } = handover::block_for_date(&pad, &caller, date)?;
        // These are for the person alone: the block stays the same for the same files and date.
        let warnings = warning.into_iter().chain(nights::warning(&pad)).chain(recorded.err().as_ref().map(unrecorded));
        let warning = warnings.reduce(|first, next| format!("{first} Also, {next}"));
        Ok(Some(self.context(&host.escape(&text), warning.map(|warning| format!("daily-scratchpad: {warning}")))))
    }

    /// `None` unless a conversation with an id starts.
    fn start(&self, environment: &Environment, host: Host) -> Option<Start<'_>> {
        let id = self.session_id.as_deref().filter(|_| self.name() == SESSION_START)?;
        let is_unattended =
            host == Host::Claude && environment.variable(CLAUDE_ATTENDED).is_some_and(|value| value == "0");
        let is_headless = is_unattended || self.headless == Some(true);
        Some(Start { host, id, transcript: self.transcript_path.as_deref(), is_headless })
    }

    /// One line, for the person and for the agent.
    pub fn failure(&self, error: &anyhow::Error) -> Value {
        let cause = excerpt(&format!("{error:#}"), 600);
        if self.name() == SLASH_COMMAND {
            return json!({"decision": "block", "reason": format!("daily-scratchpad: {cause}")});
        }
        let line = format!("daily-scratchpad: today's notes could not be loaded: {cause}");
        self.context(&line, Some(line.clone()))
    }

    fn context(&self, text: &str, message: Option<String>) -> Value {
        let mut answer = json!({"hookSpecificOutput": {"hookEventName": self.name(), "additionalContext": text}});
        if let Some(message) = message {
            answer["systemMessage"] = message.into();
        }
        answer
    }
}

fn unrecorded(error: &anyhow::Error) -> String {
    format!("this conversation could not be recorded, so an import will go by its folder alone: {error:#}")
}
