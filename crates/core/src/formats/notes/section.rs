//! The categories of memory's notes, and the file that each is kept in.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::wrong_call;
use crate::pad::folder::Pad;
use crate::text::phrase::excerpt;

// The first six hold facts, which are in every block. The `Known` ones hold knowledge, which an agent reads on demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    About,
    Preferences,
    People,
    WorkingOn,
    Rules,
    Commitments,
    #[serde(rename = "knowledge/projects")]
    KnownProjects,
    #[serde(rename = "knowledge/people")]
    KnownPeople,
    #[serde(rename = "knowledge/preferences")]
    KnownPreferences,
    #[serde(rename = "knowledge/technical")]
    KnownTechnical,
    #[serde(rename = "knowledge/decisions")]
    KnownDecisions,
    Playbook,
    /// A lesson promoted into one of the person's own files, whose path is the note's topic.
    StandingOrder,
    /// A lesson that is not to be offered again.
    Dismissed,
}

/// One of the files that notes are rendered to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    Facts,
    /// A knowledge file or the playbook: one section, divided by topic.
    Topics(Section),
}

impl Section {
    pub const FACTS: [Self; 6] =
        [Self::About, Self::Preferences, Self::People, Self::WorkingOn, Self::Rules, Self::Commitments];
    pub const KNOWLEDGE: [Self; 5] =
        [Self::KnownProjects, Self::KnownPeople, Self::KnownPreferences, Self::KnownTechnical, Self::KnownDecisions];

    /// Those that a person, an agent or the night pass may name.
    pub fn nameable() -> impl Iterator<Item = Self> {
        Self::FACTS.into_iter().chain(Self::KNOWLEDGE)
    }

    pub fn names() -> Vec<String> {
        Self::nameable().map(|section| section.to_string()).collect()
    }

    pub fn file(self) -> Option<File> {
        match self {
            Self::StandingOrder | Self::Dismissed => None,
            _ if self.is_fact() => Some(File::Facts),
            _ => Some(File::Topics(self)),
        }
    }

    pub fn is_fact(self) -> bool {
        Self::FACTS.contains(&self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::About => "About you",
            Self::Preferences | Self::KnownPreferences => "Preferences",
            Self::People | Self::KnownPeople => "People",
            Self::WorkingOn => "Working on",
            Self::Rules => "Rules",
            Self::Commitments => "Commitments",
            Self::KnownProjects => "Projects",
            Self::KnownTechnical => "Technical",
            Self::KnownDecisions => "Decisions",
            Self::Playbook => "Playbook",
            Self::StandingOrder => "Standing orders",
            Self::Dismissed => "Dismissed lessons",
        }
    }

    /// The facts section that has this heading.
    pub(super) fn headed(title: &str) -> Option<Self> {
        let title = title.trim_end_matches(':');
        let is_it = |name: &str| name.eq_ignore_ascii_case(title);
        let by_title = Self::FACTS.into_iter().find(|section| is_it(section.title()));
        by_title.or_else(|| Self::FACTS.into_iter().find(|section| is_it(&section.to_string())))
    }
}

impl File {
    pub fn all() -> impl Iterator<Item = Self> {
        let topics = Section::KNOWLEDGE.into_iter().chain([Section::Playbook]).map(Self::Topics);
        std::iter::once(Self::Facts).chain(topics)
    }

    pub fn path(self, pad: &Pad) -> PathBuf {
        crate::files::real_path::native(pad.memory_dir().join(self.relative_path()))
    }

    /// Without its folder.
    pub fn name(self) -> String {
        self.relative_path().rsplit('/').next().unwrap_or_default().into()
    }

    fn relative_path(self) -> String {
        match self {
            Self::Facts => "facts.md".into(),
            Self::Topics(Section::Playbook) => "playbook/patterns.md".into(),
            Self::Topics(section) => format!("{section}.md"),
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Section {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let sought = name.trim().trim_end_matches(".md").to_lowercase().replace(['_', ' '], "-");
        let found = Self::nameable().find(|section| section.to_string() == sought);
        found.ok_or_else(|| wrong_call!("\"{}\" is not a section; use {}", excerpt(name, 40), Self::names().join(", ")))
    }
}
