//! Which files there are to search, and in which state: the check that every query pays for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::SystemTime;

use anyhow::{Error, Result};
use scratchpad_core::files::disk::Stamp;
use scratchpad_core::{Day, Pad};

use crate::document::Document;
use crate::history;
use crate::segment::{Segment, segments};

pub struct SurveyedFile {
    pub file: File,
    /// Stands for its path and contents. `None` if it has to be read again next time.
    pub fingerprint: Option<i64>,
}

/// Years of days would be much of a server's memory if each kept its path.
pub enum File {
    Day(Day),
    OfMemory(Box<Document>),
    /// What was displaced from that day.
    History(Day),
}

impl File {
    pub fn segments(&self, pad: &Pad) -> Result<Vec<Segment>> {
        let document = match self {
            Self::Day(day) => &Document::of_day(pad, *day),
            Self::OfMemory(document) => &**document,
            Self::History(day) => return history::segments(pad, *day),
        };
        Ok(segments(document, &document.relative_path(pad), &document.read(pad)?))
    }
}

/// Memory's files, then the days, oldest first.
pub fn survey(pad: &Pad, warnings: &mut Vec<Error>) -> Result<Vec<SurveyedFile>> {
    let days = pad.list()?.days;
    // File times come from the system's clock, whatever clock the pad was handed.
    let now = SystemTime::now();
    let memory = Document::in_memory(pad, warnings).into_iter().map(|document| SurveyedFile {
        fingerprint: fingerprint(&document, now),
        file: File::OfMemory(Box::new(document)),
    });
    let days = days
        .into_iter()
        .map(|day| SurveyedFile { fingerprint: fingerprint(&Document::of_day(pad, day), now), file: File::Day(day) });
    Ok(memory.chain(days).collect())
}

fn fingerprint(document: &Document, now: SystemTime) -> Option<i64> {
    let stamp = Stamp::of(&document.path).filter(|stamp| stamp.is_settled(now))?;
    // The stamp's inode would do for a day's path, but not on every system.
    let name = (document.source as u8, document.day, document.path.file_name());
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((name, stamp)).cast_signed())
}
