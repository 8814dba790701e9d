//! What each host's reader has to provide.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Environment;
use scratchpad_core::files::disk;

use crate::entry::Entry;
use crate::message::Head;

pub struct Reader {
    /// The folders that hold transcripts.
    pub folders: fn(&Environment) -> Result<Vec<PathBuf>>,
    /// The folders to which the host may have moved the transcript that was at this path.
    pub moved_to: fn(&Path) -> Vec<PathBuf>,
    /// Fills in the head from one of the first records, and gives whether it is complete.
    pub read_head: fn(&mut Head, &Path, &[u8]) -> bool,
    /// `None` for a record that is no part of the conversation, known or not.
    pub entry: fn(&[u8]) -> Option<Entry>,
}

/// The folders that lie `depth` levels under `root`.
pub fn folders_under(root: PathBuf, depth: usize) -> Result<Vec<PathBuf>> {
    let mut folders = vec![root];
    for _ in 0..depth {
        let mut inner = Vec::new();
        for folder in &folders {
            inner.extend(disk::entries(folder)?.into_iter().filter(|path| path.is_dir()));
        }
        folders = inner;
    }
    Ok(folders)
}

/// For a host that files transcripts by working folder, and moves one along with its conversation.
pub fn sibling_folders(path: &Path) -> Vec<PathBuf> {
    path.ancestors().nth(2).and_then(|root| disk::entries(root).ok()).unwrap_or_default()
}
