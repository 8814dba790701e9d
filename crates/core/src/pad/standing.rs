//! A replace does not end a decision: only dropping it does. One that the new text leaves out is written again.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::filing;
use super::page::Page;
use super::revision::Revision;
use crate::outline::{Decision, Outline};
use crate::scope::Part;
use crate::text::phrase::{count, excerpt};

/// From this likeness on, a new decision is taken for an old one in other words.
const REWORDED_PERCENT: usize = 60;
const MOST_COMPARED: usize = 200;
const QUOTED_CHARS: usize = 100;
const MOST_QUOTED: usize = 3;

/// What a replace would do to the standing decisions of the day's projects.
pub struct Displaced<'a> {
    left_out: Vec<Decision<'a>>,
    /// Each with its new text.
    reworded: Vec<(Decision<'a>, String)>,
}

impl<'a> Displaced<'a> {
    pub fn between(before: &Outline<'a>, after: &Outline) -> Self {
        let old: Vec<Decision> = before.decisions().collect();
        let mut new: Vec<Decision> = after.decisions().collect();
        let old_words: HashSet<String> = old.iter().map(Decision::words).collect();
        let mut present: HashSet<String> = new.iter().map(Decision::words).collect();
        new.retain(|decision| !old_words.contains(&decision.words()));
        let mut new: Vec<_> = new
            .into_iter()
            .take(MOST_COMPARED)
            .map(|decision| (Decision::stems(&decision.words()), decision))
            .collect();
        let (mut left_out, mut reworded) = (Vec::new(), Vec::new());
        for decision in old {
            if decision.part.project.is_none() || decision.is_dropped() || !present.insert(decision.words()) {
                continue;
            }
            let stems = Decision::stems(&decision.words());
            let is_rewording = |(other_stems, other): &(_, Decision)| {
                other.part.project == decision.part.project
                    && Decision::likeness(&stems, other_stems) >= REWORDED_PERCENT
            };
            match new.iter().position(is_rewording) {
                Some(place) => reworded.push((decision, new.remove(place).1.text())),
                None => left_out.push(decision),
            }
        }
        Self { left_out, reworded }
    }

    /// `text` with those that were left out, each in its own part.
    pub fn restore(&self, page: &Page, mut text: String) -> Result<String> {
        let mut by_part: BTreeMap<&Part, String> = BTreeMap::new();
        for decision in &self.left_out {
            by_part.entry(&decision.part).or_default().push_str(&format!("- Decided: {}\n", decision.text()));
        }
        for (part, content) in by_part {
            text = filing::revise_part(page, &Outline::parse(&text), &part.scope(), &Revision::plain_append(content))?;
        }
        Ok(text)
    }

    /// Sentences for the writer.
    pub fn remarks(&self) -> Vec<String> {
        let quoted = |text: &str| format!("\"{}\"", excerpt(text, QUOTED_CHARS));
        let mut remarks = Vec::new();
        if !self.left_out.is_empty() {
            let texts: Vec<String> =
                self.left_out.iter().take(MOST_QUOTED).map(|decision| quoted(&decision.text())).collect();
            remarks.push(format!(
                "Kept {} that your text left out: {}. Mode \"drop\" ends one.",
                count(self.left_out.len(), "standing decision"),
                texts.join(", ")
            ));
        }
        for (old, new) in self.reworded.iter().take(MOST_QUOTED) {
            remarks.push(format!("The decision {} is now {}.", quoted(&old.text()), quoted(new)));
        }
        if self.reworded.len() > MOST_QUOTED {
            remarks.push(format!("{} reworded too.", count(self.reworded.len() - MOST_QUOTED, "other decision")));
        }
        remarks
    }
}
