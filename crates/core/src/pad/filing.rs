//! Revising one part of a day, and nothing else.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::page::Page;
use super::revision::{Mode, Revision, Target, replace_below_frontmatter};
use crate::failure::{Kind, missing, refused};
use crate::outline::title::{self, Title};
use crate::outline::{Heading, Outline, Section, arrange};
use crate::scope::{GENERAL, Scope};
use crate::text::lines;
use crate::text::markdown::item::Task;
use crate::text::markdown::{blocks, heading, nesting};

/// The text of `day`, which is that of `page` or made from it, with `revision` made in `scope`. That is one part, but an
/// edit may have a whole project.
pub fn revise_part(page: &Page, day: &Outline, scope: &Scope, revision: &Revision) -> Result<String> {
    let prepared = match (revision.mode, scope) {
        (Mode::Edit, _) => day.text().to_owned(),
        (_, Scope::Work(project, work)) => arrange::with_section(day, project, work, page.level())?,
        _ => arrange::with_general_last(day),
    };
    let prepared = if prepared == day.text() { day.clone() } else { Outline::parse(&prepared) };
    let revised = match (revision.mode, &revision.heading, scope) {
        (Mode::Replace, None, Scope::General) => replace_general(page, &prepared, revision),
        (Mode::Replace, None, _) if revision.content.trim().is_empty() => arrange::with_body(day, scope, ""),
        (Mode::Replace, None, _) => replace_in_project(page, &prepared, scope, revision),
        _ => revise_section(page, &prepared, scope, revision)?,
    };
    // An open fence in a section would swallow the headings that follow it.
    let opens_fence = *scope != Scope::General && blocks::ends_unclosed(&revised) && !blocks::ends_unclosed(day.text());
    let stays_inside = day.changed_parts(&Outline::parse(&revised)).iter().all(|changed| scope.contains(changed));
    ensure!(
        stays_inside && !opens_fence,
        refused!(
            "not written: it would move lines into or out of a project's section. Close every code fence and comment, \
             and in an outline leave a project's heading at least one child"
        )
    );
    Ok(revised)
}

/// The day's text with each part of an append's content added to that part of the day.
pub fn append_to_each_part(page: &Page, revision: &Revision) -> Result<String> {
    let mut text = page.text().to_owned();
    for (scope, content) in parts_in_order(&revision.content) {
        text = revise_part(page, &Outline::parse(&text), &scope, &Revision { content, ..revision.clone() })?;
    }
    ensure!(text != page.text(), refused!("nothing to append: the content is only headings"));
    Ok(text)
}

