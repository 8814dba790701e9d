//! The days that a start-up block is made from.

use super::draft::Draft;
use crate::calendar::day::Day;
use crate::pad::day_index::DayIndex;
use crate::pad::folder::Pad;
use crate::pad::page::Page;
use crate::tasks::{open_items, upcoming};

pub struct Days<'a> {
    pub today: Day,
    pub index: DayIndex<'a>,
    /// The written days that open items come from, oldest first, and today if it is written.
    pub window: Vec<Page>,
    /// The written days of the next two weeks.
    pub ahead: Vec<Page>,
}

impl<'a> Days<'a> {
    /// What cannot be read, and any sync conflict, goes to `draft` as a problem.
    pub fn read(pad: &'a Pad, today: Day, draft: &mut Draft) -> Self {
        let index = DayIndex::load(pad).unwrap_or_else(|error| {
            draft.problem(&error);
            DayIndex::empty(pad)
        });
        let (window, window_errors) = open_items::window(pad, &index.listing, today);
        let (ahead, ahead_errors) = upcoming::pages(pad, &index.listing, today);
        window_errors.iter().chain(&ahead_errors).for_each(|error| draft.problem(error));
        draft.report_conflicts(&index.listing, &window);
        Self { today, index, window, ahead }
    }

    pub fn earlier(&self) -> &[Page] {
        &self.window[..self.window.partition_point(|page| page.day < self.today)]
    }

    pub fn written_today(&self) -> Option<&Page> {
        self.window.last().filter(|page| page.day == self.today)
    }

    /// The first day of the window, if the pad has days before it.
    pub fn has_days_before(&self) -> Option<Day> {
        open_items::has_days_before(&self.index.listing, &self.window)
    }
}
