//! Making and removing the sections of a day, so that no line changes its part.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::day::Outline;
use super::parse::{Heading, Section};
use crate::failure::refused;
use crate::scope::{GENERAL, PROJECT_LABEL, Project, Scope, Work};
use crate::text::lines;
use crate::text::markdown::heading;

const NO_ROOM: &str = "markdown has no heading below level 6, so a project or branch has no room here";

/// The text with a section for that part, and a General heading after the last project. A new project stands below `outer_level`.
pub fn with_section(outline: &Outline, project: &Project, work: &Work, outer_level: usize) -> Result<String> {
    let has = |work: &Work| {
        outline
            .sections()
            .iter()
            .any(|section| section.part.project.as_ref() == Some(project) && section.part.work == *work)
    };
    if has(work) {
        return Ok(with_general_last(outline));
    }
    if has(&Work::default()) {
        return Ok(with_general_last(&Outline::parse(&with_new_work(outline, project, work)?)));
    }
    with_section(&Outline::parse(&with_new_project(outline, project, outer_level)?), project, work, outer_level)
}

/// It stands before the General heading.
fn with_new_project(outline: &Outline, project: &Project, outer_level: usize) -> Result<String> {
    let least_level = (outer_level + 1).max(2);
    ensure!(least_level <= 6, refused!("{NO_ROOM}"));
    let (start, level) = match general_heading(outline) {
        Some(general) => (general.range.start, general.level.max(least_level)),
        None => (outline.text().len(), highest_project_level(outline).unwrap_or(least_level)),
    };
    let (before, after) = outline.text().split_at(start);
    let text = format!("{before}{}{}\n\n{after}", lines::gap_after(before), heading::line(level, &project.title()));
    ensure!(
        Outline::parse(&text).projects().contains(project),
        refused!(
            "not written: the day leaves a code fence, comment or frontmatter open. Close that in an editor first"
        )
    );
    Ok(text)
}

/// It stands at the end of the project's last section.
fn with_new_work(outline: &Outline, project: &Project, work: &Work) -> Result<String> {
    let is_projects = |heading: &&Heading| Project::headed(outline.title(heading)).as_ref() == Some(project);
    let outer = outline.headings().iter().rfind(is_projects).context("the project has no heading")?;
    ensure!(outer.level < 6, refused!("{NO_ROOM}"));
    let (before, after) = outline.text().split_at(outer.end);
    let line = heading::line(outer.level + 1, &work.title());
    // Where the project's last lines stand beside its heading, a child of theirs would end with them.
    let last_line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    let ends_in_children = before.trim_end().len() < outer.range.end || last_line.starts_with(char::is_whitespace);
    Ok(match &outer.child_indent {
        Some(indent) if ends_in_children => format!("{}{indent}- {line}\n{after}", lines::ended(before)),
        _ => format!("{before}{}{line}\n\n{after}", lines::gap_after(before)),
    })
}

/// The text with a General heading at its end, if it ends in a project's section.
pub fn with_general_last(outline: &Outline) -> String {
    let text = outline.text();
    let ends_in_project = outline.sections().last().is_some_and(|last| last.part.project.is_some());
    match highest_project_level(outline) {
        Some(level) if ends_in_project => {
            format!("{text}{}{}\n", lines::gap_after(text), heading::line(level, GENERAL))
        }
        _ => text.into(),
    }
}

/// The text with `body` as all that `scope`, which is a project or a part of one, has. With an empty `body`, its heading goes too.
pub fn with_body(outline: &Outline, scope: &Scope, body: &str) -> String {
    let Some(project) = scope.project() else { return outline.text().into() };
    let is_projects = |section: &&Section| section.part.project.as_ref() == Some(project);
    let others_stay = outline.sections().iter().filter(is_projects).any(|section| !scope.contains(&section.part));
    let (text, mut changed, mut rest) = (outline.text(), String::new(), body);
    for section in outline.sections() {
        let heading = &text[section.range.start..section.body_start];
        let gap = if section.child_indent.is_some() { "" } else { "\n" };
        if !scope.contains(&section.part) {
            changed.push_str(&text[section.range.clone()]);
        } else if !rest.is_empty() {
            changed.extend([lines::ended(heading).as_str(), gap, std::mem::take(&mut rest), gap]);
        } else if others_stay && section.part.work.is_default() && section.has_heading() {
            // The branches under it need the project's heading.
            changed.extend([heading, gap]);
        }
    }
    let whole_project = Scope::Project(project.clone());
    if others_stay && Outline::parse(&changed).text_in(&whole_project).is_empty() {
        return with_body(&Outline::parse(&changed), &whole_project, "");
    }
    changed
}

/// The projects' sections, with `top` before them, and `bottom` under the General heading after them.
pub fn between(top: &str, outline: &Outline, bottom: &str) -> String {
    let mut changed = top.to_owned();
    for section in outline.sections().iter().filter(|section| section.part.project.is_some()) {
        if section.has_heading() && section.part.work.is_default() {
            changed.push_str(lines::gap_after(&changed));
        }
        changed.push_str(&outline.text()[section.range.clone()]);
    }
    let changed = with_general_last(&Outline::parse(&changed));
    if bottom.is_empty() { changed } else { [&changed, lines::gap_after(&changed), bottom].concat() }
}

/// The last General heading that lies in no project's section, and in no other block of an outline.
pub fn general_heading<'a>(outline: &'a Outline) -> Option<&'a Heading> {
    outline.headings().iter().rfind(|heading| {
        outline.title(heading).eq_ignore_ascii_case(GENERAL)
            && outline.section_at(heading.range.start).part.project.is_none()
            && !heading.is_nested
    })
}

fn highest_project_level(outline: &Outline) -> Option<usize> {
    outline.sections().iter().filter(|section| section.part.project.is_some()).map(|section| section.level).min()
}

/// `erased`, with a stand-in in each Project heading of `text` that lost its name. Its lines would otherwise become
/// general, and go to every agent.
pub fn with_erased_names(text: &str, erased: String) -> String {
    let is_nameless =
        |line: &&str| heading::parse(line).is_some_and(|(_, title)| title.eq_ignore_ascii_case(PROJECT_LABEL));
    let nameless: HashSet<&str> = lines::gone(&erased, text).into_iter().filter(is_nameless).collect();
    let mut named = String::new();
    for line in erased.split_inclusive('\n') {
        if nameless.contains(line.trim_end_matches('\n')) {
            named.extend([line.trim_end(), " …\n"]);
        } else {
            named.push_str(line);
        }
    }
    named
}
