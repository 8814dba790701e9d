//! What someone asks search for.

use anyhow::{Result, ensure};
use scratchpad_core::text::phrase::grouped;
use scratchpad_core::{Day, wrong_call};

use crate::{Source, words};

pub const DEFAULT_LIMIT: usize = 10;
const QUERY_CHARS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Request {
    pub query: String,
    /// None means all.
    pub sources: Vec<Source>,
    /// Both ends count. With either, lines that have no date are left out.
    pub since: Option<Day>,
    pub until: Option<Day>,
    pub limit: usize,
}

impl Request {
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), sources: Vec::new(), since: None, until: None, limit: DEFAULT_LIMIT }
    }

    /// An error is the caller's mistake, and says how to mend it.
    pub fn check(&self) -> Result<()> {
        let is_short = self.query.chars().nth(QUERY_CHARS).is_none();
        ensure!(
            is_short,
            wrong_call!("the query is over the limit of {} characters; keep its key words", grouped(QUERY_CHARS))
        );
        ensure!(self.limit > 0, wrong_call!("the limit must be at least 1"));
        if let (Some(since), Some(until)) = (self.since, self.until) {
            ensure!(since <= until, wrong_call!("since ({since}) is after until ({until}); swap them"));
        }
        Ok(())
    }

    pub(crate) fn admits(&self, source: Source, day: Option<Day>) -> bool {
        (self.sources.is_empty() || self.sources.contains(&source))
            && self.since.is_none_or(|since| day.is_some_and(|day| since <= day))
            && self.until.is_none_or(|until| day.is_some_and(|day| day <= until))
    }
}

/// Whether a query holds anything that could be looked for.
pub fn has_words(query: &str) -> bool {
    words::spans(query).next().is_some()
}
