//! Making and removing the projects' sections of a day, so that no line changes its project.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::outline::{self, Heading};
use super::projects::{self, GENERAL, Project, Stretch};
use crate::failure::refused;
use crate::text::lines;

/// `text` with a section for `project`. A new one stands before the General heading, and below `outer_level`.
pub fn with_section(text: &str, project: &Project, outer_level: usize) -> Result<String> {
    let stretches = projects::stretches(text);
    if stretches.iter().any(|stretch| stretch.project.as_ref() == Some(project)) {
        return Ok(with_general_last(text));
    }
    let least_level = (outer_level + 1).max(2);
    ensure!(least_level <= 6, refused!("markdown has no heading below level 6, so a project has no room here"));
    let (start, level) = match general_heading(text, &stretches) {
        Some(general) => (general.range.start, general.level.max(least_level)),
        None => (text.len(), highest_level(&stretches).unwrap_or(least_level)),
    };
    let (before, after) = text.split_at(start);
    let heading = outline::heading_line(level, &project.title());
    Ok(with_general_last(&format!("{before}{}{heading}\n\n{after}", lines::gap_after(before))))
}

/// `text` with a General heading at its end, if it ends in a project's section.
pub fn with_general_last(text: &str) -> String {
    let stretches = projects::stretches(text);
    match highest_level(&stretches).filter(|_| stretches.last().is_some_and(|last| last.project.is_some())) {
        Some(level) => format!("{text}{}{}\n", lines::gap_after(text), outline::heading_line(level, GENERAL)),
        None => text.into(),
    }
}

/// `text` with `body` as all that `project` has. With an empty `body`, its heading goes too.
pub fn with_project_body(text: &str, project: &Project, body: &str) -> String {
    let mut body = Some(body).filter(|body| !body.is_empty());
    let mut changed = String::new();
    for stretch in projects::stretches(text) {
        if stretch.project.as_ref() != Some(project) {
            changed.push_str(&text[stretch.range]);
        } else if let Some(body) = body.take() {
            let gap = if stretch.child_indent(text).is_some() { "" } else { "\n" };
            changed.extend([&text[stretch.range.start..stretch.body_start], gap, body, gap]);
        }
    }
    changed
}

/// The projects' sections of `text`, with `top` before them, and `bottom` under the General heading after them.
pub fn between(top: &str, text: &str, bottom: &str) -> String {
    let mut changed = top.to_owned();
    for stretch in projects::stretches(text).into_iter().filter(|stretch| stretch.project.is_some()) {
        changed.push_str(lines::gap_after(&changed));
        changed.push_str(&text[stretch.range]);
    }
    let changed = with_general_last(&changed);
    if bottom.is_empty() { changed } else { [&changed, lines::gap_after(&changed), bottom].concat() }
}

/// The last General heading that lies in no project's section.
pub fn general_heading<'a>(text: &'a str, stretches: &[Stretch]) -> Option<Heading<'a>> {
    let is_general = |heading: &Heading| {
        heading.title.eq_ignore_ascii_case(GENERAL) && projects::project_at(stretches, heading.range.start).is_none()
    };
    outline::headings_with_items(text).into_iter().rfind(is_general)
}

/// The parts that say something else in `after` than in `before`. Blank lines do not count.
pub fn changed_parts(before: &str, after: &str) -> Vec<Option<Project>> {
    let [before, after] = [before, after].map(|text| projects::parts(text).into_iter().collect::<BTreeMap<_, _>>());
    let differs = |part: &&Option<Project>| {
        let [old, new] = [&before, &after].map(|parts| parts.get(*part).map_or("", String::as_str));
        !filled_lines(old).eq(filled_lines(new))
    };
    before.keys().chain(after.keys()).collect::<BTreeSet<_>>().into_iter().filter(differs).cloned().collect()
}

pub fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty())
}

fn highest_level(stretches: &[Stretch]) -> Option<usize> {
    stretches.iter().filter(|stretch| stretch.project.is_some()).map(|stretch| stretch.level).min()
}
