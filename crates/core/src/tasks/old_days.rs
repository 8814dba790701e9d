//! The projects and tasks of the days before the window, for the hook, which has no time to read years of days.
//!
//! They are cached as hashes, with no text. Each day's entry is checked against that file's size and times at every use.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Error, Result, anyhow};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::days;
use super::matching::{LineKey, Matcher, project_hash};
use crate::calendar::day::Day;
use crate::files::disk::{self, Stamp};
use crate::pad::folder::Pad;
use crate::pad::known::projects_in;
use crate::pad::naming::Listing;
use crate::pad::page::Page;
use crate::text::markdown::projects::Project;

/// Raise it when an entry is made differently. A new release starts over anyway.
const REVISION: u32 = 1;
/// This few days are quicker to read than to cache.
const FEW_DAYS: usize = 20;
/// Well within the hook's own limit. The next start goes on from where this one stopped.
const READING_TIME: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct OldDays {
    /// Oldest first.
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    day: Day,
    /// Of the file that it was made from. `None` if it must be made again.
    stamp: Option<u64>,
    projects: Vec<u64>,
    /// Each with its line in the day's text, from 0.
    tasks: Vec<(usize, LineKey)>,
}

/// The open tasks that last stood before the window.
#[derive(Default)]
pub struct OldTasks {
    /// The day and line on which each of the project's first stood, oldest first.
    pub own: Vec<(Day, usize)>,
    /// How many the general part has.
    pub general: usize,
}

impl OldDays {
    /// The days before `before`, and the errors of those that could not be read.
    pub fn load(pad: &Pad, listing: &Listing, before: Day) -> (Self, Vec<Error>) {
        let mut days: Vec<Day> = listing.days.iter().copied().filter(|day| *day < before).collect();
        days.sort_unstable();
        days.dedup();
        let cached = read_cache(pad).unwrap_or_default();
        let mut is_changed = cached.len() != days.len();
        let mut cached: HashMap<Day, Entry> = cached.into_iter().map(|entry| (entry.day, entry)).collect();

        let (folder, now, deadline) = (Folder::open(pad), SystemTime::now(), Instant::now() + READING_TIME);
        let (mut entries, mut errors, mut is_out_of_time) = (Vec::with_capacity(days.len()), Vec::new(), false);
        for &day in days.iter().rev() {
            let stamp = folder.stamp(day);
            match cached.remove(&day) {
                Some(entry) if stamp.is_some() && entry.stamp == stamp => entries.push(entry),
                _ if Instant::now() > deadline => is_out_of_time = true,
                _ => match pad.page_or_head(day) {
                    Ok(page) => {
                        errors.extend(days::too_large(&page));
                        entries.push(Entry::of(pad, &page, stamp, now));
                        is_changed = true;
                    }
                    Err(error) => errors.push(error),
                },
            }
        }
        entries.reverse();
        if is_out_of_time {
            errors.push(anyhow!(
                "the oldest days were not yet searched for this project, and `scratchpad open --all` lists their tasks; \
                 the search continues at the next start"
            ));
        }
        if is_changed && days.len() > FEW_DAYS {
            // Without a cache the block is only slower.
            let _ = write_cache(pad, &entries);
        }
        (Self { entries }, errors)
    }

    /// The days on which `project` has something to say, newest first.
    pub fn days_of(&self, project: &Project) -> impl Iterator<Item = Day> {
        let project = project_hash(project);
        self.entries.iter().rev().filter(move |entry| entry.projects.contains(&project)).map(|entry| entry.day)
    }

