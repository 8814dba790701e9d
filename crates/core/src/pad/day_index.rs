//! What the block must know of years of days, kept in the cache folder so that the hook need not list or read them.
//!
//! It holds which days exist, and each project's last old days. It is trusted only while the pad folder's stamp is the one
//! that it was made for. Our own writes keep it current; after anyone else's, the hook lists the folder again.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::Pad;
use super::naming::Listing;
use super::page::Page;
use crate::calendar::day::Day;
use crate::files::disk::{self, Stamp};
use crate::text::markdown::projects::{self, Project};

/// A file that is saved in place, or that arrives in the midst of our own write, changes no stamp that we look at.
const TRUSTED_FOR: Duration = Duration::from_secs(3600);
/// File times lag the clock by up to a tick of the kernel's.
const CLOCK_LAG: Duration = Duration::from_millis(50);
/// This few old days are quicker to read than to keep track of.
const FEW_DAYS: usize = 20;
/// How many of a project's old days are remembered.
pub const KEPT_DAYS: usize = 5;
/// Well within the hook's own limit. The next start goes on from where this one stopped.
const READING_TIME: Duration = Duration::from_millis(400);

pub struct DayIndex<'a> {
    pad: &'a Pad,
    pub listing: Listing,
    stored: Stored,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// A hash of the folder's stamp and when it was listed. `None` if the listing is not to be used again.
    listed: Option<(u64, SystemTime)>,
    /// The days, as the first and last number of each unbroken run.
    runs: Vec<(i32, i32)>,
    old: Option<OldDays>,
}

/// What was found in the days of `read`.
#[derive(Serialize, Deserialize)]
struct OldDays {
    read: Range<Day>,
    count: usize,
    read_at: SystemTime,
    /// False once any of them may have changed.
    is_checked: bool,
    /// Newest first. By a hash of the project's name, so that nothing is kept here that `forget` would have to find.
    last_days: HashMap<u64, Vec<Day>>,
}

impl<'a> DayIndex<'a> {
    /// Without `by_project`, this only lists the folder.
    pub fn load(pad: &'a Pad) -> Result<Self> {
        if !pad.config.by_project {
            return Ok(Self { pad, listing: pad.scan(usize::MAX)?, stored: Stored::default() });
        }
        let (stored, stamp) = (Stored::read(pad), Stamp::of(&pad.config.dir));
        if stored.is_for(stamp) {
            return Ok(Self { pad, listing: Listing { days: stored.days(), ..Listing::default() }, stored });
        }
        let index = Self::listed(pad, stored, stamp.filter(|stamp| stamp.is_settled(SystemTime::now())))?;
        if index.listing.days.len() > FEW_DAYS {
            index.stored.save(pad);
        }
        Ok(index)
    }

    pub fn empty(pad: &'a Pad) -> Self {
        Self { pad, listing: Listing::default(), stored: Stored::default() }
    }

    /// `stamp` was taken before now, and any later change gives another.
    fn listed(pad: &'a Pad, mut stored: Stored, stamp: Option<Stamp>) -> Result<Self> {
        let listing = pad.list()?;
        // The stamp says nothing of subfolders, and conflict copies are not stored.
        let can_be_kept = pad.config.filename.folder_count() == 0 && listing.conflict_copies.is_empty();
        stored.listed = stamp.filter(|_| can_be_kept).map(|stamp| (hash(stamp), SystemTime::now()));
        stored.set_days(&listing.days);
        stored.old.iter_mut().for_each(|old| old.is_checked = false);
        Ok(Self { pad, listing, stored })
    }

