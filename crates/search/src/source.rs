//! The kinds of file that are searched.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result};
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::wrong_call;
use serde::{Serialize, Serializer};

/// In the order that breaks a tie: a day comes before its own summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Days,
    Weeks,
    Facts,
    Knowledge,
    Playbook,
    Episodes,
    /// Searched only when it is asked for.
    History,
}

impl Source {
    pub const ALL: [Self; 7] =
        [Self::Days, Self::Weeks, Self::Facts, Self::Knowledge, Self::Playbook, Self::Episodes, Self::History];
    pub const NAMES: [&str; 7] = ["days", "weeks", "facts", "knowledge", "playbook", "episodes", "history"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Source {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let source = Self::ALL.into_iter().find(|source| source.name().eq_ignore_ascii_case(name.trim()));
        source.ok_or_else(|| wrong_call!("\"{}\" is not a source; use {}", excerpt(name, 24), Self::NAMES.join(", ")))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
