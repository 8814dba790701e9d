//! Telling a pad that is unmounted or renamed from one that was never started.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::config::Config;
use crate::files::disk;

/// What systems and file managers put into a folder that a person would call empty.
const LITTER: [&str; 5] = [".DS_Store", ".localized", "desktop.ini", "Thumbs.db", "lost+found"];

/// A name for a path, in what is kept about it elsewhere.
pub fn key(path: &[u8]) -> String {
    format!("{:016x}", xxh3_64(path))
}

/// By the path as the config spells it, because a link cannot be followed once it is gone.
fn record(config: &Config) -> PathBuf {
    config.state_dir.used_pads().join(key(config.dir.components().collect::<PathBuf>().as_os_str().as_encoded_bytes()))
}

/// Remembers that this machine uses the pad. A state folder that cannot be written must not stop a read or an append.
pub fn note_in_use(config: &Config) {
    let path = record(config);
    let write = || {
        path.parent().map(disk::create_dir).transpose()?;
        anyhow::Ok(disk::open_private(&path)?.write_all(config.dir.as_os_str().as_encoded_bytes())?)
    };
    if !path.exists() {
        let _ = write();
    }
}

/// Whether the folder is missing or empty, although this machine has used a pad there.
pub fn is_gone(config: &Config) -> Result<bool> {
    let record = record(config);
    // Listing a full folder, even for one name, is the slower of the two questions.
    match disk::if_present(&record, fs::metadata(&record)) {
        Ok(None) => Ok(false),
        was_used => Ok(is_empty(&config.dir)? && was_used?.is_some()),
    }
}

fn is_empty(dir: &Path) -> Result<bool> {
    let mut is_empty = true;
    disk::visit_names(dir, |name| {
        is_empty = LITTER.iter().any(|litter| name == *litter);
        Ok(is_empty)
    })?;
    Ok(is_empty)
}
