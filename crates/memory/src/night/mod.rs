//! What a rollup does to the notes: the model's proposals, commitments that are due, and lessons that recur.

mod curator;
mod present;
mod proposal;

use std::collections::HashSet;

use anyhow::Result;
use scratchpad_core::calendar::mention;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad};

pub use self::present::Present;
pub use self::proposal::{INSTRUCTIONS, Proposal, Reply, schema};
use crate::lessons;
use crate::notes::{Actor, Ledger, Note, Step};

/// One rollup's changes, which can be undone together.
pub struct Night<'a> {
    pad: &'a Pad,
    name: String,
    changed: HashSet<NoteId>,
    over_cap: usize,
}

impl<'a> Night<'a> {
    pub fn new(pad: &'a Pad, today: Day) -> Self {
        Self { pad, name: format!("night-{today}-{:04x}", fastrand::u16(..)), changed: HashSet::new(), over_cap: 0 }
    }

    pub fn notes(&self) -> Result<Vec<Note>> {
        Ok(Ledger::settled(self.pad)?.notes().into_iter().cloned().collect())
    }

    /// Like [`Self::notes`], but it writes nothing.
    pub fn peek_at_notes(&self) -> Result<Vec<Note>> {
        Ok(Ledger::peek(self.pad)?.notes().into_iter().cloned().collect())
    }

    /// Applies what a model proposed for one day, if `still_holds` says so under the lock.
    pub fn curate(
        &mut self,
        day: Day,
        proposals: &[Proposal],
        still_holds: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        if proposals.is_empty() {
            return Ok(());
        }
        let mut ledger = Ledger::open_to_add(self.pad)?;
        if still_holds()? {
            let (steps, over_cap) = curator::steps(&ledger, day, proposals);
            self.over_cap += over_cap;
            ledger.reasons = proposals.iter().filter_map(Proposal::reason).collect();
            self.commit(&mut ledger, Actor::Model, &format!("night pass over {day}"), steps)?;
        }
        Ok(())
    }

    /// The work that needs no model, and then a sentence on the whole night, if anything happened.
    /// Days that cannot be searched for lessons are added to `errors`.
    pub fn finish(&mut self, errors: &mut Vec<anyhow::Error>) -> Result<Vec<String>> {
        let (recurring, unread) = lessons::recurring(self.pad)?;
        errors.extend(unread);
        let mut ledger = if recurring.is_empty() { Ledger::open(self.pad)? } else { Ledger::open_to_add(self.pad)? };
        let due = ledger.notes().into_iter().filter_map(|note| overdue(&ledger, note)).collect();
        self.commit(&mut ledger, Actor::Rollup, "a commitment's date has passed", due)?;
        let promotions = lessons::promotions(&ledger, &recurring);
        self.commit(&mut ledger, Actor::Rollup, "a pattern recurred", promotions)?;

        let mut remarks = Vec::new();
        if !self.changed.is_empty() {
            let notes = count(self.changed.len(), "note");
            remarks.push(format!("{notes} changed; `scratchpad facts undo {}` reverts that.", self.name));
        }
        if self.over_cap > 0 {
            let proposals = count(self.over_cap, "proposal");
            remarks.push(format!("{proposals} skipped: the facts are at `memory.facts_cap`."));
        }
        Ok(remarks)
    }

    fn commit(&mut self, ledger: &mut Ledger, by: Actor, why: &str, steps: Vec<Step>) -> Result<()> {
        self.changed.extend(steps.iter().map(|step| step.id().to_owned()));
        ledger.night = Some(self.name.clone());
        ledger.commit(by, why, steps).map(drop)
    }
}

/// The step for a commitment whose last date has passed, unless a person has vouched for it since.
fn overdue(ledger: &Ledger, note: &Note) -> Option<Step> {
    if note.section != Section::Commitments || note.stale || note.reminder.is_some() {
        return None;
    }
    // A date with no year is reckoned from the day on which the note was worded.
    let worded = if note.by == Actor::Person { note.confirmed } else { note.newest_evidence() };
    let due = mention::due_date(&note.text, worded.unwrap_or(ledger.today)).filter(|due| *due < ledger.today)?;
    if note.vouched > Some(due) || was_unmarked(ledger, note) {
        return None;
    }
    let mut after = note.clone();
    if note.pinned {
        after.reminder = Some(format!("its date, {due}, has passed"));
    } else {
        after.stale = true;
    }
    Some(Step::change(note, after))
}

/// Whether a person's last word on the note took its mark away, by undo or by hand. `unpin` only hands it back.
fn was_unmarked(ledger: &Ledger, note: &Note) -> bool {
    let steps = ledger.changes().iter().flat_map(|change| change.steps.iter().map(move |step| (change.by, step)));
    let Some((Actor::Person, Step { before: Some(before), .. })) = steps.rev().find(|(_, step)| *step.id() == note.id)
    else {
        return false;
    };
    (before.stale || before.reminder.is_some()) && before.text == note.text && (note.pinned || !before.pinned)
}
