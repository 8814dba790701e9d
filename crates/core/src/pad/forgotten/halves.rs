//! Lines that two machines each erased other words from. Neither is the line that the other's record names.
//!
//! Each trace leads from a line to what is left of it. Along these steps, back and forth, every record's cuts are carried
//! to all that any record left of the same line.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::traces::{Trace, Traces};

/// The bytes of a line that go; with none, all of it does.
type Cuts = Vec<Range<usize>>;

/// Has the `records` of one place also recognise what the others left of their lines.
pub(super) fn link(records: &mut [&mut Traces]) {
    if records.len() < 2 {
        return;
    }
    let all = || records.iter().enumerate().flat_map(|(index, traces)| traces.all().map(move |(_, it)| (index, it)));
    let mut steps = Steps::default();
    for (_, trace) in all() {
        if let (Some(line), Some(left)) = (&trace.line, &trace.left) {
            steps.from.entry(line).or_default().push((left, trace));
            steps.to.entry(left).or_default().push((line, trace));
        }
    }
    // All cuts at once, because no record knows the line that only some of them would leave.
    let mut halves: BTreeMap<String, (BTreeSet<usize>, Vec<Cuts>)> = BTreeMap::new();
    for (index, trace) in all() {
        for (half, cuts) in steps.carry(trace) {
            let (owners, all_cuts) = halves.entry(half.into()).or_default();
            owners.insert(index);
            all_cuts.push(cuts);
        }
    }
    for (half, (owners, all_cuts)) in halves {
        let cuts = joined(&all_cuts);
        for index in owners {
            records[index].halves.insert(half.clone(), cuts.clone());
        }
    }
}

/// By the hash at one end: the hash at the other, and the trace between them.
#[derive(Default)]
struct Steps<'a> {
    from: HashMap<&'a str, Vec<(&'a str, &'a Trace)>>,
    to: HashMap<&'a str, Vec<(&'a str, &'a Trace)>>,
}

impl<'a> Steps<'a> {
    /// The rests that still have some of what `trace` erases, each with where that is.
    fn carry(&self, trace: &'a Trace) -> Vec<(&'a str, Cuts)> {
        let Some(start) = trace.line.as_deref() else { return Vec::new() };
        let (mut seen, mut waiting) = (HashSet::from([start]), vec![(start, trace.cuts.clone())]);
        let mut halves = Vec::new();
        while let Some((line, cuts)) = waiting.pop() {
            for &(left, step) in self.from.get(line).into_iter().flatten() {
                let moved = cuts.iter().map(|cut| step.after(cut.start)..step.after(cut.end));
                let moved: Cuts = moved.filter(|cut| !cut.is_empty()).collect();
                if (cuts.is_empty() || !moved.is_empty()) && seen.insert(left) {
                    halves.push((left, moved.clone()));
                    waiting.push((left, moved));
                }
            }
            for &(earlier, step) in self.to.get(line).into_iter().flatten() {
                let last = |cut: &Range<usize>| step.before(cut.end.saturating_sub(1)).saturating_add(1);
                if seen.insert(earlier) {
                    waiting.push((earlier, cuts.iter().map(|cut| step.before(cut.start)..last(cut)).collect()));
                }
            }
        }
        halves
    }
}

impl Trace {
    /// Where a place in the line is in what is left of it.
    fn after(&self, at: usize) -> usize {
        let gone = self.cuts.iter().map(|cut| cut.end.min(at).saturating_sub(cut.start));
        gone.fold(at, usize::saturating_sub).saturating_sub(self.indent)
    }

    /// Where a byte of what is left was in the line.
    fn before(&self, at: usize) -> usize {
        let past = |at: usize, cut: &Range<usize>| if cut.start <= at { at.saturating_add(cut.len()) } else { at };
        self.cuts.iter().fold(at.saturating_add(self.indent), past)
    }
}

fn joined(all_cuts: &[Cuts]) -> Cuts {
    if all_cuts.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    let mut cuts = all_cuts.concat();
    cuts.sort_by_key(|cut| cut.start);
    cuts.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    cuts
}
