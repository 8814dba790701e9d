//! `memory_search` and `memory_get`, apart from any protocol.

use anyhow::{Context, Result, ensure};
use scratchpad_core::agent::limits;
use scratchpad_core::agent::tools::{Arguments, Definition, date_text, parse_arguments};
use scratchpad_core::text::cut::Oversize;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad};
use serde::Deserialize;
use serde_json::json;

use crate::{DEFAULT_LIMIT, Request, Results, Searcher, Source, reference, words};

pub const SEARCH: &str = "memory_search";
pub const GET: &str = "memory_get";

const MOST_HITS: usize = 50;
const MOST_WARNINGS: usize = 3;
const NO_WORDS: &str = "No hits: the query has no words. A time alone, such as \"last week\", lists its lines.";

/// Every conversation pays for each word here.
pub fn definitions() -> Vec<Definition> {
    vec![
        Definition {
            name: SEARCH,
            description: "Search all past days, weekly summaries and lasting notes. Use it before asking the user about \
                earlier work. Gives the best lines, each after its ref.",
            input_schema: json!({
                "type": "object",
                "properties": {
                    "query": {"type": "string", "description": "Words, a question, an id or a \"phrase\"; may name a time (last week)"},
                    "sources": {"type": "array", "items": {"type": "string", "enum": Source::NAMES}},
                    "since": {"type": "string", "description": "YYYY-MM-DD or an offset (-30)"},
                    "until": {"type": "string", "description": "Like since"},
                    "limit": {"type": "integer", "description": format!("Default {DEFAULT_LIMIT}, at most {MOST_HITS}")}
                },
                "required": ["query"],
                "additionalProperties": false
            }),
            is_read_only: true,
        },
        Definition {
            name: GET,
            description: "Read the text around a search hit, or a part of memory by name.",
            input_schema: json!({
                "type": "object",
                "properties": {
                    "ref": {
                        "type": "string",
                        "description": "A hit's ref, a date (that day and its summary), a week (2026-W19), or a topic from the memory map"
                    }
                },
                "required": ["ref"],
                "additionalProperties": false
            }),
            is_read_only: true,
        },
    ]
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchArguments {
    query: String,
    #[serde(default)]
    sources: Vec<String>,
    #[serde(default, deserialize_with = "date_text")]
    since: String,
    #[serde(default, deserialize_with = "date_text")]
    until: String,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GetArguments {
    #[serde(rename = "ref", deserialize_with = "date_text")]
    reference: String,
}

/// An error's message is the whole result, and says how to mend the call.
pub fn search(searcher: &mut Searcher, pad: &Pad, arguments: Arguments) -> Result<String> {
    let request = request(pad, arguments)?;
    let results = searcher.search(pad, &request)?;
    // An agent that hoped for all lines since a date must not conclude that there are none.
    Ok(if words::spans(&request.query).next().is_none() { NO_WORDS.into() } else { describe(pad, &results) })
}

pub fn get(pad: &Pad, arguments: Arguments) -> Result<String> {
    let GetArguments { reference } = parse_arguments(arguments)?;
    reference::get(pad, &reference)
}

fn request(pad: &Pad, arguments: Arguments) -> Result<Request> {
    let SearchArguments { query, sources, since, until, limit } = parse_arguments(arguments)?;
    let today = pad.today()?;
    // Models leave a filter out by sending an empty string.
    let bound = |date: &str| (!date.trim().is_empty()).then(|| Day::parse(date, today)).transpose();
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    ensure!(limit <= MOST_HITS, "the limit must be at most {MOST_HITS}");
    Ok(Request {
        query,
        sources: sources.iter().map(|name| name.parse()).collect::<Result<_>>()?,
        since: bound(&since).context("since")?,
        until: bound(&until).context("until")?,
        limit,
    })
}

fn describe(pad: &Pad, Results { hits, warnings }: &Results) -> String {
    let mut lines: Vec<String> =
        warnings.iter().take(MOST_WARNINGS).map(|error| format!("Warning: {}", pad.describe(error))).collect();
    if warnings.len() > MOST_WARNINGS {
        lines.push(format!("And {}.", count(warnings.len() - MOST_WARNINGS, "more warning")));
    }
    lines.extend(hits.iter().map(|hit| format!("{} {}", hit.label(), hit.snippet(str::to_owned))));
    if hits.is_empty() {
        lines.push("No hits.".into());
    }
    limits::READ.cut(&lines.join("\n"), Oversize::Head).head.into()
}
