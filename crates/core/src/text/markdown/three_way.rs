//! Applying one change to a text that has changed since, heading by heading, so that no line leaves its section.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::item::Task;
use super::projects::{self, GENERAL, Project};
use super::{fold, markers, nesting, outline};
use crate::text::lines;

/// A heading with its own lines and its subsections. The root has no heading. Nor have the blocks of an outline that
/// follow a project's children, and so are outside that project.
#[derive(Default)]
struct Section<'a> {
    level: usize,
    title: &'a str,
    /// The blank lines before the heading; `None` at the start of the text.
    gap: Option<&'a str>,
    heading: &'a str,
    /// Up to the first subheading, without the blank lines before that.
    body: &'a str,
    /// How far the body is indented, if it is the children of a project's heading in an outline.
    indent: &'a str,
    children: Vec<Section<'a>>,
}

/// One section in the base, the wanted and the current text.
type Versions<'s, 'a> = [Option<&'s Section<'a>>; 3];

/// Applies to `current` the change that leads from `base` to `wanted`.
///
/// It never conflicts. A heading that either side removed stays if the other has new lines under it.
pub fn merge(base: &str, wanted: &str, current: &str) -> String {
    let texts = [base, wanted, current];
    // Git's markers cut across sections. A later line goes before one that comes back, or it would change sides.
    let has_heading = |text: &str| text.lines().any(|line| outline::atx(line).is_some());
    if current != base && markers::conflicts(wanted).into_iter().any(|conflict| has_heading(&wanted[conflict.range])) {
        return lines::merge(base, current, wanted);
    }
    if current == base || current == wanted || texts.iter().any(|text| !markers::conflicts(text).is_empty()) {
        return lines::merge(base, wanted, current);
    }
    let roots = texts.map(Section::parse);
    let mut merged = String::new();
    write(roots.each_ref().map(Some), false, &mut merged);
    merged
}

/// The first line of `base` that both `wanted` and `current` have changed, unless they did so alike.
pub fn overlap<'a>(base: &'a str, wanted: &'a str, current: &'a str) -> Option<&'a str> {
    fn within<'a>(versions: Versions<'_, 'a>) -> Option<&'a str> {
        let [base, wanted, current] = bodies(versions);
        lines::overlap(base, wanted, current).or_else(|| children(versions).into_iter().find_map(within))
    }
    within([base, wanted, current].map(Section::parse).each_ref().map(Some))
}

/// `base` and `wanted` with the ticks that `current` has made or taken back since, on tasks that both have.
/// A change that only moved such a task then does not overlap with its tick.
pub fn with_later_ticks(base: &str, wanted: &str, current: &str) -> [String; 2] {
    fn tasks_by_key(text: &str) -> HashMap<String, Vec<&str>> {
        let mut tasks: HashMap<String, Vec<&str>> = HashMap::new();
        for line in text.lines() {
            if let Some(task) = Task::parse(line) {
                tasks.entry(task.key()).or_default().push(line);
            }
        }
        tasks
    }
    let [in_base, in_wanted, in_current] = [base, wanted, current].map(tasks_by_key);
    let mut ticked = HashMap::new();
    for (key, now) in &in_current {
        if let (Some([old]), [new]) = (in_base.get(key).map(Vec::as_slice), now.as_slice())
            && in_wanted.get(key) == in_base.get(key)
        {
            ticked.insert(*old, *new);
        }
    }
    [base, wanted].map(|text| {
        let lines = text.split('\n').map(|line| ticked.get(line).copied().unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    })
}

impl<'a> Section<'a> {
    fn parse(text: &'a str) -> Self {
        let mut open = vec![Self::default()];
        let mut body_start = 0;
        let mut headings = outline::headings_with_items(text).into_iter().peekable();
        while let Some(heading) = headings.next() {
            if heading.range.start < body_start || fold::is_day_title(text, &heading) {
                continue;
            }
            let (body, gap) = split_off_gap(&text[body_start..heading.range.start]);
            Self::close(&mut open, body, heading.level);
            body_start = heading.range.end;
            let is_project = Project::headed(heading.title).is_some();
            let indent = if is_project { nesting::child_indent(text, &heading) } else { None };
            open.push(Self {
                level: heading.level,
                title: heading.title,
                gap: (heading.range.start > 0).then_some(gap),
                heading: &text[heading.range.clone()],
                indent: indent.unwrap_or_default(),
                ..Self::default()
            });
            let limit = headings.peek().map_or(text.len(), |next| next.range.start);
            if is_project && let Some(next_block) = nesting::next_block(text, &heading, limit) {
                Self::close(&mut open, split_off_gap(&text[body_start..next_block]).0, heading.level);
                body_start = next_block;
                open.push(Self { level: heading.level, ..Self::default() });
            }
        }
        Self::close(&mut open, split_off_gap(&text[body_start..]).0, 1);
        open.pop().unwrap_or_default()
    }

    /// Gives the innermost open section its body, and ends all that a heading of `level` ends.
    fn close(open: &mut Vec<Self>, body: &'a str, level: usize) {
        if let Some(last) = open.last_mut() {
            last.body = body;
        }
        while let Some(ended) = open.pop_if(|last| last.level >= level) {
            if let Some(parent) = open.last_mut() {
                parent.children.push(ended);
            }
        }
    }
}

fn split_off_gap(text: &str) -> (&str, &str) {
    text.split_at(lines::filled(text).end)
}

fn bodies<'a>(versions: Versions<'_, 'a>) -> [&'a str; 3] {
    versions.map(|section| section.map_or("", |section| section.body))
}

