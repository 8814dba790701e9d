//! The one thing that is mocked: a model that keeps a day's decisions, and notices a few lasting things.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::rollup_mock::{Mock, Request, Response};

/// Its first two answers for this day, which are one night's, are useless.
pub const BAD_DAY: &str = "2026-03-18";

/// A word in a line, and the section and topic that the line then goes to.
const LASTING: [(&str, &str, &str); 3] =
    [("Prefers", "preferences", ""), ("Promised", "commitments", ""), ("Postgres", "knowledge/technical", "staging")];

pub fn start() -> Mock {
    let bad_answers = AtomicUsize::new(0);
    Mock::start(move |request, _| {
        let is_bad_day = request.notes().lines().any(|line| line.starts_with("Notes of") && line.contains(BAD_DAY));
        if is_bad_day && bad_answers.fetch_add(1, Ordering::Relaxed) < 2 {
            return Response::text("Rate limit reached");
        }
        Response::text(&answer(request).to_string())
    })
}

fn answer(request: &Request) -> Value {
    let items = request.notes().lines().filter_map(|line| {
        let (number, text) = line.split_once(": - ")?;
        Some((number.parse::<usize>().ok()?, text))
    });
    let (mut summary, mut notes) = (Vec::new(), Vec::new());
    for (number, quote) in items {
        let done = quote.strip_prefix("[x] ").map(|text| ("worked_on", format!("Finished {text}")));
        let decided = quote.strip_prefix("Decided: ").map(|text| ("decided", text.to_owned()));
        if let Some((part, text)) = done.or(decided) {
            summary.push(json!({"part": part, "lines": [number], "quote": quote, "text": text}));
        }
        for (_, section, topic) in LASTING.iter().filter(|(word, ..)| quote.contains(word)) {
            notes.push(json!({
                "action": "add", "ids": [], "lines": [number], "quote": quote, "section": section, "text": quote, "topic": topic,
            }));
        }
    }
    json!({"summary": summary, "notes": notes})
}
