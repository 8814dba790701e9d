//! Taking a project's sections out of a day's text, adding them to another, and giving them a new name.

use anyhow::{Result, bail};

use crate::failure::refused;
use crate::merge::merge;
use crate::outline::{Outline, arrange, filled_lines, title};
use crate::scope::{GENERAL, Project, Scope, Work};
use crate::text::lines;
use crate::text::markdown::{blocks, heading, markers, nesting};

/// The projects that `text` names, on any side of git's conflicts.
pub fn projects_in(text: &str) -> Vec<Project> {
    lines_by_project(text).into_iter().map(|(project, _)| project).collect()
}

/// What stands under each project's headings, on each side of git's conflicts.
pub fn lines_by_project(text: &str) -> Vec<(Project, String)> {
    let parts = markers::resolved(text).into_iter().flat_map(|side| Outline::parse(&side).texts_by_project());
    parts.filter_map(|(project, lines)| Some((project?, lines))).collect()
}

/// A day that has only the sections of `project`, as they are spelled in `text`. Empty if there are none.
pub fn only(text: &str, project: &Project) -> String {
    let sides = markers::resolved(text).into_iter().map(|side| only_in_side(&side, project));
    let sides = sides.filter(|side| !side.is_empty());
    sides.reduce(|ours, theirs| merge("", &ours, &theirs).text).unwrap_or_default()
}

fn only_in_side(text: &str, project: &Project) -> String {
    let outline = Outline::parse(text);
    let sections = outline.sections().iter().filter(|section| section.part.project.as_ref() == Some(project));
    let own = lines::tidy(&sections.map(|section| &text[section.range.clone()]).collect::<String>());
    if blocks::ends_unclosed(&own) { own } else { arrange::with_general_last(&Outline::parse(&own)) }
}

/// `text` without the sections of `project`. What git's conflicts say about other lines stays a conflict.
pub fn without(text: &str, project: &Project) -> String {
    if !projects_in(text).contains(project) {
        return text.into();
    }
    let mut sides = markers::resolved(text).into_iter().map(|side| without_in_side(&side, project));
    let ours = sides.next().unwrap_or_default();
    match sides.reduce(|one, other| merge("", &one, &other).text) {
        Some(theirs) if theirs != ours => as_conflict(&ours, &theirs),
        _ => ours,
    }
}

fn without_in_side(text: &str, project: &Project) -> String {
    let mut rest = String::new();
    let mut removed_level = None;
    for section in Outline::parse(text).sections() {
        if section.part.project.as_ref() == Some(project) {
            removed_level = removed_level.or(Some(section.level));
            continue;
        }
        let start = rest.len();
        rest.push_str(&text[section.range.clone()]);
        // In an outline, general lines can follow a section with no heading of their own. They must not join the
        // section that now comes before them.
        if let Some(level) = removed_level.take()
            && section.part.project.is_none()
            && let before = Outline::parse(&rest).section_at(start).clone()
            && before.part.project.is_some()
        {
            let project_level = before.level - usize::from(!before.part.work.is_default());
            rest.insert_str(start, &format!("{}\n", heading::line(level.min(project_level), GENERAL)));
        }
    }
    // With the last project, the General heading has lost its purpose.
    match Outline::parse(&rest).texts_by_project().as_slice() {
        [(None, general)] => general.clone(),
        _ => rest,
    }
}

/// `sections`, which [`only`] gave, without the lines that the project has in one of the `earlier` texts.
pub fn without_known(sections: &str, earlier: impl Iterator<Item = String>, project: &Project) -> String {
    let mut rest = sections.to_owned();
    for text in earlier {
        // As if another side had removed all of the earlier text.
        rest = merge(&only(&text, project), &rest, "").text;
    }
    only(&rest, project)
}

/// The two texts between git's markers, but for the lines with which both start.
fn as_conflict(ours: &str, theirs: &str) -> String {
    let [ours, theirs] = [ours, theirs].map(lines::tidy);
    let pairs = ours.split_inclusive('\n').zip(theirs.split_inclusive('\n'));
    let mut shared: usize = pairs.take_while(|(our, their)| our == their).map(|(line, _)| line.len()).sum();
    // Markers inside a code fence are no conflict.
    if blocks::ends_unclosed(&ours[..shared]) {
        shared = 0;
    }
    format!("{}<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n", &ours[..shared], &ours[shared..], &theirs[shared..])
}

/// `text` with the lines of `project` that `arriving` has and it lacks. Adding the same again changes nothing.
/// A new section stands below `outer_level`.
pub fn joined(text: &str, arriving: &str, project: &Project, outer_level: usize) -> Result<String> {
    let new_lines = body(arriving, project);
    if new_lines.is_empty() {
        return Ok(text.into());
    }
    if text.trim().is_empty() {
        return Ok(arriving.into());
    }
    let has_all = |text: &str| lines::gone(&new_lines, &body(text, project)).is_empty();
    if has_all(text) {
        return Ok(text.into());
    }
    if markers::conflicts(text).is_empty() && !blocks::ends_unclosed(&new_lines) {
        let prepared = arrange::with_section(&Outline::parse(text), project, &Work::default(), outer_level)?;
        if let Some(joined) = folded_into_section(&prepared, &new_lines, project)
            && Outline::parse(text)
                .changed_projects(&Outline::parse(&joined))
                .iter()
                .all(|part| part.as_ref() == Some(project))
        {
            return Ok(joined);
        }
    }
    // At the end, an open fence swallows nothing, and git's markers stay whole.
    let appended = [text, lines::gap_after(text), arriving].concat();
    if !has_all(&appended) {
        bail!(refused!("the day ends in an open code fence or comment; close that in an editor"));
    }
    Ok(appended)
}

