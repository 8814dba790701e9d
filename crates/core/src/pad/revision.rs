//! What an append, a replace or an edit makes of a text: a whole day, or a section of one.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::failure::{missing, refused};
use crate::outline::Outline;
use crate::outline::title::{self, Subsection, Title};
use crate::text::lines;
use crate::text::markdown::{blocks, heading};
use crate::text::phrase::excerpt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Append,
    Replace,
    Edit,
}

#[derive(Clone, Debug)]
pub struct Revision {
    pub mode: Mode,
    pub content: String,
    pub old: String,
    pub heading: Option<Title>,
    /// Whether the content goes on from the last line that is there, under whatever heading that has.
    pub continues: bool,
}

/// The text that is revised.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub text: &'a str,
    /// Its headings must stay below this level.
    pub level: usize,
    /// As messages name it.
    pub name: &'a str,
    /// Whether it is blocks of an outline, between which Logseq keeps no blank line.
    pub is_outline: bool,
}

impl Revision {
    pub fn plain_append(content: String) -> Self {
        Self { mode: Mode::Append, content, old: String::new(), heading: None, continues: false }
    }

    /// Whether it adds lines that name no heading for themselves.
    pub fn is_plain_append(&self) -> bool {
        let first_line = self.content.trim_start_matches('\n').lines().next().unwrap_or_default();
        self.mode == Mode::Append && self.heading.is_none() && !self.continues && heading::parse(first_line).is_none()
    }

    /// `fitted` is the content as it can stand in the target, where there is no `heading`.
    pub fn apply(&self, target: Target, fitted: &str) -> Result<String> {
        if self.mode == Mode::Append {
            return self.append(target, fitted);
        }
        let text = target.text;
        match (self.mode, self.part(target)?, &self.heading) {
            (Mode::Replace, Some(part), Some(title)) => part.with_body(text, &title.fit_into(&self.content, &part)),
            (Mode::Replace, ..) => Ok(replace_below_frontmatter(text, fitted)),
            (_, Some(part), _) => part.with_body(text, &self.edit(&text[part.body(text)], target.name, part.level)?),
            (_, None, _) => self.edit(text, target.name, target.level),
        }
    }

    /// What a replace or edit is confined to by its heading.
    pub fn part(&self, Target { text, name, .. }: Target) -> Result<Option<Subsection>> {
        let Some(title) = &self.heading else {
            return Ok(None);
        };
        let outline = Outline::parse(text);
        let mut parts = title.find_loosely(&outline);
        let heading = excerpt(&title.text, 80);
        ensure!(
            parts.len() < 2,
            refused!("{name} has {} headings \"{heading}\"; use mode \"edit\" without `heading`", parts.len())
        );
        let missing = || match outline.heading_list() {
            Some(headings) => missing!("{name} has no heading \"{heading}\". Its headings: {headings}"),
            None => missing!("{name} has no heading \"{heading}\"; an append makes one"),
        };
        parts.pop().map(Some).ok_or_else(missing)
    }

    fn append(&self, target: Target, fitted: &str) -> Result<String> {
        let joined = |text: &str, is_outline: bool, content: &str| {
            let gap = if is_outline && text.ends_with('\n') { "" } else { lines::gap_after(text) };
            ensure!(!content.is_empty(), refused!("nothing to append: the content only repeats the heading"));
            Ok([text, gap, content].concat())
        };
        let Some(title) = &self.heading else {
            return joined(target.text, target.is_outline, fitted);
        };
        let (text, part) = match title.find_loosely(&Outline::parse(target.text)).pop() {
            Some(part) => (target.text.to_owned(), part),
            None if target.is_outline => {
                let (heading, part) = title.create("", target.level)?;
                return joined(target.text, true, &(heading + &title.fit_into(&self.content, &part)));
            }
            None => title.create(target.text, target.level)?,
        };
        // The new lines go before any subheading, or they would be filed under it.
        let body = part.body(&text);
        let (own, subparts) = text[body.clone()].split_at(part.first_subheading.unwrap_or(body.end) - body.start);
        let is_outline = target.is_outline || part.child_indent.is_some();
        let own = joined(own, is_outline, &title.fit_into(&self.content, &part))?;
        part.with_body(
            &text,
            &[own.as_str(), if subparts.is_empty() || is_outline { "" } else { "\n" }, subparts].concat(),
        )
    }

    /// Headings in the content are demoted to below `level`.
    fn edit(&self, text: &str, name: &str, level: usize) -> Result<String> {
        // The last line may lack the newline that every other has.
        let ends_in_old = self.old.strip_suffix('\n').is_some_and(|old| text.ends_with(old)) && !text.ends_with('\n');
        let text = if ends_in_old { &format!("{text}\n") } else { text };
        let place =
            self.heading.as_ref().map_or_else(|| format!("in {name}"), |_| format!("under that heading of {name}"));
        match (text.find(&self.old), text.rfind(&self.old)) {
            (Some(first), Some(last)) if first == last => {
                let starts_line = first == 0 || text[..first].ends_with('\n');
                let content = if starts_line { &title::demoted(&self.content, level) } else { &self.content };
                Ok(text.replacen(&self.old, content, 1))
            }
            (Some(_), _) => bail!(refused!(
                "`old` occurs {} times {place}; include more of the text around it",
                text.matches(&self.old).count().max(2)
            )),
            (None, _) => Err(missing!("`old` was not found {place}; read the day and copy the text exactly")),
        }
    }
}

/// `content` in place of `text`, whose frontmatter stays.
pub fn replace_below_frontmatter(text: &str, content: &str) -> String {
    let (frontmatter, old_body) = blocks::split_frontmatter(text);
    if frontmatter.is_empty() {
        return content.into();
    }
    let body = lines::tidy(blocks::split_frontmatter(content).1);
    let gap = if old_body.starts_with('\n') && !body.is_empty() { "\n" } else { "" };
    [&lines::tidy(frontmatter), gap, &body].concat()
}
