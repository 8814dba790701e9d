//! The best few lines, in their final order.

use std::cmp::{Ordering, Reverse};

use anyhow::Result;

use crate::index::Index;
use crate::index::catalog::Place;
use crate::query::Query;
use crate::rank::{self, Postings, Weights};

/// How many lines beyond the limit are read to see which spell an id or phrase as it was typed.
const SPELLING_CANDIDATES: usize = 100;

/// Best first, each with its score. Only lines of the entries that are `wanted`.
pub fn shortlist(
    index: &Index,
    query: &Query,
    wanted: &[bool],
    postings: &Postings,
    limit: usize,
) -> Result<Vec<(Place, f32)>> {
    let weights = Weights::STANDARD;
    let entries = &index.catalog.entries;
    let tie_breaker = |place: Place| (Reverse(entries[place.entry].day), entries[place.entry].source, place.line);
    let order = |left: &(Place, f32), right: &(Place, f32)| -> Ordering {
        right.1.total_cmp(&left.1).then_with(|| tie_breaker(left.0).cmp(&tie_breaker(right.0)))
    };
    let candidates = limit.saturating_add(if query.exact.is_empty() { 0 } else { SPELLING_CANDIDATES });
    let prune = |scores: &mut Vec<(Place, f32)>, slack: usize| {
        if scores.len() > candidates.saturating_add(slack) {
            scores.select_nth_unstable_by(candidates, order);
            scores.truncate(candidates);
        }
    };
    let mut scores = Vec::new();
    // Every line may be a hit, so the worse ones go as they come.
    rank::scores(&index.catalog, query, postings, &weights, |place, score| {
        if wanted[place.entry] {
            scores.push((place, score));
            prune(&mut scores, candidates.max(1000));
        }
    });
    prune(&mut scores, 0);
    for (place, score) in scores.iter_mut().filter(|(_, score)| *score >= weights.exact) {
        let text = index.line(*place)?.text;
        *score += weights.exact * query.exact.iter().filter(|exact| exact.is_spelled_in(&text)).count() as f32;
    }
    scores.sort_unstable_by(order);
    scores.truncate(limit);
    Ok(scores)
}
