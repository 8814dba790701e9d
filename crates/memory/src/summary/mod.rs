//! A day in three parts, every line of it cited.

pub mod computed;
pub mod modelled;
mod prompt;
pub mod ticks;
pub mod verbatim;

use std::fmt;

use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::week_file::{LABELS, MORE};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    WorkedOn,
    Decided,
    Unfinished,
}

impl Category {
    const ALL: [Self; 3] = [Self::WorkedOn, Self::Decided, Self::Unfinished];

    fn label(self) -> &'static str {
        LABELS[self as usize]
    }
}

const TOO_LONG: &str = "The day was too long to summarise whole: its middle was left out";

pub fn is_label(line: &str) -> bool {
    LABELS.contains(&line.trim())
}

/// Whether a cited line only points at lines, and says nothing from them.
pub fn is_own_remark(text: &str) -> bool {
    text == TOO_LONG || text.trim_start_matches("- ").starts_with(MORE)
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub lines: Vec<(Category, Cited)>,
    /// Says what of the day it does not cover.
    pub caveat: Option<Cited>,
}

impl Summary {
    /// Reads back what was displayed.
    pub fn parse(body: &str) -> Self {
        let mut summary = Self::default();
        let mut part = Category::WorkedOn;
        for line in body.lines().map(str::trim) {
            if let Some(&labelled) = Category::ALL.iter().find(|part| part.label() == line) {
                part = labelled;
            } else if let Some(item) = line.strip_prefix("- ") {
                summary.lines.extend(Cited::parse(item).map(|cited| (part, cited)));
            } else if let Some(caveat) = Cited::parse(line) {
                summary.caveat = Some(caveat);
            }
        }
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = Category::ALL.into_iter().filter_map(|part| {
            let lines = self.lines.iter().filter(|(own, _)| *own == part);
            let list: String = lines.map(|(_, line)| format!("- {line}\n")).collect();
            (!list.is_empty()).then(|| format!("{}\n{list}", part.label()))
        });
        let paragraphs: Vec<String> = parts.chain(self.caveat.iter().map(|caveat| format!("{caveat}\n"))).collect();
        formatter.write_str(&paragraphs.join("\n"))
    }
}
