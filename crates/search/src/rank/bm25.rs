//! BM25, of each line with those around it, and of each entry as a whole.
//!
//! FTS5's own `bm25()` would need each line's neighbours as further columns: five times the index, and a lookup for
//! every matching row.

use super::{LineSet, Weights};
use crate::index::catalog::{Catalog, Listed, Shape};

/// A few entries say little about how a word is spread, so this many that hold it once are counted in.
const PRIOR_ENTRIES: f32 = 5.0;

pub struct WordScores {
    /// The best is 1.
    pub lines: Vec<f32>,
    /// The best is 1.
    pub entries: Vec<f32>,
    /// How many terms each line or its heading holds.
    pub terms_held: Vec<u8>,
    /// How many terms are in any line.
    pub terms_found: u8,
}

impl WordScores {
    pub fn new(catalog: &Catalog, terms: &[LineSet], weights: &Weights) -> Self {
        let (line_count, entry_count) = (catalog.shapes.len(), catalog.entries.len());
        let mut scores = Self {
            lines: vec![0.0; line_count],
            entries: vec![0.0; entry_count],
            terms_held: vec![0; line_count],
            terms_found: 0,
        };
        let mean_words = words_in(&catalog.shapes) / line_count as f32;
        let entry_scales = entry_scales(catalog, weights);
        let mut shares = Vec::new();
        for holders in terms.iter().filter(|holders| !holders.is_clear()) {
            scores.terms_found += 1;
            let counts: Vec<usize> =
                catalog.entries.iter().map(|entry| holders.count_ones(entry.lines.clone())).collect();
            let (line_worth, entry_worth) = worth(&counts, line_count, weights);
            for (number, entry) in catalog.entries.iter().enumerate().filter(|(number, _)| counts[*number] > 0) {
                share_out(catalog, entry, holders, mean_words, weights, &mut shares);
                for (line, share) in entry.lines.clone().zip(&shares) {
                    scores.lines[line] += line_worth * saturated(share.weight, weights.line_saturation);
                    scores.terms_held[line] += u8::from(share.is_holder);
                }
                scores.entries[number] +=
                    entry_worth * saturated(counts[number] as f32 * entry_scales[number], weights.entry_saturation);
            }
        }
        scale_to_one(&mut scores.lines);
        scale_to_one(&mut scores.entries);
        scores
    }
}

/// What a term is worth to a line and to an entry, given how many lines of each entry hold it.
fn worth(counts: &[usize], line_count: usize, weights: &Weights) -> (f32, f32) {
    let lines: usize = counts.iter().sum();
    let entries = counts.iter().filter(|&&count| count > 0).count();
    let entry_rarity = rarity(entries, counts.len());
    // A subject comes up again and again where it comes up at all. "Thanks" and "actually" are spread thin.
    let burstiness = ((lines as f32 + PRIOR_ENTRIES) / (entries as f32 + PRIOR_ENTRIES)).sqrt();
    let line_worth = rarity(lines, line_count) * (entry_rarity * burstiness).powf(weights.subject_words);
    (line_worth, entry_rarity * burstiness.powf(weights.subject_words))
}

/// What a word counts in each entry: less in a long conversation, which holds most words by chance.
fn entry_scales(catalog: &Catalog, weights: &Weights) -> Vec<f32> {
    let words = |entry: &Listed| words_in(&catalog.shapes[entry.lines.clone()]);
    let conversations = || catalog.entries.iter().filter(|entry| entry.is_conversation());
    let mean_words = conversations().map(words).sum::<f32>() / conversations().count() as f32;
    let scale = |entry: &Listed| {
        if entry.is_conversation() { length_scale(words(entry) / mean_words, weights.conversation_length) } else { 1.0 }
    };
    catalog.entries.iter().map(scale).collect()
}

/// What one term is worth to a line.
#[derive(Clone, Copy, Default)]
struct Share {
    weight: f32,
    is_holder: bool,
}

/// Fills `shares` with what a term is worth to each line of `entry`, given the lines that hold it.
fn share_out(
    catalog: &Catalog,
    entry: &Listed,
    holders: &LineSet,
    mean_words: f32,
    weights: &Weights,
    shares: &mut Vec<Share>,
) {
    let shapes = &catalog.shapes[entry.lines.clone()];
    shares.clear();
    shares.resize(shapes.len(), Share::default());
    let is_text = |line: &usize| !shapes[*line].is_heading();
    for (line, shape) in shapes.iter().enumerate() {
        if !holders.contains(entry.lines.start + line) {
            continue;
        }
        shares[line].is_holder = true;
        let weight = length_scale(f32::from(shape.words()) / mean_words, weights.line_length);
        let after = (line + 1..shapes.len()).take_while(is_text);
        if shape.is_heading() {
            shares[line].weight += weights.under_heading;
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
}

fn words_in(shapes: &[Shape]) -> f32 {
    shapes.iter().map(|shape| u64::from(shape.words())).sum::<u64>() as f32
}

fn scale_to_one(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    scores.iter_mut().for_each(|score| *score /= best);
}

fn length_scale(relative_length: f32, weight: f32) -> f32 {
    1.0 / (1.0 - weight + weight * relative_length)
}

fn rarity(holders: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (holders as f32 + 0.5)).ln()
}

fn saturated(weight: f32, saturation: f32) -> f32 {
    weight * (saturation + 1.0) / (weight + saturation)
}
