//! The hook: an event on stdin, the block on stdout. It changes nothing in the pad, never waits long and always exits 0.
//!
//! `main` reads the environment and starts a watchdog. `Event` parses what the host sent, asks `core` for the block, and
//! wraps it as that host wants it. This crate links nothing heavier than `core` and `conversations`,
//! because it runs at every start.

mod event;
mod record;

use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;
use std::{panic, process, thread};

use anyhow::{Result, anyhow};
use scratchpad_core::{Environment, Host};
use serde_json::Value;

use self::event::Event;

/// A host that sends no event and leaves stdin open gets the start-up block after this long.
const EVENT_WAIT: Duration = Duration::from_millis(250);
const WORK_WAIT: Duration = Duration::from_millis(650);

/// Whichever thread sets it answers it.
static EVENT: OnceLock<Event> = OnceLock::new();

pub fn main() -> ! {
    let environment = &*Box::leak(Box::new(Environment::of_this_process()));
    // Reading stdin or a network folder can block for ever, and only another thread can give up on it.
    // The work stays on this one: handing it over and back costs as much as doing it.
    let _ = thread::Builder::new().spawn(|| watch(environment));
    answer(environment, Event::read());
    loop {
        thread::park();
    }
}

fn watch(environment: &'static Environment) {
    thread::sleep(EVENT_WAIT);
    let _ = thread::Builder::new().spawn(|| answer(environment, Event::default()));
    thread::sleep(WORK_WAIT);
    finish(failure(environment, EVENT.get_or_init(Event::default), &anyhow!("reading them took too long")));
}

/// Returns only if another thread is already answering.
fn answer(environment: &Environment, event: Event) {
    if EVENT.set(event).is_ok() {
        let event = EVENT.wait();
        let outcome = panic::catch_unwind(|| event.respond(environment, host()?))
            .unwrap_or_else(|_| Err(anyhow!("an internal error")));
        finish(outcome.unwrap_or_else(|error| failure(environment, event, &error)));
    }
}

/// Where it is switched off, the agent is told nothing at all.
fn failure(environment: &Environment, event: &Event, error: &anyhow::Error) -> Option<Value> {
    (!environment.is_off()).then(|| event.failure(error))
}

fn host() -> Result<Host> {
    Ok(Host::from_arguments(std::env::args_os())?.unwrap_or_default())
}

/// Exits with stdout still locked, so that there is never a second answer.
fn finish(answer: Option<Value>) -> ! {
    let mut stdout = io::stdout().lock();
    if let Some(answer) = answer {
        // If the host has stopped listening, there is nobody left to tell.
        let _ = stdout.write_all(format!("{answer}\n").as_bytes());
    }
    process::exit(0)
}
