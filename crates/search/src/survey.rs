//! Which files there are to search, and in which state: the check that every query pays for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::SystemTime;

use anyhow::{Error, Result};
use scratchpad_core::files::disk::Stamp;
use scratchpad_core::{Day, Pad};

use crate::document::Document;

pub struct SurveyedFile {
    pub file: File,
    /// Stands for its path and contents. `None` if it has to be read again next time.
    pub fingerprint: Option<i64>,
}

/// Years of days would be much of a server's memory if each kept its path.
pub enum File {
    Day(Day),
    OfMemory(Box<Document>),
}

impl File {
    pub fn document(&self, pad: &Pad) -> Document {
        match self {
            Self::Day(day) => Document::of_day(pad, *day),
            Self::OfMemory(document) => Document::clone(document),
        }
    }
}

/// Memory's files, then the days, oldest first.
pub fn survey(pad: &Pad, warnings: &mut Vec<Error>) -> Result<Vec<SurveyedFile>> {
    let days = pad.list()?.days.into_iter().map(File::Day);
    let memory = Document::in_memory(pad, warnings).into_iter().map(Box::new).map(File::OfMemory);
    // File times come from the system's clock, whatever clock the pad was handed.
    let now = SystemTime::now();
    Ok(memory
        .chain(days)
        .map(|file| SurveyedFile { fingerprint: fingerprint(&file.document(pad), now), file })
        .collect())
}

fn fingerprint(document: &Document, now: SystemTime) -> Option<i64> {
    let stamp = Stamp::of(&document.path).filter(|stamp| stamp.is_settled(now))?;
    // The stamp's inode would do for a day's path, but not on every system.
    let name = (document.source as u8, document.day, document.path.file_name());
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((name, stamp)).cast_signed())
}
