//! Operations on the lasting notes, and `forget`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::text::{COMMON_WORD, worded_lines};
use super::world::World;
use super::{Checked, violation};

const PLACES: [&[&str]; 3] = [&["about"], &["preferences"], &["knowledge/technical", "--topic", "Post"]];

impl World {
    /// A new note, or now and then the words of one that the machine knows to be forgotten.
    pub fn add_note(&mut self) -> Checked {
        let mut forgotten = self.ledger.forgettings();
        forgotten.retain(|forgetting| {
            let is_known = self.ledger.forgettings_of(forgetting.word).is_subset(&self.machines[self.at].learnt);
            is_known && forgetting.is_whole && self.ledger.words[forgetting.word].day.is_none()
        });
        let again = self.rng.choice(forgotten).map(|forgetting| forgetting.word.to_owned());
        let word = again.filter(|_| self.rng.bool()).unwrap_or_else(|| self.ledger.new_word(None));
        let (text, place) = (format!("{COMMON_WORD} {word}"), PLACES[self.rng.usize(..PLACES.len())]);
        self.say(format!("facts add {} {text:?}", place.join(" ")));
        let id = self.machine().ok(&[&["facts", "add"], place, &[&text]].concat())?;
        self.record_note(id.trim(), Some(&word));
        Ok(())
    }

    pub fn change_note(&mut self) -> Checked {
        let mut notes = Vec::from_iter(self.check_notes()?);
        // Ids are random, and a seed is to pick the same note each time.
        notes.sort_by(|a, b| a.1.cmp(&b.1));
        let Some((id, old)) = self.rng.choice(notes) else { return self.add_note() };
        if self.rng.usize(..3) == 0 {
            self.say(format!("facts delete {id} ({old})"));
            self.machine().ok(&["facts", "delete", &id])?;
            self.record_note(&id, None);
        } else {
            let word = self.ledger.new_word(None);
            self.say(format!("facts edit {id} ({old}) \"{COMMON_WORD} {word}\""));
            self.machine().ok(&["facts", "edit", &id, &format!("{COMMON_WORD} {word}")])?;
            self.record_note(&id, Some(&word));
        }
        Ok(())
    }

    pub fn undo_note(&mut self) -> Checked {
        let log = self.machine().list(&["facts", "log", "--json"])?;
        let Some(change) = self.rng.choice(&log[..log.len().min(3)]) else { return self.add_note() };
        let sides = change["steps"].as_array().unwrap().iter().flat_map(|step| [&step["before"], &step["after"]]);
        let ids: BTreeSet<&str> = sides.filter_map(|note: &Value| note["id"].as_str()).collect();
        self.say(format!("facts undo {} of {ids:?}", change["why"]));
        let run = self.machine().home.cli(&["facts", "undo", change["version"].as_str().unwrap()]);
        match run.code {
            Some(0) => {
                let notes = self.machine().notes()?;
                for id in ids {
                    let word = notes.get(id).filter(|word| !word.is_empty());
                    // An undo that happens to bring forgotten words back does not lift the forgetting.
                    let word = word.filter(|word| self.ledger.forgettings_of(word).is_empty());
                    self.record_note(id, word.map(String::as_str));
                }
            }
            // A later change has touched the note.
            Some(1) => self.log.last_mut().unwrap().push_str(": refused"),
            _ => return violation("`facts undo` fails", format!("{run:?}")),
        }
        self.check_notes().map(drop)
    }

    fn record_note(&mut self, id: &str, word: Option<&str>) {
        let machine = &mut self.machines[self.at];
        machine.heard.insert(self.ledger.set_note(id, word, machine.heard.clone()));
    }

    /// Mostly a word that stands on this machine; otherwise any, which may be only in its history, or nowhere.
    pub fn forget(&mut self) -> Checked {
        let (files, notes) = (self.machine().day_files(), self.check_notes()?);
        let mut forms: Vec<(&str, &str)> = files.values().flat_map(|text| worded_lines(text)).collect();
        forms.extend(notes.iter().filter(|(_, word)| !word.is_empty()).map(|(id, word)| (word.as_str(), id.as_str())));
        forms.sort();
        let word = match self.rng.usize(..6) {
            0 => self.rng.choice(self.ledger.words.keys()).cloned(),
            _ => self.rng.choice(&forms).map(|(word, _)| (*word).to_owned()),
        };
        let Some(word) = word else { return self.append() };
        let text = if self.rng.usize(..4) == 0 { word.clone() } else { format!("{COMMON_WORD} {word}") };
        self.say(format!("forget {text:?}"));
        self.machine().ok(&["forget", "--yes", &text])?;

        let shown = forms.iter().filter(|(other, _)| *other == word).map(|(_, form)| (*form).to_owned()).collect();
        let event = self.ledger.forget(&word, shown);
        self.machine().heard.insert(event);
        self.machine().learnt.insert(event);
        self.check_in_no_file(&[&word], "`forget` on that machine")
    }
}
