//! Episode files: `2026-05-04.laptop.md` holds what was said that day on that machine.

use std::path::PathBuf;

use chrono::NaiveTime;
use xxhash_rust::xxh3::xxh3_64;

use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::text::lines;

/// How a message's heading names its speaker, after the time.
const PERSON: &str = "Person";
const AGENT: &str = "Agent";

/// Begins the comment that holds a message's id.
const ID_COMMENT: &str = "<!-- scratch:message ";

/// Anything longer is a pasted log or file.
const MESSAGE_CHARS: usize = 20_000;

pub fn dir(pad: &Pad) -> PathBuf {
    pad.memory_dir().join("episodes")
}

pub fn path(pad: &Pad, day: Day, machine: &str) -> PathBuf {
    dir(pad).join(format!("{day}.{machine}.md"))
}

/// The day and machine in a file's name without its `.md`.
pub fn named(stem: &str) -> Option<(Day, &str)> {
    let (day, machine) = stem.split_once('.')?;
    Day::from_iso(day).zip(machine.chars().all(is_name_character).then_some(machine))
}

/// Whether `c` can stand in a machine's name, and so in a file name and a citation.
pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

/// One thing that was said, ready to be stored.
pub struct Message<'a> {
    pub id: MessageId,
    pub time: NaiveTime,
    pub is_person: bool,
    /// Empty if it is not known.
    pub project: &'a str,
    pub text: &'a str,
}

/// A hash of the host's own id for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MessageId(u64);

impl MessageId {
    pub fn new(hosts_id: &str) -> Self {
        Self(xxh3_64(hosts_id.as_bytes()))
    }
}

/// Adds `message` to an episode's text, which is empty for a new file.
pub fn append(episode: &mut String, day: Day, machine: &str, message: &Message) {
    if episode.is_empty() {
        *episode = format!("# Conversations of {day} on {machine}\n");
    }
    let speaker = if message.is_person { PERSON } else { AGENT };
    let place = if message.project.is_empty() { String::new() } else { format!(" in {}", message.project) };
    let heading = format!("## {} {speaker}{place}", message.time.format("%H:%M"));
    *episode += &format!(
        "{}{heading}\n{ID_COMMENT}{:016x} -->\n{}",
        lines::gap_after(episode),
        message.id.0,
        quoted(message.text)
    );
}

pub fn message_ids(episode: &str) -> impl Iterator<Item = MessageId> {
    let hashes = episode.lines().filter_map(|line| line.trim_end().strip_prefix(ID_COMMENT)?.strip_suffix(" -->"));
    hashes.filter_map(|hash| u64::from_str_radix(hash, 16).ok()).map(MessageId)
}

pub fn has_messages(episode: &str) -> bool {
    episode.contains("\n>")
}

/// Whether the message under a heading with this title is the person's.
pub fn is_by_person(title: &str) -> bool {
    title.split(' ').nth(1) == Some(PERSON)
}

/// Quoted, so that nothing said can pass for a heading or an id of the file.
fn quoted(text: &str) -> String {
    let cut = text.char_indices().nth(MESSAGE_CHARS).map(|(end, _)| format!("{}\n[The rest was cut.]", &text[..end]));
    cut.as_deref().unwrap_or(text).lines().map(|line| format!("> {line}").trim_end().to_owned() + "\n").collect()
}
