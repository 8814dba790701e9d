//! Kinds of value that several tables have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use chrono::NaiveTime;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// `04:00` or `4:00`. chrono would take `4:5` for 04:05, which may not be what was meant.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    let has_minutes = text.trim().split_once(':').is_some_and(|(_, minutes)| minutes.len() == 2);
    NaiveTime::parse_from_str(text.trim(), "%H:%M").ok().filter(|_| has_minutes)
}

pub(super) fn clock_time<'de, D: Deserializer<'de>>(value: D) -> Result<NaiveTime, D::Error> {
    let time = String::deserialize(value).ok();
    time.and_then(|time| time_of_day(&time))
        .ok_or_else(|| Error::custom("use a 24-hour time in quotes, such as \"04:00\""))
}

pub(super) fn positive<'de, D: Deserializer<'de>>(value: D) -> Result<usize, D::Error> {
    NonZeroUsize::deserialize(value).map(NonZeroUsize::get)
}

/// A relative path would mean another file in each folder that an agent starts in. A `~` is left for later.
pub(super) fn absolute_path<'de, D: Deserializer<'de>>(value: D) -> Result<Option<PathBuf>, D::Error> {
    let path = PathBuf::from(String::deserialize(value)?);
    if path.is_absolute() || path.starts_with("~") {
        Ok(Some(path))
    } else {
        Err(Error::custom("must be an absolute path or start with ~/"))
    }
}
