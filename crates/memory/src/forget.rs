//! Erasing a text from the days and their history, and then from all that this crate derived from them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, json_file, rewrite};
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::week_file::entry::Entry;
use scratchpad_core::formats::week_file::file::{is_structure, versions_in};
use scratchpad_core::formats::week_file::summary::is_own_remark;
use scratchpad_core::pad::forget::{Forget, Line, Matches};

use crate::episodes::tombstones::Tombstones;
use crate::notes;
use crate::status::{self, Run};

pub fn find(pad: &Pad, forget: &Forget) -> Result<Matches> {
    let mut matches = Eraser::search(pad, forget)?.1;
    match notes::forget::find(pad, forget) {
        Ok(lines) => matches.lines.extend(lines),
        Err(error) => matches.errors.push(error),
    }
    Ok(matches)
}

/// Erases it wherever it can, and gives the errors of the places where it could not.
pub fn erase(pad: &Pad, forget: &Forget) -> Result<Vec<anyhow::Error>> {
    let (eraser, _) = Eraser::search(pad, forget)?;
    // The days first: a rollup under way then finds them changed, and saves nothing made from the old text.
    let mut errors = forget.erase()?;
    errors.extend(notes::forget::erase(pad, forget).unwrap_or_else(|error| vec![error]));
    let lock = pad.lock()?;
    errors.extend(Tombstones::add(pad, &lock, forget.text()).err());
    for file in files(pad)? {
        let erased = match file.role {
            Role::Staged => disk::remove(&file.path),
            _ => rewrite::text(&file.path, |old| Ok(eraser.erased(&file, old))),
        };
        errors.extend(erased.err());
    }
    let _status_lock = status::lock(pad)?;
    errors.extend(status::files(pad).iter().filter_map(|path| erase_in_run(path, forget).err()));
    Ok(errors)
}

/// Episodes, and then the weeks that cite them, with recovered and conflict copies.
fn files(pad: &Pad) -> Result<Vec<MemoryFile>> {
    Ok(Area::Episodes.files(pad)?.chain(Area::Weeks.files(pad)?).collect())
}

struct Eraser<'a> {
    pad: &'a Pad,
    forget: &'a Forget<'a>,
    /// The lines that held the text before anything was erased, by file.
    held: BTreeMap<PathBuf, BTreeSet<usize>>,
}

impl<'a> Eraser<'a> {
    fn search(pad: &'a Pad, forget: &'a Forget) -> Result<(Self, Matches)> {
        let mut matches = forget.find()?;
        let mut eraser = Self { pad, forget, held: BTreeMap::new() };
        matches.lines.iter().for_each(|line| eraser.note(line));
        for listed in files(pad)?.iter().filter(|file| file.role != Role::Staged) {
            let path = &listed.path;
            let file = TextFile::read(path).map_err(|error| matches.errors.push(error)).ok().flatten();
            let file = file.unwrap_or_default();
            let entries = intact_entries(listed, file.text());
            let generated = lines_of(&entries);
            for (number, text) in (1..).zip(file.text().lines()) {
                if eraser.line_without(text, &generated).is_some() {
                    let line = Line { path: path.clone(), number, text: text.into() };
                    eraser.note(&line);
                    matches.lines.push(line);
                }
            }
        }
        for path in status::files(pad) {
            let Ok(Some(mut run)) = Run::read(&path) else { continue };
            let holding = texts_of(&mut run).filter(|text| text.contains(forget.text()));
            matches.lines.extend(holding.map(|text| Line { path: path.clone(), number: 1, text: text.clone() }));
        }
        Ok((eraser, matches))
    }

    fn note(&mut self, line: &Line) {
        self.held.entry(line.path.clone()).or_default().insert(line.number);
    }

    /// What is to stand in `file`, which holds `old`.
    fn erased(&self, file: &MemoryFile, old: &str) -> String {
        let entries = intact_entries(file, old);
        let generated = lines_of(&entries);
        let mut text = self.without(old, &generated);
        // A new hash for each entry that was ours, so that it is not taken for hand-edited.
        for entry in &entries {
            let reworded = entry.reworded(&self.without(&entry.body, &generated));
            if let (Some(old), Some(new)) = (&entry.record, &reworded.record) {
                text = text.replace(&old.to_string(), &new.to_string());
            }
        }
        text
    }

    fn without(&self, text: &str, generated: &HashSet<&str>) -> String {
        let lines = text.split_inclusive('\n');
        lines.map(|line| self.line_without(line, generated).unwrap_or_else(|| line.into())).collect()
    }

    /// `None` if the line stays as it is. Erasing "05" must break no header, heading or citation.
    fn line_without(&self, line: &str, generated: &HashSet<&str>) -> Option<String> {
        if is_structure(line) {
            return None;
        }
        let cited = Cited::parse(line);
        let words = cited.as_ref().map_or(line.trim_end(), |cited| &cited.text);
        match self.forget.line_without(words) {
            Some(rest) if rest.contains(char::is_alphanumeric) => Some(rest + &line[words.len()..]),
            Some(_) => Some(String::new()),
            // A summary may say it in other words, or with only a part of it.
            None => cited
                .filter(|cited| generated.contains(line.trim_end()) && self.rests_on_it(cited))
                .map(|_| String::new()),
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

/// The entries that no person has edited, if `file` is a week's file or a copy of one.
fn intact_entries(file: &MemoryFile, text: &str) -> Vec<Entry> {
    let Content::Week(week) = file.content else { return Vec::new() };
    let versions = versions_in(week, text).into_iter();
    versions.flat_map(|version| version.entries.into_values()).filter(|entry| entry.intact().is_some()).collect()
}

fn lines_of(entries: &[Entry]) -> HashSet<&str> {
    entries.iter().flat_map(|entry| entry.body.lines().map(str::trim_end)).collect()
}

fn texts_of(run: &mut Run) -> impl Iterator<Item = &mut String> {
    run.output.days.iter_mut().filter_map(|day| day.detail.as_mut()).chain([&mut run.output.message])
}

fn erase_in_run(path: &Path, forget: &Forget) -> Result<()> {
    disk::remove_staged(path)?;
    // A file that cannot be looked into goes whole: it is only a report.
    let Ok(run) = Run::read(path) else { return disk::remove(path) };
    let Some(mut run) = run else { return Ok(()) };
    texts_of(&mut run).for_each(|text| *text = forget.without(text));
    json_file::write(path, &run)
}
