//! Asking a language model for JSON, within a run's allowance of calls.

mod call;
mod claude;
mod failure;
mod openai;
mod program;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use scratchpad_core::config::{Model, Provider};
use serde_json::Value;

use self::call::Call;
pub use self::call::{Prompt, Usage};
use self::failure::USUAL_WAIT;
pub use self::failure::{Failure, Outlook};
use crate::Machine;
use crate::guard::{self, Objection, Verdict};

/// How long a scheduled run waits for the network, which comes up some time after a laptop wakes.
const NETWORK_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub enum Patience {
    Usual,
    /// For work that failed before: three times the timeout.
    Tripled,
}

/// One run's dealings with the model.
pub struct ModelClient<'a> {
    settings: &'a Model,
    machine: &'a Machine,
    most_calls: usize,
    usage: Usage,
    /// Why the model is absent, once it has turned out to be.
    absence: Option<String>,
    /// How much longer to try a server that cannot be reached.
    network_wait: Duration,
    dialect: openai::Dialect,
}

impl<'a> ModelClient<'a> {
    /// `None` if no model is set.
    pub fn new(settings: &'a Model, machine: &'a Machine, most_calls: usize) -> Option<Self> {
        if settings.provider == Provider::None {
            return None;
        }
        Some(Self {
            settings,
            machine,
            most_calls,
            usage: Usage::default(),
            absence: None,
            network_wait: Duration::ZERO,
            dialect: openai::Dialect::fullest(settings),
        })
    }

    /// For a run that nobody is waiting for.
    pub fn waiting_for_network(self) -> Self {
        Self { network_wait: NETWORK_WAIT.min(self.settings.timeout), ..self }
    }

    /// One word for who answers, such as `openai/gemma3`.
    pub fn author(&self) -> String {
        let provider = format!("{:?}", self.settings.provider).to_lowercase();

        match &self.settings.name {
            Some(name) if self.settings.provider != Provider::Command => {
                let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"./:-".contains(c), "_");
                format!("{provider}/{name}")
            }
            _ => provider,
        }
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

    pub fn calls_left(&self) -> usize {
        self.most_calls.saturating_sub(self.usage.model_calls)
    }

    /// Why no more is asked of the model in this run, in our own words.
    pub fn absence(&self) -> Option<&str> {
        self.absence.as_deref()
    }

    /// What passes of the reply. After an objection or a temporary fault the model is asked once more,
    /// and of that reply whatever passes is kept.
    pub fn ask<T>(
        &mut self,
        prompt: &Prompt,
        patience: Patience,
        judge: impl Fn(&str) -> Verdict<T>,
    ) -> Result<T, Failure> {
        let timeout = match patience {
            Patience::Usual => self.settings.timeout,
            Patience::Tripled => self.settings.timeout * 3,
        };
        let judged = |reply: Result<String, Objection>| match reply {
            Ok(reply) => (judge(&reply), reply),
            Err(objection) => (objection.into(), String::new()),
        };
        let (mut again, mut fallback) = (prompt.clone(), None);
        let first = match self.call_until_reached(prompt, timeout).map(judged) {
            Ok((Verdict { passed: Some(passed), objections, .. }, _)) if objections.is_empty() => return Ok(passed),
            Ok((Verdict { passed, objections, is_sound }, reply)) => {
                again.input = format!("{}\n{}", prompt.input, guard::correction(&reply, &objections));
                if is_sound {
                    fallback = passed;
                }
                Failure::refused(&objections)
            }
            Err(failure @ Failure { outlook: Outlook::Temporary(wait), .. }) => {
                thread::sleep(wait);
                failure
            }
            Err(failure) => return Err(failure),
        };
        if self.calls_left() == 0 {
            return fallback.ok_or(Failure { outlook: Outlook::OutOfCalls, ..first });
        }
        match self.call_until_reached(&again, timeout).map(judged) {
            Ok((Verdict { passed: Some(passed), is_sound: true, .. }, _)) => Ok(passed),
            Ok((verdict, _)) => fallback.or(verdict.passed).ok_or_else(|| Failure::refused(&verdict.objections)),
            Err(failure) => fallback.ok_or(failure),
        }
    }

    /// One call, to see that the provider takes such a request and answers it with JSON.
    pub fn probe(&mut self, prompt: &Prompt) -> Result<(), Failure> {
        let reply = self.call_until_reached(prompt, self.settings.timeout)?;
        let parsed = reply.and_then(|reply| guard::parse::<Value>(&reply));
        parsed.map(drop).map_err(|objection| Failure::refused(&[objection]))
    }

    /// Tries at least twice. An attempt that reached no model is not counted as a call.
    fn call_until_reached(&mut self, prompt: &Prompt, timeout: Duration) -> Result<Result<String, Objection>, Failure> {
        if let Some(reason) = &self.absence {
            return Err(Failure::new(reason, Outlook::Unavailable));
        }
        if self.calls_left() == 0 {
            return Err(Failure::new("the run reached `max_model_calls`", Outlook::OutOfCalls));
        }
        let (start, mut pauses) = (Instant::now(), 0);
        let reply = loop {
            match self.call(prompt, timeout) {
                Err(failure @ Failure { outlook: Outlook::Unreachable(wait), .. }) => {
                    let left = self.network_wait.saturating_sub(start.elapsed());
                    if pauses > 0 && left.is_zero() {
                        break Err(Failure { outlook: Outlook::Unavailable, ..failure });
                    }
                    thread::sleep(wait.max(left.min(USUAL_WAIT * (1 + pauses))));
                    pauses += 1;
                }
                reply => break reply,
            }
        };
        match &reply {
            Err(failure) if failure.outlook == Outlook::Unavailable => self.absence = Some(failure.reason.clone()),
            _ => self.usage.model_calls += 1,
        }
        reply
    }

    /// The inner error is a reply that the provider itself marks as useless.
    fn call(&mut self, prompt: &Prompt, timeout: Duration) -> Result<Result<String, Objection>, Failure> {
        let call = Call { settings: self.settings, machine: self.machine, prompt, timeout };
        match self.settings.provider {
            Provider::OpenAi => openai::call(&call, &mut self.dialect, &mut self.usage),
            Provider::Claude => claude::call(&call, &mut self.usage),
            Provider::Command | Provider::None => {
                let command = program::command(self.machine, &self.settings.command)?;
                program::reply(program::run(command, prompt.text(), timeout)?).map(Ok)
            }
        }
    }
}
