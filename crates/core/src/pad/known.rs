//! The projects that a pad's days name.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::day_index::{projects_in, written_parts};
use super::folder::Pad;
use super::page::Page;
use crate::calendar::day::Day;
use crate::failure::missing;
use crate::text::markdown::projects::{self, Project, Scope};

const MOST_NAMED: usize = 30;

pub struct Known {
    pub project: Project,
    pub last_day: Day,
    pub days: usize,
}

/// The last written first. It reads every day, and passes over those that it cannot.
pub fn all(pad: &Pad) -> Result<Vec<Known>> {
    Ok(on_days(pad, pad.list()?.days.into_iter().rev()))
}

/// Those of these days, which come newest first.
pub fn on_days(pad: &Pad, days: impl Iterator<Item = Day>) -> Vec<Known> {
    let mut known = BTreeMap::new();
    for page in
        days.filter_map(|day| pad.page_or_head(day).ok()).filter(|page| projects::may_have_projects(page.text()))
    {
        for project in projects_in(pad, &page) {
            known.entry(project.clone()).or_insert(Known { project, last_day: page.day, days: 0 }).days += 1;
        }
    }
    let mut known: Vec<Known> = known.into_values().collect();
    known.sort_by_key(|known| std::cmp::Reverse(known.last_day));
    known
}

/// What the `project` argument of a read or a search means; a blank one, everything. An unknown name lists the known ones.
/// The reader's `own` project is known even before its first line.
pub fn scope_to_read(pad: &Pad, own: Option<&Project>, argument: &str) -> Result<Scope> {
    let scope = Scope::parse(argument).unwrap_or(Scope::All);
    let Scope::Project(project) = &scope else { return Ok(scope) };
    let is_named_on =
        |day: Day| pad.page_or_head(day).is_ok_and(|page| projects::named_in(page.text()).contains(project));
    if own == Some(project) || pad.list()?.days.into_iter().rev().any(is_named_on) {
        return Ok(scope);
    }
    let known = all(pad)?;
    let shown = known.iter().map(|known| &known.project).filter(|known| !pad.config.keeps_apart(known));
    let mut names: Vec<String> = shown.map(ToString::to_string).collect();
    let more = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    names.extend((more > 0).then(|| format!("{more} more, which `scratchpad project list` names")));
    let known = if names.is_empty() {
        "No day names a project yet".into()
    } else {
        format!("The projects are: {}", names.join(", "))
    };
    bail!(missing!(
        "there is no project \"{project}\". {known}. \"none\" is the general part, and \"all\" is everything"
    ))
}

/// Whether that part of the day has more than scaffolding and the untouched template.
pub fn scope_has_content(pad: &Pad, page: &Page, scope: &Scope) -> bool {
    if *scope == Scope::All {
        return pad.has_content(page);
    }
    written_parts(pad, page, |part| scope.holds(part)).next().is_some()
}
