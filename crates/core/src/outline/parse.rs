//! Finding a text's headings, how far each reaches, and the sections that they make.

use std::ops::Range;
use std::sync::Arc;

use crate::scope::{Part, Project, Work};
use crate::text::lines;
use crate::text::markdown::blocks::{self, Block, Kind};
use crate::text::markdown::{heading, item, nesting};

/// The structure of a text as offsets into it, so that it can be kept beside the text.
#[derive(Debug)]
pub(super) struct Parsed {
    /// After the frontmatter.
    pub(super) body_start: usize,
    pub(super) headings: Vec<Heading>,
    pub(super) sections: Vec<Section>,
    pub(super) literal: Vec<(Range<usize>, Literal)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub level: usize,
    pub(super) title: Range<usize>,
    /// Its whole line; more if it is underlined, or has Logseq's properties.
    pub range: Range<usize>,
    /// Where the lines under it end.
    pub end: usize,
    /// The heading that it lies under, by its place among all.
    pub parent: Option<usize>,
    /// Whether it is a list item: `- ## Plan`.
    pub is_item: bool,
    /// Whether it is an item under another, which ends no section around it.
    pub is_nested: bool,
    /// In an outline: how far a line must be indented to lie under it.
    pub child_indent: Option<Arc<str>>,
}

/// A run of lines that lie in one part.
#[derive(Clone, Debug)]
pub struct Section {
    pub part: Arc<Part>,
    pub range: Range<usize>,
    /// After the heading that names its part, if it starts with that.
    pub body_start: usize,
    /// That heading's level; 0 in the general part.
    pub level: usize,
    /// That heading's [`Heading::child_indent`].
    pub child_indent: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Literal {
    Code,
    UnclosedCode,
    Comment,
}

impl Section {
    pub fn body(&self) -> Range<usize> {
        self.body_start..self.range.end
    }

    pub fn has_heading(&self) -> bool {
        self.range.start < self.body_start
    }
}

impl Parsed {
    pub fn section_at(&self, offset: usize) -> &Section {
        &self.sections[self.sections.partition_point(|section| section.range.start <= offset) - 1]
    }

    pub fn of(text: &str) -> Self {
        let body_start = blocks::split_frontmatter(text).0.len();
        let (found, blocks) = heading::with_blocks(text);
        let literal: Vec<_> = blocks.iter().flat_map(|block| literal(text, block)).collect();
        let mut headings: Vec<Heading> = found.into_iter().map(|found| Heading::new(text, found, false)).collect();
        if text.contains("- #") {
            headings.extend(item_headings(text, body_start, &literal));
            headings.sort_by_key(|heading| heading.range.start);
        }
        find_ends(text, &mut headings);
        Self { body_start, sections: sections(text, &headings), headings, literal }
    }
}

impl Heading {
    fn new(text: &str, heading::Found { level, title, range }: heading::Found, is_item: bool) -> Self {
        let title_start = title.as_ptr().addr() - text.as_ptr().addr();
        let title = title_start..title_start + title.len();
        let is_nested = is_item && text[range.clone()].starts_with(char::is_whitespace);
        Self { level, title, range, end: text.len(), parent: None, is_item, is_nested, child_indent: None }
    }

    /// The indent before its list marker.
    fn margin<'a>(&self, text: &'a str) -> &'a str {
        if self.is_item { nesting::margin(&text[self.range.clone()]) } else { "" }
    }

    /// The indent of its children, if it is a block of an outline and has any.
    fn indent_of_children<'a>(&self, text: &'a str) -> Option<&'a str> {
        // Logseq saves a file's first heading without a list marker.
        if !self.is_item && self.range.start > 0 {
            return None;
        }
        let first = text[self.range.end..].lines().find(|line| !line.trim().is_empty())?;
        let is_child = if self.is_item {
            item::indent(first) > item::indent(self.margin(text))
        } else {
            first.starts_with("\t- ")
        };
        if is_child && item::item_text(first).is_some() { Some(nesting::margin(first)) } else { None }
    }
}

fn literal(text: &str, block: &Block) -> Vec<(Range<usize>, Literal)> {
    let range = block.range.clone();
    match block.kind {
        Kind::Code => vec![(range, Literal::Code)],
        Kind::Comment => vec![(range, Literal::Comment)],
        Kind::Heading(_) | Kind::Html => Vec::new(),
        Kind::Unclosed if text[range.clone()].lines().next().is_some_and(|first| first.contains("<!--")) => Vec::new(),
        Kind::Unclosed if block.is_top_level => unclosed_code(text, range),
        Kind::Unclosed => vec![(range, Literal::UnclosedCode)],
    }
}

/// A fence that is never closed is most often a paste that was cut short. It must not hide the rest of the day, so the
/// notes go on at a blank line, a heading or a list item, up to the next fence.
fn unclosed_code(text: &str, range: Range<usize>) -> Vec<(Range<usize>, Literal)> {
    let mut code: Vec<(Range<usize>, Literal)> = Vec::new();
    for (offset, line) in lines::with_offsets(&text[range.clone()]) {
        let start = range.start + offset;
        let ends_code = line.trim().is_empty() || heading::atx(line).is_some() || item::item_text(line).is_some();
        match code.last_mut() {
            Some((last, _)) if last.end == start && !ends_code => last.end += line.len(),
            _ if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) => {
                code.push((start..start + line.len(), Literal::UnclosedCode))
            }
            _ => {}
        }
    }
    code
}

