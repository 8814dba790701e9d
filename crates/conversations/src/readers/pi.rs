//! pi, and omp, which grew out of it: `sessions/FOLDER/*.jsonl`. Our own block is a `custom_message`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::{Environment, Host};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content::{self, contains};
use super::reader::{Reader, folders_under};
use crate::message::{Head, Message};

pub const READER: Reader = Reader {
    folders: |environment| folders_under(Host::Pi.home(environment)?.join("sessions"), 1),
    read_head: |head, _, line| read_session(head, line).is_some(),
    message,
};

pub const OMP_READER: Reader = Reader { folders: omp_folders, read_head: read_omp_head, message };

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    r#type: String,
    id: String,
    cwd: Option<PathBuf>,
    parent_session: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Record<'a> {
    r#type: &'a str,
    id: &'a str,
    timestamp: DateTime<Utc>,
    #[serde(borrow)]
    message: Body<'a>,
}

#[derive(Deserialize)]
struct Body<'a> {
    role: &'a str,
    #[serde(borrow)]
    content: &'a RawValue,
    /// omp's marks on what it writes in the person's name.
    synthetic: Option<bool>,
    attribution: Option<&'a str>,
}

fn omp_folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    let mut folders = folders_under(Host::Omp.home(environment)?.join("sessions"), 1)?;
    if let Some(data) = environment.path_variable("XDG_DATA_HOME")? {
        folders.extend(folders_under(data.join("omp").join("sessions"), 1)?);
    }
    Ok(folders)
}

/// Gives the session that this one came from, if any.
fn read_session(head: &mut Head, line: &[u8]) -> Option<Option<PathBuf>> {
    let opening = serde_json::from_slice::<Opening>(line).ok().filter(|opening| opening.r#type == "session")?;
    head.id = opening.id;
    head.folder = opening.cwd;
    Some(opening.parent_session)
}

fn read_omp_head(head: &mut Head, path: &Path, line: &[u8]) -> bool {
    let Some(parent) = read_session(head, line) else { return false };
    // A fork names its parent too, by its id or as a file beside its own. A subagent's file lies a folder deeper.
    let is_fork = |parent: &Path| !parent.has_root() || parent.parent() == path.parent();
    head.is_subagent = parent.is_some_and(|parent| !is_fork(&parent));
    true
}

fn message(line: &[u8]) -> Option<Message> {
    if contains(line, r#""role":"toolResult""#) {
        return None;
    }
    let Record { r#type: "message", id, timestamp: time, message } = serde_json::from_slice(line).ok()? else {
        return None;
    };
    let is_person = match message.role {
        "user" if message.synthetic != Some(true) && message.attribution != Some("agent") => true,
        "assistant" => false,
        _ => return None,
    };
    let text = content::joined(content::texts(message.content))?;
    // Its ids have only eight digits.
    Some(Message { id: format!("pi {id} {time}"), time, is_person, text, branch: None })
}
