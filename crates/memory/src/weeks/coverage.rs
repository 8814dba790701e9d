//! The line that closes a finished week.

use std::collections::HashMap;

use chrono::NaiveDate;
use scratchpad_core::tasks::tracked::{self, Tracked};
use scratchpad_core::text::markdown::item::State;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Week};

use crate::source::Document;

const STREAK: &str = " · current streak ";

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

/// A dropped task is neither done nor left to do, so it is not among `tasks`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub tasks: usize,
    pub done: usize,
    pub dropped: usize,
}

impl Progress {
    /// How `tasks` stood at the end of `day`.
    pub fn as_of<'a, 'b: 'a>(day: NaiveDate, tasks: impl Iterator<Item = &'a Tracked<'b>>) -> Self {
        let mut progress = Self::default();
        for task in tasks {
            let closing = task.closing.filter(|closing| closing.day.date() <= day);
            let state = closing.map_or(State::Open, |closing| closing.state);
            progress.tasks += usize::from(state != State::Dropped);
            progress.done += usize::from(state == State::Done);
            progress.dropped += usize::from(state == State::Dropped);
        }
        progress
    }

    /// `1 of 3 tasks done, 2 dropped`; `None` with no tasks.
    pub fn describe(self) -> Option<String> {
        let done = format!("{} of {} done", self.done, count(self.tasks, "task"));
        match (self.tasks, self.dropped) {
            (0, 0) => None,
            (0, dropped) => Some(format!("{} dropped", count(dropped, "task"))),
            (_, 0) => Some(done),
            (_, dropped) => Some(format!("{done}, {dropped} dropped")),
        }
    }
}

pub fn line(week: Week, written: &[&Document], streak: &Streak) -> String {
    let current = if streak.last.is_some_and(|last| last.date() == week.end()) { streak.length } else { 0 };
    format!("{}{STREAK}{}, longest {}", counts(week, written), count(current, "day"), streak.longest)
}

/// A `stored` line as the days are now, so that it agrees with a chart of them, which also shows the `from_other_weeks`
/// tasks that were done in this one. The streaks stay: they take every day before.
pub fn as_of_now(stored: &str, week: Week, written: &[&Document], from_other_weeks: usize) -> String {
    let Some((_, streaks)) = stored.split_once(STREAK) else { return stored.into() };
    let others = match from_other_weeks {
        0 => String::new(),
        tasks => format!(" · {} of other weeks done", count(tasks, "task")),
    };
    format!("{}{others}{STREAK}{streaks}", counts(week, written))
}

fn counts(week: Week, written: &[&Document]) -> String {
    let tasks = tracked::track(written.iter().flat_map(|day| day.task_lines()));
    // A chore that came back counts once, as it last stood.
    let distinct: HashMap<_, _> = tasks.iter().map(|task| ((task.id(), &task.first.words), task)).collect();
    let progress = Progress::as_of(week.end(), distinct.into_values());
    let tasks = progress.describe().map(|tasks| format!(" · {tasks}")).unwrap_or_default();
    format!("Coverage: {} of 7 days written{tasks}", written.len())
}
