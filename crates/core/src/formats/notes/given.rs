//! The facts as their file has them, and counts of those that agents are not given.

use std::collections::HashSet;

use anyhow::Result;

use super::file::{self, HELD_BACK, NoteLine, STALE};
use super::section::{File, Section};
use crate::calendar::day::Day;
use crate::calendar::mention;
use crate::files::text_file::TextFile;
use crate::pad::folder::Pad;
use crate::text::markdown::markers;

/// For this many days after its date, a stale commitment counts as overdue.
const OVERDUE_DAYS: i64 = 7;

/// Each once, also while git's markers are in the file.
pub fn read_facts(pad: &Pad) -> Result<Vec<NoteLine>> {
    let Some(source) = TextFile::read(&File::Facts.path(pad))? else {
        return Ok(Vec::new());
    };
    let texts = markers::resolved(source.text());
    let mut facts: Vec<_> = texts.iter().flat_map(|text| file::parse(File::Facts, text).entries).collect();
    let mut seen = HashSet::new();
    facts.retain(|fact| seen.insert((fact.is_withheld(), fact.text.clone())));
    Ok(facts)
}

pub fn unconfirmed_rules(facts: &[NoteLine]) -> usize {
    facts.iter().filter(|fact| fact.has_mark(HELD_BACK) && !fact.has_mark(STALE)).count()
}

pub fn overdue_commitments(facts: &[NoteLine], today: Day) -> usize {
    let stale = facts.iter().filter(|fact| fact.section == Section::Commitments && fact.has_mark(STALE));
    let dates = stale.filter_map(|fact| mention::due_date(&fact.text, today));
    dates.filter(|due| (1..=OVERDUE_DAYS).contains(&today.days_since(*due))).count()
}
