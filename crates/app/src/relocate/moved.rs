//! What a move did, and how a person is told.

use std::collections::BTreeSet;
use std::fmt;

use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad, Project};
use scratchpad_memory::relocate::Relocated;

/// It displays as a message for the person.
#[derive(Debug, Default)]
pub struct Moved {
    pub days: BTreeSet<Day>,
    pub conversations: usize,
    pub notes: usize,
    /// The days whose summary was changed to fit.
    pub summaries: usize,
    /// Sentences on what stays, and on what else was done.
    pub remarks: Vec<String>,
    destination: String,
    when_empty: &'static str,
}

impl Moved {
    pub(super) fn to_pad(own: &Pad) -> Self {
        let when_empty = "The shared pad has nothing of this project.";
        Self { destination: own.config.dir.display().to_string(), when_empty, ..Self::default() }
    }

    pub(super) fn to_name(new: &Project) -> Self {
        let when_empty = "No notes had the old name.";
        Self { destination: format!("\"{}\"", new.title()), when_empty, ..Self::default() }
    }

    pub(super) fn add(&mut self, relocated: Relocated) {
        self.conversations += relocated.conversations;
        self.notes += relocated.notes;
        self.summaries += relocated.summaries;
        self.remarks.extend(relocated.remarks);
    }

    pub fn is_empty(&self) -> bool {
        self.days.len() + self.conversations + self.notes + self.summaries == 0
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut things = Vec::new();
        if !self.days.is_empty() {
            things.push(format!("its lines of {} with their history", count(self.days.len(), "day")));
        }
        for (number, noun) in [(self.conversations, "conversation"), (self.notes, "note")] {
            if number > 0 {
                things.push(count(number, noun));
            }
        }
        let mut sentences = Vec::new();
        match things.as_slice() {
            [] if self.is_empty() => sentences.push(self.when_empty.to_owned()),
            [] => {}
            [only] => sentences.push(format!("Moved {only} to {}.", self.destination)),
            [first @ .., last] => {
                sentences.push(format!("Moved {} and {last} to {}.", first.join(", "), self.destination))
            }
        }
        if self.summaries > 0 {
            sentences.push(format!("Updated the summary of {} to match.", count(self.summaries, "day")));
        }
        sentences.extend(self.remarks.iter().cloned());
        formatter.write_str(&sentences.join("\n"))
    }
}
