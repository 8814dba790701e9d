//! `memory/episodes/`: what the person and the agent said, in a file per day and machine.

mod import;
pub(crate) mod tombstones;
mod transcript;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::files::disk;
use scratchpad_core::formats::episode;
pub use scratchpad_core::formats::episode::{dir, path};
use scratchpad_core::{Day, Pad};

pub use self::import::{Imported, import};

/// How a message's heading names its speaker, after the time.
pub(crate) const PERSON: &str = "Person";
const AGENT: &str = "Agent";

/// Begins the comment that holds a message's id.
const ID_COMMENT: &str = "<!-- scratch:message ";

/// The episode files of each day, with their machines.
pub struct Episodes(BTreeMap<Day, Vec<(String, PathBuf)>>);

impl Episodes {
    /// None, unless `memory.transcripts` is on: with it off, no conversation goes to a model.
    pub fn list(pad: &Pad) -> Result<Self> {
        let mut days = BTreeMap::<Day, Vec<_>>::new();
        let paths = if pad.config.memory.transcripts { disk::entries(&dir(pad))? } else { Vec::new() };
        for path in paths {
            let stem = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"));
            if let Some((day, machine)) = stem.and_then(episode::named) {
                days.entry(day).or_default().push((machine.into(), path));
            }
        }
        Ok(Self(days))
    }

    pub fn days(&self) -> impl Iterator<Item = Day> {
        self.0.keys().copied()
    }

    pub fn on(&self, day: Day) -> &[(String, PathBuf)] {
        self.0.get(&day).map_or(&[], Vec::as_slice)
    }
}
