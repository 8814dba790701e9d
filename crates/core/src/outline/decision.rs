//! A decision in its place in the text.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::lines::Line;
use super::role::Role;
use crate::scope::Part;
use crate::text::markdown::{item, stamps};

/// What agents write after "Decided:" when they have not.
const NOTHING: [&str; 6] = ["", "n/a", "none", "nothing", "none yet", "nothing yet"];
/// Words that say nothing of what a decision is about.
const COMMON_WORDS: &str = "the and for not but with from into over that this than then now all any are was will its our per \
                            only use using used keep stay stays instead rather because every each after before decided";
const STEM_CHARS: usize = 5;
const MOST_WORDS_COMPARED: usize = 60;

#[derive(Clone, Debug)]
pub struct Decision<'a> {
    /// Of its line, from 0.
    pub index: usize,
    /// The offset at which its words end, which is where a stamp goes.
    pub end: usize,
    pub part: Arc<Part>,
    /// What follows its label, with any stamp.
    said: &'a str,
    about: Option<&'a str>,
}

impl<'a> Decision<'a> {
    /// What is indented under a decision only explains it.
    pub fn in_line(line: &Line<'a>) -> Vec<Self> {
        let mut decisions = Vec::new();
        for statement in line.statements().into_iter().filter(|statement| statement.role == Role::Decision) {
            let only_explains =
                line.is_detail() && line.role_from_above == Role::Decision && statement.said == statement.text;
            let bare = statement.said.trim_matches(|c: char| !c.is_alphanumeric());
            if !only_explains && !NOTHING.iter().any(|nothing| bare.eq_ignore_ascii_case(nothing)) {
                let end = line.offset_of(statement.text) + statement.text.len();
                decisions.push(Self {
                    index: line.index,
                    end,
                    part: line.part.clone(),
                    said: statement.said,
                    about: statement.about,
                });
            }
        }
        decisions
    }

    /// Without its label and stamp.
    pub fn text(&self) -> String {
        let said = stamps::without_own(self.said);
        match self.about {
            Some(about) => format!("{about}: {said}"),
            None => said,
        }
    }

    /// Two lines of a project with the same words are one decision.
    pub fn words(&self) -> String {
        item::bare_words(&self.text()).trim_end_matches('.').into()
    }

    pub fn is_dropped(&self) -> bool {
        self.said.contains(stamps::DROPPED) && stamps::without_own(self.said) != self.said
    }

    /// With [`Self::end`], the stretch that a stamp is written into.
    pub fn said(&self) -> &'a str {
        self.said
    }

    /// The beginnings of the telling ones of a decision's [`Self::words`], for [`Self::likeness`].
    pub fn stems(words: &str) -> BTreeSet<String> {
        let words = words.split(|c: char| !c.is_alphanumeric()).take(MOST_WORDS_COMPARED);
        let telling = words.filter(|word| word.len() > 2 && !COMMON_WORDS.split(' ').any(|common| common == *word));
        telling.map(|word| word.trim_end_matches('s').chars().take(STEM_CHARS).collect()).collect()
    }

    /// How much of the shorter of two decisions the other has too, in percent.
    pub fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> usize {
        100 * one.intersection(other).count() / one.len().min(other.len()).max(1)
    }
}
