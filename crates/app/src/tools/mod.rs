//! Which tools an agent gets, and where their calls go.

mod definitions;
mod memory;

use std::path::PathBuf;

pub use self::definitions::Definition;
use anyhow::{Result, ensure};
use scratchpad_conversations::copilot_session;
use scratchpad_core::agent::projects::in_agents_folder;
use scratchpad_core::agent::tool_names::{GET, SAVE, SEARCH};
use scratchpad_core::agent::tools::{Arguments, Conversation};
use scratchpad_core::config::ProjectSettings;
use scratchpad_core::failure::Kind;
use scratchpad_core::{Environment, Host, Pad, Place, config, refused};
use scratchpad_search::Searcher;

/// The tools of one agent. The config is read anew for each call, as the hook reads it.
pub struct Toolbox {
    pub definitions: Vec<Definition>,
    pub instructions: Option<&'static str>,
    host: Option<Host>,
    /// `None` while the config has been broken since the start.
    conversation: Option<Conversation>,
    searcher: Searcher,
}

impl Toolbox {
    /// Never fails: one failed start disables a server in Claude Code for 15 minutes. Each call reports a broken config.
    pub fn open(environment: &Environment, host: Option<Host>) -> Self {
        let mut toolbox = Self {
            definitions: Vec::new(),
            instructions: None,
            host,
            conversation: None,
            searcher: Searcher::default(),
        };
        // A new Copilot CLI session has no transcript yet. Each call asks again.
        let folder = copilot_session::servers_folder(environment, host).unwrap_or_default();
        let environment = &in_agents_folder(environment, host, folder.as_deref());
        let place = Place::find(environment);
        if environment.is_off() || place.as_ref().is_ok_and(|place| place.is_off) {
            return toolbox;
        }
        let pad = place.and_then(|place| place.open(environment, host)).ok().map(|(pad, _)| pad);
        toolbox.definitions = definitions::for_pad(pad.as_ref());
        // A host that we know has the hook, whose block says more than the instructions would.
        toolbox.instructions = host.is_none().then_some(definitions::INSTRUCTIONS);
        toolbox.conversation = pad.and_then(|pad| Conversation::start(&pad).ok());
        toolbox
    }

    /// An error's message is the whole result, and says how to mend the call.
    pub fn call(&mut self, environment: &Environment, tool: &str, arguments: Arguments) -> Result<String> {
        ensure!(!environment.is_off(), refused!("the scratchpad is turned off by {}", config::OFF));
        let environment = &in_agents_folder(environment, self.host, self.sessions_folder(environment)?.as_deref());
        let place = Place::find(environment)?;
        ensure!(!place.is_off, refused!("the scratchpad is turned off in this folder"));
        let (pad, caller) = place.open(environment, self.host)?;
        let outcome = match tool {
            SEARCH | GET | SAVE if !pad.config.memory.enabled => {
                Err(refused!("memory is off; the user can turn it on with `memory.enabled` in the config"))
            }
            SEARCH => memory::search(&mut self.searcher, &pad, environment, &caller, arguments),
            GET => memory::get(&pad, &caller, arguments),
            SAVE => memory::save(&pad, arguments),
            _ => self.conversation(&pad)?.call(&pad, &caller, tool, arguments),
        };
        let warning = caller.warning.map(|warning| format!("Warning: {warning}.\n")).unwrap_or_default();
        match outcome {
            Ok(result) => Ok(warning + &result),
            Err(error) => Err(Kind::of(&error).error(warning + &pad.describe(&error))),
        }
    }

    /// `None` if the server's own folder will do.
    fn sessions_folder(&self, environment: &Environment) -> Result<Option<PathBuf>> {
        if let Ok(folder) = copilot_session::servers_folder(environment, self.host) {
            return Ok(folder);
        }
        if !Place::find(environment)?.config.projects.values().any(ProjectSettings::is_apart) {
            return Ok(None);
        }
        copilot_session::wait_for_servers_folder(environment, self.host)
            .map_err(|error| refused!("cannot tell whether this is a private or off project: {error:#}; try again"))
    }

    fn conversation(&mut self, pad: &Pad) -> Result<&mut Conversation> {
        let conversation = self.conversation.take().map_or_else(|| Conversation::start_late(pad), Ok)?;
        Ok(self.conversation.insert(conversation))
    }
}
