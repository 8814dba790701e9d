//! Search as a person, an agent or a script asks for it, and building its index.

use anyhow::{Context, Result, ensure};
use scratchpad_core::{Day, Environment, Pad, wrong_call};
use scratchpad_search::{DEFAULT_LIMIT, Progress, Report, Request, Results, Searcher};

/// A search as it was typed. An empty `since` or `until` is none: models and forms leave a filter out that way.
#[derive(Default)]
pub struct Question {
    pub query: String,
    /// Each may be several names, with commas between them.
    pub sources: Vec<String>,
    pub since: String,
    pub until: String,
    pub limit: Option<usize>,
}

/// `most_hits` is the highest limit that this caller may give.
pub fn run(searcher: &mut Searcher, pad: &Pad, question: &Question, most_hits: usize) -> Result<Results> {
    let today = pad.today()?;
    let bound = |date: &str| (!date.trim().is_empty()).then(|| Day::parse(date, today)).transpose();
    let sources = question.sources.iter().flat_map(|names| names.split(',')).filter(|name| !name.is_empty());
    let limit = question.limit.unwrap_or(DEFAULT_LIMIT);
    ensure!(limit <= most_hits, wrong_call!("the limit must be at most {most_hits}"));
    let request = Request {
        query: question.query.clone(),
        sources: sources.map(str::parse).collect::<Result<_>>()?,
        since: bound(&question.since).context("since")?,
        until: bound(&question.until).context("until")?,
        limit,
    };
    searcher.search(pad, &request)
}

/// Builds the index anew. Also gives whether the embedding model could be had: keywords are worth indexing without it.
pub fn reindex(pad: &Pad, environment: &Environment, progress: Progress) -> Result<(Report, Result<()>)> {
    let fetched =
        if pad.config.memory.semantic { scratchpad_search::fetch_model(pad, environment, progress) } else { Ok(()) };
    Ok((scratchpad_search::rebuild(pad, progress)?, fetched))
}
