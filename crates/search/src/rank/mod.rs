//! How well each line answers a query: a pure function of postings and weights.
//!
//! FTS5 says which lines hold a term, and BM25 is worked out here. Its own `bm25()` would need each line's
//! neighbours as further columns: five times the index, and a lookup for every matching row.

#[cfg(test)]
mod tests;
mod weights;

use fixedbitset::FixedBitSet;

pub use self::weights::Weights;
use crate::index::catalog::{Catalog, Listed, Place, Shape};
use crate::query::Query;

/// A bit for each line of the catalog. A list of places would be megabytes for a common word.
pub type LineSet = FixedBitSet;

/// Which lines hold each part of a query.
#[derive(Default)]
pub struct Postings {
    /// One for each of [`Query::terms`].
    pub terms: Vec<LineSet>,
    /// One for each of [`Query::exact`].
    pub exact: Vec<LineSet>,
    pub phrase: LineSet,
    /// The lines that are close in meaning, each from 0 to 1.
    pub similar: Vec<(Place, f32)>,
}

/// Tells `found` the score of each line that is a hit.
pub fn scores(
    catalog: &Catalog,
    query: &Query,
    postings: &Postings,
    weights: &Weights,
    mut found: impl FnMut(Place, f32),
) {
    let words = WordScores::new(catalog, &postings.terms, weights);
    let bonuses = bonuses(catalog, query, postings, weights);
    let (best_line, best_entry) = (best(&words.lines), best(&words.entries));
    for (number, entry) in catalog.entries.iter().enumerate() {
        let is_named = entry.day.is_some_and(|day| query.periods.iter().any(|period| period.holds(day)));
        let is_listed = is_named && query.is_only_dates;
        let mut shared = weights.whole_entry * words.entries[number] / best_entry;
        if is_listed {
            shared += weights.exact;
        } else if is_named {
            shared += weights.named_day;
        }
        for line in entry.lines.clone() {
            let (score, terms, bonus) = (words.lines[line], words.terms_held[line], bonuses[line]);
            // The answer to a question may lie beside its words. Whoever types keywords wants to see them.
            if terms > 0 || bonus > 0.0 || is_listed || (query.is_question && score > 0.0) {
                let complete = if terms > 0 && terms == words.terms_found { weights.every_term } else { 0.0 };
                found(Place { entry: number, line }, score / best_line + bonus + complete + shared);
            }
        }
    }
}

/// BM25, of each line and of each entry.
struct WordScores {
    lines: Vec<f32>,
    entries: Vec<f32>,
    /// How many terms each line or its heading holds.
    terms_held: Vec<u8>,
    /// How many terms are in any line.
    terms_found: u8,
}

impl WordScores {
    fn new(catalog: &Catalog, terms: &[LineSet], weights: &Weights) -> Self {
        let (line_count, entry_count) = (catalog.shapes.len(), catalog.entries.len());
        let mut scores = Self {
            lines: vec![0.0; line_count],
            entries: vec![0.0; entry_count],
            terms_held: vec![0; line_count],
            terms_found: 0,
        };
        let words: u64 = catalog.shapes.iter().map(|shape| u64::from(shape.words())).sum();
        let mean_words = words as f32 / line_count as f32;
        for holders in terms.iter().filter(|holders| !holders.is_clear()) {
            scores.terms_found += 1;
            let counts: Vec<usize> =
                catalog.entries.iter().map(|entry| holders.count_ones(entry.lines.clone())).collect();
            let line_rarity = rarity(counts.iter().sum(), line_count);
            let entry_rarity = rarity(counts.iter().filter(|&&count| count > 0).count(), entry_count);
            for (number, entry) in catalog.entries.iter().enumerate().filter(|(number, _)| counts[*number] > 0) {
                for (line, share) in entry.lines.clone().zip(shares(catalog, entry, holders, mean_words, weights)) {
                    scores.lines[line] += line_rarity * saturated(share.weight, weights);
                    scores.terms_held[line] += u8::from(share.is_holder);
                }
                // Not scaled by length, or the same line on two days would never tie.
                scores.entries[number] += entry_rarity * saturated(counts[number] as f32, weights);
            }
        }
        scores
    }
}

/// What each line gets for holding a phrase, or for being close in meaning.
fn bonuses(catalog: &Catalog, query: &Query, postings: &Postings, weights: &Weights) -> Vec<f32> {
    let mut bonuses = vec![0.0; catalog.shapes.len()];
    for line in postings.exact.iter().flat_map(LineSet::ones) {
        bonuses[line] += weights.exact;
    }
    for line in postings.phrase.ones() {
        bonuses[line] += weights.in_order;
    }
    for &(place, similarity) in &postings.similar {
        bonuses[place.line] += weights.meaning * similarity;
        for (line, share) in [(place.line + 1, weights.after[1]), (place.line.wrapping_sub(1), weights.before[1])] {
            if query.is_question && catalog.entries[place.entry].lines.contains(&line) {
                bonuses[line] += weights.meaning * similarity * share;
            }
        }
    }
    bonuses
}

/// What one term is worth to a line.
#[derive(Clone, Copy, Default)]
struct Share {
    weight: f32,
    is_holder: bool,
}

/// What a term is worth to each line of `entry`, given the lines that hold it.
fn shares(catalog: &Catalog, entry: &Listed, holders: &LineSet, mean_words: f32, weights: &Weights) -> Vec<Share> {
    let shapes: &[Shape] = &catalog.shapes[entry.lines.clone()];
    let mut shares = vec![Share::default(); shapes.len()];
    let is_text = |line: &usize| !shapes[*line].is_heading();
    for (line, shape) in shapes.iter().enumerate() {
        if !holders.contains(entry.lines.start + line) {
            continue;
        }
        shares[line].is_holder = true;
        let weight = 1.0 / (1.0 - weights.line_length + weights.line_length * f32::from(shape.words()) / mean_words);
        let after = (line + 1..shapes.len()).take_while(is_text);
        if shape.is_heading() {
            shares[line].weight += weight;
            for other in after {
                shares[other].weight += weights.under_heading;
                shares[other].is_holder = true;
            }
            continue;
        }
        let handed = if shape.is_question() { weights.to_answer } else { 0.0 };
        shares[line].weight += weight * (1.0 - handed);
        for (other, share) in after.zip([weights.after[0] + handed, weights.after[1]]) {
            shares[other].weight += weight * share;
        }
        for (other, share) in (0..line).rev().take_while(is_text).zip(weights.before) {
            shares[other].weight += weight * share;
        }
    }
    shares
}

fn best(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max)
}

fn rarity(holders: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (holders as f32 + 0.5)).ln()
}

fn saturated(weight: f32, weights: &Weights) -> f32 {
    weight * (weights.saturation + 1.0) / (weight + weights.saturation)
}
