//! Joining two versions of a day that have no known ancestor.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use similar::DiffTag;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::blocks;
use super::item::{self, Task};
use super::outline::{self, Heading};
use super::projects::{GENERAL, Project};
use crate::files::diff::diff;
use crate::text::lines;

/// Deeper indentation is taken as this deep, which bounds the recursion.
const DEEPEST: usize = 64;

/// A line, or a whole code fence, which must never be thinned out line by line.
#[derive(Default)]
pub struct Unit<'a> {
    /// With the blank lines before it.
    source: &'a str,
    pub text: &'a str,
    /// Of its words: the same for a task and its ticked twin.
    pub words: u64,
    /// Of its words and of all that it stands under: heading, parent item or table header.
    pub key: u64,
    /// Of its key and its very text, which a tick changes.
    pub exact: u64,
    /// Its level and title, if it is a heading.
    heading: Option<(usize, &'a str)>,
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
    let headings = outline::headings(text).into_iter().filter(|heading| !is_day_title(text, heading));
    let headings: HashMap<usize, Heading> = headings.map(|heading| (heading.range.start, heading)).collect();
    let mut units = vec![Unit::default()];
    let mut parents: Vec<(Rank, usize)> = Vec::new();
    let mut taken = 0;
    for (start, line) in lines::with_offsets(text) {
        if start < taken || line.trim().is_empty() {
            continue;
        }
        let fence = fences.next_if(|fence| fence.start == start);
        let heading = headings.get(&start).filter(|_| fence.is_none());
        let end = fence.or(heading.map(|heading| heading.range.clone())).map_or(start + line.len(), |range| range.end);
        let (source, own) = (&text[taken..end], text[start..end].strip_suffix('\n').unwrap_or(&text[start..end]));
        let is_in_table = start == taken && units.last().is_some_and(|last| last.text.starts_with('|'));
        let rank = match heading {
            Some(heading) => Rank::Heading(heading.level),
            None if is_in_table && line.starts_with('|') => Rank::TableRow,
            None => Rank::Indent(item::indent(line).min(DEEPEST)),
        };
        taken = end;
        parents.truncate(parents.partition_point(|&(parent_rank, _)| parent_rank < rank));
        let (parent, index) = (parents.last().map_or(0, |&(_, parent)| parent), units.len());
        let words = match heading.and_then(|heading| Some((heading.level, Project::headed(heading.title)?))) {
            Some((level, project)) => words_hash(&outline::heading_line(level, &project.title().to_lowercase())),
            None => words_hash(own),
        };
        let key = xxh3_64_with_seed(&words.to_le_bytes(), units[parent].key);
        units[parent].children.push(index);
        parents.push((rank, index));
        units.push(Unit {
            source,
            text: own,
            words,
            key,
            exact: xxh3_64_with_seed(own.trim().as_bytes(), key),
            heading: heading.map(|heading| (heading.level, heading.title)),
            children: Vec::new(),
        });
    }
    units
}

/// Whether the heading is a `# Title` that opens the day. One that only one side has must not set all its lines apart.
pub(super) fn is_day_title(text: &str, heading: &Heading) -> bool {
    let is_section = || Project::headed(heading.title).is_some() || heading.title.eq_ignore_ascii_case(GENERAL);
    let is_first = || blocks::split_frontmatter(&text[..heading.range.start]).1.trim_start().is_empty();
    heading.level == 1 && !is_section() && is_first()
}

/// Moves General behind the last project among `sections`, so that the end of the day stays in no project.
pub(super) fn keep_general_last<'a, T>(sections: &mut [T], title: impl Fn(&T) -> &'a str) {
    let general = sections.iter().rposition(|section| title(section).eq_ignore_ascii_case(GENERAL));
    let project = sections.iter().rposition(|section| Project::headed(title(section)).is_some());
    if let (Some(general), Some(project)) = (general, project)
        && general < project
    {
        sections[general..=project].rotate_left(1);
    }
}

fn words_hash(text: &str) -> u64 {
    xxh3_64(Task::parse(text).map_or_else(|| text.trim().to_owned(), |task| format!("[ ] {}", task.key())).as_bytes())
}

