//! The text of a week file.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use scratchpad_core::formats::week_file;
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::fold::fold;
use scratchpad_core::{Day, Week};

use super::entry::Entry;

const COVERAGE: &str = "<!-- scratch:coverage -->";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeekFile {
    pub week: Week,
    /// The title, and whatever a person wrote above the first entry.
    pub preface: String,
    pub coverage: Option<String>,
    pub entries: BTreeMap<Day, Entry>,
}

impl WeekFile {
    pub fn new(week: Week) -> Self {
        Self { week, preface: format!("# {}\n", week.title()), coverage: None, entries: BTreeMap::new() }
    }

    /// `None` if the header is not this week's.
    pub fn parse(week: Week, text: &str) -> Option<Self> {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        if first.trim_end() != header(week) {
            return None;
        }
        let mut file = Self::new(week);
        let mut preface = String::new();
        let entries = week_file::entries(week, rest);
        for line in rest[..entries.first().map_or(rest.len(), |first| first.start)].lines() {
            match line.trim_end().strip_suffix(COVERAGE) {
                Some(coverage) => file.coverage = Some(coverage.trim().into()),
                None => preface.extend([line, "\n"]),
            }
        }
        file.preface = lines::tidy(&preface);
        entries.into_iter().for_each(|entry| file.take_in(Entry::parse(entry.day, &rest[entry.body])));
        Some(file)
    }

    /// Joins another version of the week to this one, keeping all that a person wrote in either.
    pub fn absorb(&mut self, other: Self) {
        if self.preface != other.preface {
            self.preface = fold(&self.preface, &other.preface, &HashSet::new());
        }
        other.entries.into_values().for_each(|entry| self.take_in(entry));
    }

    fn take_in(&mut self, theirs: Entry) {
        let Some(ours) = self.entries.get_mut(&theirs.day) else {
            self.entries.insert(theirs.day, theirs);
            return;
        };
        match (ours.intact(), theirs.intact()) {
            (None, None) if ours.body != theirs.body => ours.body = fold(&ours.body, &theirs.body, &HashSet::new()),
            (Some(_), None) => *ours = theirs,
            (Some(_), Some(_)) if theirs.is_by_model() && !ours.is_by_model() => *ours = theirs,
            _ => {}
        }
    }

    /// Whether there is nothing in it that a new file would not have.
    pub fn is_blank(&self) -> bool {
        self.entries.is_empty() && self.preface == Self::new(self.week).preface
    }
}

fn header(week: Week) -> String {
    format!("<!-- scratch:weekly week={week} start={} end={} -->", week.start(), week.end())
}

impl fmt::Display for WeekFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{}", header(self.week), self.preface)?;
        if let Some(coverage) = &self.coverage {
            writeln!(formatter, "\n{coverage} {COVERAGE}")?;
        }
        self.entries.values().try_for_each(|entry| write!(formatter, "\n{entry}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::source::{Document, Source};
    use crate::summary::{computed, verbatim};

    const PIECES: &str = "(- |- \\[ \\] |## Compaction for 2026-05-05|```|<!--|-->|<<<<<<< a|=======|>>>>>>> b|Decided: \
                          |> \\*\\*weekly fold FAILED\\*\\*|界|a| |\r|\n|\n|\n){1,40}";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_day_can_forge_or_break_the_structure_of_its_week(text in PIECES) {
            let day = Day::from_iso("2026-05-04").unwrap();
            let documents = vec![Document { day, machine: None, first_line: 1, text }];
            let source = Source { day, documents, has_file: true };
            let body = verbatim::quote(&source).unwrap_or_else(|| computed::summarise(&source).to_string());
            let mut file = WeekFile::new(Week::of(day));
            file.entries.insert(day, Entry::new(&source, "computed", 0, &body));

            let read = WeekFile::parse(file.week, &file.to_string()).unwrap();
            prop_assert_eq!(read.entries.keys().collect::<Vec<_>>(), [&day]);
            prop_assert!(read.entries[&day].intact().is_some() && read.entries[&day].marker().is_none());
            prop_assert_eq!(scratchpad_core::text::markdown::markers::conflicts(&file.to_string()), []);
        }
    }
}
