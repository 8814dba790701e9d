//! Asking a language model for JSON, within a run's allowance of calls.

mod claude;
mod openai;
mod program;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use schemars::JsonSchema;
use scratchpad_core::config::{Model, Provider};
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::text::secrets;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Machine;
use crate::guard::{self, Objection, Verdict};

/// No reply that the guard would pass comes near this.
const REPLY_BYTES: u64 = 1 << 20;

const USUAL_WAIT: Duration = Duration::from_secs(1);

/// How long a scheduled run waits for the network, which comes up some time after a laptop wakes.
const NETWORK_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Serialize)]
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
    /// The same, but no model was reached, so the day is not to blame.
    Unreachable(Duration),
    /// Not with this prompt, for now.
    Lasting,
    /// Not with any prompt, for now: no network, no key, no quota, no such program.
    Unavailable,
    /// The run has made all its calls.
    OutOfCalls,
}

impl Prompt {
    /// All its words, as a program gets them.
    pub fn text(&self) -> String {
        format!("{}\n\n{}", self.instructions, self.input)
    }
}

impl Failure {
    fn new(reason: impl Into<String>, outlook: Outlook) -> Self {
        Self { reason: reason.into(), said: String::new(), outlook }
    }

    fn refused(objections: &[Objection]) -> Self {
        Self::new(objections.first().map_or("the reply is empty", |first| first.reason), Outlook::Lasting)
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
    /// Why the model is absent, once it has turned out to be.
    absence: Option<String>,
    /// How much longer to try a server that cannot be reached.
    network_wait: Duration,
    dialect: openai::Dialect,
}

impl<'a> ModelClient<'a> {
    /// `None` if no model is set.
    pub fn new(settings: &'a Model, machine: &'a Machine, most_calls: usize) -> Option<Self> {
        (settings.provider != Provider::None).then(|| Self {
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

    pub fn calls_left(&self) -> usize {
        self.most_calls.saturating_sub(self.usage.model_calls)
    }

    /// Why no more is asked of the model in this run, in our own words.
    pub fn absence(&self) -> Option<&str> {
        self.absence.as_deref()
    }

    /// What passes of the reply. After an objection or a passing fault the model is asked once more,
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
                fallback = passed.filter(|_| is_sound);
                Failure::refused(&objections)
            }
            Err(failure @ Failure { outlook: Outlook::Passing(wait), .. }) => {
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
        match self.settings.provider {
            Provider::OpenAi => openai::call(self, prompt, timeout),
            Provider::Claude => claude::call(self, prompt, timeout),
            Provider::Command | Provider::None => {
                let command = program::command(self.machine, &self.settings.command)?;
                program::reply(program::run(command, prompt.text(), timeout)?).map(Ok)
            }
        }
    }

    fn count_tokens(&mut self, tokens_in: Option<u64>, tokens_out: Option<u64>) {
        for (total, tokens) in [(&mut self.usage.tokens_in, tokens_in), (&mut self.usage.tokens_out, tokens_out)] {
            *total = tokens.map(|tokens| total.unwrap_or(0).saturating_add(tokens)).or(*total);
        }
    }
}
