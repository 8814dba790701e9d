//! The one way to read or change the notes.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use scratchpad_core::files::disk::Unconfirmed;
use scratchpad_core::files::lock::Lock;
use scratchpad_core::formats::notes::File;
use scratchpad_core::formats::notes::file::NoteLine;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::{excerpt, grouped};
use scratchpad_core::{Day, Pad, missing, refused};

use super::files::OnDisk;
use super::forgotten::Forgotten;
use super::intake::{self, Intake};
use super::replay::{Erasure, Replay};
use super::state::State;
use super::{Actor, Change, Note, Reason, Step, Version, log, turns};
use crate::lessons::rules_file;

const UNLOCKED: &str = "the notes were opened without the pad's lock";

/// What a person's command did.
pub struct Made {
    /// It undoes the change; `None` if nothing had to change.
    pub version: Option<Version>,
    /// What else they should know.
    pub remarks: Vec<String>,
}

/// Holds the pad's lock while it lives, so keep it short, and never ask a model meanwhile.
pub struct Ledger<'a> {
    pub(crate) pad: &'a Pad,
    pub(crate) today: Day,
    pub(crate) state: State,
    /// Given to each change, during a rollup.
    pub(crate) night: Option<String>,
    /// Given to the next change, as far as it has their notes.
    pub(crate) reasons: Vec<Reason>,
    /// What the person should know besides that a change was made.
    pub(crate) remarks: Vec<String>,
    files: Vec<OnDisk>,
    changes: Vec<Change>,
    forgotten: Forgotten<'a>,
    to_erase: Vec<Erasure>,
    merged: Vec<File>,
    lock: Option<Lock>,
}

impl<'a> Ledger<'a> {
    /// Takes in hand edits and sync conflicts, and brings the files up to date. Until notes are used, it writes
    /// nothing, and leaves alone a person's own file that has one of our names.
    pub fn open(pad: &'a Pad) -> Result<Self> {
        if !log::dir(pad).exists() {
            let unused = Self::read(pad)?;
            if !unused.is_in_use() {
                return Ok(unused);
            }
        }
        Self::open_to_add(pad)
    }

    /// For a person's change to a note, which may be a line of their own file.
    pub(crate) fn open_to_change(pad: &'a Pad, id: &str) -> Result<Self> {
        let ledger = Self::open(pad)?;
        if ledger.lock.is_some() {
            return Ok(ledger);
        }
        Self::peek(pad)?.note(id)?;
        Self::open_to_add(pad)
    }

    /// Whether a note was ever made, on any machine.
    pub(super) fn is_in_use(&self) -> bool {
        !self.changes.is_empty() || log::dir(self.pad).exists() || self.files.iter().any(OnDisk::was_rendered)
    }

    /// As [`Self::open`] leaves them, for looking only. It takes the lock only if there is something to write.
    pub fn settled(pad: &'a Pad) -> Result<Self> {
        let ledger = Self::read(pad)?;
        // With memory on, asking for the notes is using them.
        if !ledger.is_in_use() && !pad.config.memory.enabled {
            return Self::peek(pad);
        }
        if ledger.is_settled() { Ok(ledger) } else { Ok(Self { lock: None, ..Self::open_to_add(pad)? }) }
    }

    fn is_settled(&self) -> bool {
        let (Intake { synced, by_hand }, notes) = (self.intake(), self.state.in_order());
        let is_rendered = |disk: &OnDisk| disk.outdated_by(&entries(&notes, disk.file)).is_none();
        let is_logged = synced.is_empty() && by_hand.is_empty() && self.to_erase.is_empty();
        is_logged && self.merged.is_empty() && self.files.iter().all(is_rendered)
    }

    /// The notes as [`Self::open`] would have them, for looking only: it takes no lock and writes nothing.
    pub fn peek(pad: &'a Pad) -> Result<Self> {
        let mut ledger = Self::read(pad)?;
        let (Intake { synced, by_hand }, now) = (ledger.intake(), pad.config.clock.now()?);
        let synced = synced.into_iter().map(|step| (Actor::Sync, step));
        for (index, (by, mut step)) in synced.chain(by_hand.into_iter().map(|step| (Actor::Person, step))).enumerate() {
            if let Some(note) = step.after.as_mut().filter(|note| note.order.is_empty()) {
                // After every version, which starts with a digit.
                note.order = format!("new.{index:06}");
            }
            ledger.state.take(&step, by, now);
        }
        Ok(ledger)
    }

