//! What was acknowledged, and what follows from it. It never looks at a file or a clock.
//!
//! Every line and note has a word of its own. An event comes after those that its machine had seen. Where two
//! machines act on one thing without seeing each other, either result is right, and nothing is demanded.

use std::collections::{BTreeMap, BTreeSet};

/// Events, by their index.
pub type Seen = BTreeSet<usize>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Line,
    Tick,
}

enum Action {
    Write(Mark),
    Remove(Mark),
    /// The word's forms that `forget` showed.
    Forget(BTreeSet<String>),
    /// The note with this id now has the event's word, or is deleted if that is empty.
    Note(String),
}

struct Event {
    word: String,
    action: Action,
    after: Seen,
}

#[derive(Default)]
pub struct Word {
    /// `None` for a note's word.
    pub day: Option<&'static str>,
    /// The heading that it was appended under.
    pub heading: Option<&'static str>,
    /// Every whole line that it has stood in on any machine, or the ids of its notes.
    pub forms: BTreeSet<String>,
}

pub struct Forgetting<'a> {
    pub event: usize,
    pub word: &'a str,
    pub shown: &'a BTreeSet<String>,
    /// Whether it showed every form, so that the word must be gone altogether.
    pub is_whole: bool,
}

#[derive(Default)]
pub struct Ledger {
    pub words: BTreeMap<String, Word>,
    events: Vec<Event>,
}

impl Ledger {
    /// Letters only and of one length, so that no hash, stem or other word holds it.
    pub fn new_word(&mut self, day: Option<&'static str>) -> String {
        let letter = |index: usize| char::from(b'a' + (index % 26) as u8);
        let word = format!("zq{}{}k", letter(self.words.len() / 26), letter(self.words.len()));
        self.words.insert(word.clone(), Word { day, ..Word::default() });
        word
    }

    pub fn write(&mut self, word: &str, mark: Mark, after: Seen) -> usize {
        self.record(word, Action::Write(mark), after)
    }

    pub fn remove(&mut self, word: &str, mark: Mark, after: Seen) -> usize {
        self.record(word, Action::Remove(mark), after)
    }

    pub fn forget(&mut self, word: &str, shown: BTreeSet<String>) -> usize {
        self.record(word, Action::Forget(shown), Seen::new())
    }

    pub fn set_note(&mut self, id: &str, word: Option<&str>, after: Seen) -> usize {
        if let Some(word) = word {
            self.add_form(word, id);
        }
        self.record(word.unwrap_or_default(), Action::Note(id.into()), after)
    }

    pub fn add_form(&mut self, word: &str, form: &str) {
        self.words.get_mut(word).unwrap().forms.insert(form.into());
    }

    /// The writings that came after every removal of the same words, each with its event.
    pub fn must_stand(&self) -> Vec<(usize, &str, &Mark)> {
        let mut standing = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            let Action::Write(mark) = &event.action else { continue };
            let is_excused = self.about(&event.word).any(|(other, action)| {
                let removes_it = match action {
                    Action::Remove(removed) => *removed == Mark::Line || removed == mark,
                    Action::Forget(_) => true,
                    Action::Write(_) | Action::Note(_) => false,
                };
                removes_it && !event.after.contains(&other)
            });
            if !is_excused {
                standing.push((index, event.word.as_str(), mark));
            }
        }
        standing
    }

    /// Whether someone removed its line who had seen every writing of it.
    pub fn is_removed(&self, word: &str) -> bool {
        let writings: Seen =
            self.about(word).filter(|(_, action)| matches!(action, Action::Write(_))).map(|(index, _)| index).collect();
        self.about(word).any(|(index, action)| {
            matches!(action, Action::Remove(Mark::Line)) && writings.is_subset(&self.events[index].after)
        })
    }

    /// Every forgetting of the word, also those that no longer hold.
    pub fn forgettings_of(&self, word: &str) -> Seen {
        self.about(word).filter(|(_, action)| matches!(action, Action::Forget(_))).map(|(index, _)| index).collect()
    }

    /// The forgettings that hold: nobody who knew of one has written its words again.
    pub fn forgettings(&self) -> Vec<Forgetting<'_>> {
        let mut holding = Vec::new();
        for (index, Event { word, action, .. }) in self.events.iter().enumerate() {
            let Action::Forget(shown) = action else { continue };
            if !self.about(word).any(|(later, _)| self.events[later].after.contains(&index)) {
                let is_whole = self.words[word].forms.is_subset(shown);
                holding.push(Forgetting { event: index, word, shown, is_whole });
            }
        }
        holding
    }

    /// The notes with a change that came after all their others: its event, the id, and the word unless it is deleted.
    pub fn settled_notes(&self) -> Vec<(usize, &str, Option<&str>)> {
        let mut changes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, event) in self.events.iter().enumerate() {
            if let Action::Note(id) = &event.action {
                changes.entry(id).or_default().push(index);
            }
        }
        let mut settled = Vec::new();
        for (id, changes) in changes {
            let (&last, earlier) = changes.split_last().unwrap();
            let Event { word, after, .. } = &self.events[last];
            let is_forgotten = changes.iter().any(|&index| !self.forgettings_of(&self.events[index].word).is_empty());
            if !is_forgotten && earlier.iter().all(|index| after.contains(index)) {
                settled.push((last, id, Some(word.as_str()).filter(|word| !word.is_empty())));
            }
        }
        settled
    }

    fn about<'a>(&'a self, word: &'a str) -> impl Iterator<Item = (usize, &'a Action)> {
        let events = self.events.iter().enumerate();
        events.filter(move |(_, event)| event.word == word).map(|(index, event)| (index, &event.action))
    }

    fn record(&mut self, word: &str, action: Action, after: Seen) -> usize {
        self.events.push(Event { word: word.into(), action, after });
        self.events.len() - 1
    }
}
