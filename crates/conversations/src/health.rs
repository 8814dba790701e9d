//! Whether a host still writes transcripts that we can read. Unknown records are skipped, so a change would be silent.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::lines::Forwards;
use crate::readers::content::contains;
use crate::transcript::Transcript;

/// How many of the newest transcripts are looked into.
const SAMPLE: usize = 10;
/// Words that show a model's reply in any format so far.
const REPLY_SIGNS: [&str; 4] = [r#""assistant""#, r#""assistant.message""#, r#""gemini""#, r#""AgentMessage""#];
/// What a host notes of a session in which nobody spoke holds one of these.
const BOOKKEEPING: [&str; 3] = [r#""sessionId""#, r#""leafUuid""#, r#""messageId""#];

#[derive(Debug, PartialEq, Eq)]
pub enum Health {
    Readable,
    /// Nothing has been said in any of them.
    Empty,
    /// This one holds a conversation, and the reader finds no message in it.
    Changed(PathBuf),
}

/// Judges by the newest transcript that holds a conversation. `transcripts` are one host's, the newest first.
pub fn check(transcripts: &[Transcript]) -> Result<Health> {
    for transcript in transcripts.iter().take(SAMPLE) {
        match check_one(transcript)? {
            Health::Empty => {}
            health => return Ok(health),
        }
    }
    Ok(Health::Empty)
}

fn check_one(transcript: &Transcript) -> Result<Health> {
    let head = transcript.head()?;
    let contains_any = |line: &[u8], pieces: &[&str]| pieces.iter().any(|piece| contains(line, piece));
    let mut lines = Forwards::open(&transcript.path).with_context(|| transcript.cannot_read())?;
    let (mut has_reply, mut has_strange_record) = (false, false);
    while let Some(line) = lines.next_line().with_context(|| transcript.cannot_read())? {
        if transcript.message(line).is_some() {
            return Ok(Health::Readable);
        }
        has_reply |=
            contains_any(line, &REPLY_SIGNS) && !contains_any(line, &[r#""<synthetic>""#, r#""isSidechain":true"#]);
        has_strange_record |= line.ends_with(b"\n") && !contains_any(line, &BOOKKEEPING);
    }
    let is_changed = has_reply || (head.folder.is_none() && has_strange_record);
    Ok(if is_changed { Health::Changed(transcript.path.clone()) } else { Health::Empty })
}
