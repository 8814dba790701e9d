//! The line that closes a finished week.

use std::collections::HashSet;

use scratchpad_core::tasks::open_items;
use scratchpad_core::text::markdown::task;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Week};

use crate::source::Document;

/// Runs of written days, across weeks. It is told the days in order.
#[derive(Default)]
pub struct Streak {
    last: Option<Day>,
    length: usize,
    longest: usize,
}

impl Streak {
    pub fn extend_to(&mut self, day: Day) {
        self.length = if self.last.is_some_and(|last| day.days_since(last) == 1) { self.length + 1 } else { 1 };
        self.longest = self.longest.max(self.length);
        self.last = Some(day);
    }
}

/// How many of the days' distinct tasks are closed by the last of them, and how many there are.
pub fn tasks_done(days: &[&Document]) -> (usize, usize) {
    let all: HashSet<String> =
        days.iter().flat_map(|day| task::tasks(&day.text)).map(|found| found.task.key()).collect();
    let open = open_items::in_days(days.iter().map(|day| (day.day, day.text.as_str())));
    (all.len() - open.len(), all.len())
}

pub fn line(week: Week, written: &[&Document], streak: &Streak) -> String {
    let (done, all) = tasks_done(written);
    let current = if streak.last.is_some_and(|last| last.date() == week.end()) { streak.length } else { 0 };
    let tasks = if all == 0 { String::new() } else { format!(" · {done} of {} done", count(all, "task")) };
    format!(
        "Coverage: {} of 7 days written{tasks} · current streak {}, longest {}",
        written.len(),
        count(current, "day"),
        streak.longest
    )
}
