//! The notes that a log adds up to.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use scratchpad_core::formats::notes::id::NoteId;

use super::{Actor, Change, Note, Step};

#[derive(Clone, Default)]
pub struct State {
    pub notes: HashMap<NoteId, Note>,
    pub deleted: HashMap<NoteId, Deleted>,
}

#[derive(Clone)]
pub struct Deleted {
    pub note: Note,
    pub by: Actor,
    pub time: DateTime<Utc>,
}

impl State {
    pub fn of(changes: &[Change]) -> Self {
        let mut state = Self::default();
        changes.iter().for_each(|change| state.apply(change));
        state
    }

    pub fn apply(&mut self, change: &Change) {
        change.steps.iter().for_each(|step| self.take(step, change.by, change.time));
    }

    /// The later step wins, except over a person: another machine's rollup may not have known of their change.
    pub fn take(&mut self, step: &Step, by: Actor, time: DateTime<Utc>) {
        let id = step.id();
        let is_deleted_by_person = self.deleted.get(id).is_some_and(|deleted| deleted.by == Actor::Person);
        match (self.notes.get_mut(id), &step.after) {
            (Some(_), _) if by == Actor::Sync => {}
            (None, _) if by != Actor::Person && is_deleted_by_person => {}
            (Some(note), after) if by != Actor::Person && note.pinned => {
                let reminder = after.as_ref().and_then(|after| after.reminder.clone());
                note.reminder = reminder.or(note.reminder.take());
            }
            (_, Some(after)) => {
                self.deleted.remove(id);
                self.notes.insert(id.clone(), after.clone());
            }
            (_, None) => {
                let deleted = self.notes.remove(id).map(|note| (id.clone(), Deleted { note, by, time }));
                self.deleted.extend(deleted);
            }
        }
    }

    /// By section, and then in the order they were made.
    pub fn in_order(&self) -> Vec<&Note> {
        let mut notes: Vec<&Note> = self.notes.values().collect();
        notes.sort_by_key(|note| (note.section, &note.order, &note.id));
        notes
    }

    /// What the facts would take of their cap after `steps`, if that is more than they may.
    pub fn overweight(&self, steps: &[Step], cap: usize) -> Option<usize> {
        let now: usize = self.notes.values().map(Note::weight).sum();
        let after: HashMap<&NoteId, usize> =
            steps.iter().map(|step| (step.id(), step.after.as_ref().map_or(0, Note::weight))).collect();
        let untouched = self.notes.values().filter(|note| !after.contains_key(&note.id)).map(Note::weight);
        let then = untouched.chain(after.values().copied()).sum();
        // Hand edits can pass the cap, and the way back must stay open.
        (then > cap && then > now).then_some(then)
    }
}
