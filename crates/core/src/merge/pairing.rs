//! Which of the lines under one parent are the same line in the base, ours and theirs, and in what order they stand.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use similar::DiffTag;

use super::tree::{Kind, Node};
use crate::files::diff::diff;

pub const OURS: usize = 0;
pub const THEIRS: usize = 1;

/// One line in the three versions.
#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    pub base: Option<&'a Node>,
    pub sides: [Option<&'a Node>; 2],
}

pub struct Table<'a> {
    /// The base's lines come first, in their order.
    pub rows: Vec<Row<'a>>,
    base_length: usize,
    /// For each side, the row of each of its lines.
    pub orders: [Vec<usize>; 2],
}

impl<'a> Table<'a> {
    pub fn new(base: &'a [Node], sides: [&'a [Node]; 2]) -> Self {
        let base = Vec::from_iter(base);
        let rows = base.iter().map(|&node| Row { base: Some(node), ..Row::default() }).collect();
        let mut table = Self { rows, base_length: base.len(), orders: [Vec::new(), Vec::new()] };
        for side in [OURS, THEIRS] {
            let nodes = Vec::from_iter(sides[side]);
            let in_base = pair(&base, &nodes);
            // A line that both sides added gets one row.
            let added = nodes.iter().zip(&in_base).filter(|(_, row)| row.is_none()).map(|(&node, _)| node);
            let we_added = Vec::from_iter(table.rows[base.len()..].iter().filter_map(|row| row.sides[OURS]));
            let mut twins = pair(&we_added, &Vec::from_iter(added)).into_iter();
            for (node, in_base) in nodes.into_iter().zip(in_base) {
                let known = in_base.or_else(|| Some(base.len() + twins.next()??));
                let row = known.unwrap_or(table.rows.len());
                if known.is_none() {
                    table.rows.push(Row::default());
                }
                table.rows[row].sides[side] = Some(node);
                table.orders[side].push(row);
            }
        }
        table.pair_reworded_parents(OURS);
        table.pair_reworded_parents(THEIRS);
        table
    }

    /// How a side differs from the base: ranges of rows, and of that side's order.
    pub fn changes(&self, side: usize) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
        diff(&Vec::from_iter(0..self.base_length), &self.orders[side])
    }

    /// The row's line, if only this side has it.
    pub fn only_on(&self, side: usize, row: usize) -> Option<&'a Node> {
        let Row { base, sides } = self.rows[row];
        if base.is_none() && sides[1 - side].is_none() { sides[side] } else { None }
    }

    /// Lets an item that one side reworded keep the children that it has on the other side. A heading is never paired
    /// so, because its lines would change their section.
    fn pair_reworded_parents(&mut self, side: usize) {
        for (_, old, new) in self.changes(side) {
            let is_one_for_one = old.len() == 1 && new.len() == 1;
            for (row, position) in old.zip(new) {
                let Row { base: Some(base), sides } = self.rows[row] else { continue };
                let (None, Some(other)) = (sides[side], sides[1 - side]) else { continue };
                let Some(reworded) = self.only_on(side, self.orders[side][position]) else { continue };
                let are_items = base.kind == Kind::Line && reworded.kind == Kind::Line;
                let first_child = base.children.first().map(|child| &child.key);
                let has_same_child = reworded.children.iter().any(|child| Some(&child.key) == first_child);
                if are_items
                    && other.text == base.text
                    && !other.children.is_empty()
                    && (is_one_for_one || has_same_child)
                {
                    self.rows[row].sides[side] = Some(reworded);
                    self.orders[side][position] = row;
                }
            }
        }
    }

    /// Each row that a side has, once. Where both added lines in one place, ours come first.
    pub fn merged_order(&self) -> Vec<usize> {
        // For each line of a side: where in the base it stands, and whether the side has left it there.
        let mut places = [Vec::new(), Vec::new()];
        let mut is_moved_by_us = vec![false; self.rows.len()];
        for side in [OURS, THEIRS] {
            for (tag, old, new) in self.changes(side) {
                for (offset, position) in new.enumerate() {
                    places[side].push(match tag {
                        DiffTag::Equal => (old.start + offset, 2),
                        DiffTag::Replace => (old.start, 1),
                        DiffTag::Insert | DiffTag::Delete => (old.start, 0),
                    });
                    is_moved_by_us[self.orders[side][position]] |= side == OURS && tag != DiffTag::Equal;
                }
            }
        }
        let mut order = Vec::new();
        for (tag, ours, theirs) in diff(&self.orders[OURS], &self.orders[THEIRS]) {
            if tag == DiffTag::Equal {
                order.extend(&self.orders[OURS][ours]);
                continue;
            }
            let mut stretch = Vec::new();
            for (side, positions) in [(OURS, ours), (THEIRS, theirs)] {
                for position in positions {
                    let row = self.orders[side][position];
                    // A line that the sides have in different places stands where the side that moved it put it.
                    let mover = if is_moved_by_us[row] { OURS } else { THEIRS };
                    if side == mover || self.rows[row].sides[1 - side].is_none() {
                        stretch.push((places[side][position], row));
                    }
                }
            }
            stretch.sort_by_key(|(place, _)| *place);
            order.extend(stretch.into_iter().map(|(_, row)| row));
        }
        order
    }
}

/// For each of `new`, the index of the same line in `old`.
fn pair(old: &[&Node], new: &[&Node]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; new.len()];
    if old.is_empty() {
        return pairs;
    }
    let mut growth: HashMap<&str, isize> = HashMap::new();
    for (nodes, step) in [(old, -1), (new, 1)] {
        for node in nodes {
            *growth.entry(&node.key).or_default() += step;
        }
    }
    // Where a task stands twice and one was added or removed, the ticks tell which. An open one may be the new one,
    // though, beside the old one that was ticked.
    let is_told_by_tick = |node: &Node| match growth[node.key.as_str()] {
        0 => false,
        1.. => node.is_closed_task(),
        _ => node.key.starts_with("[ ] "),
    };
    let tasks = Vec::from_iter((0..new.len()).filter(|&index| is_told_by_tick(new[index])));
    pair_up(old, new, &tasks, |node| &node.text, &mut pairs);
    let rest = Vec::from_iter((0..new.len()).filter(|&index| pairs[index].is_none()));
    pair_up(old, new, &rest, |node| &node.key, &mut pairs);
    pairs
}

/// Pairs the `wanted` of `new` with free lines of `old` that have their `name`: those in the same place first, and
/// then those that moved.
fn pair_up(old: &[&Node], new: &[&Node], wanted: &[usize], name: fn(&Node) -> &str, pairs: &mut [Option<usize>]) {
    let mut is_free = vec![true; old.len()];
    for &taken in pairs.iter().flatten() {
        is_free[taken] = false;
    }
    let free = Vec::from_iter((0..old.len()).filter(|&index| is_free[index]));
    let old_names = Vec::from_iter(free.iter().map(|&index| name(old[index])));
    let new_names = Vec::from_iter(wanted.iter().map(|&index| name(new[index])));
    let mut unaligned: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (tag, old_range, new_range) in diff(&old_names, &new_names) {
        for (offset, position) in old_range.enumerate() {
            if tag == DiffTag::Equal {
                pairs[wanted[new_range.start + offset]] = Some(free[position]);
            } else {
                unaligned.entry(old_names[position]).or_default().push_back(free[position]);
            }
        }
    }
    for &index in wanted {
        if pairs[index].is_none() {
            pairs[index] = unaligned.get_mut(name(new[index])).and_then(VecDeque::pop_front);
        }
    }
}
