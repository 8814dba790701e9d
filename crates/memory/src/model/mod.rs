//! Asking a language model for JSON, within a run's allowance of calls.

mod claude;
mod openai;
mod program;

use std::thread;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use scratchpad_core::config::{Model, Provider};
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::text::secrets;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Machine;
use crate::guard::Objection;

/// No reply that the guard would pass comes near this.
const REPLY_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Prompt {
    pub instructions: String,
    pub input: String,
    pub schema: Value,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub model_calls: usize,
    /// `None` unless the provider counts them.
    pub tokens_in: Option<u64>,
    pub tokens_out: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Patience {
    Usual,
    /// For work that failed before: three times the timeout.
    Tripled,
}

#[derive(Debug)]
pub struct Failure {
    /// Our own words, and so fit to be saved.
    pub reason: String,
    /// What the provider said. It may be shown, but goes in no file.
    pub said: String,
    pub outlook: Outlook,
}

/// What asking again would bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// It may work after this long.
    Passing(Duration),
    /// Not with this prompt, for now.
    Lasting,
    /// Not with any prompt, for now: no key, no quota, no such program.
    Unavailable,
    /// The run has made all its calls.
    OutOfCalls,
}

impl Failure {
    fn new(reason: impl Into<String>, outlook: Outlook) -> Self {
        Self { reason: reason.into(), said: String::new(), outlook }
    }

    fn timed_out(timeout: Duration) -> Self {
        Self::new(format!("no answer within {} s", timeout.as_secs()), Outlook::Lasting)
    }

    fn saying(self, said: &str) -> Self {
        Self { said: excerpt(&secrets::mask(said), 300), ..self }
    }

    /// The reason and the provider's words, to show to the person.
    pub fn explained(&self) -> String {
        if self.said.is_empty() { self.reason.clone() } else { format!("{}: {}", self.reason, self.said) }
    }
}

/// One run's dealings with the model.
pub struct ModelClient<'a> {
    settings: &'a Model,
    machine: &'a Machine,
    most_calls: usize,
    usage: Usage,
    is_unavailable: bool,
    /// Optional request fields that this endpoint has refused.
    refused_fields: Vec<&'static str>,
}

impl<'a> ModelClient<'a> {
    /// `None` if no model is set.
    pub fn new(settings: &'a Model, machine: &'a Machine, most_calls: usize) -> Option<Self> {
        let usage = Usage::default();
        let client = Self { settings, machine, most_calls, usage, is_unavailable: false, refused_fields: Vec::new() };
        (settings.provider != Provider::None).then_some(client)
    }

    /// One word for who answers, such as `openai/gemma3`.
    pub fn author(&self) -> String {
        let provider = format!("{:?}", self.settings.provider).to_lowercase();
        let name = self.settings.name.as_deref().filter(|_| self.settings.provider != Provider::Command);
        let name = name.map(|name| name.replace(|c: char| !c.is_ascii_alphanumeric() && !"./:-".contains(c), "_"));
        name.map_or(provider.clone(), |name| format!("{provider}/{name}"))
    }

    /// Where the notes go, for a person to read.
    pub fn destination(&self) -> String {
        match self.settings.provider {
            Provider::OpenAi => format!("{} at {}", self.author(), openai::url(self.settings)),
            Provider::Claude => format!("{}, through your Claude Code login", self.author()),
            _ => format!("the program {}", self.settings.command.first().map_or("", String::as_str)),
        }
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// None are left once the provider has turned out to be unavailable.
    pub fn calls_left(&self) -> usize {
        if self.is_unavailable { 0 } else { self.most_calls.saturating_sub(self.usage.model_calls) }
    }

    pub fn is_unavailable(&self) -> bool {
        self.is_unavailable
    }

    /// What `check` makes of the reply. After an objection or a passing fault the model is asked once more.
    pub fn ask<T>(
        &mut self,
        prompt: &Prompt,
        patience: Patience,
        check: impl Fn(&str) -> Result<T, Objection>,
    ) -> Result<T, Failure> {
        let timeout = match patience {
            Patience::Usual => self.settings.timeout,
            Patience::Tripled => self.settings.timeout * 3,
        };
        let mut again = prompt.clone();
        let (first, wait) = match self.call(prompt, timeout).map(|reply| reply.and_then(|reply| check(&reply))) {
            Ok(Ok(checked)) => return Ok(checked),
            Ok(Err(objection)) => {
                again.input = format!("{}\n{}\n", prompt.input, objection.correction());
                (Failure::new(objection.reason, Outlook::Lasting), Duration::ZERO)
            }
            Err(failure @ Failure { outlook: Outlook::Passing(wait), .. }) => (failure, wait),
            Err(failure) => return Err(failure),
        };
        if self.calls_left() == 0 {
            return Err(Failure { outlook: Outlook::OutOfCalls, ..first });
        }
        thread::sleep(wait);
        let reply = self.call(&again, timeout)?.and_then(|reply| check(&reply));
        reply.map_err(|objection| Failure::new(objection.reason, Outlook::Lasting))
    }

    /// One small call with nothing of the notes in it, to see that the provider answers at all.
    pub fn probe(&mut self) -> Result<(), Failure> {
        let prompt = Prompt {
            instructions: "Answer with JSON only.".into(),
            input: "This is a test of the connection. Answer {\"ok\": true}.\n".into(),
            schema: json!({
                "type": "object",
                "properties": {"ok": {"type": "boolean"}},
                "required": ["ok"],
                "additionalProperties": false,
            }),
        };
        self.call(&prompt, self.settings.timeout).map(drop)
    }

    /// The inner error is a reply that the provider itself marks as useless.
    fn call(&mut self, prompt: &Prompt, timeout: Duration) -> Result<Result<String, Objection>, Failure> {
        if self.calls_left() == 0 {
            return Err(Failure::new("the run reached `max_model_calls`", Outlook::OutOfCalls));
        }
        self.usage.model_calls += 1;
        let reply = match self.settings.provider {
            Provider::OpenAi => openai::call(self, prompt, timeout),
            Provider::Claude => claude::call(self, prompt, timeout),
            Provider::Command | Provider::None => {
                let input = format!("{}\n\n{}", prompt.instructions, prompt.input);
                let command = program::command(self.machine, &self.settings.command);
                command.and_then(|command| program::reply(program::run(command, input, timeout)?)).map(Ok)
            }
        };
        self.is_unavailable = reply.as_ref().is_err_and(|failure| failure.outlook == Outlook::Unavailable);
        reply
    }

    fn count_tokens(&mut self, tokens_in: Option<u64>, tokens_out: Option<u64>) {
        for (total, tokens) in [(&mut self.usage.tokens_in, tokens_in), (&mut self.usage.tokens_out, tokens_out)] {
            *total = tokens.map(|tokens| total.unwrap_or(0).saturating_add(tokens)).or(*total);
        }
    }
}
