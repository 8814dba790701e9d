//! What a model may propose about the notes, and the checks that a proposal must pass.

use std::collections::HashSet;

use anyhow::Result;
use scratchpad_core::Project;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::text::phrase::single_spaced;
use scratchpad_core::text::secrets;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Present;
use crate::excerpt::Excerpt;
use crate::guard::{self, Claim, Objection};
use crate::notes::{Evidence, Note, Origin, Reason, key};

const MOST_PROPOSALS: usize = 8;

pub const INSTRUCTIONS: &str = "\
You also curate the person's lasting notes. Add \"notes\": [] to the JSON, and leave it empty for no change, as on most days.
Propose only what will still be true and useful in a month, never the day's events or tasks:
{\"action\": \"add\", \"ids\": [], \"lines\": [3], \"quote\": \"…\", \"section\": \"people\", \"text\": \"…\", \"topic\": \"\"}
- action: add; rewrite one note that the day corrects; merge notes that say the same; stale for one that no longer holds; \
drop for junk. ids names those notes. Never add what a note already says in other words.
- lines, quote, text: as above. For stale and drop, text is the reason. A commitment's text has its date, if the lines give one. \
A merge that no line bears on has no lines and an empty quote.
- section: about, preferences, people, working-on, rules or commitments for the few essentials. Agents are given these \
at the start of every conversation, a rule only once the person confirms it. For details use knowledge/projects, \
/people, /preferences, /technical or /decisions, with the person, project or subject as topic. Agents are given the \
topic's name, and look up the rest.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Rewrite,
    Merge,
    Stale,
    Drop,
}

/// A proposal as the model gives it.
#[derive(Deserialize)]
pub struct Reply {
    action: Action,
    #[serde(default)]
    ids: Vec<String>,
    #[serde(default)]
    section: String,
    #[serde(default)]
    topic: String,
    #[serde(flatten)]
    claim: Claim,
}

/// One that has passed the guard.
pub struct Proposal {
    pub action: Action,
    /// The notes that it is about, as the model saw them.
    pub targets: Vec<Note>,
    pub section: Section,
    pub topic: String,
    pub text: String,
    /// `None` for a merge that rests on the notes' own evidence.
    pub evidence: Option<Evidence>,
    /// The whole of the lines that it cites.
    pub cited: String,
}

impl Proposal {
    /// For a drop or a stale mark, the text is the reason.
    pub(super) fn reason(&self) -> Option<Reason> {
        if !matches!(self.action, Action::Drop | Action::Stale) {
            return None;
        }
        let note = self.targets.first()?;
        Some(Reason { note: note.id.clone(), text: self.text.clone(), evidence: self.evidence.clone()? })
    }
}

pub fn schema() -> Value {
    let proposal = json!({
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["add", "rewrite", "merge", "stale", "drop"]},
            "ids": {"type": "array", "items": {"type": "string"}},
            "lines": {"type": "array", "items": {"type": "integer"}, "maxItems": guard::MOST_LINES},
            "quote": {"type": "string"},
            "section": {"type": "string", "enum": Section::names()},
            "text": {"type": "string"},
            "topic": {"type": "string"},
        },
        "required": ["action", "ids", "lines", "quote", "section", "text", "topic"],
        "additionalProperties": false,
    });
    json!({"type": "array", "items": proposal, "maxItems": MOST_PROPOSALS})
}

impl Reply {
    /// One bad proposal throws out all.
    pub fn check_all(replies: Vec<Self>, sent: &Excerpt, present: &Present) -> Result<Vec<Proposal>, Vec<Objection>> {
        if replies.len() > MOST_PROPOSALS {
            return Err(vec![Objection::new("the reply has too many proposals")]);
        }
        let (mut proposals, mut objections) = (Vec::new(), Vec::new());
        for (number, reply) in (1..).zip(replies) {
            match reply.check(sent, present) {
                Ok(proposal) => proposals.push(proposal),
                Err(own) => objections.extend(own.into_iter().map(|objection| objection.at("proposal", number))),
            }
        }
        if objections.is_empty() { Ok(proposals) } else { Err(objections) }
    }

