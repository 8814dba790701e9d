//! Joining two versions of a day that have no known ancestor.

use std::collections::{HashMap, HashSet};

use similar::DiffTag;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::item::{self, Task};
use super::{blocks, outline};
use crate::files::diff::diff;
use crate::text::lines;

/// Deeper indentation is taken as this deep, which bounds the recursion.
const DEEPEST: usize = 64;

/// A line, or a whole code fence, which must never be thinned out line by line.
pub struct Unit<'a> {
    /// With the blank lines before it.
    source: &'a str,
    text: &'a str,
    /// Of its words: the same for a task and its ticked twin.
    pub words: u64,
    /// Of its words and of all that it stands under: heading, parent item or table header.
    pub key: u64,
    is_heading: bool,
    children: Vec<usize>,
}

/// What a unit holds on to: all that follows it and has a greater rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Heading(usize),
    Indent(usize),
    TableRow,
}

/// The units of `text`. The first is the root, which has no text.
pub fn units(text: &str) -> Vec<Unit<'_>> {
    let mut fences = blocks::closed_fences(text).into_iter().peekable();
    let mut units = vec![Unit { source: "", text: "", words: 0, key: 0, is_heading: true, children: Vec::new() }];
    let mut parents: Vec<(Rank, usize)> = Vec::new();
    let mut taken = 0;
    for (start, line) in lines::with_offsets(text) {
        if start < taken || line.trim().is_empty() {
            continue;
        }
        let end = fences.next_if(|fence| fence.start == start).map_or(start + line.len(), |fence| fence.end);
        let (source, own) = (&text[taken..end], text[start..end].strip_suffix('\n').unwrap_or(&text[start..end]));
        let is_in_table = start == taken && units.last().is_some_and(|last| last.text.starts_with('|'));
        let rank = match outline::atx(line) {
            // A title that only one side has must not set all their lines apart.
            Some((1, _)) if units.len() == 1 => Rank::Indent(0),
            Some((level, _)) => Rank::Heading(level),
            None if is_in_table && line.starts_with('|') => Rank::TableRow,
            None => Rank::Indent(item::indent(line).min(DEEPEST)),
        };
        taken = end;
        parents.truncate(parents.partition_point(|&(parent_rank, _)| parent_rank < rank));
        let (parent, index) = (parents.last().map_or(0, |&(_, parent)| parent), units.len());
        let words = words_hash(own);
        let key = xxh3_64_with_seed(&words.to_le_bytes(), units[parent].key);
        units[parent].children.push(index);
        parents.push((rank, index));
        units.push(Unit {
            source,
            text: own,
            words,
            key,
            is_heading: matches!(rank, Rank::Heading(_)),
            children: Vec::new(),
        });
    }
    units
}

fn words_hash(text: &str) -> u64 {
    xxh3_64(Task::parse(text).map_or_else(|| text.trim().to_owned(), |task| format!("[ ] {}", task.key())).as_bytes())
}

/// `ours`, with what only `theirs` has put where it stood. A tick wins over its unticked twin.
/// A unit whose key is in `left_out` is dropped, unless something under it stays.
pub fn fold(ours: &str, theirs: &str, left_out: &HashSet<u64>) -> String {
    let (our_frontmatter, ours) = blocks::split_frontmatter(ours);
    let (their_frontmatter, theirs) = blocks::split_frontmatter(theirs);
    let mut folded = lines::tidy(if our_frontmatter.is_empty() { their_frontmatter } else { our_frontmatter });
    Folding { sides: [units(ours), units(theirs)], left_out }.children([&[0], &[0]], &mut folded);
    folded
}

struct Folding<'a> {
    sides: [Vec<Unit<'a>>; 2],
    left_out: &'a HashSet<u64>,
}

