//! A script: one JSON object with `places` and, in time order, `events`.
//!
//! A place has a `name` and a `kind`: `folder`, or `repository`, whose default branch is `main` and which may have
//! `packages`. An event has `at`, `place` and `do`: `talk`, `merge`, `delete` or `rename`, with the fields below.
//!
//! A planted word is invented, unique and part of no other, so a text can be scored by looking for it. A talk's `state`
//! word is in its last answer about the work, in its note and in its last commit's subject. Its `next` word is only in
//! the words that give the next step. A decision's word is only in that decision, and perhaps in the call that drops it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, NaiveDateTime, Utc};
use serde_json::Value;

pub const MAIN: &str = "main";

pub struct Script {
    pub places: Vec<Place>,
    pub events: Vec<Event>,
}

pub struct Place {
    pub name: String,
    pub is_repository: bool,
    pub packages: Vec<String>,
}

pub struct Event {
    pub at: DateTime<Utc>,
    pub place: String,
    pub action: Action,
}

pub enum Action {
    Talk(Box<Talk>),
    /// Into `main`.
    Merge {
        branch: String,
        squash: bool,
        delete: bool,
    },
    Delete {
        branch: String,
    },
    Rename {
        branch: String,
        to: String,
    },
}

/// One conversation with an agent.
pub struct Talk {
    /// `claude` or `codex`.
    pub host: String,
    /// Made from `main` when first named.
    pub branch: Option<String>,
    /// The same for all talks on a branch, whatever it is renamed to. Not in the file.
    pub branch_id: usize,
    /// Whether the branch has a worktree of its own. Otherwise it is checked out in the main folder.
    pub worktree: bool,
    /// The folder that the agent is started in.
    pub package: Option<String>,
    /// What the person and the agent say.
    pub exchanges: Vec<(String, String)>,
    /// Subjects of commits, made before the writes.
    pub commits: Vec<String>,
    /// Arguments of `scratchpad_write`.
    pub writes: Vec<Value>,
    /// The word for where it left the work. A side question has none.
    pub state: Option<String>,
    pub next: Option<String>,
    pub decides: Vec<String>,
    /// The words of earlier decisions that no longer hold.
    pub reverses: Vec<String>,
}

impl Script {
    pub fn parse(json: &str) -> Result<Self> {
        let script: Value = serde_json::from_str(json)?;
        let mut events = list(&script["events"], parse_event)?;
        identify_branches(&mut events);
        Ok(Self { places: list(&script["places"], parse_place)?, events })
    }

    pub fn talks(&self) -> impl Iterator<Item = (&Event, &Talk)> {
        self.events.iter().filter_map(|event| match &event.action {
            Action::Talk(talk) => Some((event, &**talk)),
            _ => None,
        })
    }
}

impl Talk {
    /// Its state word and its next word.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.state.iter().chain(&self.next)
    }
}

/// Where a planted word first stands, in any case.
pub fn position(text: &str, word: &str) -> Option<usize> {
    text.to_ascii_lowercase().find(word)
}

/// A branch's id is the index of its first talk. A name that is used again after a deletion is another branch.
fn identify_branches(events: &mut [Event]) {
    let mut ids = HashMap::new();
    for (index, event) in events.iter_mut().enumerate() {
        let key = |branch: &str| (event.place.clone(), branch.to_owned());
        match &mut event.action {
            Action::Talk(talk) => {
                talk.branch_id = *ids.entry(key(talk.branch.as_deref().unwrap_or(MAIN))).or_insert(index);
            }
            Action::Rename { branch, to } => {
                if let Some(id) = ids.remove(&key(branch)) {
                    ids.insert(key(to), id);
                }
            }
            Action::Delete { branch } | Action::Merge { branch, delete: true, .. } => {
                ids.remove(&key(branch));
            }
            Action::Merge { delete: false, .. } => {}
        }
    }
}

fn parse_place(place: &Value) -> Result<Place> {
    Ok(Place {
        name: text(&place["name"])?,
        is_repository: place["kind"] == "repository",
        packages: list(&place["packages"], text)?,
    })
}

fn parse_event(event: &Value) -> Result<Event> {
    let branch = || text(&event["branch"]);
    let action = match text(&event["do"])?.as_str() {
        "talk" => Action::Talk(Box::new(parse_talk(event)?)),
        "merge" => {
            Action::Merge { branch: branch()?, squash: event["squash"] == true, delete: event["delete"] == true }
        }
        "delete" => Action::Delete { branch: branch()? },
        "rename" => Action::Rename { branch: branch()?, to: text(&event["to"])? },
        other => bail!("unknown event: {other}"),
    };
    let at = NaiveDateTime::parse_from_str(&text(&event["at"])?, "%Y-%m-%dT%H:%M")?.and_utc();
    Ok(Event { at, place: text(&event["place"])?, action })
}

fn parse_talk(talk: &Value) -> Result<Talk> {
    Ok(Talk {
        host: text(&talk["host"])?,
        branch: text(&talk["branch"]).ok(),
        branch_id: 0,
        worktree: talk["worktree"] == true,
        package: text(&talk["package"]).ok(),
        exchanges: list(&talk["exchanges"], |said| Ok((text(&said["person"])?, text(&said["agent"])?)))?,
        commits: list(&talk["commits"], text)?,
        writes: list(&talk["writes"], |write| Ok(write.clone()))?,
        state: text(&talk["state"]).ok(),
        next: text(&talk["next"]).ok(),
        decides: list(&talk["decides"], text)?,
        reverses: list(&talk["reverses"], text)?,
    })
}

fn text(value: &Value) -> Result<String> {
    Ok(value.as_str().with_context(|| format!("not a text: {value}"))?.to_owned())
}

fn list<T>(value: &Value, parse: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    value.as_array().into_iter().flatten().map(parse).collect()
}
