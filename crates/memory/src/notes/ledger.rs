//! The one way to read or change the notes.

use anyhow::{Context, Result, bail};
use scratchpad_core::files::lock::Lock;
use scratchpad_core::formats::notes::File;
use scratchpad_core::formats::notes::file::NoteLine;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::{excerpt, grouped};
use scratchpad_core::{Day, Pad, missing, refused};

use super::files::OnDisk;
use super::intake::{self, Intake};
use super::state::State;
use super::{Actor, Change, Note, Step, Version, log};

/// Holds the pad's lock while it lives, so keep it short, and never ask a model meanwhile.
pub struct Ledger<'a> {
    pub(crate) pad: &'a Pad,
    pub(crate) today: Day,
    pub(crate) state: State,
    /// Given to each change, during a rollup.
    pub(crate) night: Option<String>,
    pub(super) files: Vec<OnDisk>,
    changes: Vec<Change>,
    merged: Vec<File>,
    lock: Option<Lock>,
}

impl<'a> Ledger<'a> {
    /// Takes in hand edits and sync conflicts, and brings the files up to date. With no notes, it writes nothing.
    pub fn open(pad: &'a Pad) -> Result<Self> {
        let has_notes = log::dir(pad).exists() || File::all().any(|file| file.path(pad).exists());
        Self::load(pad, has_notes.then(|| pad.lock()).transpose()?)
    }

    /// As [`Self::open`] leaves them, for looking only. It takes the lock only if there is something to write.
    pub fn settled(pad: &'a Pad) -> Result<Self> {
        let ledger = Self::read(pad)?;
        if ledger.is_settled() { Ok(ledger) } else { Ok(Self { lock: None, ..Self::open(pad)? }) }
    }

    fn is_settled(&self) -> bool {
        let (Intake { synced, by_hand }, notes) = (self.intake(), self.state.in_order());
        let is_rendered = |disk: &OnDisk| disk.outdated_by(&entries(&notes, disk.file)).is_none();
        synced.is_empty() && by_hand.is_empty() && self.merged.is_empty() && self.files.iter().all(is_rendered)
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
        Self::load(pad, Some(pad.lock()?))
    }

    fn load(pad: &'a Pad, lock: Option<Lock>) -> Result<Self> {
        let mut ledger = Self::read(pad)?;
        ledger.lock = lock;
        if ledger.lock.is_some() {
            ledger.take_in()?;
        }
        Ok(ledger)
    }

    /// As the log has it, taking nothing in and writing nothing.
    fn read(pad: &'a Pad) -> Result<Self> {
        let changes = log::read_all(pad)?;
        let files = File::all().map(|file| OnDisk::read(pad, file)).collect::<Result<Vec<_>>>()?;
        let merged = files.iter().filter(|disk| disk.has_conflict()).map(|disk| disk.file).collect();
        Ok(Self {
            pad,
            today: pad.today()?,
            state: State::of(&changes),
            night: None,
            files,
            changes,
            merged,
            lock: None,
        })
    }

    fn intake(&self) -> Intake {
        let versions = self.files.iter().flat_map(|disk| disk.versions().into_iter().map(|parsed| (disk.file, parsed)));
        intake::find(&self.state, &versions.collect::<Vec<_>>(), self.today)
    }

    fn take_in(&mut self) -> Result<()> {
        let intake = self.intake();
        self.record(Actor::Sync, "found in a file that came without its change log", intake.synced)?;
        self.record(Actor::Person, "edited by hand", intake.by_hand)?;
        self.render()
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
    pub(crate) fn commit(&mut self, by: Actor, why: &str, steps: Vec<Step>) -> Result<Option<Version>> {
        self.ensure_within_cap(&steps)?;
        let version = self.record(by, why, steps)?;
        // A kill here loses nothing: the next opening renders the files.
        self.render()?;
        Ok(version)
    }

    pub(super) fn ensure_within_cap(&self, steps: &[Step]) -> Result<()> {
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
        self.lock.as_ref().context("the notes were opened without the pad's lock")?;
        let time = self.pad.config.clock.now()?;
        let version = log::version_after(self.changes.last(), time);
        let unordered = steps.iter_mut().filter_map(|step| step.after.as_mut()).filter(|note| note.order.is_empty());
        unordered.enumerate().for_each(|(index, note)| note.order = format!("{version}.{index:06}"));
        let change = Change { version: version.clone(), time, by, why: why.into(), night: self.night.clone(), steps };
        change.write(&log::dir(self.pad).join(format!("{version}.json")))?;
        self.state.apply(&change);
        self.changes.push(change);
        Ok(Some(version))
    }

    pub(super) fn render(&mut self) -> Result<()> {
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
