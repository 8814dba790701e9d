//! What the pages of memory share: the frame around them, and which notes a project filter leaves.

use maud::{Markup, html};
use scratchpad_core::formats::notes::Section;
use scratchpad_core::pad::known;
use scratchpad_core::{Pad, Project, Scope};
use scratchpad_memory::notes::{Note, Step};

use super::layout::{Layout, Tab};
use super::open_items::DAYS_SEARCHED;
use super::widgets;
use crate::failure::Answer;
use crate::filter::Filter;

const PAGES: [(&str, &str); 3] = [("Notes", "/memory"), ("Lessons", "/memory/lessons"), ("Changes", "/memory/changes")];
/// The notes that a filter leaves. A project's are those whose topic is named like it, as in its block.
pub enum Shelf {
    All,
    Of(Project),
    /// The general part's: those of none of these projects.
    Besides(Vec<Project>),
}

impl Shelf {
    pub fn of(pad: &Pad, filter: &Filter) -> Answer<Self> {
        Ok(match &filter.scope {
            Scope::All => Self::All,
            Scope::Project(project) | Scope::Branch(project, ..) | Scope::Work(project, _) => Self::Of(project.clone()),
            Scope::General => {
                let known = known::on_days(pad, pad.list()?.days.into_iter().rev().take(DAYS_SEARCHED));
                Self::Besides(known.into_iter().map(|known| known.project).collect())
            }
        })
    }

    pub fn holds(&self, note: &Note) -> bool {
        let is_of = |project: &Project| Section::KNOWLEDGE.contains(&note.section) && project.is_named_by(&note.topic);
        match self {
            Self::All => true,
            Self::Of(project) => is_of(project),
            Self::Besides(projects) => !projects.iter().any(is_of),
        }
    }

    pub fn has_step(&self, step: &Step) -> bool {
        step.before.iter().chain(&step.after).any(|note| self.holds(note))
    }
}

/// What the pages of memory have around them. `link` is that of the one shown.
pub fn around(pad: &Pad, filter: &Filter, title: &str, link: Option<&str>, content: Markup) -> Markup {
    let content = html! { .narrow { (widgets::parts("Memory", &PAGES, link)) (content) } };
    Layout { title, tab: Some(Tab::Memory) }.filtered(pad, filter, content)
}
