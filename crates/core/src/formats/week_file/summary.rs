//! A day in three parts, every line of it cited.

use std::fmt;

use serde::Deserialize;

use crate::formats::citation::Cited;

/// The parts of an entry, in their order.
const LABELS: [&str; 3] = ["**Worked on**", "**Decided**", "**Left unfinished**"];

/// How the item that counts what a part leaves out begins.
pub const MORE: &str = "… and ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    WorkedOn,
    Decided,
    Unfinished,
}

impl Category {
    pub const ALL: [Self; 3] = [Self::WorkedOn, Self::Decided, Self::Unfinished];

    fn label(self) -> &'static str {
        LABELS[self as usize]
    }
}

pub const TOO_LONG: &str = "The day was too long to summarise whole: its middle was left out";

pub fn is_label(line: &str) -> bool {
    LABELS.contains(&line.trim())
}

/// Whether a line is one that any summary may have, and so says nothing about its day.
pub fn is_scaffolding(line: &str) -> bool {
    is_label(line) || line.trim_start_matches("- ").starts_with(MORE)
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
