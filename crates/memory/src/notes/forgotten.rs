//! Erasing from the notes what the records of forgetting name, without knowing the text.

use std::collections::{BTreeSet, HashMap, HashSet};

use scratchpad_core::Pad;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::pad::forgotten::record::{self, Forgetting};
use scratchpad_core::pad::forgotten::traces::Traces;
use scratchpad_core::text::phrase::single_spaced;

use super::note::topic_in;
use super::{Actor, Change, Evidence, Note, Origin, Reason, Step};

pub struct Forgotten<'a> {
    pad: &'a Pad,
    records: Vec<Forgetting>,
    /// The notes from which something was erased just now.
    pub touched: BTreeSet<NoteId>,
    /// Names those of them that no record does. Without it, their rendered lines would come back from other machines.
    pub unsaved: Option<Forgetting>,
}

impl<'a> Forgotten<'a> {
    /// A record that cannot be read is for `merge` and the rollup to report.
    pub fn read(pad: &'a Pad) -> Self {
        Self { pad, records: record::read_all(pad).0, touched: BTreeSet::new(), unsaved: None }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Erases from `changes`, which come oldest first, and gives the indices of those that lost something.
    pub fn erase_in(&mut self, changes: &mut [Change]) -> BTreeSet<usize> {
        let mut changed = BTreeSet::new();
        // Until none fits: one record may name what another leaves of a note.
        for _ in 0..self.records.len() {
            let more = self.erase_once(changes);
            if more.is_empty() {
                break;
            }
            changed.extend(more);
        }
        self.name_the_touched(changes);
        changed
    }

    fn erase_once(&mut self, changes: &mut [Change]) -> BTreeSet<usize> {
        let mut changed = BTreeSet::new();
        for forgetting in &self.records {
            let mut pieces = HashMap::new();
            for (index, change) in changes.iter_mut().enumerate().filter(|(_, it)| !it.after.contains(&forgetting.id)) {
                for step in change.steps.iter_mut().filter(|step| affects(forgetting, step)) {
                    let pieces: &mut Vec<String> = pieces.entry(step.id().clone()).or_default();
                    let [before, after] =
                        [&step.before, &step.after].map(|note| without(self.pad, note.as_ref()?, forgetting, pieces));
                    if (&before, &after) != (&step.before, &step.after) {
                        self.touched.insert(step.id().clone());
                        changed.insert(index);
                        *step = Step { before, after };
                    }
                }
                change.steps.retain(|step| !step.id().is_empty());
                // A model's words on a forgotten note or line may say the same in other words.
                let is_gone = |reason: &mut Reason| {
                    forgetting.names_note(&reason.note) || rests_on(self.pad, &reason.evidence, forgetting)
                };
                if change.reasons.extract_if(.., is_gone).count() > 0 {
                    changed.insert(index);
                }
            }
        }
        changed
    }

    fn name_the_touched(&mut self, changes: &[Change]) {
        let unnamed: Vec<&NoteId> = self.touched.iter().filter(|id| !self.names(id)).collect();
        if !unnamed.is_empty() {
            let left: HashSet<&NoteId> = changes.iter().flat_map(|change| &change.steps).map(Step::id).collect();
            let ids =
                |is_left| unnamed.iter().filter(|id| left.contains(**id) == is_left).map(|id| id.to_string()).collect();
            let forgetting = Forgetting::of_notes(ids(true), ids(false));
            self.records.push(forgetting.clone());
            self.unsaved = Some(forgetting);
        }
    }

    pub fn names(&self, id: &str) -> bool {
        self.records.iter().any(|forgetting| forgetting.names_note(id))
    }

    /// Whether a line differs from its seal only because its note has just lost what its file had lost already.
    pub fn explains(&self, step: &Step) -> bool {
        let (Some(before), Some(after)) = (&step.before, &step.after) else { return false };
        self.touched.contains(&before.id)
            && (before.section, &before.topic, &before.text) == (after.section, &after.topic, &after.text)
    }

    /// What is left of a step that was read from a file which may be older than a forgetting.
    pub fn screen(&self, mut step: Step) -> Option<Step> {
        let Some(mut after) = step.after.take() else { return Some(step) };
        for forgetting in &self.records {
            if !forgetting.erased_notes.contains(&*after.id) {
                after = without(self.pad, &after, forgetting, &mut Vec::new())?;
            } else if step.before.is_none() {
                // Only the log can show which words of a rewording are forgotten.
                return None;
            }
        }
        Some(Step { after: Some(after), ..step })
    }

    /// The forgettings that a new change comes after, and which therefore leave it alone.
    pub fn preceding(&self, by: Actor, steps: &[Step]) -> Vec<String> {
        let is_deliberate = |forgetting: &Forgetting| match by {
            Actor::Person | Actor::Agent => true,
            // These read the days, which may still have the lines.
            Actor::Model | Actor::Rollup => forgetting.is_done_here(self.pad),
            Actor::Sync => false,
        };
        let records = self.records.iter().filter(|it| steps.iter().any(|step| affects(it, step)) && is_deliberate(it));
        records.map(|forgetting| forgetting.id.clone()).collect()
    }
}

fn affects(forgetting: &Forgetting, step: &Step) -> bool {
    let mut evidence = [&step.before, &step.after].into_iter().flatten().flat_map(|note| &note.evidence);
    forgetting.names_note(step.id())
        || evidence.any(|evidence| forgetting.touches(evidence.date))
        || [&step.before, &step.after].into_iter().flatten().any(|note| topic_without(note, forgetting).is_some())
}

/// `None` if its topic is not forgotten.
fn topic_without(note: &Note, forgetting: &Forgetting) -> Option<String> {
    forgetting.topics.get(&note.section.to_string())?.line_without(&note.topic)
}

/// Whether it is someone's own wording, which the machine that forgot had not seen.
fn is_reworded(note: &Note, traces: &Traces) -> bool {
    let is_new = |line: &str| !line.trim().is_empty() && !traces.has(line);
    matches!(note.by, Actor::Person | Actor::Agent) && !traces.is_empty() && note.text.lines().any(is_new)
}

/// `pieces` gathers the forgotten words from the note's earlier versions, for a later one that was reworded elsewhere.
fn without(pad: &Pad, original: &Note, forgetting: &Forgetting, pieces: &mut Vec<String>) -> Option<Note> {
    let mut note = original.clone();
    let traces = forgetting.notes.get(&*note.id);
    if let Some(traces) = traces {
        for text in texts_of(&mut note) {
            for piece in traces.pieces_in(text) {
                if !pieces.iter().any(|known| known == piece) {
                    pieces.push(piece.into());
                }
            }
            let rest = pieces.iter().fold(traces.erase_from(text), |rest, piece| rest.replace(piece, ""));
            if rest != *text {
                *text = rest.trim_matches(' ').trim_end().into();
            }
        }
    }
    if forgetting.erased_notes.contains(&*note.id) && !traces.is_some_and(|traces| is_reworded(original, traces)) {
        return None;
    }
    if let Some(rest) = topic_without(&note, forgetting) {
        note.topic = rest;
    }
    let (gone, left): (Vec<_>, _) = note.evidence.into_iter().partition(|evidence| rests_on(pad, evidence, forgetting));
    note.evidence = left;
    // A lesson is its line, word for word.
    let is_quoted = gone.iter().any(|evidence| evidence.quote.contains(&note.text));
    if is_quoted && note.evidence.is_empty() { None } else { what_is_left(original, note) }
}

/// Whether the evidence quotes a forgotten line.
fn rests_on(pad: &Pad, evidence: &Evidence, forgetting: &Forgetting) -> bool {
    let Origin::Lines(citations) = &evidence.source else { return false };
    let quote = single_spaced(&evidence.quote);
    if !forgetting.touches(evidence.date) || forgetting.spares(evidence.date, &quote) {
        return false;
    }
    citations.iter().any(|citation| {
        let places = if citation.machine.is_some() { &forgetting.episodes } else { &forgetting.days };
        let Some((traces, text)) = places.get(&citation.day).zip(cited_text(pad, citation)) else { return false };
        if single_spaced(&traces.erase_from(&text)).contains(&quote) {
            return false;
        }
        // A sync may have taken the line out of the day already.
        single_spaced(&text).contains(&quote)
            || traces.is_quoted_by(&quote)
            || traces.had_number_in(citation.first, citation.last)
    })
}

/// `None` if it cannot be read; the next opening of the notes tries again.
fn cited_text(pad: &Pad, citation: &Citation) -> Option<String> {
    match citation.machine {
        Some(_) => Some(TextFile::read(&citation.path(pad)).ok()?.unwrap_or_default().text().into()),
        None => Some(pad.page(citation.day).ok()?.text().into()),
    }
}

/// The topic of a standing order is a path, which has to stay.
pub(super) fn texts_of(note: &mut Note) -> impl Iterator<Item = &mut String> {
    let topic = note.section.file().map(|_| &mut note.topic);
    let quotes = note.evidence.iter_mut().map(|evidence| &mut evidence.quote);
    std::iter::once(&mut note.text).chain(topic).chain(&mut note.reminder).chain(quotes)
}

/// `note` is `original` with something erased. `None` if it says nothing now, or if a model made it from what was erased:
/// it may say the same in other words.
pub(super) fn what_is_left(original: &Note, mut note: Note) -> Option<Note> {
    if note == *original {
        return Some(note);
    }
    // A pattern's title is its text cut short, which can end in half of what is forgotten.
    note.topic = topic_in(note.section, if note.section == Section::Playbook { &note.text } else { &note.topic });
    let is_paraphrase = note.by == Actor::Model && note.evidence != original.evidence;
    (note.text.contains(char::is_alphanumeric) && !is_paraphrase).then_some(note)
}
