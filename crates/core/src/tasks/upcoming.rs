//! What is written on the days to come.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::days;
use super::line::TaskId;
use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::pad::naming::Listing;
use crate::pad::page::Page;
use crate::text::markdown::projects::{self, Project};
use crate::text::markdown::{blank, blocks, item, outline};
use crate::text::secrets;

pub const DAYS_AHEAD: i64 = 14;

/// A line of a later day.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Planned {
    pub date: Day,
    /// Without its list marker or box. A nested task has its parent in front: `api › bump`.
    pub text: String,
    /// If it is a task.
    pub id: Option<TaskId>,
    /// Null in the general part.
    #[schemars(with = "Option<String>")]
    pub project: Option<Project>,
}

impl Planned {
    /// Whether it is within the next 14 days.
    pub fn is_near(&self, today: Day) -> bool {
        self.date.days_since(today) <= DAYS_AHEAD
    }
}

/// The [`lines`] of the next 14 days, then the tasks of all later ones, and the errors of days that cannot be read.
pub fn all(pad: &Pad, listing: &Listing, today: Day) -> (Vec<Planned>, Vec<anyhow::Error>) {
    let (pages, errors) = days::after(pad, listing, today, i64::MAX);
    let mut planned = lines(pad, &pages);
    planned.retain(|line| line.is_near(today) || line.id.is_some());
    (planned, errors)
}

/// The next 14 days that have content, nearest first. Those that cannot be read are returned apart.
pub fn pages(pad: &Pad, listing: &Listing, today: Day) -> (Vec<Page>, Vec<anyhow::Error>) {
    days::after(pad, listing, today, DAYS_AHEAD)
}

/// Their open tasks and their notes, in order. Closed tasks, code, details under an item and the template are left out.
pub fn lines(pad: &Pad, pages: &[Page]) -> Vec<Planned> {
    let tasks = days::planned_tasks(pad, pages);
    let mut at_line = HashMap::new();
    for task in &tasks {
        at_line.extend(task.lines().map(|line| ((line.day, line.found.start), None)));
        at_line.insert((task.first.day, task.first.found.start), task.is_open().then_some(task));
    }
    let open = tasks.iter().filter(|task| task.is_open());
    let parents: HashSet<_> = open.filter_map(|task| Some((task.first.day, task.first.short_parent()?))).collect();
    let mut planned = Vec::new();
    for page in pages {
        let text = page.text();
        let (stretches, literal) = (projects::stretches(text), blocks::literal_ranges(text));
        let headings: Vec<_> = outline::headings(text).into_iter().map(|heading| heading.range).collect();
        // The later lines of a private key do not look like a credential by themselves.
        let in_secrets: Vec<_> =
            secrets::find(text).iter().map(|found| found.range.start + 1..found.range.end).collect();
        let mut is_under_item = false;
        for line in blank::content_lines(text) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let is_detail = is_under_item && item::indent(line) > 0;
            is_under_item |= item::indent(line) == 0;
            let words = item::item_words(line).unwrap_or(line.trim());
            let task = match at_line.get(&(page.day, start)) {
                Some(None) => continue,
                _ if blocks::covers(&in_secrets, start) => continue,
                Some(task) => *task,
                None if parents.contains(&(page.day, words)) => continue,
                None if is_detail || blocks::covers(&literal, start) || blocks::covers(&headings, start) => continue,
                None => None,
            };
            if pad.is_beyond_template(line) {
                let project = projects::project_at(&stretches, start).cloned();
                let parent = task.and_then(|task| task.first.short_parent());
                let text = parent.map_or_else(|| words.into(), |parent| format!("{parent} › {words}"));
                let id = task.map(|task| task.last().planned_id());
                planned.push(Planned { date: page.day, text: secrets::mask(&text).into(), id, project });
            }
        }
    }
    planned
}
