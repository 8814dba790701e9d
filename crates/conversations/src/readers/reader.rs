//! What each host's reader has to provide.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Environment;
use scratchpad_core::files::disk;

use crate::message::{Head, Message};

pub struct Reader {
    /// The folders that hold transcripts.
    pub folders: fn(&Environment) -> Result<Vec<PathBuf>>,
    /// Fills in the head from one of the first records, and gives whether it is complete.
    pub read_head: fn(&mut Head, &Path, &[u8]) -> bool,
    pub message: fn(&[u8]) -> Option<Message>,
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