    /// The last days before `before` on which `project` has something to say, oldest first: `most`, up to [`KEPT_DAYS`].
    pub fn last_days_of(&mut self, project: &Project, before: Day, most: usize) -> Result<Vec<Page>> {
        let pad = self.pad;
        let holding = |day: &Day| pad.page_or_head(*day).ok().filter(|page| projects_in(pad, page).contains(project));
        let oldest_first = |pages: Vec<Page>| pages.into_iter().rev().collect();
        self.listing.days.sort_unstable();
        let days = &self.listing.days[..self.listing.days.partition_point(|day| *day < before)];
        if days.len() <= FEW_DAYS || !pad.config.by_project {
            return Ok(oldest_first(days.iter().rev().filter_map(holding).take(most).collect()));
        }
        for _ in 0..2 {
            let is_complete = self.stored.read_old_days(pad, days, before);
            let Some(found) = self.stored.old.as_ref().and_then(|old| old.last_days.get(&hash(project))) else {
                ensure!(
                    is_complete,
                    "the oldest days were not yet searched for this project; the search continues at the next start"
                );
                break;
            };
            match found.iter().take(most).map(holding).collect() {
                Some(pages) => return Ok(oldest_first(pages)),
                None => self.stored.old = None,
            }
        }
        Ok(Vec::new())
    }
}

impl OldDays {
    fn take_in(&mut self, pad: &Pad, day: Day) {
        self.count += 1;
        for project in pad.page_or_head(day).iter().flat_map(|page| projects_in(pad, page)) {
            let last = self.last_days.entry(hash(&project)).or_default();
            last.insert(last.partition_point(|other| *other > day), day);
            last.truncate(KEPT_DAYS);
        }
    }

    fn is_unchanged(&self, pad: &Pad, days: &[Day]) -> bool {
        let read = || days.iter().filter(|day| self.read.contains(day));
        let changed_at = |day: Day| Stamp::of(&pad.path(day)).and_then(|stamp| stamp.changed());
        read().count() == self.count
            && read().all(|&day| changed_at(day).is_some_and(|time| time + CLOCK_LAG < self.read_at))
    }
}

/// The projects that have something to say on this day.
pub fn projects_in(pad: &Pad, page: &Page) -> Vec<Project> {
    let mut seen = HashSet::new();
    written_parts(pad, page, |part| part.is_some()).flatten().filter(|project| seen.insert(project.clone())).collect()
}

/// The part of each stretch of the day that `is_wanted` and has something to say.
pub(super) fn written_parts(
    pad: &Pad,
    page: &Page,
    is_wanted: impl Fn(Option<&Project>) -> bool,
) -> impl Iterator<Item = Option<Project>> {
    let written = projects::stretches(page.text()).into_iter().filter(move |stretch| {
        let body = &page.text()[stretch.body_start..stretch.range.end];
        is_wanted(stretch.project.as_ref()) && pad.is_written_in(stretch.project.as_ref(), body)
    });
    written.map(|stretch| stretch.project)
}

/// Runs `write`, which changes the day that `day_of` names under the pad's lock, and keeps the index current across it.
pub(super) fn keeping_current<T>(
    pad: &Pad,
    write: impl FnOnce() -> Result<T>,
    day_of: impl FnOnce(&T) -> Option<Day>,
) -> Result<T> {
    if !pad.config.by_project || pad.config.filename.folder_count() > 0 {
        return write();
    }
    let mut stored = Stored::read(pad);
    let was_current = stored.is_for(Stamp::of(&pad.config.dir));
    let outcome = write()?;
    let Some((day, stamp)) = day_of(&outcome).and_then(|day| Some((day, marked_stamp(&pad.config.dir)?))) else {
        return Ok(outcome);
    };
    if was_current {
        stored.follow(day, stamp);
        stored.save(pad);
    } else if let Ok(index) = DayIndex::listed(pad, stored, Some(stamp)) {
        index.stored.save(pad);
    }
    Ok(outcome)
}

/// Has the next start look at every day again.
pub fn discard(pad: &Pad) -> Result<()> {
    disk::remove(&Stored::path(pad))
}

/// The folder's stamp, made unlike any that a later change can give, even one within the same tick of the clock.
/// For that, its time is set back by a microsecond. `None` where that cannot be done.
fn marked_stamp(dir: &Path) -> Option<Stamp> {
    let folder = File::open(dir).ok()?;
    let earlier = folder.metadata().ok()?.modified().ok()?.checked_sub(Duration::from_micros(1))?;
    folder.set_modified(earlier).ok()?;
    Stamp::of(dir).filter(|stamp| stamp.modified == Some(earlier))
}

