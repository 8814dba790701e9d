//! One lasting note.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use scratchpad_core::formats::notes::file::{self, NoteLine};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::formats::notes::{File, Section};
use scratchpad_core::text::markdown::item;
use scratchpad_core::text::phrase::{excerpt, grouped, single_spaced};
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad, bad_content};
use serde::{Deserialize, Serialize};

use super::{Actor, Evidence};

const MOST_CHARS: usize = 10_000;
const TOPIC_CHARS: usize = 80;
const MOST_EVIDENCE: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub id: NoteId,
    pub section: Section,
    pub topic: String,
    pub text: String,
    /// Who wrote this wording.
    pub by: Actor,
    pub pinned: bool,
    /// When a person last wrote or confirmed this wording.
    pub confirmed: Option<Day>,
    /// When a person last confirmed it outright. Nothing older makes it stale.
    pub vouched: Option<Day>,
    pub stale: bool,
    /// Why a pinned note looks out of date.
    pub reminder: Option<String>,
    pub evidence: Vec<Evidence>,
    /// Sorts notes in the order they were made. It is empty until the note is in the log.
    pub order: String,
}

impl Note {
    pub(crate) fn new(section: Section, topic: &str, text: String, by: Actor) -> Self {
        Self {
            id: NoteId::random(),
            section,
            topic: topic_in(section, topic),
            text,
            by,
            pinned: false,
            confirmed: None,
            vouched: None,
            stale: false,
            reminder: None,
            evidence: Vec::new(),
            order: String::new(),
        }
    }

    /// As a person has just written or moved it.
    pub(crate) fn pinned(self, today: Day) -> Self {
        Self { by: Actor::Person, pinned: true, vouched: None, ..self.confirmed(today) }
    }

    /// As a person has edited or moved it from `before`. That confirms no rule which they have not written.
    pub(super) fn corrected(self, before: &Self, today: Day) -> Self {
        let needs_confirming = self.section == Section::Rules && before.confirmed.is_none() && before.by != Actor::Sync;
        let by = if needs_confirming && self.text == before.text { before.by } else { Actor::Person };
        let confirmed = if needs_confirming || before.is_unconfirmed_rule() { None } else { Some(today) };
        Self { by, confirmed, ..self.retitled(before).pinned(today) }
    }

    /// A pattern's title is its text, and follows it, unless a person has given it another.
    pub(super) fn retitled(mut self, before: &Self) -> Self {
        let has_old_title = self.topic == topic_in(Section::Playbook, &before.text);
        if before.section == Section::Playbook && has_old_title {
            let title = if self.section == Section::Playbook { self.text.lines().next() } else { None };
            self.topic = topic_in(self.section, title.unwrap_or_default());
        }
        self
    }

    pub fn is_unconfirmed_rule(&self) -> bool {
        self.section == Section::Rules && self.confirmed.is_none()
    }

    pub(crate) fn confirmed(self, today: Day) -> Self {
        Self { confirmed: Some(today), stale: false, reminder: None, ..self }
    }

    /// Keeps the newest evidence, each piece once.
    pub(crate) fn with_evidence(mut self, more: impl IntoIterator<Item = Evidence>) -> Self {
        for evidence in more {
            if !self.evidence.iter().any(|known| (known.date, &known.quote) == (evidence.date, &evidence.quote)) {
                self.evidence.push(evidence);
            }
        }
        self.evidence.sort_by_key(|evidence| evidence.date);
        self.evidence.drain(..self.evidence.len().saturating_sub(MOST_EVIDENCE));
        self
    }

    pub(crate) fn newest_evidence(&self) -> Option<Day> {
        self.evidence.iter().map(|evidence| evidence.date).max()
    }

