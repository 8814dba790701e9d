//! Ticking one task by its line, for someone whose view of the day may be out of date.

use std::ops::Range;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::calendar::day::Day;
use crate::failure::outdated;
use crate::pad::folder::Pad;
use crate::pad::history::Kind;
use crate::pad::page::Page;
use crate::text::lines;
use crate::text::markdown::item::Task;
use crate::text::markdown::task;

/// A task as someone sees it.
#[derive(Debug)]
pub struct Checkbox<'a> {
    pub task: Task<'a>,
    /// The line of the file, from 1.
    pub line: usize,
    /// Of its box or keyword, in the day's text.
    pub range: Range<usize>,
    above: u64,
}

impl Checkbox<'_> {
    /// Stands for its line and all above it, but for their ticks. Two lines with the same words differ in it, and
    /// neither an append nor a tick elsewhere changes it.
    pub fn revision(&self) -> String {
        format_revision(self.above, self.task.is_open)
    }
}

pub fn checkboxes(page: &Page) -> Vec<Checkbox<'_>> {
    let first_line = page.first_line();
    let mut tasks = task::tasks(page.text()).into_iter().peekable();
    let mut above = Xxh3::new();
    let boxes = lines::with_offsets(page.text()).enumerate().filter_map(|(index, (start, line))| {
        let found = tasks.next_if(|found| found.index == index);
        above.update(found.as_ref().map_or(line.trim_end(), |found| found.task.text).as_bytes());
        above.update(b"\n");
        found.map(|found| Checkbox {
            task: found.task,
            line: first_line + index,
            range: start + found.state().start..start + found.state().end,
            above: above.digest(),
        })
    });
    boxes.collect()
}

/// A task after a tick.
pub struct Ticked {
    pub text: String,
    pub revision: String,
}

/// Closes or opens the task on `line`, if it still has that `revision`.
pub fn tick(pad: &Pad, day: Day, line: usize, revision: &str, done: bool) -> Result<Ticked> {
    let mut ticked = None;
    pad.change(day, Some(Kind::Edit.into()), |page| {
        page.ensure_editable()?;
        let found = checkboxes(page).into_iter().find(|found| found.line == line && found.revision() == revision);
        let Checkbox { task, range, above, .. } =
            found.ok_or_else(|| outdated!("not changed: {day} has changed since you saw it; look again"))?;
        let mut text = page.text().to_owned();
        let states = if text[range.clone()].starts_with('[') { ["[ ]", "[x]"] } else { ["TODO", "DONE"] };
        if task.is_open == done {
            text.replace_range(range, states[usize::from(done)]);
        }
        ticked = Some(Ticked { text: task.text.into(), revision: format_revision(above, !done) });
        Ok(text)
    })?;
    ticked.context("nothing was ticked")
}

fn format_revision(above: u64, is_open: bool) -> String {
    format!("{above:016x}{}", u8::from(is_open))
}
