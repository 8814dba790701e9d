//! The facts and knowledge files as a person may type them.

#![no_main]

use scratchpad_core::formats::notes::file::{self, NoteLine};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::formats::notes::{File, Section};

/// A word that is no part of the format, and so must never be dropped.
const WORD: &str = "quokka";

libfuzzer_sys::fuzz_target!(|text: &str| {
    for kind in [File::Facts, File::Topics(Section::KnownPeople)] {
        let parsed = file::parse(kind, text);
        let seal = |(index, entry)| NoteLine { id: Some(NoteId::new(format!("{index:06}"))), is_sealed: true, ..entry };
        let entries: Vec<NoteLine> = parsed.entries.into_iter().enumerate().map(seal).collect();
        let rendered = file::render(kind, &parsed.head, &entries);

        // A heading with no note under it goes, and so does what is typed into our comments.
        let said = text.lines().filter(|line| !line.contains(['#', '<', '(']));
        assert!(rendered.matches(WORD).count() >= said.map(|line| line.matches(WORD).count()).sum(), "{rendered:?}");

        // Otherwise our own file would be taken for a person's edit, which pins a note and confirms a rule.
        let mut read = file::parse(kind, &rendered);
        read.entries.sort_by(|a, b| a.id.cmp(&b.id));
        assert_eq!(with_plain_spaces(&read.entries), with_plain_spaces(&entries), "{rendered:?}");
        assert_eq!(read.roll, Some(entries.iter().flat_map(|entry| entry.id.clone()).collect()), "{rendered:?}");
        assert_eq!(plain(&file::render(kind, &read.head, &read.entries)), plain(&rendered));
    }
});

/// On a line with our comment, a non-breaking space is read as a space.
fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ")
}

fn with_plain_spaces(entries: &[NoteLine]) -> Vec<NoteLine> {
    entries.iter().map(|entry| NoteLine { text: plain(&entry.text), ..entry.clone() }).collect()
}
