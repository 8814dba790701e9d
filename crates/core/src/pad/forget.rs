//! Erasing a text for good.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::folder::Pad;
use super::history::{self, History, Version};
use crate::calendar::day::Day;
use crate::failure::wrong_call;
use crate::files::disk;
use crate::files::text_file::with_lf;
use crate::text::lines;
use crate::text::markdown::item;
use crate::text::phrase::single_spaced;

/// A shorter line of a forgotten text, such as `}`, also stands inside lines that have nothing to do with it.
const TELLING_BYTES: usize = 8;

/// Where a text occurs.
#[derive(Debug, Default)]
pub struct Matches {
    pub lines: Vec<Line>,
    /// The days of the versions in history that hold it, one entry per version.
    pub versions: Vec<Day>,
    /// What could not be looked at.
    pub errors: Vec<anyhow::Error>,
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.versions.is_empty()
    }
}

#[derive(Debug)]
pub struct Line {
    pub path: PathBuf,
    pub number: usize,
    pub text: String,
}

pub struct Forget<'a> {
    pad: &'a Pad,
    text: String,
}

impl<'a> Forget<'a> {
    pub fn new(pad: &'a Pad, text: &str) -> Result<Self> {
        let text = with_lf(text).trim().to_owned();
        ensure!(!text.is_empty(), wrong_call!("give the text to forget"));
        Ok(Self { pad, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn single_spaced(&self) -> Self {
        Self { pad: self.pad, text: single_spaced(&self.text) }
    }

    pub fn find(&self) -> Result<Matches> {
        let mut matches = Matches::default();
        for (day, path) in self.files()? {
            let page = match self.pad.page_at(day, path) {
                Ok(page) => page,
                Err(error) => {
                    matches.errors.push(error);
                    continue;
                }
            };
            let mut starts = page.text().match_indices(&self.text).map(|(start, _)| start).peekable();
            for (number, (start, line)) in (page.first_line()..).zip(lines::with_offsets(page.text())) {
                if std::iter::from_fn(|| starts.next_if(|&found| found < start + line.len())).count() > 0 {
                    matches.lines.push(Line { path: page.path.clone(), number, text: line.trim_end().into() });
                }
            }
        }
        for file in History::of(self.pad).all_files()?.iter().filter(|file| history::is_version(file)) {
            match Version::read(file) {
                Ok(mut version) => {
                    if version.texts_mut().any(|text| text.contains(&self.text)) {
                        matches.versions.push(version.date);
                    }
                }
                Err(error) => matches.errors.push(error),
            }
        }
        Ok(matches)
    }

    /// Erases it wherever it can, and gives the errors of the places where it could not.
    pub fn erase(&self) -> Result<Vec<anyhow::Error>> {
        let lock = self.pad.lock()?;
        let in_days = self.files()?.into_iter().map(|(day, path)| {
            disk::remove_staged(&path)?;
            let read = || self.pad.page_at(day, path.clone());
            let change = self.pad.change_locked(&lock, read, None, |page| Ok(self.without(page.text())));
            change.map(drop).map_err(|error| error.context(path.display().to_string()))
        });
        let in_history = History::of(self.pad).all_files()?.into_iter().map(|file| {
            if !history::is_version(&file) {
                return disk::remove(&file);
            }
            let mut version = Version::read(&file)?;
            let holding = version.texts_mut().filter(|text| text.contains(&self.text));
            if holding.map(|text| *text = self.without(text)).count() > 0 { version.write(&file) } else { Ok(()) }
        });
        Ok(in_days.chain(in_history).filter_map(Result::err).collect())
    }

    fn files(&self) -> Result<Vec<(Day, PathBuf)>> {
        let listing = self.pad.list()?;
        Ok(listing.days.iter().map(|&day| (day, self.pad.path(day))).chain(listing.conflict_copies).collect())
    }

    /// `text` without ours. A line left with only its list marker or box goes too.
    pub fn without(&self, text: &str) -> String {
        let mut kept = String::with_capacity(text.len());
        let mut was_cut = false;
        // Character by character, because closing a gap can form the text anew.
        for c in text.chars() {
            kept.push(c);
            if kept.ends_with(&self.text) {
                kept.truncate(kept.len() - self.text.len());
                was_cut = true;
            } else if c == '\n' && std::mem::take(&mut was_cut) {
                drop_last_line_if_bare(&mut kept);
            }
        }
        if was_cut && !kept.ends_with('\n') {
            drop_last_line_if_bare(&mut kept);
        }
        kept
    }

    /// One line of a derived file without our text; `None` if it has none of it.
    /// Such files quote and part lines, so a text of several lines is looked for line by line.
    pub fn line_without(&self, line: &str) -> Option<String> {
        let words = line.trim_start_matches(['>', ' ', '\t']);
        let is_alone = !self.text.contains('\n');
        let pieces = self.text.lines().map(str::trim).filter(|piece| !piece.is_empty());
        let found = pieces
            .filter(|&piece| (is_alone || piece.len() >= TELLING_BYTES || piece == words) && line.contains(piece));
        found.fold(None, |rest, piece| {
            Some(Self { pad: self.pad, text: piece.into() }.without(rest.as_deref().unwrap_or(line)))
        })
    }
}

fn drop_last_line_if_bare(text: &mut String) {
    let start = text.strip_suffix('\n').unwrap_or(text).rfind('\n').map_or(0, |newline| newline + 1);
    let line = &text[start..];
    if item::item_words(line).unwrap_or(line).trim().is_empty() {
        text.truncate(start);
    }
}