impl Folding<'_> {
    /// Writes out what stands under `parents`, which are the units of each side that have one key.
    fn children(&self, parents: [&[usize]; 2], folded: &mut String) {
        // Lines before subheadings, or they would be filed under one.
        for headings in [false, true] {
            let [ours, theirs] = [0, 1].map(|side| {
                let all = parents[side].iter().flat_map(|&parent| &self.sides[side][parent].children).copied();
                all.filter(|&child| self.sides[side][child].is_heading == headings).collect::<Vec<_>>()
            });
            if !(ours.is_empty() && theirs.is_empty()) {
                self.siblings(&ours, &theirs, folded);
            }
        }
    }

    fn siblings(&self, ours: &[usize], theirs: &[usize], folded: &mut String) {
        let keys =
            |side: usize, units: &[usize]| units.iter().map(|&unit| self.sides[side][unit].key).collect::<Vec<_>>();
        let (our_keys, their_keys) = (keys(0, ours), keys(1, theirs));
        // The nth of their units with a key is the twin of our nth; any beyond join our last.
        let mut ours_by_key: HashMap<u64, Vec<usize>> = HashMap::new();
        ours.iter().zip(&our_keys).rev().for_each(|(&unit, &key)| ours_by_key.entry(key).or_default().push(unit));
        let mut twins: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut only_theirs = HashSet::new();
        for (&unit, key) in theirs.iter().zip(&their_keys) {
            let twin = ours_by_key
                .get_mut(key)
                .and_then(|ours| if ours.len() > 1 { ours.pop() } else { ours.last().copied() });
            match twin {
                Some(twin) => twins.entry(twin).or_default().push(unit),
                None => drop(only_theirs.insert(unit)),
            }
        }
        for (tag, our_range, their_range) in diff(&our_keys, &their_keys) {
            for unit in &ours[our_range] {
                self.unit([std::slice::from_ref(unit), twins.get(unit).map_or(&[], Vec::as_slice)], folded);
            }
            for unit in theirs[their_range].iter().filter(|unit| tag != DiffTag::Equal && only_theirs.contains(unit)) {
                self.unit([&[], std::slice::from_ref(unit)], folded);
            }
        }
    }

    fn unit(&self, twins: [&[usize]; 2], folded: &mut String) {
        let all = || (0..2).flat_map(|side| twins[side].iter().map(move |&unit| &self.sides[side][unit]));
        let Some(first) = all().next() else { return };
        let ticked = all().find(|unit| Task::parse(unit.text).is_some_and(|task| !task.is_open));
        let source = first.source.strip_suffix('\n').unwrap_or(first.source);
        let blanks = if folded.is_empty() { "" } else { &source[..source.len() - first.text.len()] };
        let start = folded.len();
        // Two tables, or a table and a line, would run together.
        let gap = if first.text.starts_with('|') && !first.children.is_empty() && blanks.is_empty() {
            lines::gap_after(folded)
        } else {
            ""
        };
        folded.extend([gap, blanks, ticked.unwrap_or(first).text, "\n"]);
        let own_end = folded.len();
        self.children(twins, folded);
        if folded.len() == own_end && self.left_out.contains(&first.key) {
            folded.truncate(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_line_stands_once_and_in_its_place() {
        for (ours, theirs, folded) in [
            ("a\n\nb", "a\n\nc\n", "a\n\nb\n\nc\n"),
            ("## A\n- 1\n## B\n- 2\n", "## A\n- 1\n- 3\n", "## A\n- 1\n- 3\n## B\n- 2\n"),
            ("## api\n- [ ] ship\n", "## web\n- [x] ship\n", "## api\n- [ ] ship\n## web\n- [x] ship\n"),
            ("- a\n", "# Monday\n- a\n", "# Monday\n- a\n"),
            ("- [ ] a\n- [x] b\n", "- [ ] b\n- [x] a\n", "- [x] a\n- [x] b\n"),
            ("- a\n  - done\n", "- b\n  - done\n", "- a\n  - done\n- b\n  - done\n"),
            ("- a\n- b\n", "- a\n  - child\n", "- a\n  - child\n- b\n"),
            ("|a|\n|-|\n|1|\n", "|a|\n|-|\n|2|\n\n|b|\n|-|\n", "|a|\n|-|\n|1|\n|2|\n\n|b|\n|-|\n"),
            ("```\na\n```\n", "```\nb\n```\n", "```\na\n```\n```\nb\n```\n"),
            ("---\nid: 1\n---\na\n", "---\nid: 1\n---\nb\n", "---\nid: 1\n---\na\nb\n"),
        ] {
            assert_eq!(fold(ours, theirs, &HashSet::new()), folded);
        }
    }

    #[test]
    fn a_new_child_keeps_its_removed_parent() {
        let left_out = HashSet::from([units("- b")[1].key, units("- c")[1].key]);
        assert_eq!(fold("- a\n", "- a\n- b\n  - why\n- c\n", &left_out), "- a\n- b\n  - why\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_line_of_either_side_is_lost(ours in "((##|###|-|  -) [a-d]\n){0,8}", theirs in "((##|###|-|  -) [a-d]\n){0,8}") {
            let folded = fold(&ours, &theirs, &HashSet::new());
            for line in ours.lines().chain(theirs.lines()) {
                prop_assert!(folded.lines().any(|kept| kept.trim() == line.trim()));
            }
            prop_assert_eq!(fold(&ours, &ours, &HashSet::new()), ours);
        }
    }
}