    /// Whether it says the same as `other`, in the same place. All the facts are one place.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        let is_beside = self.section.file() == other.section.file()
            && (self.section.is_fact() || key(&self.topic) == key(&other.topic));
        is_beside && key(&self.text) == key(&other.text)
    }

    /// What it takes of `facts_cap`.
    pub(super) fn weight(&self) -> usize {
        if self.section.is_fact() && !self.stale { self.text.chars().count() } else { 0 }
    }

    /// What a reader should know besides its text.
    pub fn marks(&self) -> Vec<String> {
        let is_unconfirmed = self.confirmed.is_none() && (self.by == Actor::Agent || self.section == Section::Rules);
        let marks = [
            (self.stale, file::STALE),
            (is_unconfirmed && self.by == Actor::Agent, file::BY_AGENT),
            (is_unconfirmed, if self.section == Section::Rules { file::HELD_BACK } else { file::UNCONFIRMED }),
            (self.reminder.is_some(), file::REMINDER),
        ];
        let mut days: Vec<String> = self.evidence.iter().map(|evidence| evidence.date.to_string()).collect();
        days.dedup();
        let mut marks: Vec<String> = marks.into_iter().filter(|(has, _)| *has).map(|(_, mark)| mark.into()).collect();
        if self.section == Section::Playbook && !days.is_empty() {
            marks.push(format!("{}{}", file::SEEN, days.join(" ")));
        }
        marks
    }

    pub fn entry(&self) -> NoteLine {
        NoteLine {
            id: Some(self.id.clone()),
            section: self.section,
            topic: self.topic.clone(),
            text: self.text.clone(),
            marks: self.marks().join(", "),
            is_sealed: true,
        }
    }
}

/// `topic` as it can stand as a heading in that section.
pub(super) fn topic_in(section: Section, topic: &str) -> String {
    if section.file().is_none() {
        return topic.into();
    }
    let short = excerpt(&single_spaced(topic), TOPIC_CHARS);
    match without_closing_marks(short.trim_start_matches(['#', ' '])) {
        "" if !section.is_fact() => file::GENERAL.into(),
        topic => topic.into(),
    }
}

/// Markdown drops them, so the heading would not read back as it was written.
fn without_closing_marks(title: &str) -> &str {
    let bare = title.trim_end_matches(['#', ' ']);
    &title[..bare.len() + title[bare.len()..].find(' ').unwrap_or(title.len() - bare.len())]
}

/// `text` as one line, if it may be a note.
pub(super) fn checked_text(pad: &Pad, text: &str, topic: &str) -> Result<String> {
    ensure!(
        text.chars().nth(MOST_CHARS).is_none(),
        bad_content!("a note is limited to {} characters; note where the long text is instead", grouped(MOST_CHARS))
    );
    ensure_no_secret(pad, &format!("{text}\n{topic}"))?;
    // A dash or star is the list's, but "1." and "+" may be what the note says.
    let is_bulleted = text.trim_start().starts_with(['-', '*']);
    let text = if is_bulleted { item::item_text(text).unwrap_or(text) } else { text };
    let text = single_spaced(&text.replace(char::is_control, " "));
    ensure!(!text.chars().all(|c| "-*_ ".contains(c)), bad_content!("the note's text is empty"));
    Ok(text)
}

/// Like [`checked_text`], but the lines after the first are kept, as sub-items or whatever else they are.
pub(super) fn checked_lines(pad: &Pad, text: &str) -> Result<String> {
    let on_one_line = checked_text(pad, text, "")?;
    let typed = text.trim_end().replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
    let Some((first, rest)) = typed.split_once('\n') else { return Ok(on_one_line) };
    let first = if first.trim().is_empty() { String::new() } else { checked_text(pad, first, "")? };
    let lines: Vec<&str> = rest.lines().map(str::trim_end).collect();
    let written: Vec<&str> = lines.iter().copied().filter(|line| !line.is_empty()).collect();
    let joined =
        |lines: &[&str], indent: &str| lines.iter().fold(first.clone(), |text, line| text + "\n" + indent + line);
    // In the file, a line that is not indented starts a note of its own, and a blank one stays only in code.
    let forms = [joined(&lines, ""), joined(&written, ""), joined(&written, "  ")];
    forms.into_iter().find(|form| reads_back(form)).ok_or_else(|| {
        bad_content!("these lines would not stay one note in its file; put them on one line, or edit the file itself")
    })
}

fn reads_back(text: &str) -> bool {
    let entries = [Note::new(Section::About, "", text.into(), Actor::Person).entry()];
    file::parse(File::Facts, &file::render(File::Facts, "", &entries)).entries == entries
}

pub(super) fn ensure_no_secret(pad: &Pad, text: &str) -> Result<()> {
    if pad.config.refuse_secrets { secrets::ensure_none_new(text, "") } else { Ok(()) }
}

/// The same for two spellings of a text: case, spacing and sentence punctuation aside.
pub fn key(text: &str) -> String {
    let lowered = text.to_lowercase();
    let words = lowered.split_whitespace().map(|word| word.trim_matches(['.', ',', ';', ':', '!', '"', '`', '*']));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
