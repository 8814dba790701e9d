//! Whether a host still writes transcripts that we can read. Unknown records are skipped, so a change would be silent.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::lines::Forwards;
use crate::readers::content::contains;
use crate::transcript::Transcript;

/// How many of the newest transcripts are looked into.
const SAMPLE: usize = 10;
const ONE_SIDED_IN_A_ROW: usize = 3;
/// Words that show a model's reply in any format so far.
const REPLY_SIGNS: [&str; 4] = [r#""assistant""#, r#""assistant.message""#, r#""gemini""#, r#""AgentMessage""#];
/// What a host notes of a session in which nobody spoke holds one of these.
const BOOKKEEPING: [&str; 3] = [r#""sessionId""#, r#""leafUuid""#, r#""messageId""#];

#[derive(Debug, PartialEq, Eq)]
pub enum Health {
    Readable,
    /// Nothing has been said in any of them.
    Empty,
    /// This one holds a conversation, and the reader misses all that one side said, or both.
    Changed(PathBuf),
}

/// What the reader makes of one transcript.
enum Reading {
    Whole,
    /// Only the person's words, or only the agent's. That can be true of one conversation, as after a kill.
    OneSided,
    Nothing,
    Empty,
}

/// Judges by the newest transcripts that hold a conversation. `transcripts` are one host's, the newest first.
pub fn check(transcripts: &[Transcript]) -> Result<Health> {
    let mut one_sided = Vec::new();
    for transcript in transcripts.iter().take(SAMPLE) {
        match check_one(transcript)? {
            Reading::Whole => return Ok(Health::Readable),
            Reading::Nothing if one_sided.is_empty() => return Ok(Health::Changed(transcript.path.clone())),
            Reading::OneSided => one_sided.push(transcript),
            Reading::Nothing | Reading::Empty => {}
        }
        if one_sided.len() == ONE_SIDED_IN_A_ROW {
            return Ok(Health::Changed(one_sided[0].path.clone()));
        }
    }
    Ok(if one_sided.is_empty() { Health::Empty } else { Health::Readable })
}

fn check_one(transcript: &Transcript) -> Result<Reading> {
    let head = transcript.head()?;
    let contains_any = |line: &[u8], pieces: &[&str]| pieces.iter().any(|piece| contains(line, piece));
    let mut lines = Forwards::open(&transcript.path).with_context(|| transcript.cannot_read())?;
    let (mut has_reply, mut has_strange_record) = (false, false);
    let (mut reads_person, mut reads_agent) = (false, false);
    while let Some(line) = lines.next_line().with_context(|| transcript.cannot_read())? {
        if let Some(message) = transcript.message(line) {
            reads_person |= message.is_person;
            reads_agent |= !message.is_person;
        }
        if reads_person && reads_agent {
            return Ok(Reading::Whole);
        }
        has_reply |=
            contains_any(line, &REPLY_SIGNS) && !contains_any(line, &[r#""<synthetic>""#, r#""isSidechain":true"#]);
        has_strange_record |= line.ends_with(b"\n") && !contains_any(line, &BOOKKEEPING);
    }
    let holds_conversation = has_reply || (head.folder.is_none() && has_strange_record);
    Ok(match (reads_person, reads_agent) {
        (true, false) if !has_reply => Reading::Whole,
        (false, false) if holds_conversation => Reading::Nothing,
        (false, false) => Reading::Empty,
        _ => Reading::OneSided,
    })
}