fn hash(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

impl Stored {
    fn path(pad: &Pad) -> PathBuf {
        pad.config.cache_dir.join("days").join(format!("{}.{}", pad.folder_key(), pad.view_key()))
    }

    /// Empty if it is missing, damaged or half written.
    fn read(pad: &Pad) -> Self {
        let bytes = fs::read(Self::path(pad)).unwrap_or_default();
        let sound = bytes.split_first_chunk().filter(|(sum, json)| u64::from_le_bytes(**sum) == xxh3_64(json));
        sound.and_then(|(_, json)| serde_json::from_slice(json).ok()).unwrap_or_default()
    }

    /// In place and unsynced, because a rename or a sync would cost as much as the write that it follows.
    /// It is only a cache, so a failure is none.
    fn save(&self, pad: &Pad) {
        let save = || {
            let (path, json) = (Self::path(pad), serde_json::to_vec(self)?);
            disk::create_dir(path.parent().unwrap_or(&path))?;
            let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
            let bytes = [xxh3_64(&json).to_le_bytes().as_slice(), &json].concat();
            file.write_all(&bytes)?;
            anyhow::Ok(file.set_len(bytes.len() as u64)?)
        };
        let _ = save();
    }

    fn is_for(&self, folder: Option<Stamp>) -> bool {
        let is_recent = |time: SystemTime| time.elapsed().is_ok_and(|age| age < TRUSTED_FOR);
        self.listed.zip(folder).is_some_and(|((listed, time), stamp)| listed == hash(stamp) && is_recent(time))
    }

    /// Brings what is known of the sorted `days` up to date. Gives whether there was time for all of them.
    fn read_old_days(&mut self, pad: &Pad, days: &[Day], before: Day) -> bool {
        let now = SystemTime::now();
        let is_done = |old: &OldDays| days.first().into_iter().chain(days.last()).all(|day| old.read.contains(day));
        let known = self.old.take().filter(|old| old.read.end <= before);
        if known.as_ref().is_some_and(|old| old.is_checked && is_done(old)) {
            self.old = known;
            return true;
        }
        let fresh =
            || OldDays { read: before..before, count: 0, read_at: now, is_checked: true, last_days: HashMap::new() };
        let mut old = known.filter(|old| old.is_checked || old.is_unchanged(pad, days)).unwrap_or_else(fresh);
        let (newer, older) =
            (days.partition_point(|day| *day < old.read.end), days.partition_point(|day| *day < old.read.start));
        days[newer..].iter().for_each(|&day| old.take_in(pad, day));
        old.read.end = before;
        let deadline = Instant::now() + READING_TIME;
        for &day in days[..older].iter().rev().take_while(|_| Instant::now() < deadline) {
            old.take_in(pad, day);
            old.read.start = day;
        }
        // Only a look at every file vouches for the time since the last one.
        if !old.is_checked {
            (old.read_at, old.is_checked) = (now, true);
        }
        let is_complete = is_done(&old);
        self.old = Some(old);
        self.save(pad);
        is_complete
    }

    /// Takes in that we have written `day`, which left the folder with `stamp`.
    fn follow(&mut self, day: Day, stamp: Stamp) {
        self.listed = self.listed.map(|(_, time)| (hash(stamp), time));
        if !self.runs.iter().any(|(first, last)| (first..=last).contains(&&day.date().num_days_from_ce())) {
            let mut days = self.days();
            days.insert(days.partition_point(|other| *other < day), day);
            self.set_days(&days);
        }
        if let Some(old) = self.old.as_mut().filter(|old| old.read.contains(&day)) {
            old.is_checked = false;
        }
    }

    fn days(&self) -> Vec<Day> {
        let mut days = Vec::with_capacity(self.runs.iter().map(|&(first, last)| (first..=last).count()).sum());
        for &(first, last) in &self.runs {
            let dates = std::iter::successors(NaiveDate::from_num_days_from_ce_opt(first), NaiveDate::succ_opt);
            dates.take((first..=last).count()).filter_map(Day::new).for_each(|day| days.push(day));
        }
        days
    }

    /// `days` are sorted.
    fn set_days(&mut self, days: &[Day]) {
        let numbers: Vec<i32> = days.iter().map(|day| day.date().num_days_from_ce()).collect();
        self.runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect();
    }
}
