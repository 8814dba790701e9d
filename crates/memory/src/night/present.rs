//! The notes that a model is shown beside a day.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use scratchpad_core::formats::notes::Section;
use scratchpad_core::text::phrase::{excerpt, single_spaced};
use scratchpad_core::text::secrets;

use crate::notes::Note;

const KNOWLEDGE_CHARS: usize = 6_000;
const STALE_CHARS: usize = 1_000;
const TOPIC_LIST_CHARS: usize = 1_500;

/// All the facts, the knowledge topics that the day touches, and the names of the others.
pub struct Present<'a> {
    notes: Vec<&'a Note>,
    other_topics: BTreeSet<&'a str>,
}

impl<'a> Present<'a> {
    pub fn beside(day_text: &str, all: &'a [Note]) -> Self {
        let lowered = day_text.to_lowercase();
        let day_words: HashSet<&str> = words(&lowered).collect();
        // Words that are written without spaces between them can only be looked for in the whole text.
        let is_in_day = |word: &str| day_words.contains(word) || (!word.is_ascii() && lowered.contains(word));
        let is_touched = |topic: &str| {
            let topic = topic.to_lowercase();
            words(&topic).all(is_in_day)
                || words(&topic).any(|word| word.len() >= 3 && word != "the" && word != "and" && is_in_day(word))
        };
        let mut present = Self { notes: Vec::new(), other_topics: BTreeSet::new() };
        let (mut knowledge_left, mut stale_left) = (KNOWLEDGE_CHARS, STALE_CHARS);
        let mut newest_first: Vec<&Note> = all.iter().filter(|note| note.section != Section::Playbook).collect();
        newest_first.sort_by_key(|note| std::cmp::Reverse((note.newest_evidence().max(note.confirmed), &note.order)));
        for note in newest_first {
            let chars = note.text.chars().count();
            if !note.section.is_fact() {
                if !is_touched(&note.topic) || chars > knowledge_left {
                    present.other_topics.insert(&note.topic);
                    continue;
                }
                knowledge_left -= chars;
            } else if note.stale {
                if chars > stale_left {
                    continue;
                }
                stale_left -= chars;
            }
            present.notes.push(note);
        }
        present.notes.sort_by_key(|note| (note.section, &note.topic, &note.order));
        present
    }

    pub fn note(&self, id: &str) -> Option<&'a Note> {
        self.notes.iter().copied().find(|note| *note.id == *id)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

impl fmt::Display for Present<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "Lasting notes so far:{}", if self.notes.is_empty() { " none" } else { "" })?;
        for note in &self.notes {
            let section = note.section.to_string();
            let place = [
                section.as_str(),
                &note.topic,
                if note.pinned { "pinned" } else { "" },
                if note.stale { "stale" } else { "" },
            ];
            let place: Vec<&str> = place.into_iter().filter(|part| !part.is_empty()).collect();
            let line = format!("[{}] ({}) {}", note.id, place.join(", "), note.text);
            writeln!(formatter, "{}", single_spaced(&secrets::mask(&line)))?;
        }
        if !self.other_topics.is_empty() {
            let topics = self.other_topics.iter().copied().collect::<Vec<_>>().join(" | ");
            writeln!(formatter, "Other topics: {}", excerpt(&secrets::mask(&topics), TOPIC_LIST_CHARS))?;
        }
        Ok(())
    }
}
