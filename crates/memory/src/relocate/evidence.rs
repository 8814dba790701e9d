//! Telling whether a note's evidence comes from a project's lines.

use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::Result;
use scratchpad_core::pad::relocation;
use scratchpad_core::text::phrase::single_spaced;
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad};

use super::episodes::{self, Names};
use crate::notes::Evidence;
use crate::source::Document;

pub struct ProjectLines<'a> {
    shared: &'a Pad,
    own: &'a Pad,
    names: &'a Names<'a>,
    sections: &'a BTreeMap<Day, String>,
    days: RefCell<BTreeMap<Day, DayText>>,
}

/// Masked and single-spaced, as quotes are.
struct DayText {
    of_project: String,
    of_others: String,
    document: Document,
}

impl<'a> ProjectLines<'a> {
    pub fn new(shared: &'a Pad, own: &'a Pad, names: &'a Names, sections: &'a BTreeMap<Day, String>) -> Self {
        Self { shared, own, names, sections, days: RefCell::default() }
    }

    /// It goes by the quote, because line numbers change. The citation decides only if others wrote the same words.
    pub fn are_source_of(&self, evidence: &Evidence) -> Result<bool> {
        let (citations, quote) = (evidence.source.citations(), single_spaced(&evidence.quote));
        if citations.is_empty() || quote.is_empty() {
            return Ok(false);
        }
        let mut days = self.days.borrow_mut();
        let DayText { of_project, of_others, document } = match days.entry(evidence.date) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(self.read(evidence.date)?),
        };
        if !of_project.contains(&quote) {
            return Ok(false);
        }
        if !of_others.contains(&quote) {
            return Ok(true);
        }
        let projects = document.projects();
        let mut in_day = citations.iter().filter(|citation| citation.machine.is_none());
        Ok(in_day.any(|citation| self.names.include(projects.at(citation.last.saturating_sub(document.first_line)))))
    }

    fn read(&self, day: Day) -> Result<DayText> {
        let page = self.shared.page_or_start(day)?;
        let (said_inside, said_outside) = episodes::said_on(self.shared, day, self.names)?;
        // A note that another machine made may arrive after its lines have moved.
        let moved = [self.own.page_or_start(day)?.text(), &episodes::said_on(self.own, day, self.names)?.0].join("\n");
        let sections = self.sections.get(&day).map_or("", String::as_str);
        let others = relocation::without(page.text(), self.names.project);
        let as_quoted = |texts: &[&str]| single_spaced(&secrets::mask(&texts.join("\n")));
        Ok(DayText {
            of_project: as_quoted(&[sections, &said_inside, &moved]),
            of_others: as_quoted(&[&others, &said_outside]),
            document: Document::of_page(self.shared, &page),
        })
    }
}
