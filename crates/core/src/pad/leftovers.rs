//! The temporary files that killed writes leave in the pad folder.

use std::path::Path;

use anyhow::Result;

use super::folder::{OWN_DIR, Pad};
use crate::files::disk;
use crate::files::tree::Tree;

/// Removes them all. If there are any it takes the lock, under which no write is under way.
pub fn remove(pad: &Pad) -> Result<()> {
    // A pad inside this one has a lock of its own.
    let skip = |path: &Path| path.is_dir() && (disk::is_hidden(path) || path.join(OWN_DIR).exists());
    let mut found = Vec::new();
    // Ours may be links, which the search does not follow.
    for dir in [pad.config.dir.clone(), pad.own_dir(), pad.memory_dir()] {
        // An unreadable folder is passed over: a vault may hold some that are none of our business.
        found.extend(Tree::below(&dir, skip).files.into_iter().filter(|path| disk::is_staged(path)));
    }
    if found.is_empty() {
        return Ok(());
    }
    let _lock = pad.lock()?;
    found.iter().try_for_each(|path| disk::remove(path))
}
