//! Copilot CLI: `session-state/ID/events.jsonl`. Our own block is in `hook.end` events and in `transformedContent`.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use scratchpad_core::{Environment, Host};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::content::{self, contains};
use super::reader::{Reader, folders_under};
use crate::entry::Entry;
use crate::message::{Head, Kind, Message};

pub const READER: Reader = Reader {
    folders: |environment| folders_under(sessions(environment)?, 1),
    moved_to: |_| Vec::new(),
    read_head,
    entry,
};

/// Only the system prompt tells of `copilot -p`.
const HEADLESS_PROMPT: &str = "You are running in non-interactive mode";
/// The result of `ask_user` starts with one of these.
const ANSWERS: [&str; 2] = ["User selected:", "User responded:"];
const REFUSAL: &str = "The user rejected this tool call. User feedback:";
/// Of the tool events that are worth parsing.
const TOOL_SIGNS: [&str; 5] = [r#""ask_user""#, r#""exit_plan_mode""#, ANSWERS[0], ANSWERS[1], REFUSAL];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event<'a, Data> {
    pub r#type: &'a str,
    id: &'a str,
    timestamp: DateTime<Utc>,
    /// Set on a subagent's events, which share the file.
    pub agent_id: Option<&'a str>,
    pub data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    session_id: String,
    context: Option<Context>,
    /// Set on a session that Copilot CLI starts by itself.
    detached_from_spawning_parent_session_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Context {
    pub cwd: PathBuf,
    branch: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Said<'a> {
    #[serde(borrow)]
    content: &'a RawValue,
    /// What wrote in the person's name: a skill, another agent, a notification.
    source: Option<String>,
    is_autopilot_continuation: Option<bool>,
}

pub fn path(environment: &Environment, id: &str) -> Result<PathBuf> {
    let is_one_name = matches!(Vec::from_iter(Path::new(id).components())[..], [Component::Normal(_)]);
    ensure!(is_one_name, "{id:?} is not the id of a Copilot CLI session");
    Ok(sessions(environment)?.join(id).join("events.jsonl"))
}

fn sessions(environment: &Environment) -> Result<PathBuf> {
    Ok(Host::Copilot.home(environment)?.join("session-state"))
}

/// The head ends with the system prompt, which follows the first request.
fn read_head(head: &mut Head, _: &Path, line: &[u8]) -> bool {
    if contains(line, r#""type":"system.message""#) {
        head.is_headless = contains(line, HEADLESS_PROMPT);
        return true;
    }
    if contains(line, r#""session.start""#)
        && let Ok(Event { r#type: "session.start", data, .. }) = serde_json::from_slice::<Event<Opening>>(line)
    {
        head.id = data.session_id;
        head.is_subagent = data.detached_from_spawning_parent_session_id.is_some();
        if let Some(context) = data.context {
            (head.folder, head.branch) = (Some(context.cwd), context.branch);
        }
    }
    false
}

fn entry(line: &[u8]) -> Option<Entry> {
    if contains(line, r#""user.message""#) || contains(line, r#""assistant.message""#) {
        message(line).map(Entry::from)
    } else if TOOL_SIGNS.iter().any(|sign| contains(line, sign)) {
        tool_entry(serde_json::from_slice(line).ok()?)
    } else {
        None
    }
}

fn tool_entry(Event { r#type, id, timestamp: time, agent_id, data }: Event<Value>) -> Option<Entry> {
    if agent_id.is_some() {
        return None;
    }
    let (id, call, arguments) = (format!("copilot {id}"), data["toolCallId"].as_str()?, &data["arguments"]);
    let mut entry = Entry::default();
    match (r#type, data["toolName"].as_str()) {
        ("tool.execution_start", Some("ask_user")) => {
            entry.questions.push((call.into(), content::listed([&arguments["question"], &arguments["message"]])?));
        }
        ("tool.execution_start", Some("exit_plan_mode")) => {
            let plan = content::listed([&arguments["summary"]])?;
            entry.messages.push(Message { kind: Kind::Plan, ..Message::new(id, time, false, plan) });
        }
        ("tool.execution_complete", _) => {
            let result = data["error"]["message"].as_str().or(data["result"]["content"].as_str())?;
            if let Some(typed) = result.strip_prefix(REFUSAL)
                && data["success"] == false
            {
                entry.messages.push(Message::reply(id, time, content::joined([typed.into()])?));
            } else {
                let answer = ANSWERS.iter().find_map(|opening| result.strip_prefix(opening))?;
                entry.answers.push((call.into(), Message::reply(id, time, answer.into())));
            }
        }
        _ => return None,
    }
    Some(entry)
}

fn message(line: &[u8]) -> Option<Message> {
    let Event { r#type, id, timestamp: time, agent_id: None, data } =
        serde_json::from_slice::<Event<Said>>(line).ok()?
    else {
        return None;
    };
    let is_typed = data.source.is_none_or(|source| source == "user") && data.is_autopilot_continuation != Some(true);
    let is_person = match r#type {
        "user.message" if is_typed => true,
        "assistant.message" => false,
        _ => return None,
    };
    let text = content::joined(content::texts(data.content))?;
    Some(Message::new(format!("copilot {id}"), time, is_person, text))
}
