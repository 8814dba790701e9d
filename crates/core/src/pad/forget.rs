//! A text that is to be forgotten: erasing it from a text, and finding it in the days.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::erase::day_files;
use super::folder::Pad;
use super::forgotten::record::Forgetting;
use super::forgotten::traces::{Cuts, rest_of};
use super::history::{History, StoredFile};
use crate::calendar::day::Day;
use crate::failure::wrong_call;
use crate::files::text_file::with_lf;
use crate::text::lines;
use crate::text::phrase::single_spaced;

/// A shorter line of a forgotten text, such as `end`, also stands inside lines that have nothing to do with it.
const DISTINCTIVE_BYTES: usize = 8;

/// Where a text occurs.
#[derive(Debug, Default)]
pub struct Matches {
    pub lines: Vec<MatchedLine>,
    /// The days of the versions in history that hold it, one entry per version.
    pub versions: Vec<Day>,
    /// The lines that only history has.
    pub old_lines: Vec<(Day, String)>,
    /// The record of all these.
    pub forgetting: Forgetting,
    /// What could not be looked at.
    pub errors: Vec<anyhow::Error>,
    /// The files of days and history among that.
    pub unread: HashSet<PathBuf>,
}

#[derive(Debug)]
pub struct MatchedLine {
    pub path: PathBuf,
    pub number: usize,
    pub text: String,
}

pub struct Forget {
    text: String,
}