    /// `window` has the days after these, oldest first: a line there may close or repeat an old task.
    pub fn open_tasks(&self, pad: &Pad, project: &Project, window: &[Page]) -> OldTasks {
        let mut matcher = Matcher::default();
        let mut first_lines = Vec::new();
        for entry in &self.entries {
            for (index, key) in &entry.tasks {
                if matcher.add(entry.day, key) == first_lines.len() {
                    first_lines.push((entry.day, *index));
                }
            }
        }
        let mut open = OldTasks::default();
        let Some(newest) = self.entries.last() else { return open };
        for line in days::each_line(pad, window.iter().map(|page| (page.day, page.text()))) {
            matcher.add(line.day, &line.key);
        }
        let project = project_hash(project);
        for (task, first_line) in matcher.into_tasks().into_iter().zip(first_lines) {
            if task.closing.is_some() || task.last_day > newest.day {
                continue;
            }
            match task.project {
                Some(its) if its == project => open.own.push(first_line),
                Some(_) => {}
                None => open.general += 1,
            }
        }
        open
    }
}

impl Entry {
    /// `stamp` was taken after `now`, and before the page was read.
    fn of(pad: &Pad, page: &Page, stamp: Option<u64>, now: SystemTime) -> Self {
        // A file that has only just changed can change again and keep its stamp.
        let is_settled = page.file.stamp().is_some_and(|stamp| stamp.is_settled(now));
        Self {
            day: page.day,
            stamp: if is_settled && !page.file.is_head_only() { stamp } else { None },
            projects: projects_in(pad, page).iter().map(project_hash).collect(),
            tasks: days::each_line(pad, [(page.day, page.text())]).map(|line| (line.found.index, line.key)).collect(),
        }
    }
}

/// The pad's folder, held open where that makes looking at thousands of its files faster.
struct Folder<'a> {
    pad: &'a Pad,
    #[cfg(unix)]
    handle: Option<File>,
}

impl<'a> Folder<'a> {
    fn open(pad: &'a Pad) -> Self {
        Self {
            pad,
            #[cfg(unix)]
            handle: File::open(&pad.config.dir).ok(),
        }
    }

    /// A hash of the size and times of the day's file.
    #[cfg(unix)]
    fn stamp(&self, day: Day) -> Option<u64> {
        let name = self.pad.config.filename.relative_path(day);
        let file = rustix::fs::statat(self.handle.as_ref()?, name, rustix::fs::AtFlags::empty()).ok()?;
        Some(hash((file.st_ino, file.st_size, file.st_mtime, file.st_mtime_nsec, file.st_ctime, file.st_ctime_nsec)))
    }

    #[cfg(not(unix))]
    fn stamp(&self, day: Day) -> Option<u64> {
        Stamp::of(&self.pad.path(day)).map(hash)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Removes the pad's cache, whose hashes could confirm a guess at a forgotten line.
pub fn erase_cache(pad: &Pad) -> Result<()> {
    let files = disk::entries(&pad.config.cache_dir.join("days"))?.into_iter();
    let key = pad.folder_key();
    files.filter(|path| path.file_stem().is_some_and(|stem| *stem == *key)).try_for_each(|path| disk::remove(&path))
}

fn cache_path(pad: &Pad) -> PathBuf {
    pad.config.cache_dir.join("days").join(format!("{}.{}", pad.folder_key(), pad.view_key()))
}

/// It also covers all else that an entry depends on. The template says which lines and headings are nobody's own.
fn checksum(pad: &Pad, body: &[u8]) -> [u8; 8] {
    let seed = hash((env!("CARGO_PKG_VERSION"), REVISION, Stamp::of(&pad.config.template)));
    xxh3_64_with_seed(body, seed).to_le_bytes()
}

/// `None` if it is missing, outdated, damaged or half written.
fn read_cache(pad: &Pad) -> Option<Vec<Entry>> {
    let bytes = fs::read(cache_path(pad)).ok()?;
    let (sum, body) = bytes.split_first_chunk()?;
    if *sum != checksum(pad, body) {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// In place and unsynced: the checksum finds a write that was interrupted, or mixed with another hook's.
fn write_cache(pad: &Pad, entries: &[Entry]) -> Result<()> {
    let (path, body) = (cache_path(pad), postcard::to_allocvec(entries).map_err(|error| anyhow!("{error}"))?);
    disk::create_dir(path.parent().unwrap_or(&path))?;
    Ok(File::create(path)?.write_all(&[checksum(pad, &body).as_slice(), &body].concat())?)
}
