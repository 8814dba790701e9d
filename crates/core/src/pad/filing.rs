//! Revising one project's part of a day, or the general part, and nothing else.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::page::Page;
use super::revision::{Mode, Revision, Target, replace_below_frontmatter};
use crate::failure::{Kind, missing, refused};
use crate::text::lines;
use crate::text::markdown::item::Task;
use crate::text::markdown::projects::{self, Project, Scope, Stretch};
use crate::text::markdown::{blocks, nesting, part, sections};

/// `text`, which is that of `page` or made from it, with `revision` made in one part.
pub fn revise_part(page: &Page, text: &str, part: Option<&Project>, revision: &Revision) -> Result<String> {
    let prepared = match (revision.mode, part) {
        (Mode::Edit, _) => text.to_owned(),
        (_, Some(project)) => sections::with_section(text, project, page.level())?,
        (_, None) => sections::with_general_last(text),
    };
    let revised = match (revision.mode, &revision.heading, part) {
        (Mode::Replace, None, Some(project)) => replace_project(page, text, &prepared, project, revision),
        (Mode::Replace, None, None) => replace_general(page, &prepared, revision),
        _ => revise_stretch(page, &prepared, &Scope::of(part), revision)?,
    };
    // An open fence in a section would swallow the headings that follow it.
    let opens_fence = part.is_some() && blocks::ends_unclosed(&revised) && !blocks::ends_unclosed(text);
    let stays_inside = sections::changed_parts(text, &revised).iter().all(|changed| changed.as_ref() == part);
    ensure!(
        stays_inside && !opens_fence,
        refused!(
            "not written: it would move lines into or out of a project's section. Close every code fence and comment, \
             and in an outline leave a project's heading at least one child"
        )
    );
    Ok(revised)
}

/// `text` with each part of an append's content added to that part of the day.
pub fn append_to_each_part(page: &Page, revision: &Revision) -> Result<String> {
    let mut text = page.text().to_owned();
    for (part, content) in projects::parts(&revision.content).into_iter().filter(|(_, content)| !content.is_empty()) {
        text = revise_part(page, &text, part.as_ref(), &Revision { content, ..revision.clone() })?;
    }
    ensure!(text != page.text(), refused!("nothing to append: the content is only headings"));
    Ok(text)
}

/// The text of `page` with all that another pad has for that day, each part in its place. A part that has already
/// arrived adds only what is new in it.
pub fn with_day(page: &Page, day: &str) -> Result<String> {
    let (frontmatter, body) = blocks::split_frontmatter(day);
    // Anywhere but at the top of a file, its last line would underline a heading.
    let day =
        if frontmatter.is_empty() { day.into() } else { format!("```yaml\n{}```\n{body}", lines::tidy(frontmatter)) };
    let mut text = page.text().to_owned();
    for (part, content) in projects::parts(&day) {
        let content = lines_missing_from(&Scope::of(part.as_ref()).text_in(&text), &content);
        if !content.is_empty() {
            let revision = Revision { mode: Mode::Append, content, old: String::new(), heading: None };
            text = revise_part(page, &text, part.as_ref(), &revision)?;
        }
    }
    Ok(text)
}

/// `content` without the lines at either end that `present` has, ticked or not. One in between may be part of a list or
/// of code, and stays.
fn lines_missing_from(present: &str, content: &str) -> String {
    let words = |line: &str| match Task::parse(line) {
        Some(task) => task.key(),
        None => line.trim_start_matches(|c: char| c.is_whitespace() || "-*+#".contains(c)).trim_end().to_lowercase(),
    };
    let known: HashSet<String> = present.lines().chain([""]).map(words).collect();
    let mut new = lines::with_offsets(content).filter(|(_, line)| !known.contains(&words(line)));
    let Some(first) = new.next() else { return String::new() };
    let (last_start, last_line) = new.last().unwrap_or(first);
    let mut range = first.0..last_start + last_line.len();
    for code in blocks::literal_ranges(content) {
        if code.start < range.end && range.start < code.end {
            range = range.start.min(code.start)..range.end.max(code.end);
        }
    }
    content[range].to_owned()
}

