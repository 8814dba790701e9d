//! What lies under one heading: the same for `only_under` and for a write's `heading`.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::blocks;
use super::outline::{self, Heading};
use crate::failure::{refused, wrong_call};
use crate::text::lines;

/// A heading as someone names it: `Plan` or `## Plan`, in any case.
#[derive(Clone, Debug)]
pub struct Title {
    pub text: String,
    level: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub level: usize,
    /// From the end of the heading to the next one of its level or above.
    pub extent: Range<usize>,
    /// Where the first subheading starts, if there is one.
    pub first_subheading: Option<usize>,
}

impl Title {
    pub fn parse(name: &str) -> Result<Self> {
        let name = name.trim();
        let (level, text) = outline::atx(name).map_or((None, name), |(level, text)| (Some(level), text));
        // As it will read back: markdown drops closing marks.
        let as_heading = format!("# {text}");
        let text = outline::atx(&as_heading).map_or(text, |(_, text)| text);
        ensure!(!text.is_empty() && !name.contains(['\n', '\r']), wrong_call!("a heading must be one line of text"));
        Ok(Self { text: text.into(), level })
    }

    pub fn names(&self, title: &str) -> bool {
        let words = |text: &str| text.split_whitespace().map(str::to_lowercase).collect::<Vec<_>>();
        words(&self.text) == words(title)
    }

    /// Every part of `text` under this title. If it gives a level, parts at that level are preferred.
    pub fn find(&self, text: &str) -> Vec<Part> {
        let headings = outline::headings(text);
        let named = headings.iter().enumerate().filter(|(_, heading)| self.names(heading.title));
        let mut parts: Vec<Part> =
            named.map(|(index, heading)| Part::under(heading, &headings[index + 1..], text)).collect();
        if parts.iter().any(|part| Some(part.level) == self.level) {
            parts.retain(|part| Some(part.level) == self.level);
        }
        parts
    }

    /// `text` with this heading added at the end, deeper than `parent_level`, and the new, empty part.
    pub fn create(&self, text: &str, parent_level: usize) -> Result<(String, Part)> {
        let level = self.level.unwrap_or(2).max(parent_level + 1);
        ensure!(level <= 6, refused!("markdown has no heading below level 6; leave `heading` out"));
        let text = format!("{text}{}{} {}\n", lines::gap_after(text), "#".repeat(level), self.text);
        let part = Part { level, extent: text.len()..text.len(), first_subheading: None };
        Ok((text, part))
    }

    /// `content` as it can stand under this heading: not repeating it, and with its own headings below `level`.
    pub fn fit(&self, content: &str, level: usize) -> String {
        let (first, rest) = content.split_once('\n').unwrap_or((content, ""));
        let repeats = outline::atx(first).is_some_and(|(_, title)| self.names(title));
        demoted(&lines::tidy(if repeats { rest } else { content }), level)
    }
}

/// `content` with its headings moved down together until all are below `level`.
pub fn demoted(content: &str, level: usize) -> String {
    let headings = outline::headings(content);
    let shift = headings.iter().map(|heading| (level + 1).saturating_sub(heading.level)).max().unwrap_or(0);
    let mut demoted = String::new();
    let mut copied = 0;
    for heading in headings.iter().filter(|_| shift > 0) {
        let marks = "#".repeat((heading.level + shift).min(6));
        demoted.extend([&content[copied..heading.range.start], &marks, " ", &heading.title.replace('\n', " ")]);
        copied = heading.range.start + content[heading.range.clone()].trim_end().len();
    }
    demoted + &content[copied..]
}

impl Part {
    fn under(heading: &Heading, later: &[Heading], text: &str) -> Self {
        let next = later.iter().find(|next| next.level <= heading.level);
        Self {
            level: heading.level,
            extent: heading.range.end..next.map_or(text.len(), |next| next.range.start),
            first_subheading: later.first().filter(|next| next.level > heading.level).map(|next| next.range.start),
        }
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
        let lead = if opens { lines::gap_after(before) } else { "" };
        let trail = if opens && !after.is_empty() && !after.starts_with('\n') { "\n" } else { "" };
        let changed = [before, lead, &body, trail, after].concat();

        let end = changed.len() - (text.len() - self.extent.end);
        let headings = outline::headings(&changed);
        let next = headings.iter().find(|next| next.range.start >= self.extent.start && next.level <= self.level);
        let is_ours =
            |heading: &Heading| heading.range.start < self.extent.start && self.extent.start <= heading.range.end;
        ensure!(
            headings.iter().any(is_ours),
            refused!(
                "not written: it would close a code fence, comment or frontmatter that the file leaves open above the \
             section, and hide the section. Close that in an editor first"
            )
        );
        ensure!(
            next.map_or(changed.len(), |next| next.range.start) == end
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
