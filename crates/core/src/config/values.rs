//! Kinds of value that several tables have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveTime;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// `04:00` or `4:00`. chrono would take `4:5` for 04:05, which may not be what was meant.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    let (_, minutes) = text.trim().split_once(':')?;
    if minutes.len() != 2 {
        return None;
    }
    NaiveTime::parse_from_str(text.trim(), "%H:%M").ok()
}

pub(super) fn clock_time<'de, D: Deserializer<'de>>(value: D) -> Result<NaiveTime, D::Error> {
    let time = String::deserialize(value).ok();
    time.and_then(|time| time_of_day(&time))
        .ok_or_else(|| Error::custom("use a 24-hour time in quotes, such as \"04:00\""))
}

pub(super) fn positive<'de, D: Deserializer<'de>>(value: D) -> Result<usize, D::Error> {
    NonZeroUsize::deserialize(value).map(NonZeroUsize::get)
}

pub(super) fn absolute_path<'de, D: Deserializer<'de>>(value: D) -> Result<Option<PathBuf>, D::Error> {
    checked_path(String::deserialize(value)?).map(Some)
}

pub(super) fn absolute_paths<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<PathBuf>>, D::Error> {
    Vec::<String>::deserialize(value)?.into_iter().map(checked_path).collect::<Result<_, _>>().map(Some)
}

/// A relative path would mean another file in each folder that an agent starts in. A `~` is left for later.
fn checked_path<E: Error>(text: String) -> Result<PathBuf, E> {
    let path = PathBuf::from(text);
    if path.is_absolute() || path.starts_with("~") {
        Ok(path)
    } else {
        Err(E::custom("must be an absolute path or start with ~/"))
    }
}
