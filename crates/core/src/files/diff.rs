//! The difference between two runs of lines.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// Past this a diff gets coarser, never wrong.
pub const DIFF_TIME: Duration = Duration::from_secs(1);

pub fn diff<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
    let operations = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME));
    operations.iter().map(DiffOp::as_tag_tuple).collect()
}
