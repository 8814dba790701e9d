//! A day's bytes, its structure, cuts and credentials. Input: a new text, NUL, the file.

#![no_main]

use std::ops::Range;

use scratchpad_core::Outline;
use scratchpad_core::files::text_file::{LineEnd, TextFile};
use scratchpad_core::text::cut::{self, Oversize, Room};
use scratchpad_core::text::markdown::blocks;
use scratchpad_core::text::markdown::item::{self, Task};
use scratchpad_core::text::secrets;
use scratchpad_fuzz::{filled_lines, texts};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [new, _] = texts(input);
    let bytes = input.splitn(2, |&byte| byte == 0).last().unwrap();
    let file = TextFile::decode(bytes.into());
    reads_back(&file, bytes, &new);
    structure(file.text());
    cuts(file.text(), new.len());
    masks(&new, file.text());
});

fn reads_back(file: &TextFile, bytes: &[u8], new: &str) {
    // It ends in half a UTF-16 character, and takes no write.
    let Ok(same) = file.bytes_with(file.text()) else { return assert!(file.is_lossy()) };
    assert_eq!(same, bytes);
    let appended = format!("{}\n{new}", file.text());
    for text in [appended.clone(), format!("a{new}\n{}", file.text()), format!("a{new}")] {
        let Ok(written) = file.bytes_with(&text) else {
            return assert!(
                (file.is_lossy() && text != appended) || (file.line_end() == LineEnd::Cr && new.contains('\r'))
            );
        };
        assert!(text != appended || written.starts_with(bytes));
        let written = TextFile::decode(written);
        assert_eq!(filled_lines(written.text()), filled_lines(&text));
        // A stray carriage return may become part of a line end.
        assert!(written.text() == text || text.contains('\r') || file.text().contains('\r'));
    }
}

fn structure(text: &str) {
    let (frontmatter, body) = blocks::split_frontmatter(text);
    assert_eq!([frontmatter, body].concat(), text);
    let outline = Outline::parse(text);
    let headings = outline.headings();
    assert!(headings.iter().all(|heading| heading.range.start >= frontmatter.len()));
    assert_whole_lines_in_order(text, &headings.iter().map(|heading| heading.range.clone()).collect::<Vec<_>>());
    assert_whole_lines_in_order(text, &blocks::literal_ranges(text));

    let lines: Vec<&str> = text.split('\n').collect();
    for found in outline.tasks() {
        assert_eq!(lines[found.index].trim_end(), found.line);
        let key = found.task.key();
        assert_eq!(Task::parse(&format!("- [x] {}", found.task.text)).unwrap().key(), key);
        assert!(found.children().all(|child| item::indent(child) > item::indent(found.line)));
    }
    assert!(outline.lines().all(|line| !line.text.is_empty()
        && !line.text.contains('\n')
        && line.statements().iter().all(|it| line.text.contains(it.text))));
    // Nothing before a last line can hide it: only what is closed is a comment or frontmatter.
    assert_eq!(Outline::parse(&format!("{text}\n- last")).content().last().map(|line| line.text), Some("- last"));
}

fn assert_whole_lines_in_order(text: &str, ranges: &[Range<usize>]) {
    let is_edge = |at: usize| at == 0 || at == text.len() || text[..at].ends_with('\n');
    assert!(ranges.iter().all(|range| !range.is_empty() && is_edge(range.start) && is_edge(range.end)));
    assert!(ranges.is_sorted_by(|range, next| range.end <= next.start), "{ranges:?}");
}

fn cuts(text: &str, size: usize) {
    for keep in [Oversize::Head, Oversize::Ends] {
        let cut = Room { chars: size, units: size + 1 }.cut(text, keep);
        let kept = [cut.head, cut.tail].concat();
        assert!(kept.chars().count() <= size && cut::units(&kept) <= size + 1);
        assert!(text.starts_with(cut.head) && text.trim_end().ends_with(cut.tail));
        assert_eq!(kept.chars().count() + cut.left_out, cut::length(text));
    }
}

fn masks(before: &str, after: &str) {
    let token = format!("ghp_{}", "Zq7".repeat(12));
    let text = format!("{before} {token} {after}");
    let masked = secrets::mask(&text);
    assert_eq!(secrets::find(&masked), []);
    assert!(masked.matches(&token).count() < text.matches(&token).count());
    assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
    assert!(secrets::ensure_none_new(&text, "").is_err() && secrets::ensure_none_new(&text, &text).is_ok());
}
