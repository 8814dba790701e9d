//! Days too short to summarise.

use scratchpad_core::formats::citation::Cited;

use crate::excerpt::CHUNK_CHARS;
use crate::items::{self, Kind};
use crate::source::Source;

const FEWEST_TO_SUMMARISE: usize = 3;

/// The day word for word, if it has fewer than three items. Quoted, so that its headings are not the week's.
pub fn quote(source: &Source) -> Option<String> {
    let documents = source.documents.iter();
    let items =
        documents.flat_map(|document| items::parse(&document.text).into_iter().map(move |item| (document, item)));
    let items: Vec<_> = items.take(FEWEST_TO_SUMMARISE).collect();
    // One pasted log is one item, but does not belong in the week.
    let chars: usize = items.iter().map(|(_, item)| item.text.chars().count()).sum();
    if items.len() == FEWEST_TO_SUMMARISE || chars > CHUNK_CHARS {
        return None;
    }
    let mut lines = Vec::new();
    let mut last_heading = None;
    for (document, item) in items {
        let cited = |text: &str, first, last| Cited { text: text.into(), citations: vec![document.cite(first, last)] };
        if let Some((line, title)) = item.heading.filter(|_| item.heading != last_heading) {
            lines.push(cited(&format!("**{}**", title.replace('\n', " ")), line, line).to_string());
        }
        last_heading = item.heading;
        let end = if item.kind == Kind::Code { "\n" } else { "" };
        lines.push(cited(&format!("{}{end}", item.text), item.first, item.last).to_string());
    }
    Some(lines.join("\n\n").lines().map(|line| format!("> {line}").trim_end().to_owned() + "\n").collect())
}
