//! Joining the tagged lines of all days into lessons.

use anyhow::Result;
use schemars::JsonSchema;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad};
use serde::Serialize;

use super::candidate::{self, Severity, Tag};
use super::wording::{Wording, Wordings};
use crate::notes::{Actor, Evidence, Note, Origin, key};

/// How many of the latest lessons with a word in common are compared, which keeps grouping linear.
const COMPARED_PER_WORD: usize = 50;
const DAYS_TO_PATTERN: usize = 3;
/// More than a note keeps, since some may be the same line.
const EVIDENCE_OFFERED: usize = 50;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Lesson {
    pub id: NoteId,
    /// A heuristic that has recurred on three days is a pattern.
    pub tag: Tag,
    /// Its first wording.
    pub text: String,
    pub severity: Option<Severity>,
    pub dates: Vec<Day>,
    pub evidence: Vec<Evidence>,
    #[serde(skip)]
    pub(super) wording: Wording,
    #[serde(skip)]
    fullest_wording: Wording,
    /// The id that each of its wordings would give it. Which comes first depends on the days that were read.
    #[serde(skip)]
    ids: Vec<NoteId>,
}

impl Lesson {
    pub(super) fn is_named(&self, id: &str) -> bool {
        self.ids.iter().any(|own| own.eq_ignore_ascii_case(id.trim()))
    }

    /// A general rule must not join two that differ in what they add to it: promoting one would hide the other.
    fn takes(&self, tag: Tag, wording: &Wording) -> bool {
        (self.tag == Tag::Rule) == (tag == Tag::Rule) && (tag != Tag::Rule || self.fullest_wording.is_like(wording))
    }

    pub(super) fn note(&self, section: Section, topic: &str, by: Actor) -> Note {
        let newest = &self.evidence[self.evidence.len().saturating_sub(EVIDENCE_OFFERED)..];
        Note { id: self.id.clone(), ..Note::new(section, topic, self.text.clone(), by) }.with_evidence(newest.to_vec())
    }
}

/// Every lesson of the days from `since` to today, and the errors of days that could not be read.
pub fn all(pad: &Pad, since: Option<Day>) -> Result<(Vec<Lesson>, Vec<anyhow::Error>)> {
    let today = pad.today()?;
    let (mut lessons, mut errors): (Vec<Lesson>, _) = (Vec::new(), Vec::new());
    let mut wordings = Wordings::default();
    for day in pad.list()?.days.into_iter().filter(|day| *day <= today && Some(*day) >= since) {
        let Some(page) = pad.page(day).map_err(|error| errors.push(error)).ok() else { continue };
        if candidate::find(page.text()).is_empty() {
            continue;
        }
        let (text, first_line) = (secrets::mask(page.text()), page.first_line());
        // An example line in the template is on every day, and teaches nothing.
        for (index, line, found) in
            candidate::find(&text).into_iter().filter(|(_, line, _)| pad.is_beyond_template(line))
        {
            let wording = Wording::of(&found.text);
            let alike = wordings.like(&wording, COMPARED_PER_WORD);
            let position =
                alike.filter(|&known| lessons[known].takes(found.tag, &wording)).min().unwrap_or(lessons.len());
            let id = NoteId::derived(&format!("{} {}", found.tag == Tag::Rule, key(&found.text)));
            if position == lessons.len() {
                wordings.add(wording.clone());
                lessons.push(Lesson {
                    id: id.clone(),
                    tag: found.tag,
                    text: found.text,
                    severity: None,
                    dates: Vec::new(),
                    evidence: Vec::new(),
                    wording: wording.clone(),
                    fullest_wording: wording.clone(),
                    ids: Vec::new(),
                });
            }
            let lesson = &mut lessons[position];
            lesson.ids.push(id);
            if wording.is_fuller_than(&lesson.fullest_wording) {
                lesson.fullest_wording = wording;
            }
            if lesson.dates.last() != Some(&day) {
                lesson.dates.push(day);
            }
            let recurred = if lesson.dates.len() >= DAYS_TO_PATTERN { Tag::Pattern } else { Tag::Heuristic };
            (lesson.tag, lesson.severity) =
                (lesson.tag.max(found.tag).max(recurred), lesson.severity.max(found.severity));
            lesson.evidence.push(Evidence {
                date: day,
                source: Origin::Lines(vec![Citation::line(day, first_line + index)]),
                quote: line.into(),
            });
        }
    }
    Ok((lessons, errors))
}
