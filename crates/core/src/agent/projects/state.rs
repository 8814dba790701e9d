//! The small files in which this machine remembers repositories. A failure here must never stop a block or a write.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::Config;
use crate::files::disk::{self, Stamp};
use crate::files::json_file;
use crate::files::lock::Lock;

const LOCK_WAIT: Duration = Duration::from_millis(300);

pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    json_file::read(path, "").ok().flatten()
}

/// The longest unchanged first.
pub fn read_all<T: DeserializeOwned>(dir: &Path) -> Vec<T> {
    let mut files = disk::entries(dir).unwrap_or_default();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort_by_cached_key(|file| Stamp::of(file).and_then(|stamp| stamp.modified));
    files.iter().filter_map(|file| read(file)).collect()
}

/// Changes a file, taking turns with the agents that start at the same time.
pub fn update<T: Default + Serialize + DeserializeOwned>(config: &Config, path: &Path, change: impl FnOnce(&mut T)) {
    let write = || {
        disk::create_dir(&config.state_dir.repositories())?;
        let _lock = Lock::acquire(&config.state_dir.repositories_lock(), LOCK_WAIT)?;
        let mut value = read(path).unwrap_or_default();
        change(&mut value);
        json_file::write(path, &value)
    };
    let _ = write();
}
