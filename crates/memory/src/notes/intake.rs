//! Finding what a person did to the files by hand.

use std::collections::{BTreeMap, HashMap, HashSet};

use scratchpad_core::Day;
use scratchpad_core::formats::notes::file::{BY_AGENT, HELD_BACK, NoteLine, Parsed, STALE};
use scratchpad_core::formats::notes::{File, Section};
use scratchpad_core::text::phrase::single_spaced;

use super::state::State;
use super::{Actor, Note, Step, derived_id};

#[derive(Default)]
pub struct Intake {
    /// Lines that another machine rendered, of notes that no change here has.
    pub synced: Vec<Step>,
    pub by_hand: Vec<Step>,
}

/// `versions` are all the files together, because a line may have been moved from one to another.
pub fn find(state: &State, versions: &[(File, Parsed)], today: Day) -> Intake {
    let mut intake = Intake::default();
    let entries = || versions.iter().flat_map(|(_, parsed)| &parsed.entries);
    let mut found: HashSet<&str> = HashSet::new();
    for entry in entries().filter(|entry| entry.is_sealed) {
        let Some(id) = entry.id.as_deref().filter(|id| found.insert(id)) else { continue };
        if !state.notes.contains_key(id) && !state.deleted.contains_key(id) {
            intake.synced.push(Step::add(synced(entry, id, today)));
        }
    }

    let by_words: HashMap<_, &Note> = state.notes.values().map(|note| (words(&note.entry()), note)).collect();
    let is_union = versions.iter().any(|(_, parsed)| parsed.is_union);
    let mut taken = HashSet::new();
    let mut standing: HashSet<&str> = HashSet::new();
    for entry in entries().filter(|entry| !entry.is_sealed && taken.insert(words(entry))) {
        // Without its comment, a line that the log already holds is still no edit.
        if let Some(note) = by_words.get(&words(entry)).filter(|note| entry.id.as_ref() != Some(&note.id)) {
            standing.insert(&note.id);
            continue;
        }
        // A line that was copied and then changed has the id of one that still stands in that file.
        let is_copy = |id: &str| {
            let holds = |parsed: &Parsed, test: &dyn Fn(&NoteLine) -> bool| parsed.entries.iter().any(test);
            let sealed_twin = |other: &NoteLine| other.is_sealed && other.id.as_deref() == Some(id);
            found.contains(id)
                && versions
                    .iter()
                    .any(|(_, parsed)| holds(parsed, &|other| other == entry) && holds(parsed, &sealed_twin))
        };
        let id = entry.id.as_deref().filter(|id| !is_copy(id) && standing.insert(id));
        let before = id.and_then(|id| state.notes.get(id));
        if is_union && before.is_some_and(|note| note.text == entry.text) {
            continue;
        }
        let new = || {
            let mut id = id.map_or_else(|| derived_id(&format!("{:?}", words(entry))), Into::into);
            while state.notes.contains_key(&id) {
                id = derived_id(&id);
            }
            Note { id, ..Note::new(entry.section, "", String::new(), Actor::Person) }
        };
        let (section, topic, text) = (entry.section, entry.topic.clone(), entry.text.clone());
        let mut after = Note { section, topic, text, ..before.cloned().unwrap_or_else(new) }.pinned(today);
        if entry.has_mark(HELD_BACK) && section.is_fact() {
            (after.section, after.confirmed) = (Section::Rules, None);
        }
        intake.by_hand.push(Step { before: before.cloned(), after: Some(after) });
    }
    intake.by_hand.extend(removed(state, versions, &standing).map(Step::delete));
    intake
}

/// The notes that some version of their file was rendered with and no longer has.
fn removed<'a>(
    state: &'a State,
    versions: &[(File, Parsed)],
    edited: &HashSet<&str>,
) -> impl Iterator<Item = &'a Note> {
    let mut removed = BTreeMap::new();
    for (file, parsed) in versions {
        let present: HashSet<&str> = parsed.entries.iter().filter_map(|entry| entry.id.as_deref()).collect();
        let rendered: Vec<&Note> = match &parsed.roll {
            Some(roll) => roll.iter().filter_map(|id| state.notes.get(id)).collect(),
            None => state.notes.values().collect(),
        };
        let is_gone = |note: &&Note| !present.contains(note.id.as_str()) && !edited.contains(note.id.as_str());
        removed.extend(
            rendered
                .into_iter()
                .filter(|note| note.section.file() == Some(*file))
                .filter(is_gone)
                .map(|note| (&note.id, note)),
        );
    }
    removed.into_values()
}

fn words(entry: &NoteLine) -> (Section, String, String) {
    (entry.section, entry.topic.clone(), single_spaced(&entry.text))
}

/// It keeps what its marks say until its own change arrives, so an unconfirmed rule stays one.
fn synced(entry: &NoteLine, id: &str, today: Day) -> Note {
    let by = if entry.has_mark(BY_AGENT) { Actor::Agent } else { Actor::Sync };
    Note {
        id: id.into(),
        topic: entry.topic.clone(),
        stale: entry.has_mark(STALE),
        confirmed: (entry.section == Section::Rules && !entry.has_mark(HELD_BACK)).then_some(today),
        ..Note::new(entry.section, "", entry.text.clone(), by)
    }
}
