//! Which tools an agent gets, and where their calls go.

use anyhow::{Result, anyhow, bail};
use scratchpad_core::agent::tools::{self, Arguments, Conversation, Definition};
use scratchpad_core::{Host, Pad, config};
use scratchpad_memory::notes::save;
use scratchpad_search::{Searcher, tools as search_tools};

pub type Call = Box<dyn FnMut(&str, Arguments) -> Result<String> + Send>;

pub struct Toolbox {
    pub definitions: Vec<Definition>,
    pub instructions: Option<&'static str>,
    pub call: Call,
}

/// Never fails: one failed start disables a server in Claude Code for 15 minutes. A broken config is
/// reported by each call instead, and the config is read anew for each, as the hook reads it.
pub fn open(host: Option<Host>) -> Toolbox {
    if config::is_off() {
        let call = Box::new(|_: &str, _| bail!("the scratchpad is turned off by {}", config::OFF));
        return Toolbox { definitions: Vec::new(), instructions: None, call };
    }
    let pad = Pad::load().ok();
    let mut conversation = pad.as_ref().and_then(|pad| Conversation::start(pad).ok());
    let mut definitions = tools::definitions();
    if pad.is_some_and(|pad| pad.config.memory.enabled) {
        definitions.extend(search_tools::definitions());
        definitions.push(save::definition());
    }
    let mut searcher = Searcher::default();
    let call = Box::new(move |tool: &str, arguments| {
        let pad = Pad::load()?;
        let outcome = match tool {
            search_tools::SEARCH | search_tools::GET | save::SAVE if !pad.config.memory.enabled => {
                bail!("memory is off; the user can turn it on with `memory.enabled` in the config")
            }
            search_tools::SEARCH => search_tools::search(&mut searcher, &pad, arguments),
            search_tools::GET => search_tools::get(&pad, arguments),
            save::SAVE => save::call(&pad, arguments),
            _ => match &mut conversation {
                Some(conversation) => conversation.call(&pad, tool, arguments),
                None => Conversation::start_late(&pad)
                    .and_then(|late| conversation.insert(late).call(&pad, tool, arguments)),
            },
        };
        outcome.map_err(|error| anyhow!(pad.describe(&error)))
    });
    // A host that we know has the hook, whose block says more than the instructions would.
    Toolbox { definitions, instructions: host.is_none().then_some(tools::INSTRUCTIONS), call }
}