/// Where the versions indent a project's lines differently, all get one indent: a line with another would leave it.
fn merged_body(versions: Versions) -> String {
    let [base, wanted, current] = versions.map(|it| it.filter(|it| !it.body.is_empty()).map(|it| it.indent));
    let indent = if base == wanted { current.or(wanted) } else { wanted.or(current) }.unwrap_or_default();
    let [base, wanted, current] = versions.map(|section| match section {
        Some(section) if section.indent != indent => {
            super::children::indented(&super::children::outdented(section.body, section.indent), indent)
        }
        Some(section) => section.body.to_owned(),
        None => String::new(),
    });
    lines::merge(&base, &wanted, &current)
}

/// The version to take the heading from: the current one, unless the change rewrote or restores it.
fn shown<'s, 'a>([base, wanted, current]: Versions<'s, 'a>) -> Option<&'s Section<'a>> {
    let look = |section: Option<&Section<'a>>| section.map(|section| (section.gap, section.heading));
    if look(base) == look(wanted) { current.or(wanted) } else { wanted.or(current) }
}

/// The subsections that the wanted or the current version has, in the order in which they are to stand.
fn children<'s, 'a>(versions: Versions<'s, 'a>) -> Vec<Versions<'s, 'a>> {
    let mut by_key: HashMap<_, Versions> = HashMap::new();
    let mut orders = [Vec::new(), Vec::new(), Vec::new()];
    for (side, parent) in versions.into_iter().enumerate() {
        let mut earlier: HashMap<_, usize> = HashMap::new();
        for child in parent.iter().flat_map(|parent| &parent.children) {
            let name = (child.level, child.title.to_lowercase());
            let count = earlier.entry(name.clone()).or_default();
            *count += 1;
            by_key.entry((name.clone(), *count)).or_default()[side] = Some(child);
            orders[side].push((name, *count));
        }
    }
    let [base, wanted, current] = &orders;
    let (leading, other) = if base == wanted { (current, wanted) } else { (wanted, current) };
    // Each of the others goes before the next one that both have, or else to the end.
    let in_leading: HashSet<_> = leading.iter().collect();
    let (mut before, mut waiting) = (HashMap::new(), Vec::new());
    for key in other {
        if in_leading.contains(key) {
            before.insert(key, std::mem::take(&mut waiting));
        } else {
            waiting.push(key);
        }
    }
    let keys = leading.iter().flat_map(|key| before.remove(key).into_iter().flatten().chain([key])).chain(waiting);
    let mut children: Vec<Versions> = keys.map(|key| by_key[key]).collect();
    fold::keep_general_last(&mut children, |&child| shown(child).map_or("", |section| section.title));
    // After a heading of a higher level it would become part of that one's section.
    children.sort_by_key(|&child| Reverse(shown(child).map(|section| section.level)));
    children
}

