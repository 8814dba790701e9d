//! Erasing a text from memory's files: episodes, weeks, a person's own, and all their copies.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use scratchpad_core::Pad;
use scratchpad_core::files::lock::Lock;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::week_file::entry::Entry;
use scratchpad_core::formats::week_file::file::{entries_in, is_structure};
use scratchpad_core::formats::week_file::summary::is_own_remark;
use scratchpad_core::pad::forget::{Forget, Line, Matches};
use scratchpad_core::pad::forgotten::record::Forgetting;

use super::summaries;
use crate::weeks::kept;

/// Every file of memory, episodes before the weeks that cite them. A folder that cannot be listed is among the `errors`.
pub fn all(pad: &Pad, errors: &mut Vec<anyhow::Error>) -> Vec<MemoryFile> {
    let areas = Area::ALL.iter().map(|area| area.files(pad).map(Vec::from_iter));
    let mut files = Vec::new();
    for listed in areas.chain([kept::files(pad)]) {
        match listed {
            Ok(listed) => files.extend(listed),
            Err(error) => errors.push(error),
        }
    }
    files.retain(|file| !file.path.is_dir());
    files
}

/// The notes' own files follow from their log.
fn is_rendered(file: &MemoryFile) -> bool {
    matches!(file.content, Content::Notes(_)) && matches!(file.role, Role::Current | Role::ConflictCopy)
}

pub struct Eraser<'a> {
    pad: &'a Pad,
    forget: &'a Forget<'a>,
    /// The lines that held the text before anything was erased, by file.
    held: BTreeMap<PathBuf, BTreeSet<usize>>,
}

impl<'a> Eraser<'a> {
    /// Adds to the `matches` of the days.
    pub fn search(pad: &'a Pad, forget: &'a Forget, matches: &mut Matches) -> Self {
        let mut eraser = Self { pad, forget, held: BTreeMap::new() };
        matches.lines.iter().for_each(|line| eraser.note(line));
        for file in all(pad, &mut matches.errors).iter().filter(|file| file.role != Role::Staged && !is_rendered(file))
        {
            match TextFile::read(&file.path) {
                Ok(text) => eraser.search_in(file, text.unwrap_or_default().text(), matches),
                Err(error) => matches.errors.push(error),
            }
        }
        eraser
    }

    fn search_in(&mut self, file: &MemoryFile, text: &str, matches: &mut Matches) {
        let entries = intact_entries(file, text);
        let generated = lines_of(&entries);
        let mut untraceable = HashSet::new();
        for entry in entries.iter().filter(|entry| matches.forgetting.touches(entry.day)).collect::<Vec<_>>() {
            // A model's summary of an earlier text cites other line numbers, so any of its lines may say it.
            if entry.is_by_model() && !summaries::is_up_to_date(self.pad, entry).unwrap_or(false) {
                untraceable.extend(entry.said_lines().filter(|line| !is_structure(line)).map(str::trim_end));
            } else {
                summaries::spare(
                    &mut matches.forgetting,
                    &entry.reworded(&self.without(file, &entry.body, &generated)),
                );
            }
        }
        for (number, text) in (1..).zip(text.lines()) {
            let rest = self.line_without(file, text, &generated);
            if let Some(rest) = &rest {
                let cuts = if rest.is_empty() { Vec::new() } else { self.forget.cuts(words_of(text)) };
                let traces = match &file.content {
                    Content::Episode(day, _) => matches.forgetting.episodes.entry(*day).or_default(),
                    _ => matches.forgetting.files.entry(file.place()).or_default(),
                };
                traces.add(text, &cuts).numbers.insert(number);
            }
            if rest.is_some() || untraceable.contains(text.trim_end()) {
                let line = Line { path: file.path.clone(), number, text: text.into() };
                self.note(&line);
                matches.lines.push(line);
            }
        }
    }

    fn note(&mut self, line: &Line) {
        self.held.entry(line.path.clone()).or_default().insert(line.number);
    }

    /// Gives the errors of the files that it could not change.
    pub fn erase(&self, _lock: &Lock, forgetting: &Forgetting) -> Vec<anyhow::Error> {
        let mut errors = Vec::new();
        for file in all(self.pad, &mut errors).iter().filter(|file| !is_rendered(file)) {
            let erased = match (file.role, &file.content) {
                (Role::Staged, _) => disk::remove(&file.path),
                (_, Content::Week(week)) => rewrite::text(&file.path, |old| {
                    summaries::week_without(self.pad, *week, &self.erased(file, old), forgetting, false)
                }),
                _ => rewrite::text(&file.path, |old| Ok(self.erased(file, old))),
            };
            errors.extend(erased.err());
        }
        errors
    }

    /// What is to stand in `file`, which holds `old`.
    fn erased(&self, file: &MemoryFile, old: &str) -> String {
        let entries = intact_entries(file, old);
        let generated = lines_of(&entries);
        let mut text = self.without(file, old, &generated);
        // A new hash for each entry that was ours, so that it is not taken for hand-edited.
        for entry in &entries {
            let reworded = entry.reworded(&self.without(file, &entry.body, &generated));
            if let (Some(old), Some(new)) = (&entry.record, &reworded.record) {
                text = text.replace(&old.to_string(), &new.to_string());
            }
        }
        text
    }

    fn without(&self, file: &MemoryFile, text: &str, generated: &HashSet<&str>) -> String {
        let lines = text.split_inclusive('\n');
        lines.map(|line| self.line_without(file, line, generated).unwrap_or_else(|| line.into())).collect()
    }

    /// `None` if the line stays as it is. Erasing "05" must break no header, heading or citation.
    fn line_without(&self, file: &MemoryFile, line: &str, generated: &HashSet<&str>) -> Option<String> {
        let is_ours = match &file.content {
            Content::Week(week) if line.starts_with("# Week ") => line.trim_end() == format!("# {}", week.title()),
            Content::Week(_) | Content::Episode(..) => is_structure(line),
            Content::Notes(_) | Content::Own => false,
        };
        if is_ours {
            return None;
        }
        let words = if file.content == Content::Own { line.trim_end() } else { words_of(line) };
        match self.forget.line_without(words) {
            Some(rest) if rest.contains(char::is_alphanumeric) => Some(rest + &line[words.len()..]),
            Some(_) => Some(String::new()),
            // A summary may say it in other words, or with only a part of it.
            None if generated.contains(line.trim_end()) => {
                Cited::parse(line).filter(|cited| self.rests_on_it(cited)).map(|_| String::new())
            }
            None => None,
        }
    }

    fn rests_on_it(&self, cited: &Cited) -> bool {
        !is_own_remark(&cited.text)
            && cited.citations.iter().any(|citation| {
                let held = self.held.get(&citation.path(self.pad));
                held.is_some_and(|lines| lines.range(citation.first..=citation.last).next().is_some())
            })
    }
}

/// `line` without the citations at its end.
fn words_of(line: &str) -> &str {
    Cited::parse(line).map_or(line.trim_end(), |cited| &line[..cited.text.len()])
}

/// The entries that no person has edited, if `file` is a week's file or a copy of one.
fn intact_entries(file: &MemoryFile, text: &str) -> Vec<Entry> {
    let Content::Week(week) = file.content else { return Vec::new() };
    entries_in(week, text).into_iter().filter(|entry| entry.intact().is_some()).collect()
}

fn lines_of(entries: &[Entry]) -> HashSet<&str> {
    entries.iter().flat_map(|entry| entry.body.lines().map(str::trim_end)).collect()
}
