//! Which lessons are already promoted or dismissed.

use std::collections::{HashMap, HashSet};

use scratchpad_core::Day;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;

use super::wording::{Wording, Wordings};
use super::{Lesson, Tag};
use crate::notes::{Ledger, Note};

/// The notes that record a decision about a lesson.
#[derive(Default)]
pub struct Decisions<'a> {
    notes: Vec<&'a Note>,
    by_id: HashMap<&'a NoteId, usize>,
    by_line: HashMap<(Day, &'a str), Vec<usize>>,
    wordings: Wordings,
}

impl<'a> Decisions<'a> {
    /// A pattern that a person has moved out of the playbook is still promoted.
    pub fn standing(ledger: &'a Ledger) -> Self {
        Self::among(ledger, ledger.state.notes.values())
    }

    /// Also the promotions to the playbook that were undone or deleted.
    pub fn ever_made(ledger: &'a Ledger) -> Self {
        let deleted = ledger.state.deleted.values().map(|deleted| &deleted.note);
        Self::among(ledger, ledger.state.notes.values().chain(deleted.filter(|note| note.section.file().is_some())))
    }

    fn among(ledger: &Ledger, notes: impl Iterator<Item = &'a Note>) -> Self {
        let earlier = ledger.changes().iter().flat_map(|change| &change.steps).filter_map(|step| step.before.as_ref());
        let once_patterns: HashSet<&NoteId> =
            earlier.filter(|note| note.section == Section::Playbook).map(|note| &note.id).collect();
        let mut decisions = Self::default();
        for note in notes {
            let is_decision = matches!(note.section, Section::Playbook | Section::StandingOrder | Section::Dismissed);
            if is_decision || once_patterns.contains(&note.id) {
                decisions.add(note);
            }
        }
        decisions
    }

    fn add(&mut self, note: &'a Note) {
        let number = self.notes.len();
        self.by_id.insert(&note.id, number);
        // A rule's note is never reworded, so its words identify it. Its evidence may hold lines of a rule that is only similar.
        if !is_about_rule(note) {
            for evidence in &note.evidence {
                self.by_line.entry((evidence.date, &evidence.quote)).or_default().push(number);
            }
        }
        self.wordings.add(Wording::of(&note.text));
        self.notes.push(note);
    }

    /// The lesson's first line may have been condensed away since, and its id with it.
    pub fn about(&self, lesson: &Lesson) -> Vec<&'a Note> {
        let mut numbers = Vec::from_iter(self.by_id.get(&lesson.id).copied());
        for evidence in &lesson.evidence {
            numbers.extend(self.by_line.get(&(evidence.date, evidence.quote.as_str())).into_iter().flatten());
        }
        let is_same_kind = |&number: &usize| is_about_rule(self.notes[number]) == (lesson.tag == Tag::Rule);
        numbers.extend(self.wordings.like(&lesson.wording, usize::MAX).filter(is_same_kind));
        numbers.into_iter().map(|number| self.notes[number]).collect()
    }
}

fn is_about_rule(note: &Note) -> bool {
    note.section == Section::StandingOrder
        || (note.section == Section::Dismissed && note.topic == Tag::Rule.to_string())
}