/// An edit of whichever part has `old`, so that its headings fit there. `None` if no one part has it.
pub fn edit_any_part(page: &Page, revision: &Revision) -> Result<Option<String>> {
    match revise_stretch(page, page.text(), &Scope::All, revision) {
        Err(error) if Kind::of(&error) == Kind::Missing => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn replace_project(page: &Page, text: &str, prepared: &str, project: &Project, revision: &Revision) -> String {
    if revision.content.trim().is_empty() {
        return sections::with_project_body(text, project, "");
    }
    let own = projects::stretches(prepared).into_iter().find(|stretch| stretch.project.as_ref() == Some(project));
    let mut body =
        part::demoted_with_items(&page.fit(&revision.content), own.as_ref().map_or(0, |stretch| stretch.level));
    if let Some(indent) = own.and_then(|stretch| stretch.child_indent(prepared)) {
        body = nesting::nested(&body, indent);
    }
    sections::with_project_body(prepared, project, &body)
}

/// The new text goes where the old one stood. A General heading in it says what comes after the projects.
fn replace_general(page: &Page, text: &str, revision: &Revision) -> String {
    let (content, stretches) = (page.fit(&revision.content), projects::stretches(text));
    let old_top = &text[stretches[0].range.clone()];
    if stretches.len() == 1 {
        return replace_below_frontmatter(old_top, &content);
    }
    let (top, bottom) = match sections::general_heading(&content, &[]) {
        Some(general) => (&content[..general.range.start], &content[general.range.end..]),
        None if old_top.trim().is_empty() && blocks::split_frontmatter(&content).0.is_empty() => ("", content.as_str()),
        None => (content.as_str(), ""),
    };
    sections::between(&replace_below_frontmatter(old_top, &lines::tidy(top)), text, &lines::tidy(bottom))
}

/// Makes `revision` in the one stretch of `scope` that has its heading or its `old`; an append, failing that, in the last.
fn revise_stretch(page: &Page, text: &str, scope: &Scope, revision: &Revision) -> Result<String> {
    let name = scope.within(page.day);
    let body = |stretch: &Stretch| &text[stretch.body_start..stretch.range.end];
    // An outline's children are revised at the margin, where headings are known. An edit's `old` has their indent.
    let at_margin = |stretch: &Stretch| {
        let indent = stretch.child_indent(text).filter(|_| revision.mode != Mode::Edit)?;
        Some((nesting::outdented(body(stretch))?, indent))
    };
    let mut stretches = projects::stretches(text);
    stretches.retain(|stretch| scope.holds(stretch.project.as_ref()));
    let is_meant = |stretch: &&Stretch| match &revision.heading {
        Some(title) => {
            !title.find_loosely(at_margin(stretch).as_ref().map_or(body(stretch), |(text, _)| text)).is_empty()
        }
        None => revision.mode == Mode::Edit && body(stretch).contains(revision.old.trim_end_matches('\n')),
    };
    let meant: Vec<&Stretch> = stretches.iter().filter(is_meant).collect();
    let stretch = match (revision.mode, meant.as_slice(), stretches.last()) {
        (Mode::Append, [.., last], _) | (_, [last], _) => *last,
        (Mode::Append, [], Some(last)) => last,
        // The part as a whole lacks it, or has it twice, and says which.
        _ => {
            revision.apply(Target { text: &scope.text_in(text), level: 0, name: &name, is_outline: false }, "")?;
            bail!(missing!("`old` was not found in one section of {name}; change a shorter piece"));
        }
    };
    let level = stretch.level.max(page.level());
    let fitted = part::demoted_with_items(&page.fit(&revision.content), level);
    let revised = match at_margin(stretch) {
        Some((children, indent)) => {
            let fitted = nesting::nested(&fitted, "");
            let revised = revision.apply(Target { text: &children, level, name: &name, is_outline: true }, &fitted)?;
            let revised = nesting::nested(&revised, indent);
            return Ok([&text[..stretch.body_start], &revised, &text[stretch.range.end..]].concat());
        }
        None => revision.apply(Target { text: body(stretch), level, name: &name, is_outline: false }, &fitted)?,
    };
    let after = &text[stretch.range.end..];
    let gap = match revision.mode {
        _ if after.is_empty() => "",
        Mode::Edit if revised.is_empty() || revised.ends_with('\n') => "",
        _ => lines::gap_after(&revised),
    };
    Ok([&text[..stretch.body_start], &revised, gap, after].concat())
}
