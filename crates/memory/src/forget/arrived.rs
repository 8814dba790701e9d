//! Erasing what the records name: lines forgotten on another machine, or brought back by one that was behind.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::files::lock::Lock;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::memory_files::{Content, MemoryFile, Role};
use scratchpad_core::pad::erase::erase_in_days;
use scratchpad_core::pad::forgotten::again;
use scratchpad_core::pad::forgotten::record::{self, Forgetting};
use scratchpad_core::text::markdown::markers;
use scratchpad_core::text::phrase::count;
use scratchpad_core::{Day, Pad};

use super::{files, summaries};
use crate::notes::Ledger;

#[derive(Debug, Default)]
pub struct CaughtUp {
    files: BTreeSet<PathBuf>,
    /// In history.
    versions: usize,
    notes: usize,
    /// The days and line numbers of forgotten lines that a person typed again.
    typed_again: Vec<(Day, usize)>,
    /// The same for those that an earlier write found.
    untold: Vec<(Day, usize)>,
    /// The days that could not be looked at for such lines.
    unread: Vec<(Day, anyhow::Error)>,
    /// The records that are now erased everywhere; none after an error.
    pub done: Vec<Forgetting>,
    pub errors: Vec<anyhow::Error>,
}

/// Erases what is forgotten, and then has the search index erased if it may hold any of it.
/// `just_merged` are days whose lines came from a sync conflict, and so were not typed again.
pub fn catch_up(pad: &Pad, just_merged: &[Day], erase_index: &dyn Fn() -> Result<()>) -> CaughtUp {
    let (forgettings, errors) = record::read_all(pad);
    let mut caught = CaughtUp { errors, ..CaughtUp::default() };
    if !forgettings.is_empty()
        && let Err(error) = caught.erase(pad, &forgettings, just_merged, erase_index)
    {
        caught.errors.push(error);
    }
    caught
}

impl CaughtUp {
    fn erase(
        &mut self,
        pad: &Pad,
        forgettings: &[Forgetting],
        just_merged: &[Day],
        erase_index: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        self.keep_typed_lines(pad, &pad.lock()?, forgettings, just_merged)?;
        // The notes before the days, while those still show which line a quote is from.
        match Ledger::open(pad) {
            Ok(ledger) => self.notes = ledger.just_forgotten(),
            Err(error) => self.errors.push(error),
        }
        let lock = pad.lock()?;
        // Again, and under the lock: a line may have been written anew meanwhile.
        let (forgettings, _) = record::read_all(pad);
        self.erase_in_days(pad, &lock, &forgettings);
        self.erase_in_files(pad, &lock, &forgettings);
        drop(lock);

        let new: Vec<&Forgetting> = forgettings.iter().filter(|forgetting| !forgetting.is_done_here(pad)).collect();
        // The index may hold lines that a sync has already taken out of the files.
        let indexed = record::indexed_mark(pad);
        if !new.is_empty() || self.has_erased() || indexed.exists() {
            erase_index()?;
            disk::remove(&indexed)?;
        }
        if self.errors.is_empty() {
            new.iter().try_for_each(|forgetting| record::mark_done_here(pad, &forgetting.id))?;
            self.done = forgettings;
        }
        Ok(())
    }

    fn keep_typed_lines(&mut self, pad: &Pad, _lock: &Lock, forgettings: &[Forgetting], merged: &[Day]) -> Result<()> {
        self.untold = again::take_untold(pad).map_err(|error| self.errors.push(error)).unwrap_or_default();
        for forgetting in forgettings {
            for &day in forgetting.days.keys().filter(|day| !merged.contains(day)) {
                match pad.page(day) {
                    Ok(page) => {
                        let numbers = again::note_typed(pad, forgetting, &page)?;
                        self.typed_again.extend(numbers.into_iter().map(|number| (day, number)));
                    }
                    // It is not erased from either, in case it can be read a moment later.
                    Err(error) => self.unread.push((day, error)),
                }
            }
        }
        Ok(())
    }

    fn erase_in_days(&mut self, pad: &Pad, lock: &Lock, forgettings: &[Forgetting]) {
        let traces_of = |day: Day| forgettings.iter().filter_map(move |forgetting| forgetting.days.get(&day));
        let unread: BTreeSet<Day> = self.unread.iter().map(|(day, _)| *day).collect();
        self.errors.extend(self.unread.drain(..).map(|(_, error)| error));
        let erased = erase_in_days(
            pad,
            lock,
            |day, _| traces_of(day).next().is_some() && !unread.contains(&day),
            |day, text| {
                let mut text = text.to_owned();
                // Until none fits: one record may name what another leaves of a line.
                while let Some(rest) =
                    traces_of(day).map(|traces| traces.erase_from(&text)).find(|rest| rest.len() < text.len())
                {
                    text = rest;
                }
                text
            },
        );
        self.files.extend(erased.files);
        self.versions += erased.versions;
        self.errors.extend(erased.errors);
    }

