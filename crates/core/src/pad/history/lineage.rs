//! Which version of a day was made from which, on any machine. It proves where a conflict copy and its day parted.
//!
//! Each machine adds a line `BEFORE AFTER`, two hashes of the whole day, to its own `.scratchpad/versions/DATE.MACHINE`
//! for each change. The sync tool carries those files, while the texts stay in each machine's history.
//!
//! Someone who knows the rest of a day could test guesses at a missing word against any such hash, salted or not. So
//! whatever erases text from a day or its history also removes that day's files, and git is told to ignore them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::calendar::day::Day;
use crate::files::disk;
use crate::merge::merge;
use crate::pad::folder::Pad;

const DAYS_KEPT: i64 = 30;

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// The versions that each version was made from.
pub struct Lineage(HashMap<u64, Vec<u64>>);

impl Lineage {
    /// What cannot be read is left out, and then proves nothing.
    pub fn read(pad: &Pad, day: Day) -> Self {
        let mut parents: HashMap<u64, Vec<u64>> = HashMap::new();
        for (_, path) in files(pad).unwrap_or_default().into_iter().filter(|(of, _)| *of == day) {
            for line in fs::read_to_string(path).unwrap_or_default().lines() {
                if let Some((before, after)) = line.split_once(' ')
                    && let (Ok(before), Ok(after)) = (u64::from_str_radix(before, 16), u64::from_str_radix(after, 16))
                {
                    parents.entry(after).or_default().push(before);
                }
            }
        }
        Self(parents)
    }

    /// The text that both sides come from, if that is certain. `ours` may be several versions that were merged.
    /// `text_of` gives the text that has a hash, if this machine knows it.
    pub fn base(&self, ours: &[u64], theirs: u64, text_of: &impl Fn(u64) -> Option<String>) -> Option<String> {
        let last = self.last_shared(ours, theirs)?;
        let mut base = text_of(*last.first()?)?;
        // There are several if each side has merged the same versions on its own. Their merge is then the base.
        for next in 1..last.len() {
            let their_base = self.base(&last[..next], last[next], text_of)?;
            base = merge(&their_base, &base, &text_of(last[next])?).text;
        }
        Some(base)
    }

    /// The versions that both sides come from, without those from which another of them comes.
    fn last_shared(&self, ours: &[u64], theirs: u64) -> Option<Vec<u64>> {
        let (ours, theirs) = (self.with_ancestors(ours), self.with_ancestors(&[theirs]));
        let shared = &ours & &theirs;
        // A version of unknown origin, such as an editor's save, may come from a later one than any that is shared.
        if ours.symmetric_difference(&theirs).any(|version| !self.0.contains_key(version)) {
            return None;
        }
        let earlier: HashSet<u64> = shared.iter().flat_map(|&version| self.parents(version)).copied().collect();
        let mut last = Vec::from_iter(shared.difference(&earlier).copied());
        last.sort_unstable();
        // Where a change was taken back, each of two versions comes from the other, and neither is the last.
        (self.with_ancestors(&last) == shared).then_some(last)
    }

    fn parents(&self, version: u64) -> &[u64] {
        self.0.get(&version).map_or(&[], Vec::as_slice)
    }

    fn with_ancestors(&self, versions: &[u64]) -> HashSet<u64> {
        let (mut found, mut pending) = (HashSet::new(), versions.to_vec());
        while let Some(version) = pending.pop() {
            if found.insert(version) {
                pending.extend(self.parents(version));
            }
        }
        found
    }
}

/// Notes that this machine made `after` from the `sources`. Call with the pad's lock held.
pub fn record(pad: &Pad, day: Day, sources: &[&str], after: &str) -> Result<()> {
    let path = folder(pad).join(format!("{day}.{}", pad.config.state_dir.machine_name()?));
    if !path.exists() {
        disk::create_dir(&folder(pad))?;
        let ignore = folder(pad).join(".gitignore");
        if fs::read(&ignore).unwrap_or_default().is_empty() {
            disk::open_private(&ignore)?.write_all(b"*\n")?;
        }
        let today = pad.today()?;
        remove(pad, |other| today.days_since(other) > DAYS_KEPT && other != day)?;
    }
    let mut lines = String::new();
    for source in sources.iter().filter(|source| **source != after) {
        lines += &format!("{:016x} {:016x}\n", hash(source), hash(after));
    }
    Ok(disk::open_private(&path)?.write_all(lines.as_bytes())?)
}

/// Removes every machine's file of these days.
pub fn remove(pad: &Pad, is_wanted: impl Fn(Day) -> bool) -> Result<()> {
    files(pad)?.iter().filter(|(day, _)| is_wanted(*day)).try_for_each(|(_, path)| disk::remove(path))
}

fn folder(pad: &Pad) -> PathBuf {
    pad.own_dir().join("versions")
}

fn files(pad: &Pad) -> Result<Vec<(Day, PathBuf)>> {
    let day_of = |path: &Path| Day::from_iso(path.file_name()?.to_str()?.get(.."2026-05-04".len())?);
    Ok(disk::entries(&folder(pad))?.into_iter().filter_map(|path| Some((day_of(&path)?, path))).collect())
}
