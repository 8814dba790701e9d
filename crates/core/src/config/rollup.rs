//! The `[rollup]` keys.

use chrono::{NaiveTime, TimeDelta};
use serde::{Deserialize, Deserializer};

use super::values::{clock_time, positive};
use crate::calendar::clock::Clock;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rollup {
    #[serde(deserialize_with = "some_clock_time")]
    at: Option<NaiveTime>,
    pub catch_up_days: u32,
    #[serde(deserialize_with = "positive")]
    pub max_model_calls: usize,
}

impl Default for Rollup {
    fn default() -> Self {
        Self { at: None, catch_up_days: 14, max_model_calls: 20 }
    }
}

impl Rollup {
    /// The time on the wall clock at which the schedule runs.
    pub fn at(&self, clock: &Clock) -> NaiveTime {
        self.at.unwrap_or(clock.day_starts_at + TimeDelta::minutes(5))
    }
}

fn some_clock_time<'de, D: Deserializer<'de>>(value: D) -> Result<Option<NaiveTime>, D::Error> {
    clock_time(value).map(Some)
}
