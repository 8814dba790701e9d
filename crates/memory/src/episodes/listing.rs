//! Which episode files there are.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::formats::memory_files::{Area, Content};
use scratchpad_core::{Day, Pad};

/// The episode files of each day, with their machines.
pub struct Episodes(BTreeMap<Day, Vec<(String, PathBuf)>>);

impl Episodes {
    /// None, unless `memory.transcripts` is on: with it off, no conversation goes to a model.
    pub fn list(pad: &Pad) -> Result<Self> {
        let mut days = BTreeMap::<Day, Vec<_>>::new();
        if pad.config.memory.transcripts {
            for file in Area::Episodes.current_files(pad)? {
                if let Content::Episode(day, machine) = file.content {
                    days.entry(day).or_default().push((machine, file.path));
                }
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
