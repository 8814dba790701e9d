//! What a process that watches the files keeps from one search to the next, so that it need not look at all of them.

use std::time::{Duration, Instant, SystemTime};

use scratchpad_core::Pad;
use scratchpad_core::files::disk::Stamp;
use scratchpad_core::formats::episode;

use crate::index::catalog::Catalog;
use crate::index::{CURRENT, Folder};

/// A watcher can miss a change, so after this long every file is looked at again.
const TRUSTED_FOR: Duration = Duration::from_secs(60);

/// The catalog of an index that was found to hold the files as they are. It has no text of theirs.
pub struct Checked {
    pub catalog: Catalog,
    state: State,
    time: Instant,
}

/// All that must stay the same.
#[derive(PartialEq, Eq)]
pub struct State {
    changes: u64,
    /// Other processes write the index too.
    index: Stamp,
    /// A search imports conversations after the watcher was asked.
    episodes: Option<Stamp>,
}

impl State {
    /// `None` while a further write to the index could leave its stamp as it is.
    pub fn now(pad: &Pad, folder: &Folder, changes: u64) -> Option<Self> {
        let index = folder.stamp(CURRENT).filter(|stamp| stamp.is_settled(SystemTime::now()))?;
        Some(Self { changes, index, episodes: Stamp::of(&episode::dir(pad)) })
    }
}

impl Checked {
    pub fn new(catalog: Catalog, state: State) -> Self {
        Self { catalog, state, time: Instant::now() }
    }

    pub fn is_valid_for(&self, state: &State) -> bool {
        self.state == *state && self.time.elapsed() < TRUSTED_FOR
    }
}
