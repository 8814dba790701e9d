//! What is written on the days to come.

use std::collections::HashMap;

use serde::Serialize;

use super::days;
use super::line::TaskId;
use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::pad::naming::Listing;
use crate::pad::page::Page;
use crate::text::markdown::projects::{self, Project};
use crate::text::markdown::{blank, blocks, item, outline};

pub const DAYS_AHEAD: i64 = 14;

/// A line of a later day.
#[derive(Clone, Debug, Serialize)]
pub struct Planned {
    pub date: Day,
    /// Without its list marker or box.
    pub text: String,
    /// If it is a task.
    pub id: Option<TaskId>,
    pub project: Option<Project>,
}

/// The next 14 days that have content, nearest first. Those that cannot be read are returned apart.
pub fn pages(pad: &Pad, listing: &Listing, today: Day) -> (Vec<Page>, Vec<anyhow::Error>) {
    days::after(pad, listing, today, DAYS_AHEAD)
}

/// Their open tasks and their notes, in order. Closed tasks, code, details under an item and the template are left out.
pub fn lines(pad: &Pad, pages: &[Page]) -> Vec<Planned> {
    let tasks = days::planned_tasks(pad, pages);
    let mut ids = HashMap::new();
    for task in &tasks {
        ids.extend(task.lines().map(|line| ((line.day, line.found.start), None)));
        ids.insert((task.first.day, task.first.found.start), task.is_open().then(|| task.last().planned_id()));
    }
    let mut planned = Vec::new();
    for page in pages {
        let text = page.text();
        let (stretches, literal) = (projects::stretches(text), blocks::literal_ranges(text));
        let headings: Vec<_> = outline::headings(text).into_iter().map(|heading| heading.range).collect();
        let mut is_under_item = false;
        for line in blank::content_lines(text) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let is_detail = is_under_item && item::indent(line) > 0;
            is_under_item |= item::indent(line) == 0;
            let id = match ids.get(&(page.day, start)) {
                Some(None) => continue,
                Some(id) => id.clone(),
                None if is_detail || blocks::covers(&literal, start) || blocks::covers(&headings, start) => continue,
                None => None,
            };
            if pad.is_beyond_template(page, line) {
                let project = projects::project_at(&stretches, start).cloned();
                let text = item::item_words(line).unwrap_or(line.trim()).into();
                planned.push(Planned { date: page.day, text, id, project });
            }
        }
    }
    planned
}
