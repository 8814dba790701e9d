//! Erasing a text for good.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::erase::{day_files, erase_in_days};
use super::folder::Pad;
use super::forgotten::record::Forgetting;
use super::forgotten::traces::{self, is_bare};
use super::history::{History, StoredFile};
use crate::calendar::day::Day;
use crate::failure::wrong_call;
use crate::files::lock::Lock;
use crate::files::text_file::with_lf;
use crate::text::lines;
use crate::text::phrase::single_spaced;

/// A shorter line of a forgotten text, such as `}`, also stands inside lines that have nothing to do with it.
const TELLING_BYTES: usize = 8;

/// Where a text occurs.
#[derive(Debug, Default)]
pub struct Matches {
    pub lines: Vec<Line>,
    /// The days of the versions in history that hold it, one entry per version.
    pub versions: Vec<Day>,
    /// The lines that only history has.
    pub old_lines: Vec<(Day, String)>,
    /// What tells other machines of all these.
    pub forgetting: Forgetting,
    /// What could not be looked at.
    pub errors: Vec<anyhow::Error>,
    /// The files of days and history among that.
    pub unread: HashSet<PathBuf>,
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.versions.is_empty()
    }

    fn note_unread(&mut self, path: &Path, error: anyhow::Error) {
        self.unread.insert(path.into());
        self.errors.push(error);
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

    /// Looks in the days, their conflict copies and their history.
    pub fn find(&self) -> Result<Matches> {
        let mut matches = Matches { forgetting: Forgetting::begin(), ..Matches::default() };
        let files = day_files(self.pad)?;
        for (day, path) in &files {
            match self.pad.page_at(*day, path.clone()) {
                Ok(page) => self.trace_text(&mut matches.forgetting, *day, page.text(), Some(page.first_line())),
                Err(error) => matches.note_unread(path, error),
            }
        }
        let history = History::of(self.pad).all_files()?;
        for file in &history {
            let trace = |texts: Vec<&str>| {
                texts.into_iter().for_each(|text| self.trace_text(&mut matches.forgetting, file.day, text, None));
            };
            if let Err(error) = file.visit(trace) {
                matches.note_unread(&file.path, error);
            }
        }
        self.list(&mut matches, &files, &history);
        Ok(matches)
    }

    /// Traces the lines of a day that hold the text. `first_line` is `None` for a version in history.
    fn trace_text(&self, forgetting: &mut Forgetting, day: Day, text: &str, first_line: Option<usize>) {
        if !text.contains(&self.text) {
            return;
        }
        let mut found = text.match_indices(&self.text).map(|(start, _)| start..start + self.text.len()).peekable();
        let (mut holding, mut others) = (Vec::new(), HashSet::new());
        let mut previous = "";
        for (number, (start, line)) in (first_line.unwrap_or(1)..).zip(lines::with_offsets(text)) {
            while found.next_if(|found| found.end <= start).is_some() {}
            if line.trim().is_empty() {
                continue;
            }
            if found.peek().is_some_and(|found| found.start < start + line.len()) {
                holding.push((number, line, previous));
            } else {
                others.insert(line.trim());
            }
            previous = line;
        }
        // One line of a longer text, such as a code fence, may also stand where it is not forgotten.
        let is_telling = |line: &str| line.contains(char::is_alphanumeric) && !others.contains(line.trim());
        for (number, line, previous) in holding {
            if line.contains(&self.text) || is_telling(line) {
                let (traces, cuts) = (forgetting.days.entry(day).or_default(), self.cuts(line));
                let trace = match first_line {
                    Some(_) => traces.add_standing(line, &cuts, previous),
                    None => traces.add(line, &cuts),
                };
                trace.numbers.insert(number);
            }
        }
        if let Some(traces) = forgetting.days.get_mut(&day).filter(|_| first_line.is_some()) {
            traces.add_text(text);
        }
    }

    /// Lists all that the traces will erase, which includes a ticked twin that lacks the exact text.
    /// What cannot be read was reported when it was traced.
    fn list(&self, matches: &mut Matches, files: &[(Day, PathBuf)], history: &[StoredFile]) {
        let Matches { forgetting, lines, versions, old_lines, .. } = matches;
        let goes = |day: Day, line: &str| forgetting.days.get(&day).is_some_and(|traces| traces.has(line));
        let mut shown = HashSet::new();
        for (day, path) in files.iter().filter(|(day, _)| forgetting.touches(*day)) {
            let Ok(page) = self.pad.page_at(*day, path.clone()) else { continue };
            for (number, line) in (page.first_line()..).zip(page.text().lines()).filter(|(_, line)| goes(*day, line)) {
                shown.insert((*day, line.trim().to_owned()));
                lines.push(Line { path: path.clone(), number, text: line.trim_end().into() });
            }
        }
        for file in history.iter().filter(|file| forgetting.touches(file.day)) {
            let day = file.day;
            // The versions of a day share most of their lines.
            let mut judged: HashMap<String, bool> = HashMap::new();
            let _ = file.visit(|texts| {
                let mut holds_one = false;
                for line in texts.into_iter().flat_map(str::lines) {
                    if !judged.contains_key(line) {
                        judged.insert(line.into(), goes(day, line));
                        if judged[line] && shown.insert((day, line.trim().to_owned())) {
                            old_lines.push((day, line.trim().to_owned()));
                        }
                    }
                    holds_one |= judged[line];
                }
                versions.extend(holds_one.then_some(day));
            });
        }
    }

    /// The bytes of `line` that go; none if all of it does.
    pub fn cuts(&self, line: &str) -> Vec<Range<usize>> {
        let line = line.trim_end();
        let mut cuts: Vec<Range<usize>> = Vec::new();
        for piece in self.text.lines().map(str::trim).filter(|piece| !piece.is_empty()) {
            let found = line.match_indices(piece).map(|(start, _)| start..start + piece.len());
            let is_telling = piece == self.text || piece.len() >= TELLING_BYTES;
            let is_at_edge = |cut: &Range<usize>| cut.end == line.len() || line[..cut.start].trim().is_empty();
            cuts.extend(found.filter(|cut| is_telling || is_at_edge(cut)));
        }
        cuts.sort_by_key(|cut| cut.start);
        cuts.dedup();
        match traces::cut(line, &cuts) {
            Some(rest) if !is_bare(&rest) && !rest.contains(&self.text) => cuts,
            _ => Vec::new(),
        }
    }

    /// Erases it wherever it can, and gives the errors of the places where it could not.
    /// An `unread` file is left for the next try, which must still find its lines to tell other machines of them.
    pub fn erase(&self, lock: &Lock, forgetting: &Forgetting, unread: &HashSet<PathBuf>) -> Vec<anyhow::Error> {
        let without = |day: Day, text: &str| {
            let rest = if text.contains(&self.text) { self.without(text) } else { text.into() };
            forgetting.days.get(&day).map_or_else(|| rest.clone(), |traces| traces.erase_from(&rest))
        };
        erase_in_days(self.pad, lock, |_, file| !unread.contains(file), without).errors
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
    if is_bare(&text[start..]) {
        text.truncate(start);
    }
}
