//! Finding what a person did to the files by hand.

use std::collections::{BTreeMap, HashMap, HashSet};

use scratchpad_core::Day;
use scratchpad_core::formats::notes::file::{BY_AGENT, HELD_BACK, NoteLine, Parsed, STALE};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::formats::notes::{File, Section};
use scratchpad_core::text::blur;
use scratchpad_core::text::phrase::single_spaced;

use super::state::State;
use super::{Actor, Note, Step};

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
    let mut found: HashSet<&NoteId> = HashSet::new();
    for entry in entries().filter(|entry| entry.is_sealed) {
        let Some(id) = entry.id.as_ref().filter(|id| found.insert(id)) else { continue };
        if !state.notes.contains_key(id) && !state.deleted.contains_key(id) {
            intake.synced.push(Step::add(synced(entry, id, today)));
        }
    }

    let by_words: HashMap<_, &Note> = state.notes.values().map(|note| (words(&note.entry()), note)).collect();
    let is_union = versions.iter().any(|(_, parsed)| parsed.is_union);
    let mut taken = HashSet::new();
    let mut standing: HashSet<&NoteId> = HashSet::new();
    for entry in entries().filter(|entry| !entry.is_sealed && taken.insert(words(entry))) {
        // Without its comment, a line that the log already holds is still no edit.
        if let Some(note) = by_words.get(&words(entry)).filter(|note| entry.id.as_ref() != Some(&note.id)) {
            standing.insert(&note.id);
            continue;
        }
        // A line that was copied and then changed has the id of one that still stands in that file.
        let is_copy = |id: &NoteId| {
            let holds = |parsed: &Parsed, test: &dyn Fn(&NoteLine) -> bool| parsed.entries.iter().any(test);
            let sealed_twin = |other: &NoteLine| other.is_sealed && other.id.as_ref() == Some(id);
            found.contains(id)
                && versions
                    .iter()
                    .any(|(_, parsed)| holds(parsed, &|other| other == entry) && holds(parsed, &sealed_twin))
        };
        // A second line of one note, in the same words, is what git makes of two renderings.
        if by_words.contains_key(&words(entry)) && entry.id.as_ref().is_some_and(is_copy) {
            continue;
        }
        let id = entry.id.as_ref().filter(|id| !is_copy(id) && standing.insert(id));
        let before = id.and_then(|id| state.notes.get(id));
        // Git's join of two renderings can put a line under another heading, also one of a note that is deleted since.
        let deleted = id.and_then(|id| state.deleted.get(id)).map(|deleted| &deleted.note);
        if is_union && before.or(deleted).is_some_and(|note| note.text == entry.text) {
            continue;
        }
        let new = || {
            // The id outlasts a `forget`, so it must not confirm a guess at the words.
            let mut id = id.map_or_else(|| NoteId::derived(&blur::hash(&format!("{:?}", words(entry)))), Clone::clone);
            while state.notes.contains_key(&id) {
                id = NoteId::derived(&id);
            }
            Note { id, ..Note::new(entry.section, "", String::new(), Actor::Person) }
        };
        let (section, topic, text) = (entry.section, entry.topic.clone(), entry.text.clone());
        let mut after = Note { section, topic, text, ..before.cloned().unwrap_or_else(new) }.pinned(today);
        if let Some(before) = before.filter(|before| before.section == section) {
            after = after.retitled(before);
        }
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
    edited: &HashSet<&NoteId>,
) -> impl Iterator<Item = &'a Note> {
    let mut removed = BTreeMap::new();
    for (file, parsed) in versions {
        let present: HashSet<&NoteId> = parsed.entries.iter().filter_map(|entry| entry.id.as_ref()).collect();
        let rendered: Vec<&Note> = match &parsed.roll {
            Some(roll) => roll.iter().filter_map(|id| state.notes.get(id)).collect(),
            None => state.notes.values().collect(),
        };
        let is_gone = |note: &&Note| !present.contains(&note.id) && !edited.contains(&note.id);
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
fn synced(entry: &NoteLine, id: &NoteId, today: Day) -> Note {
    let by = if entry.has_mark(BY_AGENT) { Actor::Agent } else { Actor::Sync };
    Note {
        id: id.clone(),
        topic: entry.topic.clone(),
        stale: entry.has_mark(STALE),
        confirmed: (entry.section == Section::Rules && !entry.has_mark(HELD_BACK)).then_some(today),
        ..Note::new(entry.section, "", entry.text.clone(), by)
    }
}

#[cfg(test)]
mod tests {
    use scratchpad_core::formats::notes::file;

    use super::*;

    fn today() -> Day {
        Day::from_iso("2026-05-04").unwrap()
    }

    fn note(id: &str, section: Section, text: &str) -> Note {
        Note { id: NoteId::new(id), ..Note::new(section, "", text.into(), Actor::Agent) }
    }

    fn known() -> [Note; 2] {
        [note("aaaaaa", Section::Preferences, "Likes tea"), note("bbbbbb", Section::Rules, "Never push")]
    }

    fn rendered(notes: &[Note]) -> String {
        file::render(File::Facts, "", &notes.iter().map(Note::entry).collect::<Vec<_>>())
    }

    /// What is taken in from facts.md saying `text`, while the log has the [`known`] notes.
    fn taken_in(text: &str) -> Intake {
        let notes = known().into_iter().map(|note| (note.id.clone(), note)).collect();
        find(&State { notes, ..State::default() }, &[(File::Facts, file::parse(File::Facts, text))], today())
    }

    fn texts(steps: &[Step]) -> Vec<[Option<&str>; 2]> {
        steps.iter().map(|step| [&step.before, &step.after].map(|note| note.as_ref().map(|note| &*note.text))).collect()
    }

    #[test]
    fn each_hand_edit_is_one_step() {
        let text = rendered(&known());
        let tea = text.lines().find(|line| line.contains("tea")).unwrap();
        for (edited, expected) in [
            (text.clone(), vec![]),
            (text.replace(tea, "- Likes tea"), vec![]),
            (text.replace("tea", "coffee"), vec![[Some("Likes tea"), Some("Likes coffee")]]),
            (text.replace(tea, ""), vec![[Some("Likes tea"), None]]),
            (text.replace(tea, &format!("{tea}\n{}", tea.replace("tea", "rain"))), vec![[None, Some("Likes rain")]]),
        ] {
            let intake = taken_in(&edited);
            assert_eq!((texts(&intake.by_hand), intake.synced.len()), (expected, 0), "{edited}");
            assert!(intake.by_hand.iter().flat_map(|step| &step.after).all(|note| note.pinned));
        }
    }

    #[test]
    fn a_file_from_another_machine_is_no_edit() {
        let [tea, _] = known();
        let intake = taken_in(&rendered(&[tea, note("cccccc", Section::Rules, "Never deploy")]));
        assert_eq!((texts(&intake.synced), intake.by_hand.len()), (vec![[None, Some("Never deploy")]], 0));
        assert_eq!(intake.synced[0].after.as_ref().unwrap().confirmed, None);
    }

    #[test]
    fn only_removing_its_mark_confirms_a_rule() {
        let text = rendered(&known());
        let confirmed = |text: String| taken_in(&text).by_hand[0].after.as_ref().unwrap().confirmed;
        assert_eq!(confirmed(text.replace("push", "pull")), None);
        assert_eq!(confirmed(text.replace(" *(saved by an agent, unconfirmed rule)*", "")), Some(today()));
    }
}
