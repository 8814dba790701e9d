//! What a move did, and how a person is told.

use std::collections::BTreeSet;
use std::fmt;

use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad, Project};

/// It displays as a message for the person.
#[derive(Debug, Default)]
pub struct Moved {
    pub days: BTreeSet<Day>,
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

    pub fn is_empty(&self) -> bool {
        self.days.is_empty()
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return formatter.write_str(self.when_empty);
        }
        write!(formatter, "Moved its lines of {} to {}.", count(self.days.len(), "day"), self.destination)
    }
}
