//! Changing a file that an editor or a sync tool may save at any moment, without asking our lock.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::disk::{self, Staged, Stamp};
use super::text_file::{FILE_BYTES, TextFile};
use crate::failure::{busy, refused};

const ATTEMPTS: usize = 20;

/// Gives the file the text that `revise` makes of it. A missing file has none. `revise` may run more than once.
pub fn text(path: &Path, mut revise: impl FnMut(&str) -> Result<String>) -> Result<()> {
    until_undisturbed(path.display(), || {
        let file = TextFile::read(path)?.unwrap_or_default();
        let text = revise(file.text())?;
        if text == file.text() {
            return Ok(Some(()));
        }
        let bytes = file.bytes_with(&text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Replacement::new(path, file.stamp(), &bytes)?.publish()?.then_some(()))
    })
}

/// Repeats `attempt` while it gives `None`, as it does when the file changed between its reading and its writing.
pub fn until_undisturbed<T>(file: impl std::fmt::Display, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    for _ in 0..ATTEMPTS {
        if let Some(outcome) = attempt()? {
            return Ok(outcome);
        }
    }
    bail!(busy!("not written: another program keeps changing {file}; try again"))
}

/// Removes the file, unless it has changed since it was `read`. Gives whether it did.
pub fn remove(path: &Path, read: Option<Stamp>) -> Result<bool> {
    if Stamp::of(path) == read { disk::remove(path).map(|()| true) } else { Ok(false) }
}

/// New contents for a file as it was read. They go to disk first, so that only a rename follows the last look at it.
pub struct Replacement<'a> {
    path: &'a Path,
    read: Option<Stamp>,
    staged: Staged,
}

impl<'a> Replacement<'a> {
    pub fn new(path: &'a Path, read: Option<Stamp>, bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= FILE_BYTES,
            refused!(
                "not written: {} would pass the limit of 16 MiB for one file; shorten it in an editor",
                path.display()
            )
        );
        Ok(Self { path, read, staged: Staged::new(path, bytes)? })
    }

    /// Gives whether it took the file's place, which it does not if the file has changed.
    pub fn publish(self) -> Result<bool> {
        if Stamp::of(self.path) == self.read { self.staged.publish().map(|()| true) } else { Ok(false) }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_save_between_reading_and_writing_survives() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("AGENTS.md");
        text(&path, |old| {
            if old.is_empty() {
                fs::write(&path, "theirs\r\n")?;
            }
            Ok(format!("{old}ours\n"))
        })
        .unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs\r\nours\r\n");
    }

    #[test]
    fn a_file_that_never_rests_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("AGENTS.md");
        let outcome = text(&path, |old| Ok(fs::write(&path, format!("{old}x")).map(|()| "ours".into())?));
        assert!(outcome.unwrap_err().to_string().contains("keeps changing"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "x".repeat(ATTEMPTS));
        assert_eq!(disk::entries(dir.path()).unwrap(), [path]);
    }
}
