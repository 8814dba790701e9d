//! A conversation in several files. To rewind, Codex leaves `rollout-TIME-ID.jsonl` as it is and starts
//! `rollout-TIME-ID_SEGMENT.jsonl`, whose first record says how much of which earlier file still stands.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Local};
use scratchpad_core::files::disk;

use crate::compressed;
use crate::lines::Forwards;
use crate::readers::codex;

/// The first record holds the system prompt.
const OPENING_BYTES: u64 = 1 << 20;

pub struct Segment {
    pub path: PathBuf,
    /// From this byte on it was rewound.
    pub end: Option<u64>,
}

/// What stands of each of these files. Those that were rewound whole are dropped.
pub fn of_all(paths: Vec<PathBuf>) -> Vec<Segment> {
    let mut conversations: HashMap<Option<String>, Vec<PathBuf>> = HashMap::new();
    for path in paths {
        conversations.entry(ids(&path).map(|(id, _)| id.into())).or_default().push(path);
    }
    conversations.into_values().flat_map(standing).collect()
}

/// The files that make this one's conversation, the last first.
pub fn of_one(path: &Path) -> Vec<Segment> {
    if let Some((id, _)) = ids(path)
        && let Some(home) = codex::home_of(path)
        // The hook comes here, so every day's folder is listed only for a conversation that was rewound.
        && was_rewound(&files_in(&nearby_folders(path, home), id))
        && let Ok(folders) = codex::folders_in(home)
    {
        return standing(files_in(&folders, id));
    }
    standing(vec![path.into()])
}

/// Its own, and that of the day on which it was last written.
fn nearby_folders(path: &Path, home: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(path.parent().map(PathBuf::from));
    if let Ok(time) = path.metadata().and_then(|metadata| metadata.modified()) {
        folders.push(home.join(DateTime::<Local>::from(time).format("sessions/%Y/%m/%d").to_string()));
    }
    folders.dedup();
    folders
}

fn files_in(folders: &[PathBuf], id: &str) -> Vec<PathBuf> {
    let paths = folders.iter().flat_map(|folder| disk::entries(folder).unwrap_or_default());
    paths.filter(|path| ids(path).is_some_and(|(other, _)| other == id)).collect()
}

/// `files` are one conversation's. A fork's base is another's, and is not followed: it may be of another pad.
fn standing(mut files: Vec<PathBuf>) -> Vec<Segment> {
    let whole = |path| Segment { path, end: None };
    if !was_rewound(&files) {
        return files.into_iter().map(whole).collect();
    }
    // The ids are UUIDs that sort by time.
    files.sort_by(|a, b| ids(a).cmp(&ids(b)));
    let mut chain = Vec::from_iter(files.pop().map(whole));
    while let Some((base, end)) = chain.last().and_then(|last| base_of(&last.path))
        && let Some(position) = files.iter().position(|path| ids(path).is_some_and(|(_, file)| file == base))
    {
        chain.push(Segment { path: files.remove(position), end: Some(end) });
    }
    chain
}

fn base_of(path: &Path) -> Option<(String, u64)> {
    codex::base(Forwards::within(path, 0, OPENING_BYTES).ok()?.next_line().ok()??)
}

fn was_rewound(files: &[PathBuf]) -> bool {
    files.iter().filter_map(|path| ids(path)).any(|(conversation, file)| conversation != file)
}

/// The conversation's id and the file's, which are the same in its first file. `None` for another host's file.
fn ids(path: &Path) -> Option<(&str, &str)> {
    let name = path.file_name()?.to_str()?.strip_prefix("rollout-")?;
    let name = name.strip_suffix(compressed::SUFFIX).unwrap_or(name).strip_suffix(".jsonl")?;
    let (_, from_time) = name.split_once('T')?;
    let ids = from_time.get("09-00-00-".len()..)?;
    Some(ids.split_once('_').unwrap_or((ids, ids)))
}