    /// For a caller that is about to make the first note, perhaps.
    pub(crate) fn open_to_add(pad: &'a Pad) -> Result<Self> {
        let mut ledger = Self::taken_in(pad)?;
        // A forgetting can concern thousands of files, and others must be able to write meanwhile.
        while !ledger.to_erase.is_empty() {
            let Self { lock, to_erase, remarks, merged, forgotten, .. } = ledger;
            drop(lock);
            turns::in_turns(pad, to_erase, Erasure::write_if_unchanged)?;
            ledger = Self::taken_in(pad)?;
            ledger.remarks.extend(remarks);
            ledger.merged.retain(|file| !merged.contains(file));
            ledger.merged.extend(merged);
            ledger.forgotten.touched.extend(forgotten.touched);
        }
        Ok(ledger)
    }

    /// With the lock, and with all up to date but for the log's files that one turn was too short to erase from.
    fn taken_in(pad: &'a Pad) -> Result<Self> {
        let (replay, lock) = turns::read_and_lock(pad, || Replay::read(pad))?;
        let mut ledger = Self { lock: Some(lock), ..Self::with_files(pad, replay?)? };
        ledger.take_in()?;
        Ok(ledger)
    }

    /// As the log has it, less what is forgotten. It takes nothing in and writes nothing.
    fn read(pad: &'a Pad) -> Result<Self> {
        Self::with_files(pad, Replay::read(pad)?)
    }

    fn with_files(pad: &'a Pad, Replay { changes, state, forgotten, to_erase }: Replay<'a>) -> Result<Self> {
        let mut ledger = Self {
            pad,
            today: pad.today()?,
            state,
            night: None,
            reasons: Vec::new(),
            remarks: Vec::new(),
            files: File::all().map(|file| OnDisk::read(pad, file)).collect::<Result<_>>()?,
            changes,
            forgotten,
            to_erase,
            merged: Vec::new(),
            lock: None,
        };
        if ledger.is_in_use() {
            ledger.merged = ledger.files.iter().filter(|disk| disk.has_conflict()).map(|disk| disk.file).collect();
        }
        Ok(ledger)
    }

    fn intake(&self) -> Intake {
        let versions = self.files.iter().flat_map(|disk| disk.versions().into_iter().map(|parsed| (disk.file, parsed)));
        let versions: Vec<_> = versions.collect();
        let Intake { synced, by_hand } = intake::find(&self.state, &versions, self.today);
        // A forgotten note was typed again only if it lacks its old comment, and no sync has joined two files.
        let is_joined = !self.merged.is_empty() || versions.iter().any(|(_, parsed)| parsed.is_union);
        let entries = versions.iter().flat_map(|(_, parsed)| &parsed.entries);
        let commented: HashSet<&NoteId> = entries.filter_map(|entry| entry.id.as_ref()).collect();
        let unless_stale = |step: Step| {
            let may_be_stale = is_joined || (step.before.is_none() && commented.contains(step.id()));
            if may_be_stale { self.forgotten.screen(step) } else { Some(step) }
        };
        Intake {
            synced: synced.into_iter().filter_map(|step| self.forgotten.screen(step)).collect(),
            by_hand: by_hand
                .into_iter()
                .filter(|step| !self.forgotten.explains(step))
                .filter_map(unless_stale)
                .collect(),
        }
    }

    fn take_in(&mut self) -> Result<()> {
        let lock = self.lock.as_ref().context(UNLOCKED)?;
        if let Some(forgetting) = &self.forgotten.unsaved {
            forgetting.save(self.pad, lock)?;
        }
        turns::one_turn(lock, &mut self.to_erase, Erasure::write)?;
        for disk in &self.files {
            self.remarks.extend(disk.keep_originals()?);
        }
        let intake = self.intake();
        self.record(Actor::Sync, "found in a file that came without its change log", intake.synced)?;
        self.record(Actor::Person, "edited by hand", intake.by_hand)?;
        self.render()?;
        self.discard_forgotten_backups()
    }

    fn discard_forgotten_backups(&self) -> Result<()> {
        if self.forgotten.is_empty() {
            return Ok(());
        }
        let stands = |id: &NoteId, entry: &NoteLine| {
            self.state.notes.get(id).is_some_and(|note| (&note.text, &note.topic) == (&entry.text, &entry.topic))
        };
        let is_forgotten =
            |entry: &NoteLine| entry.id.as_ref().is_some_and(|id| self.forgotten.names(id) && !stands(id, entry));
        self.files.iter().try_for_each(|disk| disk.discard_backup_if(self.pad, is_forgotten))
    }

