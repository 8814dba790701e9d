//! The block in a project: its own section and the general part, and of other projects only their names.

use std::collections::HashSet;

use super::days::Days;
use super::draft::{Block, Draft, Section};
use super::{ahead, open};
use crate::calendar::day::Day;
use crate::config::OpenItems;
use crate::pad::day_index::projects_in;
use crate::pad::folder::Pad;
use crate::pad::known::scope_has_content;
use crate::pad::page::Page;
use crate::tasks::open_items::{self, OpenItem};
use crate::text::cut;
use crate::text::markdown::projects::{Project, Scope};
use crate::text::phrase::{count, excerpt};

/// A line in the morning's plan must not take the place of where the work stopped.
const CARRIED_BELOW_CHARS: usize = 500;
const OTHERS_CHARS: usize = 160;
const BRANCH_CHARS: usize = 60;

const HOW_TO_FILE: &str =
    " Lines go to this project unless you give `project`. Before you stop, note the state and next step.";

pub fn start_up(mut draft: Draft, project: &Project, mut days: Days) -> Block {
    let (pad, today) = (draft.pad, days.today);
    let branch = draft.caller.repository.as_ref().and_then(|repository| repository.branch.as_ref());
    let branch = branch.map(|branch| format!(", branch {}", excerpt(branch, BRANCH_CHARS))).unwrap_or_default();
    draft.say(format!(
        "Daily scratchpad. Today is {}. Project: {project}{branch}.{}",
        today.with_weekday(),
        draft.file(today)
    ));
    draft.say_how_to_use("Keep the day up to date", HOW_TO_FILE);

    let own = Scope::Project(project.clone());
    let own_today = days.written_today().map_or(0, |page| cut::length(&own.text_in(page.text())));
    let wants_carry_over = own_today < CARRIED_BELOW_CHARS;
    let in_window = days.earlier().iter().rposition(|page| wants_carry_over && scope_has_content(pad, page, &own));
    let older = match days.has_days_before().filter(|_| wants_carry_over && in_window.is_none()) {
        Some(first) => {
            days.index.last_day_of(project, first).map_err(|error| draft.problem(&error)).unwrap_or_default()
        }
        None => None,
    };

    let sections = days.written_today().map(|page| of_day(&mut draft, project, page, "today")).unwrap_or_default();
    let last_own = in_window.map(|position| &days.window[position]).or(older.as_ref());
    let mut carried = Vec::from_iter(last_own.map(|page| carry_over(page, own.clone(), today)));
    if days.written_today().is_none() && pad.page(today).is_ok() {
        draft.say("Today is empty.");
        let last = days.earlier().last().filter(|page| scope_has_content(pad, page, &Scope::General));
        carried.extend(last.map(|page| carry_over(page, Scope::General, today)));
    } else if days.written_today().is_none() {
        draft.say("Today's notes could not be read.");
    } else if own_today == 0 {
        draft.say("This project has nothing today.");
    }
    let is_carried = |day: Day, part: Option<&Project>| {
        carried.iter().any(|section| section.page.day == day && section.scope.holds(part))
    };

    let style = pad.config.context.open_items.unwrap_or(OpenItems::List);
    let items = if style == OpenItems::Off { Vec::new() } else { open_items::in_pages(pad, &days.window) };
    let (items, others_items): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| item.project.as_ref().is_none_or(|its| its == project));
    draft.say_all(Vec::from_iter(others(pad, project, days.written_today(), &others_items)));
    let mut after = Vec::new();
    if style != OpenItems::Off {
        after = open::describe(style, &items, &days, |item| is_carried(item.day, item.project.as_ref()));
    }
    after.extend(ahead::list(pad, &days.ahead, project));
    if pad.config.memory.enabled {
        draft.add_memory(days.earlier(), today, Some(project), is_carried);
    }
    draft.finish_with_sections(&sections, &carried, &after)
}

pub fn one_day(mut draft: Draft, project: &Project, page: &Page) -> Block {
    let sections = of_day(&mut draft, project, page, "that day");
    if sections.is_empty() {
        draft.say(format!("It has nothing for the project {project}."));
    }
    draft.say_all(Vec::from_iter(others(draft.pad, project, Some(page), &[])));
    draft.finish_with_sections(&sections, &[], &[])
}

/// The general part and the project's section, as far as they say anything.
fn of_day<'a>(draft: &mut Draft, project: &Project, page: &'a Page, when: &str) -> Vec<Section<'a>> {
    let parts = [
        (Scope::General, format!("General, {when}:")),
        (Scope::Project(project.clone()), format!("This project, {when}:")),
    ];
    let written = parts.into_iter().filter(|(scope, _)| scope_has_content(draft.pad, page, scope));
    let sections: Vec<Section> = written.map(|(scope, label)| Section { label, page, scope }).collect();
    for section in &sections {
        draft.check(page, Some(&section.scope));
    }
    sections
}

fn carry_over(page: &Page, scope: Scope, today: Day) -> Section<'_> {
    let whose = if scope == Scope::General { "General carry-over" } else { "Carry-over" };
    let age = count(usize::try_from(today.days_since(page.day)).unwrap_or(0), "day");
    Section { label: format!("{whose} from {}, {age} ago; not today's plan:", page.day.with_weekday()), page, scope }
}

/// One line for the projects that have a section on `page`, or one of the open `items`.
fn others(pad: &Pad, own: &Project, page: Option<&Page>, items: &[OpenItem]) -> Option<String> {
    let written = page.map(|page| projects_in(pad, page)).unwrap_or_default();
    let mut seen = HashSet::from([own]);
    let projects = written.iter().chain(items.iter().rev().filter_map(|item| item.project.as_ref()));
    let projects: Vec<&Project> =
        projects.filter(|project| !pad.config.keeps_apart(project) && seen.insert(project)).collect();
    let mut named: Vec<String> = Vec::new();
    for (index, &project) in projects.iter().enumerate() {
        if cut::length(&named.join(", ")) > OTHERS_CHARS {
            named.push(format!("{} more", projects.len() - index));
            break;
        }
        named.push(match items.iter().filter(|item| item.project.as_ref() == Some(project)).count() {
            0 => project.to_string(),
            open => format!("{project} ({open} open)"),
        });
    }
    (!named.is_empty()).then(|| format!("Other projects: {}.", named.join(", ")))
}