    fn erase_in_files(&mut self, pad: &Pad, _lock: &Lock, forgettings: &[Forgetting]) {
        let all = files::all(pad, &mut self.errors);
        for file in &all {
            let concerning: Vec<&Forgetting> = forgettings.iter().filter(|it| concerns(it, file)).collect();
            if concerning.is_empty() {
                continue;
            }
            if file.role == Role::Staged {
                self.errors.extend(disk::remove(&file.path).err());
                continue;
            }
            let has_copy = all.iter().any(|other| other.role == Role::ConflictCopy && other.place() == file.place());
            let mut is_changed = false;
            let outcome = rewrite::text(&file.path, |old| {
                let is_in_conflict = file.role != Role::Current || has_copy || !markers::conflicts(old).is_empty();
                let mut text = old.to_owned();
                let mut length = usize::MAX;
                while text.len() < length {
                    length = text.len();
                    for forgetting in &concerning {
                        // Otherwise a line in a person's own words is one that they typed again.
                        let may_be_stale = is_in_conflict || !forgetting.is_done_here(pad);
                        text = file_without(pad, file, &text, forgetting, may_be_stale)?;
                    }
                }
                is_changed = text != old;
                Ok(text)
            });
            match outcome {
                Ok(()) => self.files.extend(is_changed.then(|| file.path.clone())),
                Err(error) => self.errors.push(error),
            }
        }
    }

    fn has_erased(&self) -> bool {
        !self.files.is_empty() || self.versions + self.notes > 0
    }

    /// What was done, in sentences.
    pub fn remarks(&self, pad: &Pad) -> Vec<String> {
        let name = |path: &PathBuf| match path.strip_prefix(&pad.config.dir) {
            Ok(below) => below.display().to_string(),
            Err(_) => "a kept summary".into(),
        };
        let mut places: Vec<String> = self.files.iter().map(name).collect();
        places.dedup();
        places.extend((self.notes > 0).then(|| count(self.notes, "note")));
        places.extend((self.versions > 0).then(|| format!("{} in history", count(self.versions, "version"))));
        let erased = (!places.is_empty()).then(|| format!("Erased what was forgotten from {}.", places.join(", ")));
        let earlier = self.untold.iter().map(|(day, number)| format!("a line of {day} (line {number} before a write)"));
        let kept = earlier.chain(self.typed_again.iter().map(|(day, number)| format!("{day}:{number}")));
        let kept = kept.map(|line| {
            format!("Kept {line}: it was forgotten, but seems typed again. `scratchpad forget` erases it.")
        });
        erased.into_iter().chain(kept).collect()
    }
}

fn concerns(forgetting: &Forgetting, file: &MemoryFile) -> bool {
    match &file.content {
        Content::Episode(day, _) => forgetting.touches(*day),
        // A task that is ticked later is also cited by that later day's entry.
        Content::Week(week) => {
            let first = forgetting.days.keys().chain(forgetting.episodes.keys()).min();
            first.is_some_and(|first| first.date() <= week.end()) || forgetting.files.contains_key(&file.place())
        }
        Content::Notes(_) | Content::Own => forgetting.files.contains_key(&file.place()),
    }
}

fn file_without(
    pad: &Pad,
    file: &MemoryFile,
    text: &str,
    forgetting: &Forgetting,
    may_be_stale: bool,
) -> Result<String> {
    match &file.content {
        Content::Week(week) => summaries::week_without(pad, *week, text, forgetting, may_be_stale),
        Content::Episode(day, _) => {
            let text = forgetting.episodes.get(day).map_or_else(|| text.into(), |traces| traces.erase_from(text));
            // An agent may have said the day's line word for word.
            let said_without = |line: &str| {
                let rest = forgetting.days.get(day)?.line_without(line.strip_prefix("> ")?)?;
                Some(if rest.is_empty() { rest } else { format!("> {rest}") })
            };
            Ok(text.split_inclusive('\n').map(|line| said_without(line).unwrap_or_else(|| line.into())).collect())
        }
        Content::Notes(_) | Content::Own => {
            let traces = forgetting.files.get(&file.place()).filter(|_| may_be_stale);
            Ok(traces.map_or_else(|| text.into(), |traces| traces.erase_from(text)))
        }
    }
}
