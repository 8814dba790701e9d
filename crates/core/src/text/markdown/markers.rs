//! Git's conflict markers.

use std::ops::Range;

use super::{blocks, item};
use crate::text::lines;

const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// From the first marker line to the last.
    pub range: Range<usize>,
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
}

/// Complete conflicts. One inside a code fence is a note about a conflict, and is passed over.
pub fn conflicts(text: &str) -> Vec<Conflict> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }
    let mut found = Vec::new();
    let (mut opening, mut ours_end, mut theirs_start) = (None, None, None);
    for (start, line) in lines::with_offsets(text) {
        let end = start + line.len();
        let is = |marker| is_marker(line, marker);
        if is("<<<<<<<") {
            (opening, ours_end, theirs_start) = (Some(start..end), None, None);
        } else if is("|||||||") && theirs_start.is_none() {
            ours_end.get_or_insert(start);
        } else if line.trim_end() == "=======" && theirs_start.is_none() {
            ours_end.get_or_insert(start);
            theirs_start = Some(end);
        } else if is(">>>>>>>")
            && let (Some(ours_end), Some(theirs_start)) = (ours_end, theirs_start)
            && let Some(opening) = opening.take()
        {
            found.push(Conflict {
                range: opening.start..end,
                ours: opening.end..ours_end,
                theirs: theirs_start..start,
            });
        }
    }
    let fences = blocks::closed_fences(text);
    found.retain(|conflict| !blocks::covers(&fences, conflict.range.start));
    found
}

/// The line, from 0, that opens a conflict whose markers an outliner has since made into list items. Which lines were
/// on which side can then no longer be told from the indents, so it is not ours to fold.
pub fn conflict_in_list(text: &str) -> Option<usize> {
    if !text.contains("<<<<<<<") {
        return None;
    }
    let fences = blocks::closed_fences(text);
    let (mut opening, mut has_middle, mut is_in_list, mut is_moved) = (None, false, false, false);
    for (index, (start, line)) in lines::with_offsets(text).enumerate() {
        let item = if line.trim_start().starts_with('>') { None } else { item::item_text(line) };
        is_in_list = item.is_some() || (is_in_list && line.starts_with(char::is_whitespace));
        let words = item.unwrap_or(line.trim());
        let is_off_margin = is_in_list && !line.starts_with(words);
        if blocks::covers(&fences, start) {
            continue;
        } else if is_marker(words, "<<<<<<<") {
            (opening, has_middle, is_moved) = (Some(index), false, is_off_margin);
        } else if words == "=======" {
            (has_middle, is_moved) = (true, is_moved || is_off_margin);
        } else if is_marker(words, ">>>>>>>")
            && let Some(opening) = opening.take()
            && has_middle
            && (is_moved || is_off_margin)
        {
            return Some(opening);
        }
    }
    None
}

/// Whether `line` looks like any of git's four markers.
pub fn is_any_marker(line: &str) -> bool {
    MARKERS.iter().any(|marker| is_marker(line, marker))
}

fn is_marker(line: &str, marker: &str) -> bool {
    line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
}

/// The two texts that were in conflict, or `None` if there are no markers.
fn sides(text: &str) -> Option<[String; 2]> {
    let conflicts = conflicts(text);
    conflicts.first()?;
    let mut sides = [String::new(), String::new()];
    let mut shared_from = 0;
    for conflict in conflicts {
        for (side, own) in sides.iter_mut().zip([conflict.ours, conflict.theirs]) {
            side.push_str(&text[shared_from..conflict.range.start]);
            side.push_str(&text[own]);
        }
        shared_from = conflict.range.end;
    }
    Some(sides.map(|side| side + &text[shared_from..]))
}

/// The versions that `text` stands for: itself, or the sides of its conflicts. A conflict that was committed
/// and then met another lies inside that one's side, or is cut in two by it.
pub fn resolved(text: &str) -> Vec<String> {
    const NESTING: usize = 3;
    let versions = (0..NESTING).fold(vec![text.to_owned()], |versions, _| {
        versions.into_iter().flat_map(|text| sides(&text).map_or_else(|| vec![text], Vec::from)).collect()
    });
    if versions.len() == 1 {
        return versions;
    }
    versions.into_iter().map(without_stray_markers).collect()
}

/// A lone `=======` underlines a heading, so it goes only together with another marker.
fn without_stray_markers(text: String) -> String {
    let fences = blocks::closed_fences(&text);
    let is_any = |&(start, line): &(usize, &str), markers: &[&str]| {
        markers.iter().any(|marker| is_marker(line, marker)) && !blocks::covers(&fences, start)
    };
    if !lines::with_offsets(&text).any(|line| is_any(&line, &["<<<<<<<", ">>>>>>>"])) {
        return text;
    }
    let kept = lines::with_offsets(&text).filter(|line| !is_any(line, &MARKERS));
    kept.map(|(_, line)| line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_marker_styles_give_the_two_sides() {
        let expected = Some(["a\nb\nz\n".to_owned(), "a\nc\nz\n".to_owned()]);
        assert_eq!(sides("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\nz\n"), expected);
        assert_eq!(sides("a\n<<<<<<< HEAD\nb\n||||||| base\nold\n=======\nc\n>>>>>>> x\nz\n"), expected);
    }

    #[test]
    fn a_committed_conflict_that_another_cuts_in_two_leaves_no_marker() {
        let text = "<<<<<<< HEAD\na\n=======\nb\n<<<<<<< HEAD\nc\n>>>>>>> old\n=======\nd\n>>>>>>> new\n";
        assert_eq!(resolved(text), ["a\n", "b\nc\n", "a\nb\nd\n"]);
    }

    #[test]
    fn lookalikes_are_not_conflicts() {
        for text in ["Title\n=======\n", "<<<<<<< a\nb\n", "```\n<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n```\n"] {
            assert_eq!(sides(text), None);
        }
    }
}
