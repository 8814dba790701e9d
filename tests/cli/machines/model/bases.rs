//! When the base of a conflict copy can be proved, going by the events that each version reflects and not by hashes.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::Seen;

/// Every version of one day that a machine has had.
#[derive(Default)]
pub struct Versions {
    texts: BTreeMap<Seen, String>,
    /// Those that a machine made or changed, and so has in its history.
    in_history: BTreeSet<(char, Seen)>,
    /// Once an editor has saved the day, text was forgotten, or a text has come about twice, nothing more is demanded.
    pub is_unclear: bool,
}

impl Versions {
    pub fn note(&mut self, seen: &Seen, text: &str) {
        self.is_unclear |= self.texts.iter().any(|(other, its_text)| (other == seen) != (its_text == text));
        self.texts.insert(seen.clone(), text.into());
    }

    pub fn note_change(&mut self, machine: char, before: Seen, after: Seen) {
        self.in_history.extend([(machine, before), (machine, after)]);
    }

    /// The version that reflects just what both sides have seen, if the machine has it.
    pub fn base(&self, machine: char, ours: &Seen, theirs: &Seen) -> Option<&String> {
        let shared = ours & theirs;
        let base = self.texts.get(&shared)?;
        (!self.is_unclear && self.in_history.contains(&(machine, shared))).then_some(base)
    }
}
