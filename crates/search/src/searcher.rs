//! From a request to its hits.

use std::panic::resume_unwind;
use std::thread;

use anyhow::{Error, Result};
use scratchpad_core::Pad;

use crate::index::catalog::{Catalog, Place};
use crate::index::{Folder, Index};
use crate::query::Query;
use crate::semantic::Model;
use crate::shortlist::shortlist;
use crate::survey::{SurveyedFile, survey};
use crate::{Hit, Request, reference};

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
        let (files, folder, early) = thread::scope(|scope| {
            let files = scope.spawn(|| survey(pad, &mut warnings));
            let folder = Folder::exists(pad).then(|| Folder::lock(pad));
            let early = folder.iter().flatten().find_map(|folder| search.as_indexed(folder));
            (files.join().unwrap_or_else(|panic| resume_unwind(panic)), folder, early)
        });
        let files = files?;
        let mut results = match early.filter(|(_, catalog)| catalog.is_current(&files)) {
            Some((results, _)) => results,
            None if files.is_empty() && folder.is_none() => Results::default(),
            None => search.caught_up(folder.unwrap_or_else(|| Folder::lock(pad)), &files)?,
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
    fn as_indexed(&self, folder: &Folder) -> Option<(Results, Catalog)> {
        if self.model.is_some() {
            return None;
        }
        // A failure is met again, and reported, by `caught_up`.
        Index::work(folder, |index| Ok((self.answer(None, index)?, std::mem::take(&mut index.catalog)))).ok()
    }

    /// The answer once the index holds `files`. Without a usable `folder`, that is an index in memory.
    fn caught_up(&self, folder: Result<Folder>, files: &[SurveyedFile]) -> Result<Results> {
        let answer = |folder: Option<&Folder>, index: &mut Index| {
            let unread = index.catch_up(self.pad, files, &mut |_, _, _| {})?;
            let mut results = self.answer(folder, index)?;
            results.warnings.extend(unread);
            Ok(results)
        };
        let indexed = folder.and_then(|folder| Index::work(&folder, |index| answer(Some(&folder), index)));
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
        let mut postings = index.postings(query)?;
        postings.similar = similar.unwrap_or_default();
        let scores = shortlist(index, query, &wanted, &postings, request.limit)?;
        Ok(Results {
            hits: scores.into_iter().map(|scored| hit(pad, index, query, scored)).collect::<Result<_>>()?,
            warnings,
        })
    }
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