impl Forget {
    pub fn new(text: &str) -> Result<Self> {
        let text = with_lf(text).trim().to_owned();
        ensure!(!text.is_empty(), wrong_call!("give the text to forget"));
        Ok(Self { text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn single_spaced(&self) -> Self {
        Self { text: single_spaced(&self.text) }
    }

    /// `text` without ours. A line left with only its list marker or box goes too.
    pub fn without(&self, text: &str) -> String {
        let mut text = text.to_owned();
        while text.contains(&self.text) {
            let rest = |(line, cuts): (&str, Cuts)| if cuts.is_empty() { line.into() } else { rest_of(line, &cuts) };
            text = self.cuts_by_line(&text).into_iter().map(rest).collect();
        }
        text
    }

    /// Each line of `text`, with the bytes of it that belong to ours.
    pub fn cuts_by_line<'a>(&self, text: &'a str) -> Vec<(&'a str, Cuts)> {
        let found = self.occurrences(text);
        let mut by_line = Vec::new();
        for (start, line) in lines::with_offsets(text) {
            let words = start + line.trim_end().len() - line.trim().len()..start + line.trim_end().len();
            let in_line = |at: usize| at.clamp(words.start, words.end) - start;
            let later = &found[found.partition_point(|range| range.end <= start)..];
            let overlapping = later.iter().take_while(|range| range.start < start + line.len());
            by_line.push((line, overlapping.map(|range| in_line(range.start)..in_line(range.end)).collect()));
        }
        by_line
    }

    /// Character by character, because closing a gap can form the text anew.
    fn occurrences(&self, text: &str) -> Cuts {
        let mut found = Cuts::new();
        let mut kept = String::new();
        // Where each byte of `kept` stands in `text`.
        let mut origins = Vec::new();
        for (at, c) in text.char_indices() {
            kept.push(c);
            origins.resize(kept.len(), at);
            if kept.ends_with(&self.text) {
                kept.truncate(kept.len() - self.text.len());
                let start = origins[kept.len()];
                origins.truncate(kept.len());
                found.truncate(found.partition_point(|inner| inner.start < start));
                found.push(start..at + c.len_utf8());
            }
        }
        found
    }

    /// The cuts in one line of a file that quotes and splits lines, where our text is looked for line by line.
    /// `None` if the line has none of it.
    pub fn cuts_in_quote(&self, line: &str) -> Option<Cuts> {
        let quoted = line.trim_start_matches(['>', ' ', '\t']);
        let mut cuts = Cuts::new();
        for piece in self.text.lines().map(str::trim).filter(|piece| line.contains(piece)) {
            let is_whole_quote = piece == quoted && piece.contains(char::is_alphanumeric);
            if piece == self.text || piece.len() >= DISTINCTIVE_BYTES || is_whole_quote {
                cuts.extend(Self { text: piece.into() }.occurrences(line));
            }
        }
        if cuts.is_empty() {
            return None;
        }
        cuts.sort_by_key(|cut| cut.start);
        cuts.dedup();
        if !rest_of(line, &cuts).contains(char::is_alphanumeric) {
            cuts.clear();
        }
        Some(cuts)
    }

    /// Looks in the days, their conflict copies and their history.
    pub fn find(&self, pad: &Pad) -> Result<Matches> {
        let mut matches = Matches { forgetting: Forgetting::begin(), ..Matches::default() };
        let files = day_files(pad)?;
        for (day, path) in &files {
            match pad.page_at(*day, path.clone()) {
                Ok(page) => self.record(&mut matches.forgetting, *day, page.text(), page.first_line()),
                Err(error) => matches.note_unread(path, error),
            }
        }
        let history = History::of(pad).all_files()?;
        for file in &history {
            let record = |texts: Vec<&str>| {
                texts.into_iter().for_each(|text| self.record(&mut matches.forgetting, file.day, text, 1));
            };
            if let Err(error) = file.visit(record) {
                matches.note_unread(&file.path, error);
            }
        }
        matches.list(pad, &files, &history);
        Ok(matches)
    }

    /// Adds the lines of a day that hold the text to the record.
    fn record(&self, forgetting: &mut Forgetting, day: Day, text: &str, first_line: usize) {
        if !text.contains(&self.text) {
            return;
        }
        let lines = self.cuts_by_line(text);
        let others: HashSet<&str> = lines.iter().filter(|(_, cuts)| cuts.is_empty()).map(|it| it.0.trim()).collect();
        for (number, (line, mut cuts)) in (first_line..).zip(lines) {
            // One line of a longer text, such as a code fence, may also stand where it is not forgotten.
            let is_distinctive = line.contains(char::is_alphanumeric) && !others.contains(line.trim());
            if is_distinctive || line.contains(&self.text) {
                if rest_of(line, &cuts).is_empty() {
                    cuts.clear();
                }
                forgetting.days.entry(day).or_default().add(line, &cuts).numbers.insert(number);
            }
        }
    }
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.versions.is_empty()
    }

    fn note_unread(&mut self, path: &Path, error: anyhow::Error) {
        self.unread.insert(path.into());
        self.errors.push(error);
    }

    /// Lists all that the record will erase, which includes a ticked twin that lacks the exact text.
    fn list(&mut self, pad: &Pad, files: &[(Day, PathBuf)], history: &[StoredFile]) {
        let mut shown = HashSet::new();
        for (day, path) in files {
            let Some(traces) = self.forgetting.days.get_mut(day) else { continue };
            let Ok(page) = pad.page_at(*day, path.clone()) else { continue };
            traces.spare_others(page.text());
            for (number, line) in (page.first_line()..).zip(page.text().lines()).filter(|(_, line)| traces.has(line)) {
                shown.insert((*day, line.trim().to_owned()));
                self.lines.push(MatchedLine { path: path.clone(), number, text: line.trim_end().into() });
            }
        }
        for file in history {
            let Some(traces) = self.forgetting.days.get_mut(&file.day) else { continue };
            // The versions of a day share most of their lines.
            let mut is_erased: HashMap<String, bool> = HashMap::new();
            // An error was reported at the first reading.
            let _ = file.visit(|texts| {
                let mut holds_one = false;
                for line in texts.into_iter().flat_map(str::lines) {
                    if !is_erased.contains_key(line) {
                        traces.spare_others(line);
                        is_erased.insert(line.into(), traces.has(line));
                        if is_erased[line] && shown.insert((file.day, line.trim().to_owned())) {
                            self.old_lines.push((file.day, line.trim().to_owned()));
                        }
                    }
                    holds_one |= is_erased[line];
                }
                if holds_one {
                    self.versions.push(file.day);
                }
            });
        }
    }
}
