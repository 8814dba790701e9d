//! The log as it reads once all that is forgotten is taken out.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::disk::Stamp;

use super::forgotten::Forgotten;
use super::{Change, State, log};

pub struct Replay<'a> {
    /// Oldest first.
    pub changes: Vec<Change>,
    pub state: State,
    pub forgotten: Forgotten<'a>,
    /// Oldest first, and to be written newest first: only a note's earlier versions show what a later rewording loses.
    pub to_erase: Vec<Erasure>,
}

/// A file of the log that still holds something forgotten, and what it is to hold.
pub struct Erasure {
    path: PathBuf,
    read: Option<Stamp>,
    change: Change,
}

impl<'a> Replay<'a> {
    pub fn read(pad: &'a Pad) -> Result<Self> {
        let (files, mut changes): (Vec<log::LogFile>, Vec<Change>) = log::read_all(pad)?.into_iter().unzip();
        let mut forgotten = Forgotten::read(pad);
        let mut erased = forgotten.erase_in(&mut changes);
        // The side of git's markers that was read may have nothing to lose, while the other has.
        let may_be_torn =
            |change: &Change| change.steps.is_empty() || change.steps.iter().any(|it| forgotten.names(it.id()));
        erased.extend((0..changes.len()).filter(|&at| files[at].has_markers && may_be_torn(&changes[at])));
        let erasure =
            |at: usize| Erasure { path: files[at].path.clone(), read: files[at].stamp, change: changes[at].clone() };
        let to_erase = erased.into_iter().map(erasure).collect();
        changes.dedup_by(|a, b| a.version == b.version);
        Ok(Self { state: State::of(&changes), changes, forgotten, to_erase })
    }
}

impl Erasure {
    pub fn write(self) -> Result<()> {
        self.change.write(&self.path)
    }

    /// For when the lock was given up since the reading. Another process may have erased more from the file.
    pub fn write_if_unchanged(self) -> Result<()> {
        if Stamp::checked(&self.path)? == self.read { self.write() } else { Ok(()) }
    }
}
