//! Which lines of a day belong to which project: those under a heading such as `## Project: ledger`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::outline::{self, Heading};
use super::{decoration, nesting};
use crate::text::lines;
use crate::text::phrase::{excerpt, single_spaced};

const LABEL: &str = "Project:";
/// The heading that follows the projects' sections, so that a line added at the end of the file is in none of them.
pub const GENERAL: &str = "General";
const NAME_CHARS: usize = 100;

/// A project's name. Its case and spacing do not matter.
#[derive(Clone, Debug)]
pub struct Project {
    name: Arc<str>,
    key: Arc<str>,
}

/// Which part of a day is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The whole day.
    All,
    /// What is in no project's section.
    General,
    Project(Project),
}

/// A run of lines that belong to one project, or to none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub project: Option<Project>,
    pub range: Range<usize>,
    /// After its Project heading, if it starts with one.
    pub body_start: usize,
    /// Of the Project heading that it lies under; 0 in the general part.
    pub level: usize,
}

impl Project {
    /// `None` if `name` is blank.
    pub fn named(name: &str) -> Option<Self> {
        let name = decoration::unwrapped(name);
        let is_tidy = name.len() <= NAME_CHARS && name.bytes().all(|byte| byte.is_ascii_graphic());
        let name =
            if is_tidy { name } else { &excerpt(&single_spaced(&name.replace(char::is_control, " ")), NAME_CHARS) };
        (!name.is_empty()).then(|| Self { key: name.to_lowercase().into(), name: name.into() })
    }

    /// The project that a heading with this title opens.
    pub fn headed(title: &str) -> Option<Self> {
        // As people type it: `📁 Project: api`, `**Project: api**` or `**Project:** api`.
        let title = decoration::unwrapped(title.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric()));
        let bold = title.strip_prefix("**");
        let (label, name) = bold.unwrap_or(title).split_at_checked(LABEL.len())?;
        let name = if bold.is_some() { name.strip_prefix("**")? } else { name };
        label.eq_ignore_ascii_case(LABEL).then(|| Self::named(name))?
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as it is compared with others.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether a topic of knowledge is its own: `Billing API`, `billing-api: deploys` and `Project: billing_api` all
    /// name `billing-api`.
    pub fn is_named_by(&self, topic: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
        let name = letters(self.name());
        letters(topic) == name
            || topic.split_once(':').is_some_and(|(head, _)| letters(head) == name)
            || Self::headed(topic).is_some_and(|headed| letters(headed.name()) == name)
    }

    /// `Project: ledger`.
    pub fn title(&self) -> String {
        format!("{LABEL} {}", self.name)
    }
}

impl Scope {
    /// A `project` argument: a name, `none` (or `general`) or `all`. `None` if it is blank.
    pub fn parse(argument: &str) -> Option<Self> {
        let project = Project::named(argument)?;
        Some(match project.key() {
            "all" => Self::All,
            "none" | "general" => Self::General,
            _ => Self::Project(project),
        })
    }

    /// One project's part or, for `None`, the general part.
    pub fn of(project: Option<&Project>) -> Self {
        project.cloned().map_or(Self::General, Self::Project)
    }

    /// What of a day's `text` lies in it.
    pub fn text_in<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if *self == Self::All {
            return text.into();
        }
        let own = parts(text).into_iter().find(|(project, _)| self.holds(project.as_ref()));
        own.map(|(_, part)| part).unwrap_or_default().into()
    }

    /// `Monday 2026-05-04, project ledger`, where `day` is how the day is named.
    pub fn within(&self, day: impl fmt::Display) -> String {
        match self {
            Self::All => day.to_string(),
            Self::General => format!("{day}, general part"),
            Self::Project(project) => format!("{day}, project {project}"),
        }
    }

    /// Whether a line of `project`, or of the general part, lies in it.
    pub fn holds(&self, project: Option<&Project>) -> bool {
        match self {
            Self::All => true,
            Self::General => project.is_none(),
            Self::Project(own) => project == Some(own),
        }
    }
}

/// All of `text`, in order. A section runs to the next heading of its level or above; one inside another is its own.
pub fn stretches(text: &str) -> Vec<Stretch> {
    let headings = if may_have_projects(text) { outline::headings_with_items(text) } else { Vec::new() };
    stretches_under(&headings, text)
}