/// Gives whether the section stays. General does if it `follows_project`, so that the end of the day is in none.
fn write(versions: Versions, follows_project: bool, merged: &mut String) -> bool {
    let Some(section) = shown(versions) else { return false };
    let start = merged.len();
    if !section.heading.is_empty() {
        let is_underlined = section.heading.trim_end().contains('\n');
        match section.gap {
            _ if merged.is_empty() => {}
            gap if section.heading.starts_with("- ") => merged.push_str(gap.unwrap_or_default()),
            Some(gap) if !is_underlined => merged.push_str(gap),
            _ => merged.push_str(lines::gap_after(merged)),
        }
        push_lines(merged, section.heading);
    }
    let body = merged_body(versions);
    let filled = lines::filled(&body);
    push_lines(merged, &body[if merged.is_empty() { filled.start } else { 0 }..filled.end]);
    // Blocks that were outside any project may now follow one that has no children, and would become its own.
    let is_after_project = section.heading.is_empty() && section.level > 0 && !filled.is_empty();
    if is_after_project && projects::project_at(&projects::stretches(merged), start).is_some() {
        merged.insert_str(start, &format!("- {}\n", outline::heading_line(section.level, GENERAL)));
    }

    let (mut has_lines, mut has_project) = (!filled.is_empty(), false);
    for child in children(versions) {
        let stays = write(child, has_project, merged);
        has_lines |= stays;
        has_project |= stays && shown(child).is_some_and(|child| Project::headed(child.title).is_some());
    }
    let is_removed = versions[0].is_some() && versions.iter().any(Option::is_none);
    let stays = has_lines || !is_removed || (follows_project && section.title.eq_ignore_ascii_case(GENERAL));
    if !stays {
        merged.truncate(start);
    }
    stays
}

fn push_lines(merged: &mut String, text: &str) {
    merged.push_str(text);
    if !text.is_empty() && !text.ends_with('\n') {
        merged.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn later_lines_keep_their_headings() {
        let long = "## Plan\n- p\n\n## Log\n- l\n\n## Blocked\n- b\n";
        for (base, wanted, current, merged) in [
            (
                "## Plan\n- P\n\n## Log\n- L\n",
                long,
                "## Plan\n- P\n\n## Log\n- L\n\n- new\n",
                "## Plan\n- p\n\n## Log\n- l\n\n- new\n\n## Blocked\n- b\n",
            ),
            ("- s\n", long, "- s\n\n## Log\n- new\n", "## Plan\n- p\n\n## Log\n- l\n- new\n\n## Blocked\n- b\n"),
            ("## New\n- s\n", "- old\n", "## New\n- s\n- new\n", "- old\n\n## New\n- new\n"),
            ("- s\n", "# Monday\n- old\n", "- s\n- new\n", "# Monday\n- old\n- new\n"),
            ("## A\n- s\n", "## B\n- old\n", "### C\n- new\n## A\n- s\n", "### C\n- new\n\n## B\n- old\n"),
            (
                "## A\n- 1\n## B\n- 2\n",
                "<<<<<<< a\n## A\n- 1\n=======\n## B\n- 2\n>>>>>>> b\n",
                "## A\n- 1\n- new\n## B\n- 2\n- newer\n",
                "<<<<<<< a\n## A\n- 1\n- new\n=======\n## B\n- 2\n- newer\n>>>>>>> b\n",
            ),
            (
                "## Project: a\n- s\n## General\n",
                "- old\n",
                "## Project: a\n- s\n## Project: b\n- new\n## General\n",
                "- old\n## Project: b\n- new\n## General\n",
            ),
        ] {
            assert_eq!(merge(base, wanted, current), merged);
        }
    }

    /// Each item after the headings that it stands under.
    fn placed(text: &str) -> HashSet<String> {
        let mut path: Vec<(usize, &str)> = Vec::new();
        let mut items = HashSet::new();
        for line in text.lines().filter(|line| !line.is_empty()) {
            match outline::atx(line) {
                Some(heading) => {
                    path.retain(|outer| outer.0 < heading.0);
                    path.push(heading);
                }
                None => drop(items.insert(format!("{path:?} {line}"))),
            }
        }
        items
    }

    const DAY: &str = "(## Project: [ab]\n|## General\n|### (Plan|Log)\n|- [a-z]\n|- [a-z]\n|\n){0,12}";

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_line_changes_its_section_and_no_new_one_is_lost(base in DAY, wanted in DAY, current in DAY) {
            let either = &placed(&wanted) | &placed(&current);
            let merged = placed(&merge(&base, &wanted, &current));
            prop_assert!(merged.is_subset(&either) && (&either - &placed(&base)).is_subset(&merged));
            prop_assert_eq!(placed(&fold::fold(&wanted, &current, &HashSet::new())), either);
        }
    }
}