/// `ours`, with what only `theirs` has put where it stood. A tick wins over its unticked twin.
/// A unit whose [`Unit::exact`] is in `left_out` is dropped, unless something under it stays.
pub fn fold(ours: &str, theirs: &str, left_out: &HashSet<u64>) -> String {
    let (our_frontmatter, ours) = blocks::split_frontmatter(ours);
    let (their_frontmatter, theirs) = blocks::split_frontmatter(theirs);
    let mut folded = lines::tidy(if our_frontmatter.is_empty() { their_frontmatter } else { our_frontmatter });
    Folding { sides: [units(ours), units(theirs)], left_out }.children([&[0], &[0]], &mut folded);
    folded
}

/// The units of each side that have one key.
type Twins<'a> = [&'a [usize]; 2];

struct Folding<'a> {
    sides: [Vec<Unit<'a>>; 2],
    left_out: &'a HashSet<u64>,
}

impl Folding<'_> {
    /// Writes out what stands under `parents`.
    fn children(&self, parents: Twins, folded: &mut String) {
        // Lines before subheadings, or they would be filed under one.
        for headings in [false, true] {
            let [ours, theirs] = [0, 1].map(|side| {
                let all = parents[side].iter().flat_map(|&parent| &self.sides[side][parent].children).copied();
                all.filter(|&child| self.sides[side][child].heading.is_some() == headings).collect::<Vec<_>>()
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
        let stretches = diff(&our_keys, &their_keys);
        let equal = stretches.iter().filter(|(tag, ..)| *tag == DiffTag::Equal);
        let aligned = equal.flat_map(|(_, our_range, their_range)| our_range.clone().zip(their_range.clone()));
        let twin_of = self.pair(ours, theirs, aligned.map(|(our, their)| (ours[our], theirs[their])));
        let mut twins: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut only_theirs = HashSet::new();
        for &unit in theirs {
            match twin_of.get(&unit) {
                Some(&twin) => twins.entry(twin).or_default().push(unit),
                None => drop(only_theirs.insert(unit)),
            }
        }
        let mut order: Vec<Twins> = Vec::new();
        for (_, our_range, their_range) in stretches {
            for unit in &ours[our_range] {
                order.push([std::slice::from_ref(unit), twins.get(unit).map_or(&[], Vec::as_slice)]);
            }
            for unit in theirs[their_range].iter().filter(|unit| only_theirs.contains(unit)) {
                order.push([&[], std::slice::from_ref(unit)]);
            }
        }
        let heading = |twins: &Twins| self.units(*twins).next().and_then(|unit| unit.heading).unwrap_or_default();
        if !only_theirs.is_empty() {
            keep_general_last(&mut order, |twins| heading(twins).1);
            // After a heading of a higher level it would become part of that one's section.
            order.sort_by_key(|twins| Reverse(heading(twins).0));
        }
        let mut follows_project = false;
        for twins in order {
            let (title, start) = (heading(&twins).1, folded.len());
            self.unit(twins, follows_project && title.eq_ignore_ascii_case(GENERAL), folded);
            follows_project |= folded.len() > start && Project::headed(title).is_some();
        }
    }

    /// Our twin of each of their units that has one. A line that they have more often than we do is new, so it has none.
    fn pair(
        &self,
        ours: &[usize],
        theirs: &[usize],
        aligned: impl Iterator<Item = (usize, usize)>,
    ) -> HashMap<usize, usize> {
        let [our_units, their_units] = &self.sides;
        let mut surplus: HashMap<u64, isize> = HashMap::new();
        ours.iter().for_each(|&unit| *surplus.entry(our_units[unit].key).or_default() -= 1);
        theirs.iter().for_each(|&unit| *surplus.entry(their_units[unit].key).or_default() += 1);
        // Where a task was repeated, the open one must not be taken for the twin of the ticked one.
        let is_repeated = |unit: &Unit| unit.heading.is_none() && surplus[&unit.key] != 0;
        let is_sure = |our: &Unit, their: &Unit| is_repeated(our) && our.exact == their.exact;
        let sure = aligned.filter(|&(our, their)| is_sure(&our_units[our], &their_units[their]));
        let mut twin_of: HashMap<usize, usize> = sure.map(|(our, their)| (their, our)).collect();
        for by_text in [true, false] {
            let likeness = |unit: &Unit| if by_text && is_repeated(unit) { unit.exact } else { unit.key };
            let taken: HashSet<usize> = twin_of.values().copied().collect();
            let mut free: HashMap<u64, Vec<usize>> = HashMap::new();
            for &unit in ours.iter().rev().filter(|unit| !taken.contains(unit)) {
                free.entry(likeness(&our_units[unit])).or_default().push(unit);
            }
            for &unit in theirs {
                let Some(free) = free.get_mut(&likeness(&their_units[unit])).filter(|_| !twin_of.contains_key(&unit))
                else {
                    continue;
                };
                // Their further headings of one name join our last.
                let is_last_heading = free.len() == 1 && their_units[unit].heading.is_some();
                let twin = if is_last_heading { free.last().copied() } else { free.pop() };
                twin_of.extend(twin.map(|twin| (unit, twin)));
            }
        }
        twin_of
    }

    fn units(&self, twins: Twins) -> impl Iterator<Item = &Unit<'_>> {
        (0..2).flat_map(move |side| twins[side].iter().map(move |&unit| &self.sides[side][unit]))
    }

    fn unit(&self, twins: Twins, must_stay: bool, folded: &mut String) {
        let Some(first) = self.units(twins).next() else { return };
        let staying = || self.units(twins).filter(|unit| !self.left_out.contains(&unit.exact));
        let ticked = staying().find(|unit| Task::parse(unit.text).is_some_and(|task| !task.is_open));
        let shown = ticked.or(staying().next());
        let source = first.source.strip_suffix('\n').unwrap_or(first.source);
        let blanks = if folded.is_empty() { "" } else { &source[..source.len() - first.text.len()] };
        let start = folded.len();
        // A table or an underlined heading would run together with the line before it.
        let is_table = first.text.starts_with('|') && !first.children.is_empty();
        let is_underlined = first.heading.is_some() && first.text.contains('\n');
        let gap = if (is_table || is_underlined) && blanks.is_empty() { lines::gap_after(folded) } else { "" };
        folded.extend([gap, blanks, shown.unwrap_or(first).text, "\n"]);
        let own_end = folded.len();
        self.children(twins, folded);
        if folded.len() == own_end && shown.is_none() && !must_stay {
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
            ("- [x] a\n- b\n", "- [x] a\n- b\n- [ ] a\n", "- [x] a\n- b\n- [ ] a\n"),
            ("- [x] a\n", "- [ ] a\n- [ ] a\n", "- [x] a\n- [ ] a\n"),
            ("- b\n- a\n", "- a\n- b\n- a\n", "- a\n- b\n- a\n"),
            ("- a\n  - done\n", "- b\n  - done\n", "- a\n  - done\n- b\n  - done\n"),
            ("- a\n- b\n", "- a\n  - child\n", "- a\n  - child\n- b\n"),
            ("|a|\n|-|\n|1|\n", "|a|\n|-|\n|2|\n\n|b|\n|-|\n", "|a|\n|-|\n|1|\n|2|\n\n|b|\n|-|\n"),
            ("## A\n- 1\n", "### B\n- 2\n", "### B\n- 2\n## A\n- 1\n"),
            ("A\n--\n- 1\n\nB\n--\n- 2\n", "A\n--\n- 3\n", "A\n--\n- 1\n- 3\n\nB\n--\n- 2\n"),
            ("# Project: a\n- 1\n", "- 2\n", "- 2\n# Project: a\n- 1\n"),
            ("## General\n## A\n", "## A\n## Project: b\n", "## A\n## Project: b\n## General\n"),
            ("```\na\n```\n", "```\nb\n```\n", "```\na\n```\n```\nb\n```\n"),
            ("---\nid: 1\n---\na\n", "---\nid: 1\n---\nb\n", "---\nid: 1\n---\na\nb\n"),
        ] {
            assert_eq!(fold(ours, theirs, &HashSet::new()), folded);
        }
    }

    #[test]
    fn a_new_child_keeps_its_removed_parent() {
        let left_out = HashSet::from([units("- b")[1].exact, units("- c")[1].exact]);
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
