//! A summary tells how its day ended. In the block it must not call a task unfinished that has been closed since.

use std::collections::BTreeSet;

use crate::calendar::day::Day;
use crate::formats::citation::Cited;
use crate::formats::week_file::summary::{self, Category};
use crate::pad::folder::Pad;
use crate::pad::page::Page;
use crate::tasks::days;
use crate::text::markdown::item::{State, Task};

/// `earlier` are the written days before `today`, oldest first.
pub fn remove_closed_tasks(pad: &Pad, summaries: &mut [(Day, String)], earlier: &[Page], today: Day) {
    let has_tasks = |body: &str| lines(body).any(|(_, is_unfinished)| is_unfinished);
    let Some(first) = summaries.iter().filter(|(_, body)| has_tasks(body)).map(|(day, _)| *day).min() else { return };
    // The block reports a day that cannot be read where it shows that day.
    let current = pad.page_or_start(today).ok();
    let pages: Vec<&Page> = earlier.iter().filter(|page| page.day >= first).chain(&current).collect();
    let closed = closed_lines(pad, &pages);
    let cites_closed = |line: &str| {
        let cited = Cited::parse(line).filter(|cited| !summary::is_own_remark(&cited.text));
        let mut own = cited.iter().flat_map(|cited| &cited.citations).filter(|citation| citation.machine.is_none());
        own.any(|it| closed.range((it.day, it.first)..=(it.day, it.last)).next().is_some())
    };
    for (_, body) in summaries {
        let kept = lines(body).filter(|&(line, is_unfinished)| !is_unfinished || !cites_closed(line));
        *body = kept.flat_map(|(line, _)| [line, "\n"]).collect();
    }
}

/// Each line of a summary, and whether it calls something unfinished.
fn lines(body: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut is_under_label = false;
    body.lines().map(move |line| {
        if summary::is_label(line) {
            is_under_label = line.trim() == Category::Unfinished.label();
            return (line, false);
        }
        (line, (is_under_label && line.starts_with("- ")) || Task::parse(line).is_some_and(|task| task.is_open))
    })
}

/// The day and number of each line of a task that is done or dropped.
fn closed_lines(pad: &Pad, pages: &[&Page]) -> BTreeSet<(Day, usize)> {
    let first_line = |day: Day| pages.iter().find(|page| page.day == day).map_or(1, |page| page.first_line());
    let tasks = days::tasks(pad, pages.iter().copied());
    let closed = tasks.iter().filter(|task| task.closing.is_some_and(|closing| closing.state != State::Moved));
    closed.flat_map(|task| task.lines()).map(|line| (line.day, first_line(line.day) + line.found.index)).collect()
}
