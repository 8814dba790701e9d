//! What a note rests on, and finding that again in a day that may have changed since.

use std::fmt;

use schemars::JsonSchema;
use scratchpad_core::formats::citation::Citation;
use scratchpad_core::text::phrase::single_spaced;
use scratchpad_core::{Day, Pad};
use serde::{Deserialize, Serialize};

/// The words are stored, so that they survive a later condensing of the day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub date: Day,
    /// A citation such as `2026-05-04:3`, or the call that saved the note.
    #[schemars(with = "String")]
    pub source: Origin,
    pub quote: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Origin {
    Lines(Vec<Citation>),
    /// The call that saved the note, in words.
    Call(String),
}

impl Origin {
    /// Its citation, if it has exactly one.
    pub fn citation(&self) -> Option<&Citation> {
        match self {
            Self::Lines(citations) if citations.len() == 1 => citations.first(),
            _ => None,
        }
    }
}

impl From<String> for Origin {
    fn from(text: String) -> Self {
        let lines = text.split(", ").map(Citation::parse).collect::<Option<_>>().map(Self::Lines);
        // Whatever would not be written back byte for byte stays text.
        lines.filter(|lines| lines.to_string() == text).unwrap_or(Self::Call(text))
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(citations) => {
                formatter.write_str(&citations.iter().map(Citation::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Call(call) => formatter.write_str(call),
        }
    }
}

impl Evidence {
    /// The lines that hold the quote now, nearest to where it stood. `None` if it cites no line, or the words are gone.
    pub fn locate(&self, pad: &Pad) -> Option<Citation> {
        let cited = self.source.citation()?.clone();
        // An episode only grows.
        if cited.machine.is_some() {
            return Some(cited);
        }
        let (page, quote) = (pad.page(cited.day).ok()?, single_spaced(&self.quote));
        let holders =
            (page.first_line()..).zip(page.text().lines()).filter(|(_, line)| single_spaced(line).contains(&quote));
        let line = holders.map(|(number, _)| number).min_by_key(|number| number.abs_diff(cited.first))?;
        Some(if (cited.first..=cited.last).contains(&line) {
            cited
        } else {
            Citation { first: line, last: line, ..cited }
        })
    }
}
