//! The best few lines, each once and in their final order.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;

use anyhow::Result;
use scratchpad_core::Day;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::text::markdown::item;

use crate::index::catalog::{Catalog, Place};
use crate::index::{Index, StoredLine};
use crate::query::Query;
use crate::rank::{self, LineSet, Postings, Weights};
use crate::{Source, reference};

/// How many lines beyond the limit are read to see which spell an id or phrase as it was typed.
const SPELLING_CANDIDATES: usize = 100;
/// How many more are read, beyond twice the limit, in place of summaries that only repeat a line.
const SPARE_CANDIDATES: usize = 10;

pub struct Candidate {
    pub place: Place,
    pub score: f32,
    pub line: StoredLine,
}

/// The best of the `wanted` lines, best first, and how many of those lines are hits.
pub fn shortlist(
    index: &Index,
    query: &Query,
    postings: &Postings,
    wanted: &LineSet,
    limit: usize,
) -> Result<(Vec<Candidate>, usize)> {
    let catalog = &index.catalog;
    let weights = Weights::for_length(query.length);
    let spare = if query.exact.is_empty() { SPARE_CANDIDATES } else { SPELLING_CANDIDATES };
    let most = limit.saturating_mul(2).saturating_add(spare);
    // It keeps the best, and gives the score of the next: no lower one can be among them.
    let prune = |scores: &mut Vec<(Place, f32)>| {
        let (_, &mut (_, next), _) = scores.select_nth_unstable_by(most, |left, right| order(catalog, *left, *right));
        scores.truncate(most);
        next
    };
    let (mut scores, mut total, mut lowest) = (Vec::new(), 0, f32::MIN);
    // Every line may be a hit, so the worse ones go as they come.
    rank::scores(catalog, query, postings, &weights, |place, score| {
        if !wanted.contains(place.line) {
            return;
        }
        total += 1;
        if score >= lowest {
            scores.push((place, score));
        }
        if scores.len() > most.saturating_mul(3) {
            lowest = prune(&mut scores);
        }
    });
    if scores.len() > most {
        prune(&mut scores);
    }

    let mut candidates = Vec::new();
    for (place, score) in scores {
        let line = index.line(place)?;
        let spelled = query.exact.iter().filter(|exact| exact.is_spelled_in(&line.text)).count();
        candidates.push(Candidate { place, score: score + weights.exact * spelled as f32, line });
    }
    let sort = |candidates: &mut [Candidate]| {
        candidates.sort_unstable_by(|left, right| order(catalog, (left.place, left.score), (right.place, right.score)));
    };
    sort(&mut candidates);
    let mut candidates = without_repeats(catalog, query, candidates);
    sort(&mut candidates);
    candidates.truncate(limit);
    Ok((candidates, total))
}

fn order(catalog: &Catalog, left: (Place, f32), right: (Place, f32)) -> Ordering {
    let tie_breaker = |place: Place| {
        let entry = &catalog.entries[place.entry];
        (Reverse(entry.day), entry.source, place.line)
    };
    right.1.total_cmp(&left.1).then_with(|| tie_breaker(left.0).cmp(&tie_breaker(right.0)))
}

/// A summary's line gives its place to the best line that it rests on, unless it has words of the query that this lacks.
fn without_repeats(catalog: &Catalog, query: &Query, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let entry = |candidate: &Candidate| &catalog.entries[candidate.place.entry];
    let (summaries, mut kept): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| entry(candidate).source == Source::Weeks);
    let mut originals: HashMap<Day, Vec<(usize, Citation)>> = HashMap::new();
    for (at, original) in kept.iter().enumerate() {
        let (entry, line) = (entry(original), &original.line);
        if let Some(citation) = reference::citation(entry.source, entry.day, &line.path, line.number as usize) {
            originals.entry(citation.day).or_default().push((at, citation));
        }
    }
    for summary in summaries {
        let of_its_day = entry(&summary).day.and_then(|day| originals.get(&day));
        let repeated = Cited::parse(&summary.line.text).and_then(|cited| {
            of_its_day?.iter().find(|(at, citation)| repeats(query, &cited, citation, &kept[*at].line))
        });
        match repeated {
            Some(&(at, _)) => kept[at].score = kept[at].score.max(summary.score),
            None => kept.push(summary),
        }
    }
    kept
}

fn repeats(query: &Query, summary: &Cited, place: &Citation, line: &StoredLine) -> bool {
    let cites = |cited: &Citation| cited.machine == place.machine && (cited.first..=cited.last).contains(&place.first);
    // An edit may have moved the line since it was cited.
    let quotes = || summary.text.ends_with(item::item_words(&line.text).unwrap_or(&line.text));
    if !summary.citations.iter().any(cites) && !quotes() {
        return false;
    }
    let above = [line.heading.as_deref(), line.project.as_ref().map(|project| project.name())];
    let said = above.into_iter().flatten().chain([line.text.as_str()]).collect::<Vec<_>>().join(" ");
    query.held_by(&summary.text).is_subset(&query.held_by(&said))
}
