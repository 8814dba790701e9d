//! How far each transcript has been read. That saves reading gigabytes again, and keeps what a person deleted from an
//! episode deleted.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use scratchpad_conversations::{Bookmark, Transcript};
use scratchpad_core::Pad;
use scratchpad_core::files::{disk, json_file};
use scratchpad_core::formats::nights;
use serde::{Deserialize, Serialize};

pub struct Bookmarks {
    path: PathBuf,
    entries: BTreeMap<String, Entry>,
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
        let path = nights::state_dir(pad).join("transcripts.json");
        let entries = disk::read(&path, Ok)?.and_then(|(bytes, _)| serde_json::from_slice(&bytes).ok());
        Ok(Self { path, entries: entries.unwrap_or_default(), is_changed: false })
    }

    pub fn of(&self, transcript: &Transcript) -> Bookmark {
        self.entry(transcript).bookmark
    }

    pub fn is_unchanged(&self, transcript: &Transcript) -> bool {
        self.entry(transcript).seen == Some(size_and_time(transcript))
    }

    pub fn was_passed_over(&self, transcript: &Transcript) -> bool {
        self.entry(transcript).passed_over
    }

    pub fn set(&mut self, transcript: &Transcript, bookmark: Bookmark, is_at_end: bool) {
        let seen = is_at_end.then(|| size_and_time(transcript));
        self.put(transcript, Entry { bookmark, seen, passed_over: false });
    }

    pub fn pass_over(&mut self, transcript: &Transcript) {
        let seen = Some(size_and_time(transcript));
        self.put(transcript, Entry { bookmark: self.of(transcript), seen, passed_over: true });
    }

    /// Those that were not `listed` but exist stay, for a run with another `CLAUDE_CONFIG_DIR`.
    pub fn drop_deleted(&mut self, listed: &[Transcript]) {
        let listed: HashSet<&Path> = listed.iter().map(|transcript| transcript.path.as_path()).collect();
        let before = self.entries.len();
        self.entries.retain(|name, _| listed.contains(Path::new(name)) || Path::new(name).exists());
        self.is_changed |= self.entries.len() != before;
    }

    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_changed) { json_file::write(&self.path, &self.entries) } else { Ok(()) }
    }

    fn entry(&self, transcript: &Transcript) -> Entry {
        self.entries.get(transcript.path.to_string_lossy().as_ref()).copied().unwrap_or_default()
    }

    fn put(&mut self, transcript: &Transcript, entry: Entry) {
        self.is_changed |= self.entries.insert(transcript.path.to_string_lossy().into(), entry) != Some(entry);
    }
}

fn size_and_time(transcript: &Transcript) -> (u64, u64) {
    let since_epoch = transcript.stamp.modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    (transcript.stamp.size, since_epoch.unwrap_or_default().as_nanos() as u64)
}