/// The code fence or comment that `offset` lies in.
pub(super) fn literal_at(literal: &[(Range<usize>, Literal)], offset: usize) -> Option<&(Range<usize>, Literal)> {
    literal.get(literal.partition_point(|(range, _)| range.end <= offset)).filter(|(range, _)| range.start <= offset)
}

fn item_headings(text: &str, body_start: usize, literal: &[(Range<usize>, Literal)]) -> Vec<Heading> {
    let is_property =
        |line: &&str| line.starts_with([' ', '\t']) && line.contains(":: ") && item::item_text(line).is_none();
    let mut headings = Vec::new();
    for (start, line) in lines::with_offsets(text) {
        let Some((level, title)) = heading::in_item(line) else { continue };
        if start < body_start || literal_at(literal, start).is_some() {
            continue;
        }
        let end = start + line.len();
        let properties: usize = text[end..].split_inclusive('\n').take_while(is_property).map(str::len).sum();
        headings.push(Heading::new(text, heading::Found { level, title, range: start..end + properties }, true));
    }
    headings
}

/// A heading whose end has not been reached.
struct Open {
    place: usize,
    indent: usize,
    /// Whether only its children lie under it, and not the blocks that follow them.
    has_only_children: bool,
}

/// A heading reaches to the next of its level or above. In an outline it also ends with its children, or with its parent's.
fn find_ends(text: &str, headings: &mut [Heading]) {
    let mut open: Vec<Open> = Vec::new();
    for place in 0..headings.len() {
        let (start, level) = (headings[place].range.start, headings[place].level);
        let margin = headings[place].margin(text);
        let indent = item::indent(margin);
        while let Some(above) = open
            .pop_if(|above| indent < above.indent || (indent == above.indent && level <= headings[above.place].level))
        {
            headings[above.place].end = start;
        }
        if let Some(above) = open.last_mut() {
            // A subheading beside its children shows that it is used as an ordinary heading.
            above.has_only_children &= indent > above.indent;
            headings[place].parent = Some(above.place);
        }
        let body = headings[place].range.end..headings.get(place + 1).map_or(text.len(), |next| next.range.start);
        let body_text = text.get(body.clone()).unwrap_or_default();
        let first_line = body_text.lines().find(|line| !line.trim().is_empty());
        let children = headings[place].indent_of_children(text);
        headings[place].child_indent = match children {
            Some(indent) => Some(indent.into()),
            None if headings[place].is_item && first_line.is_none_or(|line| item::indent(line) < indent) => {
                Some(format!("{margin}\t").into())
            }
            None if indent > 0 => Some(margin.into()),
            None => None,
        };
        open.push(Open { place, indent, has_only_children: children.is_some() });
        if indent == 0 && children.is_none() {
            continue;
        }
        for (offset, line) in lines::with_offsets(body_text).filter(|(_, line)| !line.trim().is_empty()) {
            let indent = item::indent(line);
            while let Some(above) =
                open.pop_if(|above| indent < above.indent || (indent == above.indent && above.has_only_children))
            {
                headings[above.place].end = body.start + offset;
            }
        }
    }
}

/// A project inside another is its own. A Branch or Folder heading counts only within a project.
fn sections(text: &str, headings: &[Heading]) -> Vec<Section> {
    let general = Section { part: Arc::default(), range: 0..text.len(), body_start: 0, level: 0, child_indent: None };
    let mut sections = vec![general.clone()];
    // Each reaches as far as its heading does.
    let mut open = vec![general];
    for heading in headings {
        resume_outer(&mut sections, &mut open, heading.range.start + 1);
        let title = &text[heading.title.clone()];
        let outer_project = open.last().and_then(|outer| outer.part.project.clone());
        let part = match (Project::headed(title), outer_project, Work::headed(title)) {
            (Some(project), ..) => Part::of(Some(&project)),
            (None, Some(project), Some(work)) => Part { project: Some(project), work },
            _ => continue,
        };
        let section = Section {
            part: Arc::new(part),
            range: heading.range.start..heading.end,
            body_start: heading.range.end.min(heading.end),
            level: heading.level,
            child_indent: heading.child_indent.clone(),
        };
        begin(&mut sections, section.clone());
        open.push(section);
    }
    resume_outer(&mut sections, &mut open, text.len());
    sections
}

/// Closes the sections that end before `limit`. The one around each goes on from there.
fn resume_outer(sections: &mut Vec<Section>, open: &mut Vec<Section>, limit: usize) {
    while let Some(closed) = open.pop_if(|section| section.level > 0 && section.range.end < limit) {
        if let Some(outer) = open.last() {
            let start = closed.range.end;
            begin(sections, Section { range: start..outer.range.end, body_start: start, ..outer.clone() });
        }
    }
}

fn begin(sections: &mut Vec<Section>, section: Section) {
    if sections.len() > 1 {
        sections.pop_if(|last| last.range.start == section.range.start);
    }
    if let Some(last) = sections.last_mut() {
        last.range.end = section.range.start;
        last.body_start = last.body_start.min(last.range.end);
    }
    sections.push(section);
}
