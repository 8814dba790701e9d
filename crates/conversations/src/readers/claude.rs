//! Claude Code: `projects/FOLDER/ID.jsonl`. Subagents' files lie deeper, and our own block is in an `attachment`.

use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use scratchpad_core::Host;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content::{self, contains};
use super::reader::{Reader, folders_under};
use crate::message::{Head, Message};

pub const READER: Reader = Reader {
    folders: |environment| folders_under(Host::Claude.home(environment)?.join("projects"), 1),
    read_head,
    message,
};

/// What Claude Code itself writes in the person's name.
const WRAPPERS: [&str; 9] = [
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<user-prompt-submit-hook",
    "<ide_",
    "<teammate-message",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    cwd: PathBuf,
    git_branch: Option<String>,
    entrypoint: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    r#type: &'a str,
    uuid: String,
    timestamp: DateTime<Utc>,
    git_branch: Option<String>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    #[serde(borrow)]
    message: Option<Body<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
}

#[derive(Deserialize)]
struct Body<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

/// What the person types while the agent works is stored as one of these.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    r#type: &'a str,
    command_mode: &'a str,
    is_meta: Option<bool>,
    #[serde(borrow)]
    prompt: &'a RawValue,
}

fn read_head(head: &mut Head, path: &Path, line: &[u8]) -> bool {
    // A fork's first records may name its parent, so the file's name is the surer id.
    head.id = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let Ok(opening) = serde_json::from_slice::<Opening>(line) else { return false };
    head.folder = Some(opening.cwd);
    head.branch = branch(opening.git_branch);
    head.is_headless = opening.entrypoint.as_deref() == Some("sdk-cli");
    true
}

fn message(line: &[u8]) -> Option<Message> {
    if contains(line, r#""tool_result""#) && contains(line, r#""tool_use_id""#) {
        return None;
    }
    if !(contains(line, r#""message""#) || contains(line, r#""queued_command""#)) {
        return None;
    }
    let record: Record = serde_json::from_slice(line).ok()?;
    let flags = [record.is_sidechain, record.is_meta, record.is_compact_summary, record.is_api_error_message];
    if flags.contains(&Some(true)) {
        return None;
    }
    let content = match (record.r#type, record.message, record.attachment) {
        ("user" | "assistant", Some(body), _) if body.model.as_deref() != Some("<synthetic>") => body.content,
        ("attachment", _, Some(Attachment { r#type: "queued_command", command_mode: "prompt", is_meta, prompt }))
            if is_meta != Some(true) =>
        {
            prompt
        }
        _ => return None,
    };
    let texts = content::texts(content).into_iter().map(|text| content::without_tag(&text, "system-reminder"));
    let text = content::joined(texts.filter(|text| !WRAPPERS.iter().any(|wrapper| text.starts_with(wrapper))))?;
    let is_person = record.r#type != "assistant";
    Some(Message { id: record.uuid, time: record.timestamp, is_person, text, branch: branch(record.git_branch) })
}

/// Outside a repository and on a detached head it says `HEAD`.
fn branch(name: Option<String>) -> Option<String> {
    name.filter(|name| !["", "HEAD"].contains(&name.as_str()))
}
