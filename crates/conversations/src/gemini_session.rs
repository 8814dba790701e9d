//! Whether a Gemini CLI session still has its block, which only its transcript tells.
//!
//! The block comes with a prompt, and not at the session's start. `gemini -p` puts a start hook's text before the prompt,
//! which is then no slash command any more, and which a resume drops. After `/clear`, that text is thrown away.

use std::path::Path;

use anyhow::{Context, Result};
use scratchpad_core::agent::tool_names::READ;
use scratchpad_core::files::disk;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::lines::Forwards;
use crate::readers::content;

const HOOK_TEXT: &str = "<hook_context>";

/// A message, or a change to the list of messages.
#[derive(Deserialize)]
struct Record<'a> {
    id: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Option<String>,
    #[serde(rename = "$patch")]
    patch: Option<Patch>,
}

#[derive(Deserialize)]
struct Patch {
    #[serde(default, rename = "removeIds")]
    removed: Vec<String>,
}

/// Whether a message that no compaction or rewind has removed holds the block.
pub fn has_block(transcript: &Path) -> Result<bool> {
    let Some(mut lines) = disk::if_present(transcript, Forwards::open(transcript))? else { return Ok(false) };
    // Each message's id, and whether it holds the block.
    let mut messages: Vec<(String, bool)> = Vec::new();
    while let Some(line) = lines.next_line().with_context(|| format!("cannot read {}", transcript.display()))? {
        let Ok(record) = serde_json::from_slice::<Record>(line) else { continue };
        if let Some(target) = record.rewind_to {
            messages.truncate(messages.iter().position(|(id, _)| *id == target).unwrap_or(0));
        } else if let Some(patch) = record.patch {
            messages.retain(|(id, _)| !patch.removed.contains(id));
        } else if let (Some(id), Some(content)) = (record.id, record.content) {
            messages.push((id, content::contains(line, HOOK_TEXT) && is_prompt_with_block(content)));
        }
    }
    Ok(messages.iter().any(|(_, holds_block)| *holds_block))
}

/// A resume drops a message that starts with a hook's text, a slash or a question mark.
fn is_prompt_with_block(content: &RawValue) -> bool {
    let texts = content::texts(content);
    let is_dropped = |prompt: &str| prompt.starts_with(HOOK_TEXT) || prompt.starts_with(['/', '?']);
    match texts.split_first() {
        Some((prompt, added)) if !is_dropped(prompt.trim_start()) => {
            added.iter().any(|text| text.starts_with(HOOK_TEXT) && text.contains(READ))
        }
        _ => false,
    }
}
