//! Comparing and merging texts line by line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use similar::DiffTag;

use crate::files::diff::diff;

/// Each line with the offset at which it starts, its `\n` included.
pub fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// The range of `text` without its leading and trailing blank lines; empty, at 0, if all are blank.
pub fn filled(text: &str) -> Range<usize> {
    let last = text.trim_end().len();
    if last == 0 {
        return 0..0;
    }
    let first = text.len() - text.trim_start().len();
    let start = text[..first].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[last..].find('\n').map_or(text.len(), |newline| last + newline + 1)
}

/// `text` without blank lines around it, ending in a newline unless it is empty.
pub fn tidy(text: &str) -> String {
    let text = &text[filled(text)];
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}

/// What to put after `text` so that one blank line comes before whatever follows.
pub fn gap_after(text: &str) -> &'static str {
    let last_line = |text: &str| text.rsplit('\n').next().unwrap_or_default().trim().is_empty();
    match text.strip_suffix('\n') {
        _ if text.is_empty() => "",
        Some(ended) if last_line(ended) => "",
        Some(_) => "\n",
        None if last_line(text) => "\n",
        None => "\n\n",
    }
}

/// The non-blank lines of `before` that `after` no longer has, wherever they moved.
pub fn gone<'a>(before: &'a str, after: &str) -> Vec<&'a str> {
    let mut left: HashMap<&str, usize> = HashMap::new();
    for line in after.lines() {
        *left.entry(line.trim_end()).or_default() += 1;
    }
    let mut stays = |line: &str| {
        left.get_mut(line.trim_end()).is_some_and(|count| count.checked_sub(1).map(|less| *count = less).is_some())
    };
    before.lines().filter(|line| !line.trim().is_empty() && !stays(line)).collect()
}

/// Applies to `current` the change that leads from `base` to `wanted`.
///
/// It never conflicts: where both sides added lines, all are kept, those of `wanted` first.
pub fn merge(base: &str, wanted: &str, current: &str) -> String {
    if current == base || current == wanted {
        return wanted.into();
    }
    let [base, wanted, current] = [base, wanted, current].map(|text| text.split_terminator('\n').collect::<Vec<_>>());
    let mut kept: Vec<Option<&str>> = base.iter().copied().map(Some).collect();
    let mut insertions = [HashMap::new(), HashMap::new()];
    for (side, inserted) in [&wanted, &current].into_iter().zip(&mut insertions) {
        for (_, old, new) in diff(&base, side).into_iter().filter(|(tag, ..)| *tag != DiffTag::Equal) {
            kept[old.clone()].fill(None);
            inserted.entry(old.start).or_insert_with(Vec::new).extend_from_slice(&side[new]);
        }
    }
    let mut merged = Vec::new();
    for position in 0..=base.len() {
        let [first, second] = insertions.each_mut().map(|inserted| inserted.remove(&position).unwrap_or_default());
        let in_first: HashSet<&str> = first.iter().copied().collect();
        merged.extend(first);
        // Only a wholly repeated insertion is dropped: a single shared line may be a code fence.
        if !second.iter().all(|line| in_first.contains(line)) {
            merged.extend(second);
        }
        merged.extend(kept.get(position).copied().flatten());
    }
    merged.into_iter().flat_map(|line| [line, "\n"]).collect()
}

/// The first line of `base` that both `wanted` and `current` have changed, unless they did so alike.
pub fn overlap<'a>(base: &'a str, wanted: &str, current: &str) -> Option<&'a str> {
    let base: Vec<&str> = base.lines().collect();
    let [wanted, current] = [wanted, current].map(|text| text.lines().collect::<Vec<_>>());
    let changed = |side: &[&str]| -> HashSet<usize> {
        diff(&base, side).into_iter().filter(|(tag, ..)| *tag != DiffTag::Equal).flat_map(|(_, old, _)| old).collect()
    };
    let in_both = &changed(&wanted) & &changed(&current);
    let first = in_both.into_iter().filter(|&index| !base[index].trim().is_empty()).min()?;
    (wanted != current).then_some(base[first])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_keeps_what_either_side_added() {
        for (base, wanted, current, merged) in [
            ("a\n", "A\n", "a\n\nb\n", "A\n\nb\n"),
            ("a", "a\nmine", "a\n\ntheirs\n", "a\nmine\n\ntheirs\n"),
            ("a\nb\n", "a\nB\n", "a\nβ\n", "a\nB\nβ\n"),
            ("a\nb\nc\n", "A\nb\nc\n", "A\nb\n", "A\nb\n"),
            ("", "old\n", "new\n", "old\nnew\n"),
        ] {
            assert_eq!(merge(base, wanted, current), merged);
        }
    }

    #[test]
    fn one_blank_line_follows_any_ending() {
        for (text, gap) in [("", ""), ("a", "\n\n"), ("a\n", "\n"), ("a\n\n", ""), ("a\n \n", ""), ("a\n ", "\n")] {
            assert_eq!(gap_after(text), gap, "{text:?}");
        }
    }

    #[test]
    fn a_moved_line_is_not_gone_but_a_lost_repeat_is() {
        assert_eq!(gone("a\nb\n\nb\nc\n", "c\nb\na\n"), ["b"]);
    }
}