fn folded_into_section(text: &str, new_lines: &str, project: &Project) -> Option<String> {
    let outline = Outline::parse(text);
    let section = outline.sections().iter().find(|section| section.part.project.as_ref() == Some(project))?;
    let indent = section.child_indent.as_deref();
    let mut new_lines = title::demoted_with_items(new_lines, section.level);
    if indent.is_some() {
        new_lines = nesting::nested(&new_lines, "");
    }
    let present = body(text, project);
    let mut folded = lines::tidy(&merge("", &present, &new_lines).text);
    if filled_lines(&folded).eq(filled_lines(&present)) {
        return Some(text.into());
    }
    if let Some(indent) = indent {
        folded = nesting::nested(&folded, indent);
    }
    Some(arrange::with_body(&outline, &Scope::Project(project.clone()), &folded))
}

/// The lines of `project` without their heading, at the margin.
pub fn body(text: &str, project: &Project) -> String {
    let body = Outline::parse(text).text_in(&Scope::Project(project.clone()));
    nesting::outdented(&body).unwrap_or_else(|| body.into())
}

/// `text` with `new` in each heading of `old`. Every line keeps its number.
pub fn with_headings_renamed(text: &str, old: &Project, new: &Project) -> String {
    let mut renamed = text.to_owned();
    let outline = Outline::parse(text);
    for heading in outline.headings().iter().rev() {
        let title = outline.title(heading);
        if Project::headed(title).as_ref() != Some(old) {
            continue;
        }
        let lines = text[heading.range.clone()].replacen(title, &renamed_title(title, old, new), 1);
        renamed.replace_range(heading.range.clone(), &lines);
    }
    renamed
}

/// A title that names `old`, with `new` in its place and its decoration kept if that reads back.
fn renamed_title(title: &str, old: &Project, new: &Project) -> String {
    let spelled = Project::headed(title).unwrap_or_else(|| old.clone());
    let replaced = title.rsplit_once(spelled.name()).map(|(before, after)| [before, new.name(), after].concat());
    replaced.filter(|title| Project::headed(title).as_ref() == Some(new)).unwrap_or_else(|| new.title())
}

/// `text` with the lines of `old` under `new`: in the section of that name, if there is one.
pub fn renamed(text: &str, old: &Project, new: &Project, outer_level: usize) -> Result<String> {
    let named = Outline::parse(text).projects();
    if old == new || !named.contains(old) || !named.contains(new) || !markers::conflicts(text).is_empty() {
        return Ok(with_headings_renamed(text, old, new));
    }
    joined(&without(text, old), &with_headings_renamed(&only(text, old), old, new), new, outer_level)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn acme() -> Project {
        Project::named("acme").unwrap()
    }

    #[test]
    fn no_other_line_changes_its_project() {
        for text in [
            "## Project: shop\n- s\n- ## Project: acme\n\t- a\n- dentist\n",
            "## Project: acme\n- a\n### Project: web\n- w\n### Log\n- b\n## General\n- dentist\n",
            "top\n# **Project:** ACME\n- a\n# General\n- dentist\n## Project: acme\n- b",
        ] {
            assert_eq!(
                Outline::parse(text).changed_projects(&Outline::parse(&without(text, &acme()))),
                [Some(acme())],
                "{text}"
            );
            assert_eq!(lines::gone(&body(text, &acme()), &body(&only(text, &acme()), &acme())), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_conflict_about_other_lines_stays() {
        let text = "## Project: acme\n<<<<<<< a\n- 1\n## General\n- x\n=======\n- 2\n## General\n- y\n>>>>>>> b\n";
        assert_eq!(without(text, &acme()), "<<<<<<< ours\n- x\n=======\n- y\n>>>>>>> theirs\n");
        assert_eq!(body(&only(text, &acme()), &acme()), "- 1\n- 2\n");
    }

    #[test]
    fn joining_twice_is_joining_once() {
        let arriving =
            ["# Project: acme\n- a\n## Log\n- b\n", "- ## Project: acme\n\t- a\n", "## Project: acme\n```\na\n"];
        let present = ["", "- mine\n", "## Project: acme\n\n- c\n\n## General\n", "- ## Project: acme\n\t- c\n- d\n"];
        for (arriving, text) in arriving.iter().flat_map(|arriving| present.map(|text| (arriving, text))) {
            let once = joined(text, arriving, &acme(), 0).unwrap();
            assert!(body(&once, &acme()).contains("a\n"), "{once}");
            assert_eq!(lines::gone(text, &once), [""; 0], "{once}");
            assert_eq!(joined(&once, arriving, &acme(), 0).unwrap(), once);
        }
    }
}
