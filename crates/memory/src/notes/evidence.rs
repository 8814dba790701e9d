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
    pub fn citations(&self) -> &[Citation] {
        match self {
            Self::Lines(citations) => citations,
            Self::Call(_) => &[],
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
    /// The cited lines while the quote is still among them, and otherwise the nearest line that holds it.
    /// None if it cites no line, or the words are gone.
    pub fn locate(&self, pad: &Pad) -> Vec<Citation> {
        let cited = self.source.citations();
        let own: Vec<&Citation> = cited.iter().filter(|citation| citation.machine.is_none()).collect();
        // An episode only grows.
        let in_episodes = cited.iter().filter(|citation| citation.machine.is_some()).cloned();
        let Some(page) = own.first().and_then(|first| pad.page(first.day).ok()) else { return in_episodes.collect() };
        let quote = single_spaced(&self.quote);
        let lines = (page.first_line()..).zip(page.text().lines());
        let holders = lines.filter(|(_, line)| single_spaced(line).contains(&quote)).map(|(number, _)| number);
        let distance = |line: usize| own.iter().map(|it| line.abs_diff(line.max(it.first).min(it.last))).min();
        match holders.min_by_key(|&line| distance(line)) {
            Some(line) if distance(line) == Some(0) => cited.to_vec(),
            moved => moved.map(|line| Citation::line(page.day, line)).into_iter().chain(in_episodes).collect(),
        }
    }
}
