//! What lies under one heading: the same for `only_under` and for a write's `heading`.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::outline::{self, Heading};
use super::{blocks, children, decoration, nesting};
use crate::failure::{refused, wrong_call};
use crate::text::lines;

/// A heading as someone names it: `Plan` or `## Plan`, in any case.
#[derive(Clone, Debug)]
pub struct Title {
    pub text: String,
    level: Option<usize>,
    /// Whether the text is a page of a Logseq graph, where a heading has only its children under it.
    is_in_graph: bool,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub level: usize,
    /// From the end of the heading to the next one of its level or above.
    pub extent: Range<usize>,
    /// Where the first subheading starts, if there is one.
    pub first_subheading: Option<usize>,
    /// In an outline: how far what is written under the heading must be indented.
    pub child_indent: Option<String>,
    /// Whether headings that are list items count.
    knows_items: bool,
    /// Whether it is an `only_under` section that consists of the [`children`] of its heading.
    pub is_children: bool,
}

impl Title {
    pub fn parse(name: &str) -> Result<Self> {
        let name = name.trim();
        let (level, text) = outline::atx(name).map_or((None, name), |(level, text)| (Some(level), text));
        // As it will read back: markdown drops closing marks.
        let as_heading = format!("# {text}");
        let text = outline::atx(&as_heading).map_or(text, |(_, text)| text);
        ensure!(!text.is_empty() && !name.contains(['\n', '\r']), wrong_call!("a heading must be one line of text"));
        Ok(Self { text: text.into(), level, is_in_graph: false })
    }

    pub fn in_graph(self, is_in_graph: bool) -> Self {
        Self { is_in_graph, ..self }
    }

    pub fn names(&self, title: &str) -> bool {
        decoration::as_typed(&self.text) == decoration::as_typed(title)
    }

    /// Every part of `text` under exactly this title, which is all that `only_under` may show.
    pub fn find(&self, text: &str) -> Vec<Part> {
        let headings = outline::headings(text);
        let mut parts = Vec::new();
        for heading in outline::headings_with_items(text).iter().filter(|heading| self.names(heading.title)) {
            // Logseq saves a file's first heading without a list marker.
            let opens_outline = heading.range.start == 0 && text[heading.range.end..].starts_with("\t- ");
            if self.is_in_graph || opens_outline || nesting::is_item(text, heading) {
                parts.push(Part::of_children(text, heading));
            } else {
                let later = headings.partition_point(|other| other.range.start <= heading.range.start);
                parts.push(Part::under(heading, &headings[later..], text, false));
            }
        }
        self.at_own_level(parts)
    }

    /// Every part that a writer may mean by it: also under a list item, or else under the one title that only
    /// differs in decoration.
    pub fn find_loosely(&self, text: &str) -> Vec<Part> {
        let headings = outline::headings_with_items(text);
        let exact = self.parts(text, &headings, |title| self.names(title));
        if !exact.is_empty() {
            return exact;
        }
        let is_alike = |title: &str| decoration::only_differs(&self.text, title);
        let mut alike: Vec<_> = headings
            .iter()
            .filter(|heading| is_alike(heading.title))
            .map(|heading| decoration::as_typed(heading.title))
            .collect();
        alike.dedup();
        if alike.len() == 1 { self.parts(text, &headings, is_alike) } else { Vec::new() }
    }

    fn parts(&self, text: &str, headings: &[Heading], is_meant: impl Fn(&str) -> bool) -> Vec<Part> {
        let named = headings.iter().enumerate().filter(|(_, heading)| is_meant(heading.title));
        let parts = named.map(|(index, heading)| Part::under(heading, &headings[index + 1..], text, true));
        self.at_own_level(parts.collect())
    }

    /// If the title gives a level, parts at that level are preferred.
    fn at_own_level(&self, mut parts: Vec<Part>) -> Vec<Part> {
        if parts.iter().any(|part| Some(part.level) == self.level) {
            parts.retain(|part| Some(part.level) == self.level);
        }
        parts
    }

    /// `text` with this heading added at the end, deeper than `parent_level`, and the new, empty part.
    pub fn create(&self, text: &str, parent_level: usize) -> Result<(String, Part)> {
        let level = self.level.unwrap_or(2).max(parent_level + 1);
        ensure!(level <= 6, refused!("markdown has no heading below level 6; leave `heading` out"));
        let lead = match self.is_in_graph {
            false => lines::gap_after(text),
            true if text.is_empty() || text.ends_with('\n') => "- ",
            true => "\n- ",
        };
        let text = format!("{text}{lead}{} {}\n", "#".repeat(level), self.text);
        let part = Part {
            level,
            extent: text.len()..text.len(),
            first_subheading: None,
            child_indent: None,
            knows_items: false,
            is_children: self.is_in_graph,
        };
        Ok((text, part))
    }

    /// `content` as it can stand under this heading: not repeating it, and with its own headings below `level`.
    pub fn fit(&self, content: &str, level: usize) -> String {
        let (first, rest) = content.split_once('\n').unwrap_or((content, ""));
        let repeats = outline::atx(first).or(outline::item_heading(first)).is_some_and(|(_, title)| self.names(title));
        demoted(&lines::tidy(if repeats { rest } else { content }), level)
    }

