//! Adding to the end of a day's log, without reading the rest. Call with the pad's lock held.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::entry::Entry;
use crate::files::disk;

/// Holds most last lines. For a longer one, more is read.
const FIRST_READ: u64 = 2048;

pub struct Tail {
    file: File,
    /// Where the last line starts.
    start: u64,
    /// With its newline, if it has one.
    line: Vec<u8>,
}

impl Tail {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut tail = Self { file: disk::open_to_update(path)?, start: 0, line: Vec::new() };
        tail.read()?;
        Ok(tail)
    }

    fn read(&mut self) -> io::Result<()> {
        let (length, mut wanted) = (self.file.metadata()?.len(), FIRST_READ);
        loop {
            self.start = self.file.seek(SeekFrom::Start(length.saturating_sub(wanted)))?;
            self.line = vec![0; usize::try_from(length - self.start).map_err(io::Error::other)?];
            self.file.read_exact(&mut self.line)?;
            let unended = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
            if let Some(newline) = unended.iter().rposition(|&byte| byte == b'\n') {
                self.line.drain(..=newline);
                self.start = length - self.line.len() as u64;
                return Ok(());
            }
            if self.start == 0 {
                return Ok(());
            }
            wanted = wanted.saturating_mul(8);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    /// Whether the last line is of a change that is not known to have landed.
    pub fn is_pending(&self) -> bool {
        !self.is_empty() && !self.line.ends_with(b"\n")
    }

    pub fn entry(&self) -> Option<Entry> {
        serde_json::from_slice(&self.line).ok()
    }

    /// Adds a pending line. After an error, nothing of it stays.
    pub fn begin(&mut self, entry: &Entry) -> io::Result<()> {
        self.start += self.line.len() as u64;
        self.line = serde_json::to_vec(entry)?;
        self.file.write_all(&self.line).inspect_err(|_| drop(self.take_back()))
    }

    pub fn sync(&self, path: &Path) -> io::Result<()> {
        disk::sync(&self.file)?;
        disk::sync_parent(path)
    }

    /// Ends the pending line.
    pub fn confirm(&mut self) -> io::Result<()> {
        self.file.write_all(b"\n")?;
        self.line.push(b'\n');
        Ok(())
    }

    /// Removes the pending line.
    pub fn take_back(&mut self) -> io::Result<()> {
        self.file.set_len(self.start)?;
        self.read()
    }
}
