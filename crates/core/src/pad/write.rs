//! Append, replace and edit.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::change::Change;
use super::folder::Pad;
use super::history::{History, Kind};
use super::page::Page;
use crate::calendar::day::Day;
use crate::failure::{bad_content, missing, refused, wrong_call};
use crate::files::text_file::with_lf;
use crate::text::markdown::part::{self, Part, Title};
use crate::text::markdown::{blocks, outline};
use crate::text::phrase::{excerpt, grouped};
use crate::text::{cut, lines, secrets};

pub const WRITE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Append,
    Replace,
    Edit,
}

/// A checked request to change a day.
#[derive(Debug)]
pub struct Write {
    pub mode: Mode,
    content: String,
    old: String,
    pub heading: Option<Title>,
}

impl Write {
    /// An empty `heading` or `old` is none: models fill optional arguments that way.
    pub fn new(mode: Mode, content: &str, heading: &str, old: &str) -> Result<Self> {
        ensure_within_limit(content.len().max(heading.len()).max(old.len()))?;
        ensure!(
            mode != Mode::Append || !content.trim().is_empty(),
            wrong_call!("nothing to append: the content is empty")
        );
        ensure!(
            mode != Mode::Edit || !old.is_empty(),
            wrong_call!("mode \"edit\" needs `old`, the exact text to change")
        );
        ensure!(mode == Mode::Edit || old.is_empty(), wrong_call!("`old` only goes with mode \"edit\""));
        Ok(Self {
            mode,
            content: with_lf(content).into(),
            old: with_lf(old).into(),
            heading: (!heading.trim().is_empty()).then(|| Title::parse(heading)).transpose()?,
        })
    }

    /// Makes the change, unless `check` objects to the day as it is under the lock.
    pub fn apply(&self, pad: &Pad, day: Day, mut check: impl FnMut(&Page) -> Result<()>) -> Result<Change> {
        let kind = match self.mode {
            Mode::Append => None,
            Mode::Replace => Some(Kind::Replace),
            Mode::Edit => Some(Kind::Edit),
        };
        let change = pad.change(day, kind.map(Into::into), |page| {
            let text = self.revise(page)?;
            ensure_no_new_secret(pad, page, &text)?;
            check(page)?;
            Ok(text)
        })?;
        if self.mode == Mode::Append {
            let _ = History::of(pad).note_appended(day, &self.content);
        }
        Ok(change)
    }

    /// Whether the day has the text that an edit looks for.
    pub fn finds_old_in(&self, page: &Page) -> bool {
        page.text().contains(self.old.trim_end())
    }

    /// Where it goes, for a result: `Monday 2026-05-04 under "Plan"`.
    pub fn destination(&self, day: Day) -> String {
        let under = self.heading.as_ref().map(|title| format!(" under \"{}\"", excerpt(&title.text, 80)));
        day.with_weekday() + &under.unwrap_or_default()
    }

    /// The part of the day that a replace or edit is confined to.
    pub fn part(&self, page: &Page) -> Result<Option<Part>> {
        let Some(title) = &self.heading else {
            return Ok(None);
        };
        let mut parts = title.find(page.text());
        let name = excerpt(&title.text, 80);
        ensure!(
            parts.len() < 2,
            refused!("{} has {} headings \"{name}\"; use mode \"edit\" without `heading`", page.day, parts.len())
        );
        let missing = || match heading_list(page.text()) {
            Some(headings) => refused!("{} has no heading \"{name}\". Its headings: {headings}", page.day),
            None => refused!("{} has no heading \"{name}\"; an append makes one", page.day),
        };
        parts.pop().map(Some).ok_or_else(missing)
    }

    /// Whether the content brought frontmatter that gave way to the day's own.
    pub fn drops_frontmatter(&self, before: &Page) -> bool {
        let [own, given] =
            [before.text(), self.content.trim_start()].map(|text| blocks::split_frontmatter(text).0.trim());
        self.mode == Mode::Replace && self.heading.is_none() && !own.is_empty() && !given.is_empty() && own != given
    }

    pub fn revise(&self, page: &Page) -> Result<String> {
        if self.mode == Mode::Append {
            return self.append(page);
        }
        page.ensure_editable()?;
        let text = page.text();
        match (self.mode, self.part(page)?, &self.heading) {
            (Mode::Replace, Some(part), Some(title)) => part.with_body(text, &title.fit(&self.content, part.level)),
            (Mode::Replace, ..) => Ok(self.replace_all(page)),
            (_, Some(part), _) => part.with_body(text, &self.edit(&text[part.body(text)], page.day, part.level)?),
            (_, None, _) => self.edit(text, page.day, page.level()),
        }
    }

