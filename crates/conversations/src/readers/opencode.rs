//! OpenCode stores its conversations in SQLite, which the hook must not wait for. While a setting wants them, our plugin
//! copies what was said to a file in our state folder, and that is read here.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use scratchpad_core::config::StateDir;
use serde::Deserialize;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::content;
use super::reader::Reader;
use crate::entry::Entry;
use crate::message::{Head, Message};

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
    timestamp: DateTime<Utc>,
    role: &'a str,
    #[serde(borrow)]
    content: &'a RawValue,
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
    let Record { timestamp: time, role, content } = serde_json::from_slice(line).ok()?;
    let is_person = match role {
        "user" => true,
        "assistant" => false,
        _ => return None,
    };
    let text = content::joined(content::texts(content))?;
    // A fork gives its parent's messages new ids, and keeps their times.
    Some(Message::new(format!("opencode {time} {role} {text}"), time, is_person, text).into())
}
