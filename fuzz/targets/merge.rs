//! Conflict markers, and joining versions of a day. Input: three texts, divided by NUL.

#![no_main]

use std::collections::HashSet;

use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::fold::fold;
use scratchpad_core::text::markdown::item::Task;
use scratchpad_core::text::markdown::{blocks, markers, outline, task, three_way};
use scratchpad_fuzz::{filled_lines, texts};

const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [ours, theirs, base] = texts(input).map(|text| lines::tidy(&text));
    folds(&ours, &theirs);
    resolves(&ours, &theirs, &base);

    for (merged, by_heading) in
        [(lines::merge(&base, &ours, &theirs), false), (three_way::merge(&base, &ours, &theirs), true)]
    {
        let (kept, old) = (filled_lines(&merged), filled_lines(&base));
        // Two spellings of one heading become one.
        let headings = [&ours, &theirs].map(|text| outline::headings(text));
        let is_heading = |line: &str| {
            let mut sources = headings.iter().zip([&ours, &theirs]);
            by_heading
                && sources
                    .any(|(headings, text)| headings.iter().any(|heading| text[heading.range.clone()].contains(line)))
        };
        for line in [filled_lines(&ours), filled_lines(&theirs)].concat() {
            assert!(kept.contains(&line) || old.contains(&line) || is_heading(line), "the new line {line:?} is lost");
        }
    }
});

/// Each line, with a task and its ticked twin as one.
fn said(text: &str) -> HashSet<String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| Task::parse(line).map_or_else(|| line.trim().into(), |task| format!("[] {}", task.key())))
        .collect()
}

fn folds(ours: &str, theirs: &str) {
    let folded = fold(ours, theirs, &HashSet::new());
    let (all, kept) = (&said(ours) | &said(theirs), said(&folded));
    assert!(kept.is_subset(&all), "a line is made up in {folded:?}");
    // The day's own frontmatter wins.
    assert!(
        (&said(ours) | &said(blocks::split_frontmatter(theirs).1)).is_subset(&kept),
        "a line is lost in {folded:?}"
    );
    for ticked in [ours, theirs].into_iter().flat_map(task::tasks).filter(|found| !found.task.is_open) {
        let mut tasks = folded.lines().filter_map(Task::parse);
        assert!(tasks.any(|task| !task.is_open && task.key() == ticked.task.key()), "a tick is lost in {folded:?}");
    }
    assert_eq!(filled_lines(&fold(ours, ours, &HashSet::new())), filled_lines(ours));
}

fn resolves(ours: &str, theirs: &str, shared: &str) {
    let text = format!("{shared}<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> other\n");
    let versions = markers::resolved(&text);
    let parts = [shared, ours, theirs].concat();
    if !MARKERS.iter().chain(&["```", "~~~"]).any(|mark| parts.contains(mark)) {
        assert_eq!(versions, [[shared, ours].concat(), [shared, theirs].concat()]);
    }
    // Only markers go, and the common ancestor's lines after `|||||||`.
    let kept = versions.concat();
    let (kept, mut lines) =
        (filled_lines(&kept), text.lines().filter(|line| !MARKERS.iter().any(|mark| line.starts_with(mark))));
    assert!(text.contains("|||||||") || lines.all(|line| filled_lines(line).iter().all(|line| kept.contains(line))));
    assert!(markers::conflicts(&text).is_sorted_by(|conflict, next| conflict.range.end <= next.range.start));
}
