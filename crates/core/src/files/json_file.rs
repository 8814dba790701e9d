//! Small files of JSON.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use super::text_file::TextFile;

/// `None` if there is no such file. `advice` says what to do about one that makes no sense.
pub fn read<T: DeserializeOwned>(path: &Path, advice: &str) -> Result<Option<T>> {
    let parsed = TextFile::read(path)?.map(|file| serde_json::from_str(file.text())).transpose();
    parsed.with_context(|| format!("{} is damaged; {advice}", path.display()))
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    disk::write(path, &serde_json::to_vec(value)?)
}
