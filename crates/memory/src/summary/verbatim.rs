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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use scratchpad_core::formats::week_file::entry::{Entry, Marker, VERBATIM};
    use scratchpad_core::formats::week_file::file::WeekFile;
    use scratchpad_core::{Day, Week};

    use crate::source::{Document, Source};
    use crate::summary::{computed, verbatim};

    #[test]
    fn a_day_that_quotes_a_marker_has_not_failed() {
        let day = Day::from_iso("2026-05-04").unwrap();
        let text = "**weekly fold FAILED**: again\n".into();
        let source =
            Source { day, documents: vec![Document { day, machine: None, first_line: 1, text }], has_file: true };
        assert_eq!(Entry::new(source.basis(), VERBATIM, 0, &verbatim::quote(&source).unwrap()).marker(), None);
        assert_eq!(Entry::failed(source.basis(), 1, "why", "").marker(), Some((Marker::Failed, "why")));
    }

    const PIECES: &str = "(- |- \\[ \\] |## Compaction for 2026-05-05|```|<!--|-->|<<<<<<< a|=======|>>>>>>> b|Decided: \
                          |> \\*\\*weekly fold FAILED\\*\\*|界|a| |\r|\n|\n|\n){1,40}";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_day_can_forge_or_break_the_structure_of_its_week(text in PIECES) {
            let day = Day::from_iso("2026-05-04").unwrap();
            let documents = vec![Document { day, machine: None, first_line: 1, text }];
            let source = Source { day, documents, has_file: true };
            let body = verbatim::quote(&source).unwrap_or_else(|| computed::summarise(&source).to_string());
            let mut file = WeekFile::new(Week::of(day));
            file.entries.insert(day, Entry::new(source.basis(), "computed", 0, &body));

            let read = WeekFile::parse(file.week, &file.to_string()).unwrap();
            prop_assert_eq!(read.entries.keys().collect::<Vec<_>>(), [&day]);
            prop_assert!(read.entries[&day].intact().is_some() && read.entries[&day].marker().is_none());
            prop_assert_eq!(scratchpad_core::text::markdown::markers::conflicts(&file.to_string()), []);
        }
    }
}
