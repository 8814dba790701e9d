//! What a model may propose about the notes, and the checks that a proposal must pass.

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
use crate::notes::{Evidence, Note, Origin};

const MOST_PROPOSALS: usize = 8;

pub const INSTRUCTIONS: &str = "\
You also curate the person's lasting notes. Add \"notes\": [] to the JSON, and leave it empty for no change, as on most days.
Propose only what will still be true and useful in a month, never the day's events or tasks:
{\"action\": \"add\", \"ids\": [], \"lines\": [3], \"quote\": \"…\", \"section\": \"people\", \"text\": \"…\", \"topic\": \"\"}
- action: add; rewrite one note that the day corrects; merge notes that say the same; stale for one that no longer holds; \
drop for junk. ids names those notes. Never add what a note already says in other words.
- lines, quote, text: as above. For stale and drop, text is the reason. A commitment's text has its date, if the lines give one.
- section: about, preferences, people, working-on, rules or commitments for the few essentials; for details \
knowledge/projects, /people, /preferences, /technical or /decisions, with the person, project or subject as topic.";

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
    pub evidence: Evidence,
    /// The whole of the lines that it cites.
    pub cited: String,
}

pub fn schema() -> Value {
    let proposal = json!({
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["add", "rewrite", "merge", "stale", "drop"]},
            "ids": {"type": "array", "items": {"type": "string"}},
            "lines": {"type": "array", "items": {"type": "integer"}, "minItems": 1, "maxItems": guard::MOST_LINES},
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
    pub fn check_all(replies: Vec<Self>, sent: &Excerpt, present: &Present) -> Result<Vec<Proposal>, Objection> {
        if replies.len() > MOST_PROPOSALS {
            return Err(Objection::new("the reply has too many proposals"));
        }
        let check = |(number, reply): (usize, Self)| {
            reply.check(sent, present).map_err(|objection| objection.at("proposal", number))
        };
        (1..).zip(replies).map(check).collect()
    }

    fn check(mut self, sent: &Excerpt, present: &Present) -> Result<Proposal, Objection> {
        let mut named = std::collections::HashSet::new();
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
                let topic = Project::named(&note.topic).filter(|_| is_filed_by_project(note.section));
                topic.is_some_and(|topic| topic != **project && sent.projects().contains(&topic))
            };
            if targets.iter().any(is_anothers) {
                return Err(Objection::new("a proposal changes one project's note with the lines of another"));
            }
            if is_filed_by_project(section) {
                self.topic = project.name().into();
            }
        }
        // A rewritten note keeps the paths and ids that it already had.
        let known: Vec<&str> = targets.iter().map(|note| note.text.as_str()).collect();
        let statement = self.claim.check_beside(sent, &known)?;
        let cited = sent.lines.iter().filter(|line| self.claim.lines.contains(&line.number)).map(|line| line.text);
        Ok(Proposal {
            action: self.action,
            section,
            topic: if section.is_fact() { String::new() } else { self.topic },
            text: statement.text,
            evidence: Evidence {
                date: sent.day,
                source: Origin::Lines(statement.citations),
                quote: single_spaced(&self.claim.quote),
            },
            cited: single_spaced(&cited.collect::<Vec<_>>().join(" ")),
            targets,
        })
    }
}

/// People and preferences keep their own topics, whichever project's line mentions them.
fn is_filed_by_project(section: Section) -> bool {
    matches!(section, Section::KnownProjects | Section::KnownTechnical | Section::KnownDecisions)
}