    fn check(mut self, sent: &Excerpt, present: &Present) -> Result<Proposal, Vec<Objection>> {
        let (section, targets) = self.place(sent, present).map_err(|objection| vec![objection])?;
        // A rewritten note keeps the paths, ids and dates that it already had.
        let known: Vec<&str> = targets.iter().map(|note| note.text.as_str()).collect();
        let (text, evidence) = if self.merges_notes_alone() {
            (self.claim.check_known_only(sent.day, &known)?, None)
        } else {
            let statement = self.claim.check_with_known(sent, &known)?;
            let (source, quote) = (Origin::Lines(statement.citations), single_spaced(&self.claim.quote));
            (statement.text, Some(Evidence { date: sent.day, source, quote }))
        };
        let cited = sent.lines.iter().filter(|line| self.claim.lines.contains(&line.number)).map(|line| line.text);
        Ok(Proposal {
            action: self.action,
            section,
            topic: if section.is_fact() { String::new() } else { self.topic },
            text,
            evidence,
            cited: single_spaced(&cited.collect::<Vec<_>>().join(" ")),
            targets,
        })
    }

    fn merges_notes_alone(&self) -> bool {
        self.action == Action::Merge && self.claim.lines.is_empty()
    }

    /// The section that it is for, and the notes that it names. A project's knowledge gets that project as its topic.
    fn place(&mut self, sent: &Excerpt, present: &Present) -> Result<(Section, Vec<Note>), Objection> {
        let mut named = HashSet::new();
        self.ids.retain(|id| named.insert(id.clone()));
        let targets: Option<Vec<Note>> = self.ids.iter().map(|id| present.note(id).cloned()).collect();
        let targets = targets.ok_or_else(|| Objection::new("a proposal names a note that was not shown"))?;
        let section = match (self.action, targets.as_slice()) {
            (Action::Add, []) => {
                self.section.parse().map_err(|_| Objection::new("a proposal names no known section"))?
            }
            (Action::Rewrite | Action::Stale | Action::Drop, [note]) | (Action::Merge, [note, _, ..]) => note.section,
            _ => return Err(Objection::new("add takes no ids, merge two or more, and the other actions one")),
        };
        // Elsewhere, a rule's words would reach agents without being confirmed.
        if targets.iter().any(|note| (note.section == Section::Rules) != (section == Section::Rules)) {
            return Err(Objection::new("a rule can only be merged with rules"));
        }
        if !secrets::find(&self.topic).is_empty() {
            return Err(Objection::new("a topic holds a credential"));
        }
        let projects = sent.projects_of(&self.claim.lines);
        if let (1, Some(project)) = (projects.len(), projects.first()) {
            let is_anothers = |note: &Note| {
                is_filed_by_project(note.section)
                    && Project::named(&note.topic)
                        .is_some_and(|topic| topic != **project && sent.projects().contains(&topic))
            };
            if targets.iter().any(is_anothers) {
                return Err(Objection::new("a proposal changes one project's note with the lines of another"));
            }
            if is_filed_by_project(section) {
                self.topic = project.name().into();
            }
        }
        let topics = targets.iter().filter(|note| is_filed_by_project(note.section)).map(|note| key(&note.topic));
        if self.merges_notes_alone() && topics.collect::<HashSet<_>>().len() > 1 {
            return Err(Objection::new("a merge of two topics' notes cites no line"));
        }
        Ok((section, targets))
    }
}

/// People and preferences keep their own topics, whichever project's line mentions them.
fn is_filed_by_project(section: Section) -> bool {
    matches!(section, Section::KnownProjects | Section::KnownTechnical | Section::KnownDecisions)
}
