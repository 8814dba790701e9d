//! The config file's keys, with one validating function per setting.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};
use chrono::NaiveTime;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Memory, Model, Rollup};
use crate::clock::Zone;
use crate::markdown::part::Title;
use crate::naming::Naming;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    pub dir: String,
    #[serde(deserialize_with = "filename")]
    pub filename: Naming,
    pub template: String,
    #[serde(deserialize_with = "heading")]
    pub only_under: Option<String>,
    #[serde(deserialize_with = "zone")]
    pub timezone: Option<Zone>,
    #[serde(deserialize_with = "clock_time")]
    pub day_starts_at: NaiveTime,
    pub refuse_secrets: bool,
    pub context: Budgets,
    pub memory: Memory,
    pub rollup: Rollup,
    pub model: Model,
}

impl Default for Keys {
    fn default() -> Self {
        Self {
            dir: "~/scratchpad".into(),
            filename: Naming::default(),
            template: super::DEFAULT_TEMPLATE.into(),
            only_under: None,
            timezone: None,
            day_starts_at: NaiveTime::MIN,
            refuse_secrets: true,
            context: Budgets::default(),
            memory: Memory::default(),
            rollup: Rollup::default(),
            model: Model::default(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budgets {
    pub soft_budget: usize,
    #[serde(deserialize_with = "positive")]
    pub hard_cap: usize,
    pub oversize: Oversize,
    pub open_items: OpenItems,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { soft_budget: 1500, hard_cap: 6000, oversize: Oversize::Head, open_items: OpenItems::Count }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Oversize {
    Head,
    Ends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpenItems {
    Count,
    List,
    Off,
}

impl Keys {
    /// An error is one line that names the key. It does not quote the file, where a key may have been pasted.
    pub fn parse(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.rsplit('\n').next().unwrap_or_default();
            let key = line.rsplit_once('=').and_then(|(left, _)| left.trim_end().rsplit([' ', '\t', '{', ',']).next());
            let key = key.map(|key| format!(", `{key}`")).unwrap_or_default();
            anyhow!("line {}{key}: {}", before.split('\n').count(), error.message())
        })
    }
}

fn filename<'de, D: Deserializer<'de>>(value: D) -> Result<Naming, D::Error> {
    Naming::new(&String::deserialize(value)?).map_err(Error::custom)
}

fn heading<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let heading = String::deserialize(value)?;
    Title::parse(&heading).map_err(Error::custom)?;
    Ok(Some(heading))
}

fn zone<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Zone>, D::Error> {
    let name = String::deserialize(value)?;
    let unknown = || Error::custom(format!("unknown zone {name:?}; use a name such as \"Europe/Berlin\""));
    Zone::named(name.trim()).map(Some).ok_or_else(unknown)
}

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
