//! The temporary files that killed writes leave in the pad folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{OWN_DIR, Pad};
use crate::files::disk;

/// Removes them all. If there are any it takes the lock, under which no write is under way.
pub fn remove(pad: &Pad) -> Result<()> {
    let mut found = Vec::new();
    // Ours may be links, which the search does not follow.
    for dir in [pad.config.dir.clone(), pad.own_dir(), pad.memory_dir()] {
        find(&dir, &mut found);
    }
    if found.is_empty() {
        return Ok(());
    }
    let _lock = pad.lock()?;
    found.iter().try_for_each(|path| disk::remove(path))
}

/// A folder that cannot be listed is passed over: a vault may hold some that are none of our business.
fn find(dir: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        match entry.file_type() {
            Ok(kind) if kind.is_file() && disk::is_staged(&path) => found.push(path),
            // A pad inside this one has a lock of its own.
            Ok(kind) if kind.is_dir() && !is_hidden && !path.join(OWN_DIR).exists() => find(&path, found),
            _ => {}
        }
    }
}