/// [`stretches`], for a caller that has the [`outline::headings_with_items`] of `text`.
pub fn stretches_under(headings: &[Heading], text: &str) -> Vec<Stretch> {
    let mut stretches = vec![Stretch { project: None, range: 0..text.len(), body_start: 0, level: 0 }];
    let mut begin = |start: usize, body_start: usize, under: Option<&(usize, Project)>| {
        if let Some(last) = stretches.last_mut() {
            last.range.end = start;
        }
        let (level, project) = under.cloned().unzip();
        stretches.push(Stretch { project, range: start..text.len(), body_start, level: level.unwrap_or(0) });
    };
    let mut open: Vec<(usize, Project)> = Vec::new();
    let mut headings = headings.iter().peekable();
    while let Some(heading) = headings.next() {
        let (depth, opened) = (open.len(), Project::headed(heading.title));
        open.retain(|(level, _)| *level < heading.level);
        if opened.is_none() && open.len() == depth {
            continue;
        }
        let is_project = opened.is_some();
        open.extend(opened.map(|project| (heading.level, project)));
        let body_start = if is_project { heading.range.end } else { heading.range.start };
        begin(heading.range.start, body_start, open.last());
        let limit = headings.peek().map_or(text.len(), |next| next.range.start);
        if is_project && let Some(next_block) = nesting::next_block(text, heading, limit) {
            open.pop();
            begin(next_block, next_block, open.last());
        }
    }
    stretches
}

impl Stretch {
    /// In an outline: how far the lines are indented under its Project heading.
    pub fn child_indent<'a>(&self, text: &'a str) -> Option<&'a str> {
        let heading = Heading { level: self.level, title: "", range: self.range.start..self.body_start };
        nesting::child_indent(text, &heading).filter(|_| !heading.range.is_empty())
    }
}

/// The project of the line at `offset`, given its text's [`stretches`].
pub fn project_at(stretches: &[Stretch], offset: usize) -> Option<&Project> {
    stretches[..stretches.partition_point(|stretch| stretch.range.start <= offset)].last()?.project.as_ref()
}

/// The projects that have a section in `text`, each once and in order.
pub fn named_in(text: &str) -> Vec<Project> {
    let mut seen = HashSet::new();
    stretches(text)
        .into_iter()
        .filter_map(|stretch| stretch.project)
        .filter(|project| seen.insert(project.clone()))
        .collect()
}

/// The text of each part without its heading: the general part first, then each project's, however many sections it has.
pub fn parts(text: &str) -> Vec<(Option<Project>, String)> {
    let mut parts: Vec<(Option<Project>, String)> = Vec::new();
    let mut positions = HashMap::new();
    for Stretch { project, range, body_start, .. } in stretches(text) {
        let position = *positions.entry(project.clone()).or_insert(parts.len());
        if position == parts.len() {
            parts.push((project, String::new()));
        }
        let (part, body) = (&mut parts[position].1, lines::tidy(&text[body_start..range.end]));
        if !body.is_empty() {
            part.push_str(lines::gap_after(part));
            part.push_str(&body);
        }
    }
    parts[0].1 = without_needless_general(&parts[0].1);
    parts
}

/// At either end of the general part, its heading sets nothing apart.
fn without_needless_general(part: &str) -> String {
    let is_general = |line: &str| {
        outline::atx(line).or(outline::item_heading(line)).is_some_and(|(_, title)| title.eq_ignore_ascii_case(GENERAL))
    };
    let mut rest = part;
    if let Some((_, after)) = rest.split_once('\n').filter(|(first, _)| is_general(first)) {
        rest = after;
    }
    let last_start = rest.trim_end().rfind('\n').map_or(0, |newline| newline + 1);
    lines::tidy(if is_general(&rest[last_start..]) { &rest[..last_start] } else { rest })
}

/// `erased`, with a stand-in in each Project heading of `text` that lost its name. Its lines would otherwise become
/// general, and go to every agent.
pub fn with_erased_names(text: &str, erased: String) -> String {
    let is_nameless = |line: &&str| {
        let heading = outline::atx(line).or_else(|| outline::item_heading(line));
        heading.is_some_and(|(_, title)| title.eq_ignore_ascii_case(LABEL))
    };
    let nameless: HashSet<&str> = lines::gone(&erased, text).into_iter().filter(is_nameless).collect();
    let named = |line: &str| match nameless.contains(line.trim_end_matches('\n')) {
        true => format!("{} …\n", line.trim_end()),
        false => line.into(),
    };
    erased.split_inclusive('\n').map(named).collect()
}

/// Spares the markdown parser where no line could be a Project heading.
pub fn may_have_projects(text: &str) -> bool {
    let ends_label = |(colon, _): (usize, &str)| {
        (colon + 1)
            .checked_sub(LABEL.len())
            .is_some_and(|start| text.as_bytes()[start..=colon].eq_ignore_ascii_case(LABEL.as_bytes()))
    };
    text.match_indices(':').any(ends_label)
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Project {}

impl Hash for Project {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Ord for Project {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Project {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

impl Serialize for Project {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_runs_to_the_next_heading_of_its_level() {
        let text = "top\n## PROJECT:Api\na\n### Plan\nb\n### project:  web \nc\n### Log\nd\n## General\n```\n## Project: code\n```\ne\n";
        let stretches = stretches(text);
        let of =
            |line: &str| project_at(&stretches, text.find(&format!("{line}\n")).unwrap()).map_or("", Project::name);
        assert_eq!(["top", "\na", "\nb", "\nc", "\nd", "\ne"].map(of), ["", "Api", "Api", "web", "Api", ""]);
        assert_eq!(named_in(text), ["api", "WEB"].map(|name| Project::named(name).unwrap()));
    }
}
