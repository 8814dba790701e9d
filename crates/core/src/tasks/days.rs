//! Reading the days that tasks come from.

use anyhow::{Error, Result, anyhow};

use super::line::{TaskLine, each_task_line, task_lines};
use super::subjects::PadSubjects;
use super::tracked::{self, Tracked};
use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::pad::naming::Listing;
use crate::pad::page::Page;

/// `last` and the `most` written days before it, oldest first. Those that cannot be read whole also give an error.
pub fn up_to(pad: &Pad, listing: &Listing, last: Day, most: usize) -> (Vec<Page>, Vec<Error>) {
    let newest_first = std::iter::once(pad.page_or_head(last)).chain(pad.written_before(listing, last).take(most));
    let (mut pages, errors) = apart(newest_first);
    pages.retain(|page| page.day != last || pad.has_content(page));
    pages.reverse();
    (pages, errors)
}

/// The written days after `day`, and at most `most` days later, nearest first.
pub fn after(pad: &Pad, listing: &Listing, day: Day, most: i64) -> (Vec<Page>, Vec<Error>) {
    let is_near = |later: &Day| *later > day && later.days_since(day) <= most;
    let mut days: Vec<Day> = listing.days.iter().copied().filter(is_near).collect();
    days.sort_unstable();
    days.dedup();
    let (mut pages, errors) = apart(days.into_iter().map(|day| pad.page_or_head(day)));
    pages.retain(|page| pad.has_content(page));
    (pages, errors)
}

fn apart(read: impl Iterator<Item = Result<Page>>) -> (Vec<Page>, Vec<Error>) {
    let (mut pages, mut errors) = (Vec::new(), Vec::new());
    for page in read {
        match page {
            Ok(page) => {
                errors.extend(too_large(&page));
                pages.push(page);
            }
            Err(error) => errors.push(error),
        }
    }
    (pages, errors)
}

/// The error for a day of which only the head was read.
pub fn too_large(page: &Page) -> Option<Error> {
    page.file.is_head_only().then(|| {
        anyhow!("{} is too large: it is over the limit of 16 MiB, so only its start was read. Move part of it elsewhere in an editor", page.day)
    })
}

/// The task lines of some days of `pad`.
pub fn lines<'a>(pad: &Pad, days: impl IntoIterator<Item = (Day, &'a str)>) -> Vec<TaskLine<'a>> {
    each_line(pad, days).collect()
}

pub fn each_line<'a>(pad: &Pad, days: impl IntoIterator<Item = (Day, &'a str)>) -> impl Iterator<Item = TaskLine<'a>> {
    let subjects = PadSubjects::of(pad);
    days.into_iter().flat_map(move |(day, text)| each_task_line(day, text, subjects.on(day)))
}

/// The tasks of `pages`, which come oldest first.
pub fn tasks<'a>(pad: &Pad, pages: impl IntoIterator<Item = &'a Page>) -> Vec<Tracked<'a>> {
    tracked::track(each_line(pad, pages.into_iter().map(|page| (page.day, page.text()))))
}

/// The tasks of days to come. Each day stands alone: a chore that is planned for two of them is two tasks.
pub fn planned_tasks<'a>(pad: &Pad, pages: &'a [Page]) -> Vec<Tracked<'a>> {
    let subjects = PadSubjects::of(pad);
    pages.iter().flat_map(|page| tracked::track(task_lines(page.day, page.text(), &subjects.on(page.day)))).collect()
}