    /// How many notes lost something forgotten on opening.
    pub(crate) fn just_forgotten(&self) -> usize {
        self.forgotten.touched.len()
    }

    /// The notes that stand in a file, by section and age.
    pub fn notes(&self) -> Vec<&Note> {
        let mut notes = self.state.in_order();
        notes.retain(|note| note.section.file().is_some());
        notes
    }

    pub fn note(&self, id: &str) -> Result<&Note> {
        let note = self.state.notes.get(&NoteId::typed(id)).filter(|note| note.section.file().is_some());
        note.ok_or_else(|| missing!("there is no note \"{}\"; `scratchpad facts` lists their ids", excerpt(id, 40)))
    }

    /// Oldest first.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The files whose conflict copies or markers were folded in on opening.
    pub fn merged(&self) -> &[File] {
        &self.merged
    }

    /// Makes one version of the steps that change anything, and gives it; `None` if none does.
    /// An error means that nothing was changed, except in a rollup.
    pub(crate) fn commit(&mut self, by: Actor, why: &str, steps: Vec<Step>) -> Result<Option<Version>> {
        self.ensure_within_cap(&steps)?;
        let version = self.record(by, why, steps)?;
        if version.is_none() {
            return Ok(None);
        }
        // A kill here loses nothing: the next opening renders the files.
        match self.render() {
            Err(error) if self.night.is_none() => self.remarks.push(format!(
                "The change is made, but agents do not see it until you fix this and run `scratchpad facts`: {error:#}"
            )),
            outcome => outcome?,
        }
        Ok(version)
    }

    /// [`Self::commit`] for a person, whose rules files follow the steps. They are put back if the change is not made.
    pub(crate) fn commit_with_rules(mut self, why: &str, followed: &[Step], steps: Vec<Step>) -> Result<Made> {
        self.ensure_within_cap(&steps)?;
        let version = rules_file::following(self.pad, followed, || self.commit(Actor::Person, why, steps))?;
        Ok(Made { version, remarks: self.remarks })
    }

    fn ensure_within_cap(&self, steps: &[Step]) -> Result<()> {
        let cap = self.pad.config.memory.facts_cap;
        if let Some(weight) = self.state.overweight(steps, cap) {
            bail!(refused!(
                "the facts would have {} characters, over their cap of {}. Put it in a knowledge file such as \
                 knowledge/projects, shorten or delete another fact, or raise `memory.facts_cap`",
                grouped(weight),
                grouped(cap)
            ));
        }
        Ok(())
    }

    fn record(&mut self, by: Actor, why: &str, mut steps: Vec<Step>) -> Result<Option<Version>> {
        steps.retain(|step| step.before != step.after);
        if steps.is_empty() {
            return Ok(None);
        }
        self.lock.as_ref().context(UNLOCKED)?;
        let time = self.pad.config.clock.now()?;
        let version = log::version_after(self.changes.last(), time);
        let unordered = steps.iter_mut().filter_map(|step| step.after.as_mut()).filter(|note| note.order.is_empty());
        unordered.enumerate().for_each(|(index, note)| note.order = format!("{version}.{index:06}"));
        let (night, after) = (self.night.clone(), self.forgotten.preceding(by, &steps));
        let mut reasons = std::mem::take(&mut self.reasons);
        reasons.retain(|reason| steps.iter().any(|step| *step.id() == reason.note));
        let change = Change { version: version.clone(), time, by, why: why.into(), night, steps, reasons, after };
        let path = log::dir(self.pad).join(format!("{version}.json"));
        match change.write(&path) {
            // The file is in place, so the change stands.
            Err(error) if error.is::<Unconfirmed>() => self.remarks.push(format!("{error:#}")),
            outcome => outcome?,
        }
        self.state.apply(&change);
        self.changes.push(change);
        Ok(Some(version))
    }

    fn render(&mut self) -> Result<()> {
        let notes = self.state.in_order();
        self.files.iter_mut().try_for_each(|disk| disk.render(self.pad, &entries(&notes, disk.file)))
    }

    /// The topic of that section which `note` means, spelled as it already is.
    pub(crate) fn with_known_topic(&self, note: Note) -> Note {
        let sought = super::key(&note.topic);
        let known = self
            .state
            .notes
            .values()
            .filter(|other| other.section == note.section && super::key(&other.topic) == sought);
        Note { topic: known.map(|other| &other.topic).min().unwrap_or(&note.topic).clone(), ..note }
    }
}

fn entries(notes: &[&Note], file: File) -> Vec<NoteLine> {
    notes.iter().filter(|note| note.section.file() == Some(file)).map(|note| note.entry()).collect()
}
