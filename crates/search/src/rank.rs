//! How well each line answers a query.
//!
//! FTS5 says which lines hold a term, and BM25 is worked out here. Its own `bm25()` would need each line's
//! neighbours as further columns: five times the index, and a lookup for every matching row.

use std::ops::Range;

use anyhow::Result;

use crate::index::Index;
use crate::index::catalog::{Place, Shape};
use crate::query::Query;

/// BM25's k1 and b. A long line is rarely a padded one, so length counts less than for documents.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.4;

/// What a word is worth to the lines after and before its own, and to those under its heading.
const AFTER: [f32; 2] = [0.4, 0.3];
const BEFORE: [f32; 2] = [0.2, 0.15];
const UNDER_HEADING: f32 = 0.4;
/// What a line that asks hands on to the next, which answers.
const TO_ANSWER: f32 = 0.2;

// These are added to the line's own BM25, of which the best is 1.
const WHOLE_ENTRY: f32 = 0.3;
const EVERY_TERM: f32 = 0.5;
const IN_ORDER: f32 = 0.7;
const NAMED_DAY: f32 = 0.8;
const MEANING: f32 = 0.6;
/// More than all the others together.
pub const EXACT: f32 = 5.0;

/// What one term is worth to a line.
#[derive(Clone, Copy, Default)]
struct Share {
    weight: f32,
    is_holder: bool,
}

/// Tells `found` the score of each line that is a hit, among the entries that are `wanted`.
/// `similar` has the lines that are close in meaning, each from 0 to 1.
pub fn scores(
    index: &Index,
    query: &Query,
    wanted: &[bool],
    similar: &[(Place, f32)],
    mut found: impl FnMut(Place, f32),
) -> Result<()> {
    let catalog = &index.catalog;
    let mut line_scores = vec![0.0; catalog.shapes.len()];
    // How many terms each line or its heading holds.
    let mut terms_held = vec![0u8; catalog.shapes.len()];
    let mut entry_scores = vec![0.0; catalog.entries.len()];
    let words: u64 = catalog.shapes.iter().map(|shape| u64::from(shape.words())).sum();
    let mean_words = words as f32 / line_scores.len() as f32;
    let mut found_terms = 0;
    for term in &query.terms {
        let holds = index.holding(term)?;
        let count = |lines: &Range<usize>| holds[lines.clone()].iter().filter(|&&holds| holds).count();
        let holders: Vec<usize> = catalog.entries.iter().map(|entry| count(&entry.lines)).collect();
        let holding_entries = || holders.iter().enumerate().filter(|&(_, &count)| count > 0);
        found_terms += u8::from(holding_entries().next().is_some());
        let line_rarity = rarity(holders.iter().sum(), line_scores.len());
        let entry_rarity = rarity(holding_entries().count(), entry_scores.len());
        for (entry, &count) in holding_entries() {
            let lines = &catalog.entries[entry].lines;
            let shares = shares(&catalog.shapes[lines.clone()], &holds[lines.clone()], mean_words);
            for (line, share) in lines.clone().zip(shares) {
                line_scores[line] += line_rarity * saturated(share.weight);
                terms_held[line] += u8::from(share.is_holder);
            }
            // Not scaled by length, or the same line on two days would never tie.
            entry_scores[entry] += entry_rarity * saturated(count as f32);
        }
    }

    let bonuses = bonuses(index, query, similar)?;
    let best = |scores: &[f32]| scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let (best_line, best_entry) = (best(&line_scores), best(&entry_scores));
    for (number, entry) in catalog.entries.iter().enumerate().filter(|(number, _)| wanted[*number]) {
        let is_named = entry.day.is_some_and(|day| query.periods.iter().any(|period| period.holds(day)));
        let is_listed = is_named && query.is_only_dates;
        let named = if is_listed {
            EXACT
        } else if is_named {
            NAMED_DAY
        } else {
            0.0
        };
        let shared = named + WHOLE_ENTRY * entry_scores[number] / best_entry;
        for line in entry.lines.clone() {
            let (score, terms, bonus) = (line_scores[line], terms_held[line], bonuses[line]);
            // The answer to a question may lie beside its words. Whoever types keywords wants to see them.
            if terms > 0 || bonus > 0.0 || is_listed || (query.is_question && score > 0.0) {
                let complete = if terms > 0 && terms == found_terms { EVERY_TERM } else { 0.0 };
                found(Place { entry: number, line }, score / best_line + bonus + complete + shared);
            }
        }
    }
    Ok(())
}

/// What each line gets for holding a phrase, or for being close in meaning.
fn bonuses(index: &Index, query: &Query, similar: &[(Place, f32)]) -> Result<Vec<f32>> {
    let mut bonuses = vec![0.0; index.catalog.shapes.len()];
    let exact = query.exact.iter().map(|exact| (&exact.term, EXACT));
    for (term, bonus) in exact.chain(query.phrase.iter().map(|phrase| (phrase, IN_ORDER))) {
        bonuses.iter_mut().zip(index.holding(term)?).filter(|&(_, holds)| holds).for_each(|(sum, _)| *sum += bonus);
    }
    for &(place, similarity) in similar {
        bonuses[place.line] += MEANING * similarity;
        let lines = &index.catalog.entries[place.entry].lines;
        let beside = [(place.line + 1, AFTER[1]), (place.line.wrapping_sub(1), BEFORE[1])];
        for (line, share) in beside.into_iter().filter(|(line, _)| query.is_question && lines.contains(line)) {
            bonuses[line] += MEANING * similarity * share;
        }
    }
    Ok(bonuses)
}

/// What a term is worth to each line of an entry, given which of them hold it.
fn shares(shapes: &[Shape], holds: &[bool], mean_words: f32) -> Vec<Share> {
    let mut shares = vec![Share::default(); shapes.len()];
    let mut give = |line: usize, weight: f32, is_holder: bool| {
        shares[line].weight += weight;
        shares[line].is_holder |= is_holder;
    };
    for line in (0..shapes.len()).filter(|&line| holds[line]) {
        let shape = shapes[line];
        let weight = 1.0 / (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f32::from(shape.words()) / mean_words);
        let is_text = |other: &usize| !shapes[*other].is_heading();
        let after = (line + 1..shapes.len()).take_while(is_text);
        if shape.is_heading() {
            give(line, weight, true);
            after.for_each(|other| give(other, UNDER_HEADING, true));
            continue;
        }
        let handed = if shape.is_question() { TO_ANSWER } else { 0.0 };
        give(line, weight * (1.0 - handed), true);
        let after = after.zip([AFTER[0] + handed, AFTER[1]]);
        let before = (0..line).rev().take_while(is_text).zip(BEFORE);
        after.chain(before).for_each(|(other, share)| give(other, weight * share, false));
    }
    shares
}

fn rarity(holders: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (holders as f32 + 0.5)).ln()
}

fn saturated(weight: f32) -> f32 {
    weight * (SATURATION + 1.0) / (weight + SATURATION)
}