    fn append(&self, page: &Page) -> Result<String> {
        let after_gap = |text: &str, content: String| {
            ensure!(!content.is_empty(), refused!("nothing to append: the content only repeats the heading"));
            Ok([text, lines::gap_after(text), &content].concat())
        };
        let Some(title) = &self.heading else {
            return after_gap(page.text(), page.fit(&self.content));
        };
        let (text, part) = match title.find(page.text()).pop() {
            Some(part) => (page.text().to_owned(), part),
            None => title.create(page.text(), page.level())?,
        };
        // The new lines go before any subheading, or they would be filed under it.
        let body = part.body(&text);
        let (own, subparts) = text[body.clone()].split_at(part.first_subheading.unwrap_or(body.end) - body.start);
        let own = after_gap(own, title.fit(&self.content, part.level))?;
        part.with_body(&text, &[own.as_str(), if subparts.is_empty() { "" } else { "\n" }, subparts].concat())
    }

    fn replace_all(&self, page: &Page) -> String {
        let content = page.fit(&self.content);
        let (frontmatter, old_body) = blocks::split_frontmatter(page.text());
        if frontmatter.is_empty() {
            return content;
        }
        let body = lines::tidy(blocks::split_frontmatter(&content).1);
        let gap = if old_body.starts_with('\n') && !body.is_empty() { "\n" } else { "" };
        [&lines::tidy(frontmatter), gap, &body].concat()
    }

    /// Headings in the content are demoted to below `level`.
    fn edit(&self, text: &str, day: Day, level: usize) -> Result<String> {
        // The last line may lack the newline that every other has.
        let ends_in_old = self.old.strip_suffix('\n').is_some_and(|old| text.ends_with(old)) && !text.ends_with('\n');
        let text = if ends_in_old { &format!("{text}\n") } else { text };
        let place =
            self.heading.as_ref().map_or_else(|| format!("in {day}"), |_| format!("under that heading of {day}"));
        match (text.find(&self.old), text.rfind(&self.old)) {
            (Some(first), Some(last)) if first == last => {
                let starts_line = first == 0 || text[..first].ends_with('\n');
                let content = if starts_line { &part::demoted(&self.content, level) } else { &self.content };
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

pub fn ensure_within_limit(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= WRITE_BYTES,
        bad_content!("not written: one write is limited to 1 MiB. Save the text elsewhere and note its path")
    );
    Ok(())
}

/// Saves what a person made of `base` in an editor, keeping what others wrote meanwhile.
pub fn save_edited(pad: &Pad, base: &Page, edited: &str) -> Result<Change> {
    pad.change(base.day, Some(Kind::Edit.into()), |page| {
        page.file.ensure_decoded(&page.path)?;
        let edited = if page.is_section() { page.fit(edited) } else { edited.to_owned() };
        // With no file yet, the template was filled in twice, and may differ in nothing but the time.
        let current = if page.exists() || base.exists() { page.text() } else { base.text() };
        let text = lines::merge(base.text(), &edited, current);
        ensure_no_new_secret(pad, page, &text)?;
        Ok(text)
    })
}

fn ensure_no_new_secret(pad: &Pad, page: &Page, text: &str) -> Result<()> {
    if !pad.config.refuse_secrets {
        return Ok(());
    }
    // After an append only the new end needs looking at.
    let appended =
        text.strip_prefix(page.text()).filter(|added| page.text().ends_with('\n') || added.starts_with('\n'));
    secrets::ensure_none_new(appended.unwrap_or(text), page.text())
}

/// The headings of `text` on one short line.
pub fn heading_list(text: &str) -> Option<String> {
    let titles: Vec<&str> = outline::headings(text).iter().map(|heading| heading.title).collect();
    (!titles.is_empty()).then(|| excerpt(&titles.join(" | "), 200))
}

/// The request to condense a day that is over the soft budget.
pub fn over_budget(pad: &Pad, text: &str) -> Option<String> {
    let (length, budget) = (cut::length(text), pad.config.context.soft_budget);
    (length > budget).then(|| {
        format!(
            "The day has {} characters, over its budget of {}: condense it with mode \"replace\".",
            grouped(length),
            grouped(budget)
        )
    })
}
