//! Episode files: `2026-05-04.laptop.md` holds what was said that day on that machine.
//!
//! ```text
//! ## 09:01 Person in shop (codex 3fa2b1c9, fix/rounding)
//! <!-- scratch:message 65cd25028f98f158 -->
//! > why is the total off by a cent?
//! ```
//!
//! The host, conversation and branch stand in the heading, because `forget` leaves our comments as they are, and
//! version 0.1.0 reads an id only from a comment that holds nothing else.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use chrono::NaiveTime;
use xxhash_rust::xxh3::xxh3_64;

use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::scope::Project;
use crate::text::lines;

/// How a message's heading names its speaker, after the time.
const PERSON: &str = "Person";
const AGENT: &str = "Agent";

/// Whose messages name no host: version 0.1.0 imported no other.
const FIRST_HOST: &str = "claude";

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

/// What stands for the machine in the name of a day's first file, its second, and so on: `laptop`, `laptop_part2`.
pub fn part_name(machine: &str, part: usize) -> String {
    if part <= 1 { machine.into() } else { format!("{machine}_part{part}") }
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

/// Who said a message, when and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub time: NaiveTime,
    pub is_person: bool,
    pub project: Option<Project>,
    /// As `setup` names it.
    pub host: String,
    /// `None` in what version 0.1.0 imported.
    pub conversation: Option<ConversationId>,
    /// One word, and stored only beside a conversation.
    pub branch: Option<String>,
}

/// A hash of the host's own id for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MessageId(u64);

/// A short hash of the host's own id for a conversation. It is the same on every day that the conversation spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConversationId(pub u32);

/// A message in an episode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub heading: Heading,
    /// From its heading to its last line that is not blank, counted from 0.
    pub lines: Range<usize>,
}

impl MessageId {
    pub fn new(hosts_id: &str) -> Self {
        Self(xxh3_64(hosts_id.as_bytes()))
    }
}

impl ConversationId {
    pub fn new(hosts_id: &str) -> Self {
        Self(xxh3_64(hosts_id.as_bytes()) as u32)
    }
}

impl Heading {
    /// `title` is the heading without its `## `.
    pub fn parse(title: &str) -> Option<Self> {
        let (time, rest) = title.trim().split_once(' ')?;
        // A branch may start with a bracket too.
        let split = |(at, opening): (usize, &str)| Some((&rest[..at], origin(&rest[at + opening.len()..])?));
        let (rest, origin) = match rest.rmatch_indices(" (").take(2).find_map(split) {
            Some((rest, origin)) => (rest, Some(origin)),
            None => (rest, None),
        };
        let (speaker, place) = rest.split_once(' ').unwrap_or((rest, ""));
        if ![PERSON, AGENT].contains(&speaker) {
            return None;
        }
        Some(Self {
            time: NaiveTime::parse_from_str(time, "%H:%M").ok()?,
            is_person: speaker == PERSON,
            project: place.strip_prefix("in ").and_then(Project::named),
            host: origin.map_or(FIRST_HOST, |(host, ..)| host).into(),
            conversation: origin.map(|(_, conversation, _)| conversation),
            branch: origin.and_then(|(.., branch)| branch).map(String::from),
        })
    }

    /// Messages that name no conversation count as one for each project.
    pub fn is_same_conversation(&self, other: &Self) -> bool {
        self.conversation == other.conversation && (self.conversation.is_some() || self.project == other.project)
    }
}

/// The host, conversation and branch in `codex 3fa2b1c9, main)`.
fn origin(text: &str) -> Option<(&str, ConversationId, Option<&str>)> {
    let (host, rest) = text.strip_suffix(')')?.split_once(' ')?;
    let (id, branch) = rest.split_once(", ").map_or((rest, None), |(id, branch)| (id, Some(branch)));
    if id.len() != 8 {
        return None;
    }
    let id = u32::from_str_radix(id, 16).ok()?;
    Some((host, ConversationId(id), branch.filter(|branch| !branch.is_empty())))
}

