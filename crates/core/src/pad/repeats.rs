//! An append that starts with all that is already there: agents send the whole day again in order to add a line.

use super::page::Page;
use super::revision::Revision;
use crate::outline::{Outline, filled_lines};
use crate::scope::Scope;
use crate::text::lines;
use crate::text::markdown::{blocks, heading};

/// What is new in an append to `scope`, if its content starts with all that stands where it goes.
pub fn new_content(page: &Page, scope: &Scope, revision: &Revision) -> Option<String> {
    // Most appends are one line, and need no look at the day.
    filled_lines(&revision.content).nth(1)?;
    let present = page.outline().text_in(scope);
    let (present, content) = match &revision.heading {
        Some(title) => {
            let part = title.find_loosely(&Outline::parse(&present)).pop()?;
            (&present[part.body(&present)], title.fit_into(&revision.content, &part))
        }
        None => (&*present, page.fit(&revision.content)),
    };
    // One line may well happen twice.
    filled_lines(&content).nth(1)?;
    after_all_of(present, &content).map(lines::tidy)
}

/// The same for content with Project headings, of which each part goes to that part of the day.
pub fn new_in_each_part(page: &Page, revision: &Revision) -> Option<String> {
    let (present, parts) = (page.outline().texts_by_project(), Outline::parse(&revision.content).texts_by_project());
    parts.iter().flat_map(|(_, content)| filled_lines(content)).nth(1)?;
    let (mut new, mut has_repeat) = (String::new(), false);
    for (project, content) in &parts {
        let rest = present.iter().find(|(other, _)| other == project).and_then(|(_, text)| after_all_of(text, content));
        has_repeat |= rest.is_some();
        let rest = Outline::parse(rest.unwrap_or(content)).text_in(&Scope::General);
        if let Some(project) = project
            && !rest.is_empty()
        {
            new += &(heading::line(1, &project.title()) + "\n");
        }
        new += &rest;
    }
    has_repeat.then_some(new)
}

/// Blank lines and the levels of headings aside, since we change both when we write.
fn after_all_of<'a>(present: &str, content: &'a str) -> Option<&'a str> {
    let mut given = lines::with_offsets(content).filter(|(_, line)| !line.trim().is_empty());
    let mut end = None;
    for line in filled_lines(present) {
        let (start, repeated) = given.next()?;
        let is_same = match (heading::atx(line), heading::atx(repeated)) {
            (Some((_, title)), Some((_, other))) => title == other,
            _ => line == repeated.trim_end(),
        };
        if !is_same {
            return None;
        }
        end = Some(start + repeated.len());
    }
    if blocks::ends_unclosed(present) { None } else { Some(&content[end?..]) }
}
