//! One lasting note.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::file::{self, NoteLine};
use scratchpad_core::formats::notes::id::NoteId;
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
        let seen = (self.section == Section::Playbook && !days.is_empty())
            .then(|| format!("{}{}", file::SEEN, days.join(" ")));
        marks.into_iter().filter(|(has, _)| *has).map(|(_, mark)| mark.into()).chain(seen).collect()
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
    let text = single_spaced(&item::item_text(text).unwrap_or(text).replace(char::is_control, " "));
    ensure!(!text.chars().all(|c| "-*_ ".contains(c)), bad_content!("the note's text is empty"));
    Ok(text)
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
