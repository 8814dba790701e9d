//! Recognising forgotten texts in transcripts, without keeping those texts.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::json_file;
use crate::files::lock::Lock;
use crate::pad::folder::Pad;

/// Kept per machine and never in the synced folder, because a short text can be guessed from its hash.
#[derive(Default, Serialize, Deserialize)]
pub struct Tombstones(Vec<Tombstone>);

#[derive(PartialEq, Serialize, Deserialize)]
struct Tombstone {
    bytes: usize,
    /// The sum of the bytes, which spares hashing nearly every stretch of a transcript.
    sum: u8,
    seed: u64,
    hash: u64,
}

impl Tombstones {
    fn path(pad: &Pad) -> PathBuf {
        pad.rollup_dir().tombstones()
    }

    pub fn read(pad: &Pad) -> Result<Self> {
        Ok(json_file::read(&Self::path(pad), "repair or delete it")?.unwrap_or_default())
    }

    pub fn add(pad: &Pad, _lock: &Lock, text: &str) -> Result<()> {
        let mut tombstones = Self::read(pad)?;
        if !tombstones.0.iter().any(|tombstone| tombstone.bytes == text.len() && tombstone.find(text).is_some()) {
            let seed = fastrand::u64(..);
            let hash = xxh3_64_with_seed(text.as_bytes(), seed);
            tombstones.0.push(Tombstone { bytes: text.len(), sum: sum(text.as_bytes()), seed, hash });
        }
        json_file::write(&Self::path(pad), &tombstones)
    }

    /// Gives `to` those of `from`, because it now reads some of the same transcripts.
    pub fn copy(from: &Pad, to: &Pad) -> Result<()> {
        let (mut missing, present) = (Self::read(from)?.0, Self::read(to)?.0);
        missing.retain(|tombstone| !present.contains(tombstone));
        if missing.is_empty() {
            return Ok(());
        }
        let _lock = to.lock()?;
        missing.extend(Self::read(to)?.0);
        json_file::write(&Self::path(to), &Self(missing))
    }

    /// `text` without any forgotten one.
    pub fn erase_from(&self, mut text: String) -> String {
        // Again until none is left, because closing a gap can form another.
        while let Some(found) = self.0.iter().find_map(|tombstone| tombstone.find(&text)) {
            text = text.replace(found, "");
        }
        text
    }
}

impl Tombstone {
    fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        let bytes = text.as_bytes();
        let mut rolling = sum(bytes.get(..self.bytes.checked_sub(1)?)?);
        bytes.windows(self.bytes).enumerate().find_map(|(start, window)| {
            let whole = rolling.wrapping_add(window[self.bytes - 1]);
            rolling = whole.wrapping_sub(window[0]);
            let is_match = whole == self.sum && xxh3_64_with_seed(window, self.seed) == self.hash;
            if is_match { text.get(start..start + self.bytes) } else { None }
        })
    }
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}
