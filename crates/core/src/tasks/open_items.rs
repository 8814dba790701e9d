//! What is still to do. Computed from the days each time, never copied forward.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::tick;
use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::pad::naming::Listing;
use crate::pad::page::Page;
use crate::text::markdown::item::{self, Task};
use crate::text::markdown::task;

/// How many written days before today are looked at.
pub const WINDOW: usize = 14;

/// An open task where it first stood.
#[derive(Clone, Debug)]
pub struct OpenItem<'a> {
    pub day: Day,
    pub key: String,
    pub found: task::Located<'a>,
    /// The day and line index where it last stood. Only a tick there closes it.
    pub last: (Day, usize),
}

/// An open item as it is listed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Listed {
    /// Where it first stood.
    pub date: Day,
    pub line: usize,
    pub text: String,
    pub age_days: i64,
    pub children: Vec<String>,
    /// Where it last stood, which is where to tick it.
    #[serde(skip)]
    pub last: Place,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Place {
    pub date: Day,
    pub line: usize,
    /// Changes with this line and those above it.
    pub revision: String,
}

impl<'a> OpenItem<'a> {
    /// The lines under it, but for open tasks, which are items of their own, and what is under those.
    pub fn children(&self) -> impl Iterator<Item = &'a str> {
        let mut own_item_depth = None;
        self.found.children().filter(move |line| {
            if own_item_depth.is_none_or(|depth| item::indent(line) <= depth) {
                own_item_depth = Task::parse(line).filter(|task| task.is_open).map(|_| item::indent(line));
            }
            own_item_depth.is_none()
        })
    }
}

/// The days that open items come from, oldest first. Those that cannot be read are returned apart.
pub fn window(pad: &Pad, listing: &Listing, today: Day) -> (Vec<Page>, Vec<anyhow::Error>) {
    let newest_first = std::iter::once(pad.page_or_head(today)).chain(pad.written_before(listing, today).take(WINDOW));
    let (pages, errors): (Vec<_>, Vec<_>) = newest_first.partition(Result::is_ok);
    let written = pages.into_iter().flatten().filter(|page| page.day != today || pad.has_content(page));
    (written.rev().collect(), errors.into_iter().filter_map(Result::err).collect())
}

/// The open items of `days`, which come oldest first, in the order they were written.
///
/// A tick closes the item on its own day and all earlier ones. The same text unticked on a later day is
/// a new item: chores recur.
pub fn in_days<'a>(days: impl DoubleEndedIterator<Item = (Day, &'a str)>) -> Vec<OpenItem<'a>> {
    let mut closed = HashSet::new();
    let mut open: HashMap<String, (Day, task::Located, (Day, usize))> = HashMap::new();
    for (day, text) in days.rev() {
        let (unticked, ticked): (Vec<_>, Vec<_>) = task::tasks(text).into_iter().partition(|found| found.task.is_open);
        closed.extend(ticked.iter().map(|found| found.task.key()));
        for found in unticked.into_iter().rev() {
            let key = found.task.key();
            if !closed.contains(&key) {
                let last = open.get(&key).map_or((day, found.index), |(.., last)| *last);
                open.insert(key, (day, found, last));
            }
        }
    }
    let mut items: Vec<OpenItem> =
        open.into_iter().map(|(key, (day, found, last))| OpenItem { day, key, found, last }).collect();
    items.sort_unstable_by_key(|item| (item.day, item.found.index));
    items
}

pub fn in_pages(pages: &[Page]) -> Vec<OpenItem<'_>> {
    in_days(pages.iter().map(|page| (page.day, page.text())))
}

/// What is open as of `today`, oldest first, and the errors of days that could not be read.
pub fn list(pad: &Pad, listing: &Listing, today: Day) -> (Vec<Listed>, Vec<anyhow::Error>) {
    let (pages, errors) = window(pad, listing, today);
    let days: HashMap<Day, _> =
        pages.iter().map(|page| (page.day, (page.first_line(), tick::checkboxes(page)))).collect();
    let listed = in_pages(&pages).into_iter().filter_map(|item| {
        let (date, index) = item.last;
        let (first_line, boxes) = days.get(&date)?;
        let last = &boxes[boxes.binary_search_by_key(&(first_line + index), |found| found.line).ok()?];
        Some(Listed {
            date: item.day,
            line: days.get(&item.day)?.0 + item.found.index,
            text: item.found.task.text.into(),
            age_days: today.days_since(item.day),
            children: item.children().map(Into::into).collect(),
            last: Place { date, line: last.line, revision: last.revision() },
        })
    });
    (listed.collect(), errors)
}

/// The items of days before `day` that a tick on `day` had closed while its text was `before`, and that are open now.
pub fn reopened<'a>(pages: &'a [Page], day: Day, before: &str) -> Vec<OpenItem<'a>> {
    let mut then: Vec<(Day, &str)> =
        pages.iter().filter(|page| page.day != day).map(|page| (page.day, page.text())).collect();
    then.insert(then.partition_point(|&(other, _)| other < day), (day, before));
    let was_open: HashSet<(Day, String)> =
        in_days(then.into_iter()).into_iter().map(|item| (item.day, item.key)).collect();
    let mut items = in_pages(pages);
    items.retain(|item| item.day < day && !was_open.contains(&(item.day, item.key.clone())));
    items
}
