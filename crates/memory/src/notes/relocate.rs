//! Moving a project's notes to its own pad, with all their versions.
//!
//! One change first deletes them from the shared pad. It is also the list of what is leaving: it goes last, so that a
//! run which was killed can be finished.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use scratchpad_core::files::disk;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::{Pad, Project};

use super::log::{self, Stored};
use super::note::topic_in;
use super::{Actor, Change, Evidence, Ledger, Note, Step, turns};
use crate::lessons::rules_file;

/// Begins the `why` of that change, which ends in the project's name.
const LEAVING: &str = "leaving for the pad of ";

/// Whether a piece of evidence comes from the project's lines.
type IsOwn<'a> = &'a dyn Fn(&Evidence) -> Result<bool>;

/// Notes that the shared pad no longer shows, and whose versions are still in its log.
pub struct Leaving<'a> {
    shared: &'a Pad,
    own: &'a Pad,
    project: &'a Project,
    is_own: IsOwn<'a>,
    pub ids: BTreeSet<NoteId>,
}

fn leaving_project(change: &Change) -> Option<Project> {
    Project::named(change.why.strip_prefix(LEAVING)?)
}

fn versions(change: &Change) -> impl Iterator<Item = &Note> {
    change.steps.iter().flat_map(|step| [&step.before, &step.after]).flatten()
}

/// The projects that a topic may be named after, and those whose notes are still leaving.
pub fn projects_named(pad: &Pad) -> Result<BTreeSet<Project>> {
    let ledger = Ledger::peek(pad)?;
    let notes = ledger.changes().iter().flat_map(versions).chain(ledger.notes());
    let topics = notes.flat_map(|note| note.topic.split(':')).filter_map(Project::named);
    Ok(topics.chain(ledger.changes().iter().filter_map(leaving_project)).collect())
}

/// Whether `shared` has a note that has moved to `own`, as when a sync brings an old file back.
pub fn share_notes(shared: &Pad, own: &Pad) -> Result<bool> {
    let (shared, own) = (Ledger::peek(shared)?, Ledger::peek(own)?);
    Ok(shared.state.notes.values().any(|note| has_moved(note, &own)))
}

/// An id alone does not tell: two pads give one lesson the same.
fn has_moved(note: &Note, own: &Ledger) -> bool {
    let deleted = own.state.deleted.get(&note.id).map(|deleted| &deleted.note);
    own.state.notes.get(&note.id).or(deleted).is_some_and(|twin| note.by == Actor::Sync || twin.order == note.order)
}

/// `None` if the log has nothing of the project.
pub fn begin_move<'a>(
    shared: &'a Pad,
    own: &'a Pad,
    project: &'a Project,
    is_own: IsOwn<'a>,
) -> Result<Option<Leaving<'a>>> {
    let moved = Ledger::peek(own)?;
    let mut ledger = Ledger::open(shared)?;
    let (mut leaving, mut has_traces) = (BTreeMap::new(), false);
    for change in ledger.changes() {
        let is_listed = leaving_project(change).as_ref() == Some(project);
        for note in versions(change) {
            let (own_evidence, others) = split_evidence(note, is_own)?;
            // A lesson that others wrote down too is theirs as well, and only loses its evidence.
            let is_also_theirs = others.iter().any(|evidence| evidence.quote.contains(&note.text));
            let is_named = note.section.file().is_some() && project.is_named_by(&note.topic);
            let is_named = is_named || super::save::was_saved_in(note, project);
            if is_listed || is_named || has_moved(note, &moved) || (!own_evidence.is_empty() && !is_also_theirs) {
                leaving.insert(note.id.clone(), note.clone());
            }
            has_traces |= !own_evidence.is_empty();
        }
        for reason in &change.reasons {
            has_traces |= is_own(&reason.evidence)?;
        }
    }
    if leaving.is_empty() && !has_traces {
        return Ok(None);
    }
    let steps = leaving.values().map(|last| Step::delete(ledger.state.notes.get(&last.id).unwrap_or(last))).collect();
    ledger.commit(Actor::Person, &format!("{LEAVING}{project}"), steps)?;
    drop(ledger);
    // A commit that cannot write the files only remarks on it, and their lines would be taken in again.
    Ledger::open(shared)?;
    Ok(Some(Leaving { shared, own, project, is_own, ids: leaving.into_keys().collect() }))
}

