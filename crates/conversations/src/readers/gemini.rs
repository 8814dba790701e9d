//! Gemini CLI: `tmp/NAME/chats/session-*.jsonl`. It writes a message again when it changes, and the last one holds.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::{Environment, Host};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::content;
use super::reader::{Reader, folders_under};
use crate::message::{Head, Message};

pub const READER: Reader = Reader { folders, read_head, message };

/// What Gemini CLI itself writes in the person's name.
const WRAPPERS: [&str; 3] = ["<session_context>", "<state_snapshot>", "System: Please continue."];
/// After this part come the files that the prompt names with `@`.
const FILES_FOLLOW: &str = "--- Content from referenced files ---";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    session_id: String,
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    r#type: &'a str,
    id: &'a str,
    timestamp: DateTime<Utc>,
    #[serde(borrow)]
    content: &'a RawValue,
    /// The prompt as it was typed, where `content` is what it expanded to.
    #[serde(borrow)]
    display_content: Option<&'a RawValue>,
}

fn folders(environment: &Environment) -> Result<Vec<PathBuf>> {
    let projects = folders_under(Host::Gemini.home(environment)?.join(".gemini").join("tmp"), 1)?;
    Ok(projects.iter().map(|project| project.join("chats")).collect())
}

fn read_head(head: &mut Head, path: &Path, line: &[u8]) -> bool {
    let Ok(opening) = serde_json::from_slice::<Opening>(line) else { return false };
    head.id = opening.session_id;
    head.is_subagent = opening.kind.as_deref() == Some("subagent");
    if let Some(project) = path.ancestors().nth(2)
        && let Ok(Some(root)) = TextFile::read(&project.join(".project_root"))
    {
        head.folder = Some(root.text().trim().into());
    }
    true
}

fn message(line: &[u8]) -> Option<Message> {
    let record: Record = serde_json::from_slice(line).ok()?;
    let texts = content::texts(record.display_content.unwrap_or(record.content));
    let text = match record.r#type {
        "gemini" => content::joined([texts.concat()])?,
        // A tool that reads a file or a picture answers with text parts too.
        "user" if content::contains(line, r#""functionResponse""#) => return None,
        "user" => {
            let typed = texts.iter().take_while(|text| text.trim() != FILES_FOLLOW);
            let typed = typed.map(|text| content::without_tag(text, "hook_context"));
            content::joined(typed.filter(|text| !WRAPPERS.iter().any(|wrapper| text.starts_with(wrapper))))?
        }
        _ => return None,
    };
    let id = format!("gemini {}", record.id);
    Some(Message { id, time: record.timestamp, is_person: record.r#type == "user", text, branch: None })
}