impl fmt::Display for Heading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.time.format("%H:%M"), if self.is_person { PERSON } else { AGENT })?;
        if let Some(project) = &self.project {
            write!(formatter, " in {}", project.name())?;
        }
        let Some(ConversationId(id)) = self.conversation else { return Ok(()) };
        let branch = self.branch.as_ref().map(|branch| format!(", {}", branch.replace(char::is_whitespace, "_")));
        write!(formatter, " ({} {id:08x}{})", self.host, branch.unwrap_or_default())
    }
}

/// A message as it stands in an episode.
pub fn render(heading: &Heading, id: MessageId, text: &str) -> String {
    format!("## {heading}\n{ID_COMMENT}{:016x} -->\n{}", id.0, quoted(text))
}

/// Adds a rendered message to an episode's text, which is empty for a new file.
pub fn append(episode: &mut String, day: Day, machine: &str, rendered: &str) {
    if episode.is_empty() {
        *episode = format!("# Conversations of {day} on {machine}\n");
    }
    episode.push_str(lines::gap_after(episode));
    episode.push_str(rendered);
}

/// The messages of an episode, in order. Its comments may have been blanked.
pub fn messages(episode: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for (index, line) in episode.lines().enumerate() {
        if let Some(heading) = line.strip_prefix("## ").and_then(Heading::parse) {
            messages.push(Message { heading, lines: index..index + 1 });
        } else if let Some(last) = messages.last_mut()
            && !line.trim().is_empty()
        {
            last.lines.end = index + 1;
        }
    }
    messages
}

/// The message that holds this line, counted from 0.
pub fn message_at(messages: &[Message], line: usize) -> Option<&Message> {
    messages[..messages.partition_point(|message| message.lines.start <= line)].last()
}

/// The request and the answers that this line is part of. Other conversations' messages may lie between them.
pub fn exchange_at(messages: &[Message], line: usize) -> Vec<&Message> {
    let Some(hit) = message_at(messages, line) else { return Vec::new() };
    let conversation: Vec<&Message> =
        messages.iter().filter(|message| message.heading.is_same_conversation(&hit.heading)).collect();
    let mut exchanges = conversation.chunk_by(|before, after| before.heading.is_person || !after.heading.is_person);
    exchanges.find(|exchange| exchange.iter().any(|message| message.lines == hit.lines)).unwrap_or_default().to_vec()
}

pub fn message_ids(episode: &str) -> impl Iterator<Item = MessageId> {
    let hashes = episode.lines().filter_map(|line| line.strip_prefix(ID_COMMENT)?.trim_end().strip_suffix(" -->"));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_reads_back_whatever_its_names_hold() {
        for (title, project, host, branch) in [
            ("09:01 Person", None, "claude", None),
            ("09:01 Agent in shop (old copy)", Some("shop (old copy)"), "claude", None),
            ("09:01 Agent (pi 0000002a, (wip))", None, "pi", Some("(wip)")),
            ("09:01 Agent (pi 0000002a)", None, "pi", None),
            ("09:01 Person in a (b) (codex 3fa2b1c9, fix(cart),now)", Some("a (b)"), "codex", Some("fix(cart),now")),
        ] {
            let heading = Heading::parse(title).unwrap();
            assert_eq!(heading.project.as_ref().map(Project::name), project);
            assert_eq!((heading.host.as_str(), heading.branch.as_deref()), (host, branch));
            assert_eq!(heading.to_string(), title);
        }
        assert_eq!(Heading::parse("My own heading"), None);
    }

    #[test]
    fn an_exchange_leaves_out_the_conversation_that_ran_beside_it() {
        let said = [("Person", 1), ("Person", 2), ("Agent", 1), ("Agent", 2), ("Agent", 1), ("Person", 1)];
        let episode = said.map(|(speaker, id)| format!("## 09:00 {speaker} (pi {id:08})\n> words\n\n")).concat();
        let messages = messages(&episode);
        let lines = |line| Vec::from_iter(exchange_at(&messages, line).iter().map(|message| message.lines.start));
        assert_eq!(messages[1].lines, 3..5);
        assert_eq!((lines(7), lines(4), lines(16)), (vec![0, 6, 12], vec![3, 9], vec![15]));
    }
}