/// Those that are not empty, each with its lines.
fn parts_in_order(text: &str) -> Vec<(Scope, String)> {
    let outline = Outline::parse(text);
    let mut texts = outline.texts_by_part();
    let parts =
        outline.sections().iter().filter_map(|section| Some((section.part.scope(), texts.remove(&*section.part)?)));
    parts.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The text of `page` with all that another pad has for that day, each part in its place. A part that has already
/// arrived adds only what is new in it.
pub fn with_day(page: &Page, day: &str) -> Result<String> {
    let (frontmatter, body) = blocks::split_frontmatter(day);
    // Anywhere but at the top of a file, its last line would underline a heading.
    let day =
        if frontmatter.is_empty() { day.into() } else { format!("```yaml\n{}```\n{body}", lines::tidy(frontmatter)) };
    let mut text = page.text().to_owned();
    for (scope, content) in parts_in_order(&day) {
        let outline = Outline::parse(&text);
        let content = lines_missing_from(&outline.text_in(&scope), &content);
        if !content.is_empty() {
            let revision = Revision::plain_append(content);
            text = revise_part(page, &outline, &scope, &revision)?;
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
    match revise_section(page, &page.outline(), &Scope::All, revision) {
        Err(error) if Kind::of(&error) == Kind::Missing => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn replace_in_project(page: &Page, day: &Outline, scope: &Scope, revision: &Revision) -> String {
    let Some(own) = day.sections().iter().find(|section| scope.contains(&section.part)) else {
        return day.text().into();
    };
    let mut body = title::demoted_with_items(&page.fit(&revision.content), own.level);
    if let Some(indent) = &own.child_indent {
        body = nesting::nested(&body, indent);
    }
    arrange::with_body(day, scope, &body)
}

/// The new text goes where the old one stood. A General heading in it says what comes after the projects.
fn replace_general(page: &Page, day: &Outline, revision: &Revision) -> String {
    let content = page.fit(&revision.content);
    let old_top = &day.text()[day.sections()[0].range.clone()];
    if day.sections().len() == 1 {
        return replace_below_frontmatter(old_top, &content);
    }
    let (top, bottom) = match arrange::general_heading(&Outline::parse(&content)) {
        Some(general) => (&content[..general.range.start], &content[general.range.end..]),
        None if old_top.trim().is_empty() && blocks::split_frontmatter(&content).0.is_empty() => ("", content.as_str()),
        None => (content.as_str(), ""),
    };
    arrange::between(&replace_below_frontmatter(old_top, &lines::tidy(top)), day, &lines::tidy(bottom))
}

/// Makes `revision` in the one section of `scope` that has its heading or its `old`; an append, failing that, in the last.
fn revise_section(page: &Page, day: &Outline, scope: &Scope, revision: &Revision) -> Result<String> {
    let (text, name) = (day.text(), scope.within(page.day));
    let sections: Vec<&Section> = day.sections().iter().filter(|section| scope.contains(&section.part)).collect();
    let is_meant = |section: &&Section| {
        let body = &text[section.body()];
        match &revision.heading {
            Some(title) => !title.find_loosely(&Outline::parse(body)).is_empty(),
            None => revision.mode == Mode::Edit && body.contains(revision.old.trim_end_matches('\n')),
        }
    };
    let meant: Vec<&Section> = sections.iter().copied().filter(is_meant).collect();
    let last = sections.iter().rfind(|section| section.has_heading()).or(sections.last());
    let section = match (revision.mode, meant.as_slice(), last) {
        (Mode::Append, [.., last], _) | (_, [last], _) | (Mode::Append, [], Some(last)) => *last,
        // The part as a whole lacks it, or has it twice, and says which.
        _ => {
            revision.apply(Target { text: &day.text_in(scope), level: 0, name: &name, is_outline: false }, "")?;
            bail!(missing!("`old` was not found in one section of {name}; change a shorter piece"));
        }
    };
    let mut range = section.body();
    // In a project, plain lines go before the headings that others wrote, or they would be filed under the last.
    if section.has_heading() && revision.is_plain_append() {
        let subheading = day.headings().iter().find(|heading| range.contains(&heading.range.start));
        range.end = subheading.map_or(range.end, |heading| heading.range.start);
    }
    let (before, body, after) = (lines::ended(&text[..range.start]), &text[range.clone()], &text[range.end..]);
    let level = section.level.max(page.level());
    let fitted = title::demoted_with_items(&page.fit(&revision.content), level);
    // An outline's children are revised at the margin. An edit's `old` has their indent.
    if let Some(indent) = &section.child_indent
        && revision.mode != Mode::Edit
        && let Some(children) = if body.trim().is_empty() { Some(String::new()) } else { nesting::outdented(body) }
    {
        let target = Target { text: &children, level, name: &name, is_outline: true };
        let revised = revision.apply(target, &nesting::nested(&fitted, ""))?;
        return Ok([&before, &nesting::nested(&revised, indent), after].concat());
    }
    let revised = revision.apply(Target { text: body, level, name: &name, is_outline: false }, &fitted)?;
    let gap = match revision.mode {
        _ if after.is_empty() => "",
        Mode::Edit if revised.is_empty() || revised.ends_with('\n') => "",
        _ => lines::gap_after(&revised),
    };
    Ok([&before, &revised, gap, after].concat())
}

/// The General heading that a plain append to the general part must go under, if the day ends under a heading that would
/// give it a meaning. One that `is_neutral`, as those of the template are, takes such lines.
pub fn closing_heading(day: &Outline, is_neutral: impl Fn(&str) -> bool) -> Option<Title> {
    const NEUTRAL: [&str; 6] = [GENERAL, "Log", "Work log", "Notes", "Journal", "Scratchpad"];
    let captures = |outline: &Outline, heading: &Heading| {
        heading.end == outline.text().len()
            && !NEUTRAL.iter().any(|neutral| outline.title(heading).eq_ignore_ascii_case(neutral))
            && !outline.is_day_title(heading)
            && !is_neutral(outline.text()[heading.range.clone()].trim_end())
    };
    let ends_in_project = day.sections().last().is_some_and(|last| last.part.project.is_some());
    if ends_in_project || !day.headings().iter().any(|heading| captures(day, heading)) {
        return None;
    }
    // In an outline, a heading with children does not reach a line after them.
    let extended = format!("{}- x\n", lines::ended(day.text()));
    let extended = Outline::parse(&extended);
    let outermost = extended.headings().iter().find(|heading| captures(&extended, heading))?;
    Title::parse(&heading::line(outermost.level, GENERAL)).ok()
}
