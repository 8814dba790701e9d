//! Codex: `sessions/YYYY/MM/DD/rollout-*.jsonl`. What was said is in events; a `response_item` also holds hook text.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::{Environment, Host};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::content::{self, contains};
use super::reader::{Reader, folders_under};
use crate::message::{Head, Message};

pub const READER: Reader = Reader { folders, read_head, message };

#[derive(Deserialize)]
struct Record<'a, Payload> {
    r#type: &'a str,
    timestamp: Option<DateTime<Utc>>,
    payload: Payload,
}

#[derive(Deserialize)]
struct Session {
    id: String,
    cwd: Option<PathBuf>,
    git: Option<Git>,
    /// A word, or for a subagent an object.
    #[serde(default)]
    source: Value,
    parent_thread_id: Option<String>,
    forked_from_id: Option<String>,
}

#[derive(Deserialize)]
struct Git {
    branch: Option<String>,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    turn_id: Option<String>,
    #[serde(borrow)]
    item: Option<Item<'a>>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Item<'a> {
    r#type: &'a str,
    id: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

fn folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    folders_under(Host::Codex.home(environment)?.join("sessions"), 3)
}

fn read_head(head: &mut Head, _: &Path, line: &[u8]) -> bool {
    let Ok(Record { r#type: "session_meta", payload, .. }) = serde_json::from_slice::<Record<Session>>(line) else {
        return false;
    };
    *head = Head {
        id: payload.id,
        folder: payload.cwd,
        branch: payload.git.and_then(|git| git.branch),
        is_headless: payload.source == "exec",
        is_subagent: payload.parent_thread_id.is_some() || payload.source.get("subagent").is_some(),
        forked_from: payload.forked_from_id,
    };
    true
}

fn message(line: &[u8]) -> Option<Message> {
    if !(contains(line, r#"Message""#) || contains(line, r#"_message""#)) {
        return None;
    }
    let Record { r#type: "event_msg", timestamp: Some(time), payload } =
        serde_json::from_slice::<Record<Event>>(line).ok()?
    else {
        return None;
    };
    let (kind, content, id) = match (payload.r#type, payload.item) {
        ("item_completed", Some(item)) => (item.r#type, item.content, item.id),
        // As Codex stores a thread whose `history_mode` is not `paginated`.
        (kind, _) => (kind, payload.message?, None),
    };
    let is_person = match kind {
        "UserMessage" | "user_message" => true,
        "AgentMessage" | "agent_message" => false,
        _ => return None,
    };
    let text = content::joined(content::texts(content))?;
    let id = match (payload.turn_id, id) {
        (Some(turn), Some(id)) => format!("codex {turn} {id}"),
        _ => format!("codex {time} {text}"),
    };
    Some(Message { id, time, is_person, text, branch: None })
}
