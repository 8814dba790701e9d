//! Search, for the API and the page alike.

use schemars::JsonSchema;
use scratchpad_core::{Day, Pad};
use scratchpad_search::{DEFAULT_LIMIT, Hit, Request, Results, Source};
use serde::{Deserialize, Serialize};

use super::List;
use crate::app::App;
use crate::failure::{Answer, Failure};
use crate::routes::Nothing;

pub const MOST_HITS: usize = 1000;

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = ["q"]))]
pub struct Query {
    /// Words, a question, an id or a "quoted phrase".
    #[serde(default, alias = "query")]
    #[schemars(length(min = 1))]
    pub q: String,
    /// May be repeated.
    #[serde(default, alias = "sources")]
    #[schemars(extend("items" = {"enum": Source::NAMES}))]
    pub source: Vec<String>,
    /// A date, or an offset such as -7.
    #[serde(default)]
    pub since: String,
    #[serde(default)]
    pub until: String,
    /// 10, unless it is given.
    #[schemars(range(min = 1, max = MOST_HITS))]
    pub limit: Option<usize>,
}

impl Query {
    pub fn run(&self, app: &App, pad: &Pad) -> Answer<Results> {
        let today = pad.today()?;
        let bound = |date: &str| (!date.trim().is_empty()).then(|| Day::parse(date, today)).transpose();
        let sources = self.source.iter().flat_map(|names| names.split(',')).filter(|name| !name.is_empty());
        let request = Request {
            query: self.q.clone(),
            sources: sources.map(str::parse).collect::<Result<_, _>>().map_err(Failure::bad)?,
            since: bound(&self.since).map_err(Failure::bad)?,
            until: bound(&self.until).map_err(Failure::bad)?,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT),
        };
        request.check().map_err(Failure::bad)?;
        if request.limit > MOST_HITS {
            return Err(Failure::bad(format!("the limit must be at most {MOST_HITS}")));
        }
        Ok(app.searcher().search(pad, &request)?)
    }
}

pub fn search(app: &App, _: Nothing, query: Query) -> Answer<List<Hit>> {
    if query.q.trim().is_empty() {
        return Err(Failure::bad("give the words to search for, as `q`"));
    }
    let Results { hits, warnings } = query.run(app, &Pad::load()?)?;
    Ok(List::new(hits, &warnings))
}
