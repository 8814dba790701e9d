//! The summary and the changes to the notes that a model proposes and the guard lets through.
//! One call asks for both, so a day is sent once, and both share its retries.

use anyhow::Result;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::formats::week_file::summary::{Category, Summary, TOO_LONG, labelled, split_label};
use serde::Deserialize;

use super::{computed, prompt, ticks};
use crate::excerpt::{Chunks, Excerpt};
use crate::guard::{self, Claim, Objection};
use crate::model::{Failure, ModelClient, Patience};
use crate::night::{self, Present, Proposal};
use crate::notes::Note;
use crate::source::Source;

const MOST_LINES: usize = 12;
const FEWEST_LINES_PER_CHUNK: usize = 4;

#[derive(Deserialize)]
struct Reply {
    summary: Vec<Line>,
    #[serde(default)]
    notes: Vec<night::Reply>,
}

#[derive(Deserialize)]
struct Line {
    part: Category,
    #[serde(flatten)]
    claim: Claim,
}

pub fn summarise(
    source: &Source,
    chunks: &Chunks,
    notes: &[Note],
    client: &mut ModelClient,
    patience: Patience,
) -> Result<(Summary, Vec<Proposal>), Failure> {
    let most_lines = (MOST_LINES / chunks.excerpts.len().max(1)).max(FEWEST_LINES_PER_CHUNK);
    let mut summary = Summary::default();
    let mut proposals = Vec::new();
    for excerpt in &chunks.excerpts {
        // A small model fills whatever room it is given, even for three lines of notes.
        let present = Present::beside(&excerpt.to_string(), notes);
        let prompt = prompt::for_excerpt(excerpt, &present, most_lines.min(excerpt.lines.len()));
        let (lines, proposed) = client.ask(&prompt, patience, |reply| {
            let Reply { summary, notes } = guard::parse(reply)?;
            Ok((checked(summary, excerpt, source)?, night::Reply::check_all(notes, excerpt, &present)?))
        })?;
        summary.lines.extend(lines);
        proposals.extend(proposed);
    }
    if !chunks.left_out.is_empty() {
        summary.caveat =
            Some(Cited { text: TOO_LONG.into(), citations: computed::spans(chunks.left_out.iter().cloned()) });
    }
    ticks::reconcile(&mut summary, source);
    Ok((summary, proposals))
}

fn checked(summary: Vec<Line>, excerpt: &Excerpt, source: &Source) -> Result<Vec<(Category, Cited)>, Objection> {
    if !(1..=MOST_LINES).contains(&summary.len()) {
        return Err(Objection::new("the reply has no statement, or too many"));
    }
    let mut lines = Vec::new();
    for (number, Line { part, claim }) in (1..).zip(summary) {
        let mut statement = claim.check(excerpt).map_err(|objection| objection.at("statement", number))?;
        let projects = excerpt.projects_of(&claim.lines);
        let kept = if projects.len() > 1 {
            own_words(&statement, source)
        } else {
            statement.text = labelled(projects.first().copied(), without_labels(&statement.text));
            vec![(part, statement)]
        };
        for line in kept {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    Ok(lines)
}

/// The cited lines decide a statement's project, whatever the model says.
fn without_labels(mut text: &str) -> &str {
    while let Some((_, rest)) = split_label(text) {
        text = rest;
    }
    text
}

/// The lines that a statement cites, in their own words. One about two projects would carry each into the other's block.
fn own_words(statement: &Cited, source: &Source) -> Vec<(Category, Cited)> {
    let is_cited = |own: &Citation| {
        let overlaps = |cited: &Citation| cited.first <= own.last && own.first <= cited.last;
        statement.citations.iter().any(|cited| cited.machine == own.machine && overlaps(cited))
    };
    let candidates = source.documents.iter().flat_map(computed::candidates);
    let cited = candidates.filter(|candidate| candidate.line.citations.last().is_some_and(is_cited));
    cited.map(|candidate| (candidate.part, candidate.line)).collect()
}