/// That from the project's lines, and the rest.
fn split_evidence(note: &Note, is_own: IsOwn) -> Result<(Vec<Evidence>, Vec<Evidence>)> {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for evidence in &note.evidence {
        if is_own(evidence)? { own.push(evidence.clone()) } else { others.push(evidence.clone()) }
    }
    Ok((own, others))
}

impl Leaving<'_> {
    /// Gives how many notes the own pad has gained, and sentences on what stays.
    pub fn finish(self) -> Result<(usize, Vec<String>)> {
        let (mut lists, mut others) = (Vec::new(), Vec::new());
        for (file, change) in log::read_all(self.shared)?.into_iter().rev() {
            if leaving_project(&change).as_ref() == Some(self.project) {
                lists.push(file.path)
            } else {
                others.push(file.path)
            }
        }
        turns::in_turns(self.shared, others, |path| self.move_from(&path))?;

        let own = Ledger::open(self.own)?;
        let arrived: Vec<Note> = self.ids.iter().filter_map(|id| own.state.notes.get(id)).cloned().collect();
        drop(own);
        let _lock = self.shared.lock()?;
        let staged = disk::entries(&log::dir(self.shared))?.into_iter().filter(|path| disk::is_staged(path));
        staged.chain(lists).try_for_each(|path| disk::remove(&path))?;

        let rules = arrived.iter().filter(|note| note.section == Section::StandingOrder);
        let files: BTreeSet<_> = rules.map(|rule| rules_file::path_of(self.shared, rule)).collect();
        let remarks =
            files.iter().map(|path| format!("The rules that you promoted from it stay in {}.", path.display()));
        Ok((arrived.len(), remarks.collect()))
    }

    /// Splits one file of the shared log between the two pads.
    fn move_from(&self, path: &Path) -> Result<()> {
        let Stored::Change(original) = Stored::read(path)? else { return Ok(()) };
        let (mut staying, mut leaving) = (original.clone(), original.clone());
        (leaving.steps, staying.steps) = original.steps.iter().cloned().partition(|step| self.ids.contains(step.id()));
        leaving.reasons.retain(|reason| self.ids.contains(&reason.note));
        staying.reasons.clear();
        for reason in &original.reasons {
            if !self.ids.contains(&reason.note) && !(self.is_own)(&reason.evidence)? {
                staying.reasons.push(reason.clone());
            }
        }
        for note in staying.steps.iter_mut().flat_map(|step| [&mut step.before, &mut step.after]).flatten() {
            note.evidence = split_evidence(note, self.is_own)?.1;
        }
        if !leaving.steps.is_empty() {
            self.add_to_own_log(leaving)?;
        }
        if staying.steps == original.steps && staying.reasons == original.reasons {
            return Ok(());
        }
        if staying.steps.is_empty() { disk::remove(path) } else { staying.write(path) }
    }

    fn add_to_own_log(&self, mut change: Change) -> Result<()> {
        let _lock = self.own.lock()?;
        let path = log::dir(self.own).join(format!("{}.json", change.version));
        // Another project with the same pad, or an earlier run, may have brought a part of this change.
        if disk::Stamp::checked(&path)?.is_some()
            && let Stored::Change(present) = Stored::read(&path)?
        {
            change.steps.retain(|step| present.steps.iter().all(|known| known.id() != step.id()));
            change.reasons.retain(|reason| !present.reasons.contains(reason));
            change.steps.extend(present.steps);
            change.reasons.extend(present.reasons);
        }
        change.write(&path)
    }
}

/// Gives each knowledge note the topic that `renamed` makes of its own, and counts those.
pub fn rename_topics(pad: &Pad, renamed: impl Fn(&str) -> Option<String>) -> Result<usize> {
    let mut ledger = Ledger::open(pad)?;
    let mut steps = Vec::new();
    for note in ledger.notes().into_iter().filter(|note| Section::KNOWLEDGE.contains(&note.section)) {
        if let Some(topic) = renamed(&note.topic) {
            let after = Note { topic: topic_in(note.section, &topic), ..note.clone() };
            steps.push(Step::change(note, ledger.with_known_topic(after)));
        }
    }
    let count = steps.len();
    ledger.commit(Actor::Person, "its project was renamed", steps)?;
    Ok(count)
}
