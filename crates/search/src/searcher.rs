//! From a request to its hits.

use std::cmp::{Ordering, Reverse};
use std::panic::resume_unwind;
use std::thread;

use anyhow::{Error, Result};
use scratchpad_core::Pad;

use crate::index::catalog::{Catalog, Place};
use crate::index::{Folder, Index};
use crate::query::Query;
use crate::semantic::Model;
use crate::survey::{Sighting, survey};
use crate::{Hit, Request, rank, reference};

/// How many lines beyond the limit are read to see which spell an id or phrase as it was typed.
const SPELLING_CANDIDATES: usize = 100;

const KEYWORDS_ONLY: &str = "searched by keyword only";

#[derive(Debug, Default)]
pub struct Results {
    /// Best first.
    pub hits: Vec<Hit>,
    /// What was not searched, and why.
    pub warnings: Vec<Error>,
}

/// A process that searches more than once keeps one, and with it the embedding model.
#[derive(Default)]
pub struct Searcher {
    model: Option<Model>,
}

impl Searcher {
    pub fn search(&mut self, pad: &Pad, request: &Request) -> Result<Results> {
        request.check()?;
        let query = Query::parse(&request.query, pad.today()?);
        let mut warnings = Vec::new();
        let model = self.model(pad, &query).unwrap_or_else(|error| {
            warnings.push(error.context(KEYWORDS_ONLY));
            None
        });
        let search = Search { pad, request, query, model };
        // Looking at every file takes as long as the query, and seldom finds a change: do both at once.
        let (files, early) = thread::scope(|scope| {
            let files = scope.spawn(|| survey(pad, &mut warnings));
            let early = search.as_indexed();
            (files.join().unwrap_or_else(|panic| resume_unwind(panic)), early)
        });
        let files = files?;
        let mut results = match early {
            Some((results, catalog)) if catalog.is_current(&files) => results,
            None if files.is_empty() && !Folder::exists(pad) => Results::default(),
            _ => search.caught_up(&files)?,
        };
        results.warnings.append(&mut warnings);
        Ok(results)
    }

    /// Loaded by the first query that has a use for it, and again if the config names another.
    fn model(&mut self, pad: &Pad, query: &Query) -> Result<Option<&Model>> {
        if !pad.config.memory.semantic || query.terms.is_empty() || query.is_only_dates {
            return Ok(None);
        }
        let model = self.model.take().filter(|model| model.is_named_by(pad));
        Ok(Some(self.model.insert(model.map_or_else(|| Model::load(pad), Ok)?)))
    }
}

struct Search<'a> {
    pad: &'a Pad,
    request: &'a Request,
    query: Query,
    model: Option<&'a Model>,
}

impl Search<'_> {
    /// The answer of the index as it stands, with what it holds. Not with a model, which would embed stale lines.
    fn as_indexed(&self) -> Option<(Results, Catalog)> {
        if self.model.is_some() || !Folder::exists(self.pad) {
            return None;
        }
        // A failure is met again, and reported, by `caught_up`.
        let folder = Folder::lock(self.pad).ok()?;
        Index::work(&folder, |index| Ok((self.answer(None, index)?, std::mem::take(&mut index.catalog)))).ok()
    }

    fn caught_up(&self, files: &[Sighting]) -> Result<Results> {
        let answer = |folder: Option<&Folder>, index: &mut Index| {
            let unread = index.catch_up(self.pad, files, &mut |_, _, _| {})?;
            let mut results = self.answer(folder, index)?;
            results.warnings.extend(unread);
            Ok(results)
        };
        let indexed =
            Folder::lock(self.pad).and_then(|folder| Index::work(&folder, |index| answer(Some(&folder), index)));
        indexed.or_else(|error| {
            let mut results = answer(None, &mut Index::in_memory()?)?;
            results.warnings.push(error.context("searched without the index, which is slower"));
            Ok(results)
        })
    }

    /// The vectors are in `folder`.
    fn answer(&self, folder: Option<&Folder>, index: &Index) -> Result<Results> {
        let Self { pad, request, query, model } = self;
        let entries = index.catalog.entries.iter();
        let wanted: Vec<bool> = entries.map(|entry| request.admits(entry.source, entry.day)).collect();
        let mut warnings = Vec::new();
        let similar = model.zip(folder).map(|(model, folder)| model.similar(folder, index, &query.sought, &wanted));
        let similar = similar.and_then(|found| found.map_err(|error| warnings.push(error.context(KEYWORDS_ONLY))).ok());
        let scores = best_scores(index, query, &wanted, &similar.unwrap_or_default(), request.limit)?;
        Ok(Results {
            hits: scores.into_iter().map(|scored| hit(pad, index, query, scored)).collect::<Result<_>>()?,
            warnings,
        })
    }
}

fn best_scores(
    index: &Index,
    query: &Query,
    wanted: &[bool],
    similar: &[(Place, f32)],
    limit: usize,
) -> Result<Vec<(Place, f32)>> {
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
    rank::scores(index, query, wanted, similar, |place, score| {
        scores.push((place, score));
        prune(&mut scores, candidates.max(1000));
    })?;
    prune(&mut scores, 0);
    for (place, score) in scores.iter_mut().filter(|(_, score)| *score >= rank::EXACT) {
        let text = index.line(*place)?.text;
        *score += rank::EXACT * query.exact.iter().filter(|exact| exact.is_spelled_in(&text)).count() as f32;
    }
    scores.sort_unstable_by(order);
    scores.truncate(limit);
    Ok(scores)
}

fn hit(pad: &Pad, index: &Index, query: &Query, (place, score): (Place, f32)) -> Result<Hit> {
    let (entry, line) = (&index.catalog.entries[place.entry], index.line(place)?);
    Ok(Hit {
        source: entry.source,
        path: pad.config.dir.join(&line.path),
        date: entry.day,
        line: line.number,
        heading: line.heading,
        highlights: query.highlights(&line.text),
        text: line.text,
        score,
        reference: reference::to_line(entry.source, entry.day, &line.path, usize::try_from(line.number)?),
    })
}
