//! OpenCode stores its conversations in SQLite, which the hook must not wait for. While a setting wants them, our plugin
//! copies what was said to a file in our state folder, and that is read here.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use scratchpad_core::config::StateDir;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::content;
use super::reader::Reader;
use crate::entry::{Entry, Parent};
use crate::message::{Head, Message};
use crate::steps::{Edit, StepChange};

pub const READER: Reader = Reader {
    folders: |environment| Ok(vec![environment.state_dir()?.opencode_copies()]),
    moved_to: |_| Vec::new(),
    read_head,
    entry,
};

#[derive(Deserialize)]
struct Opening {
    id: String,
    directory: PathBuf,
}

#[derive(Deserialize)]
struct Record<'a> {
    /// Of OpenCode's message, which can give several records.
    id: Option<String>,
    timestamp: DateTime<Utc>,
    role: &'a str,
    #[serde(borrow)]
    content: &'a RawValue,
}

/// After `/undo` or `/redo`, the conversation goes on from this message.
#[derive(Deserialize)]
struct Rewind<'a> {
    r#type: &'a str,
    to: Parent,
}

/// By a hash, because an id may hold anything.
pub fn path(state_dir: &StateDir, id: &str) -> PathBuf {
    state_dir.opencode_copies().join(format!("{:016x}.jsonl", xxh3_64(id.as_bytes())))
}

fn read_head(head: &mut Head, _: &Path, line: &[u8]) -> bool {
    let Ok(opening) = serde_json::from_slice::<Opening>(line) else { return false };
    head.id = opening.id;
    head.folder = Some(opening.directory);
    true
}

fn entry(line: &[u8]) -> Option<Entry> {
    let Ok(Record { id, timestamp: time, role, content }) = serde_json::from_slice(line) else {
        let Rewind { r#type: "rewind", to } = serde_json::from_slice(line).ok()? else { return None };
        return Some(Entry { parent: to, ..Entry::default() });
    };
    let mut entry = Entry { id, ..Entry::default() };
    let text = content::joined(content::texts(content)).unwrap_or_default();
    // A fork gives its parent's messages new ids, and keeps their times.
    let id = format!("opencode {time} {role} {text}");
    match role {
        "steps" => {
            let steps = Vec::from_iter(text.lines().map(|step| json!({"text": step, "status": "pending"})));
            entry.step_changes.push(StepChange { id, time, edit: Edit::replace(&steps, "text") });
        }
        _ if text.is_empty() => {}
        "user" | "assistant" => entry.messages.push(Message::new(id, time, role == "user", text)),
        "reply" => entry.messages.push(Message::reply(id, time, text)),
        _ => {}
    }
    Some(entry)
}