    /// Like [`Self::fit`], for what a person made of `base`: the headings that it already had stay as they are.
    pub fn fit_edited(&self, base: &str, edited: &str, level: usize) -> String {
        let known: HashSet<&str> = base.lines().collect();
        let (first, rest) = edited.split_once('\n').unwrap_or((edited, ""));
        let repeats = !known.contains(first) && outline::atx(first).is_some_and(|(_, title)| self.names(title));
        let content = lines::tidy(if repeats { rest } else { edited });
        let mut typed = outline::headings(&content);
        typed.retain(|heading| {
            heading.level <= level || !known.contains(content[heading.range.clone()].trim_end_matches('\n'))
        });
        with_headings_below(&content, &typed, level)
    }

    /// Like [`Self::fit`], for a part that was [found loosely](Self::find_loosely).
    pub fn fit_into(&self, content: &str, part: &Part) -> String {
        let (first, rest) = content.split_once('\n').unwrap_or((content, ""));
        let first_heading = outline::atx(first).or(outline::item_heading(first));
        let repeats =
            first_heading.is_some_and(|(_, title)| self.names(title) || decoration::only_differs(&self.text, title));
        let fitted = demoted_with_items(&lines::tidy(if repeats { rest } else { content }), part.level);
        match &part.child_indent {
            Some(indent) => nesting::nested(&fitted, indent),
            None => fitted,
        }
    }
}

/// `content` with its headings moved down together until all are below `level`.
pub fn demoted(content: &str, level: usize) -> String {
    with_headings_below(content, &outline::headings(content), level)
}

/// Like [`demoted`], and headings that are list items move too.
pub fn demoted_with_items(content: &str, level: usize) -> String {
    with_headings_below(content, &outline::headings_with_items(content), level)
}

fn with_headings_below(content: &str, headings: &[Heading], level: usize) -> String {
    let shift = headings.iter().map(|heading| (level + 1).saturating_sub(heading.level)).max().unwrap_or(0);
    let mut demoted = String::new();
    let mut copied = 0;
    for heading in headings.iter().filter(|_| shift > 0) {
        let marks = "#".repeat((heading.level + shift).min(6));
        if nesting::is_item(content, heading) {
            let marker_end = heading.range.start + "- ".len();
            demoted.extend([&content[copied..marker_end], &marks]);
            copied = content.len() - content[marker_end..].trim_start().trim_start_matches('#').len();
            continue;
        }
        demoted.extend([&content[copied..heading.range.start], &marks, " ", &heading.title.replace('\n', " ")]);
        copied = heading.range.start + content[heading.range.clone()].trim_end().len();
    }
    demoted + &content[copied..]
}

impl Part {
    fn of_children(text: &str, heading: &Heading) -> Self {
        Self {
            level: heading.level,
            extent: children::extent(text, heading),
            first_subheading: None,
            child_indent: None,
            knows_items: true,
            is_children: true,
        }
    }

    fn under(heading: &Heading, later: &[Heading], text: &str, knows_items: bool) -> Self {
        let next = later.iter().find(|next| next.level <= heading.level);
        let mut part = Self {
            level: heading.level,
            extent: heading.range.end..next.map_or(text.len(), |next| next.range.start),
            first_subheading: later.first().filter(|next| next.level > heading.level).map(|next| next.range.start),
            child_indent: None,
            knows_items,
            is_children: false,
        };
        if !knows_items {
            return part;
        }
        let own_end = part.first_subheading.unwrap_or(part.extent.end);
        if let Some(next_block) = nesting::next_block(text, heading, own_end) {
            (part.extent.end, part.first_subheading) = (next_block, None);
        }
        let is_bare_item = nesting::is_item(text, heading) && text[heading.range.end..own_end].trim().is_empty();
        part.child_indent = nesting::child_indent(text, heading).or(is_bare_item.then_some("\t")).map(Into::into);
        part
    }

    /// The extent without the blank lines around it.
    pub fn body(&self, text: &str) -> Range<usize> {
        let filled = lines::filled(&text[self.extent.clone()]);
        self.extent.start + filled.start..self.extent.start + filled.end
    }

    /// `text` with `body` under this heading. Refused if that would change where the part ends.
    pub fn with_body(&self, text: &str, body: &str) -> Result<String> {
        let range = self.body(text);
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let body = lines::tidy(body);
        let opens = range.is_empty() && !body.is_empty();
        let is_spaced = opens && self.child_indent.is_none();
        let lead = if is_spaced || (opens && !before.ends_with('\n')) { lines::gap_after(before) } else { "" };
        let trail = if is_spaced && !after.is_empty() && !after.starts_with('\n') { "\n" } else { "" };
        let changed = [before, lead, &body, trail, after].concat();

        let end = changed.len() - (text.len() - self.extent.end);
        let headings =
            if self.knows_items { outline::headings_with_items(&changed) } else { outline::headings(&changed) };
        let is_ours =
            |heading: &Heading| heading.range.start < self.extent.start && self.extent.start <= heading.range.end;
        let Some(ours) = headings.iter().position(is_ours) else {
            bail!(refused!(
                "not written: it would close a code fence, comment or frontmatter that the file leaves open above the \
             section, and hide the section. Close that in an editor first"
            ));
        };
        let found_end = Self::under(&headings[ours], &headings[ours + 1..], &changed, self.knows_items).extent.end;
        let loses_its_children = self.child_indent.is_some() && body.is_empty();
        ensure!(
            (found_end == end || loses_its_children)
                && (!blocks::ends_unclosed(&body) || blocks::ends_unclosed(&text[range])),
            refused!(
                "not written: it would move the end of the section. Close every code fence and comment, \
             and use only headings below level {}",
                self.level
            )
        );
        Ok(changed)
    }
}
