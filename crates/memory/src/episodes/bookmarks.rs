//! How far each transcript has been read. That saves reading gigabytes again, and keeps what a person deleted from an
//! episode deleted.
//!
//! A transcript's path names its folder, which may be a private project's. So one that is not this pad's goes by a hash.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use scratchpad_conversations::{Bookmark, Transcript};
use scratchpad_core::Pad;
use scratchpad_core::files::{disk, json_file};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Begins a key that is the hash of a path.
const HASHED: char = '#';

pub struct Bookmarks {
    path: PathBuf,
    entries: BTreeMap<String, Entry>,
    /// By the file's name, for a transcript that was moved or compressed. A bookmark counts only if its line is there.
    by_name: HashMap<String, Bookmark>,
    is_changed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    bookmark: Bookmark,
    /// The file's size and time when it was last dealt with to its end. While they hold, it need not be opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen: Option<(u64, u64)>,
    /// It was not this pad's then. A change to the config can make it so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    passed_over: bool,
}

impl Bookmarks {
    /// Damaged ones count as none: everything is read again, and the messages' ids keep out repeats.
    pub fn read(pad: &Pad) -> Result<Self> {
        let path = pad.rollup_dir().bookmarks();
        let entries = disk::read_all(&path)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let entries: BTreeMap<String, Entry> = entries.unwrap_or_default();
        let by_name = entries.iter().map(|(key, entry)| (plain_name(Path::new(key)), entry.bookmark)).collect();
        Ok(Self { path, entries, by_name, is_changed: false })
    }

    pub fn of(&self, transcript: &Transcript) -> Bookmark {
        let own = self.entry(transcript).bookmark;
        if own != Bookmark::default() {
            return own;
        }
        self.by_name.get(&plain_name(&transcript.path)).copied().unwrap_or_default()
    }

    pub fn is_unchanged(&self, transcript: &Transcript) -> bool {
        self.entry(transcript).seen == Some(size_and_time(transcript))
    }

    pub fn was_skipped(&self, transcript: &Transcript) -> bool {
        self.entry(transcript).passed_over
    }

    pub fn set(&mut self, transcript: &Transcript, bookmark: Bookmark, is_at_end: bool) {
        let seen = if is_at_end { Some(size_and_time(transcript)) } else { None };
        self.put(transcript, Entry { bookmark, seen, passed_over: false });
    }

    pub fn skip(&mut self, transcript: &Transcript) {
        let seen = Some(size_and_time(transcript));
        self.put(transcript, Entry { bookmark: self.of(transcript), seen, passed_over: true });
    }

    /// Those that were not `listed` but exist stay, for a run with another `CLAUDE_CONFIG_DIR`.
    pub fn drop_deleted(&mut self, listed: &[Transcript]) {
        let listed: HashSet<String> = listed.iter().flat_map(keys).collect();
        let before = self.entries.len();
        self.entries.retain(|key, entry| {
            let may_exist = || if key.starts_with(HASHED) { !entry.passed_over } else { Path::new(key).exists() };
            listed.contains(key) || may_exist()
        });
        self.is_changed |= self.entries.len() != before;
    }

    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_changed) { json_file::write(&self.path, &self.entries) } else { Ok(()) }
    }

    fn entry(&self, transcript: &Transcript) -> Entry {
        keys(transcript).iter().find_map(|key| self.entries.get(key)).copied().unwrap_or_default()
    }

    fn put(&mut self, transcript: &Transcript, entry: Entry) {
        let [path, hash] = keys(transcript);
        let (key, other) = if entry.passed_over { (hash, path) } else { (path, hash) };
        self.is_changed |= self.entries.remove(&other).is_some();
        self.is_changed |= self.entries.insert(key, entry) != Some(entry);
    }
}

/// For when a project leaves the pad: nothing here says which transcripts were its own. Call while no import runs.
pub fn hide_paths(pad: &Pad) -> Result<()> {
    let mut bookmarks = Bookmarks::read(pad)?;
    disk::remove_staged(&bookmarks.path)?;
    bookmarks.is_changed = bookmarks.entries.keys().any(|key| !key.starts_with(HASHED));
    let hidden = |(key, entry): (String, Entry)| (if key.starts_with(HASHED) { key } else { hashed(&key) }, entry);
    bookmarks.entries = std::mem::take(&mut bookmarks.entries).into_iter().map(hidden).collect();
    bookmarks.save()
}

/// Its path, and the hash of that.
fn keys(transcript: &Transcript) -> [String; 2] {
    let path = transcript.path.to_string_lossy();
    [path.to_string(), hashed(&path)]
}

/// A file's name before `.jsonl`, so the same once it is compressed.
fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once(".jsonl").map_or(&*name, |(plain, _)| plain).into()
}

fn hashed(path: &str) -> String {
    format!("{HASHED}{:016x}", xxh3_64(path.as_bytes()))
}

fn size_and_time(transcript: &Transcript) -> (u64, u64) {
    let since_epoch = transcript.stamp.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    (transcript.stamp.size, since_epoch.unwrap_or_default().as_nanos() as u64)
}
