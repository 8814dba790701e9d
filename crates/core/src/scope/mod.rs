//! Whose a line is: a project, a branch or folder within it, or nobody's.

mod project;
mod work;

use std::fmt;

pub use self::project::{LABEL as PROJECT_LABEL, Project};
pub use self::work::Work;

/// The heading that follows the projects' sections, so that a line added at the end of the file is in none of them.
pub const GENERAL: &str = "General";

/// Each line of a day lies in one part. The default is the general part, which is in no project.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub project: Option<Project>,
    pub work: Work,
}

/// Which parts of a day are meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The whole day.
    All,
    /// What is in no project's section.
    General,
    /// With all its branches and folders.
    Project(Project),
    /// The branch of this work, in every folder, and under the names that it had before.
    Branch(Project, Work, Vec<Work>),
    /// One part of a project.
    Work(Project, Work),
}

impl Part {
    /// The lines that stand directly under `project` or, for `None`, the general part.
    pub fn of(project: Option<&Project>) -> Self {
        Self { project: project.cloned(), work: Work::default() }
    }

    /// The scope that is just this part.
    pub fn scope(&self) -> Scope {
        match &self.project {
            Some(project) => Scope::Work(project.clone(), self.work.clone()),
            None => Scope::General,
        }
    }
}

impl Scope {
    /// A `project` argument: a name, `none` (or `general`) or `all`. `None` if it is blank.
    pub fn parse(argument: &str) -> Option<Self> {
        let project = Project::named(argument)?;
        Some(match project.key() {
            "all" => Self::All,
            "none" | "general" => Self::General,
            _ => Self::Project(project),
        })
    }

    /// All of one project or, for `None`, the general part.
    pub fn of(project: Option<&Project>) -> Self {
        project.cloned().map_or(Self::General, Self::Project)
    }

    pub fn project(&self) -> Option<&Project> {
        match self {
            Self::All | Self::General => None,
            Self::Project(project) | Self::Branch(project, ..) | Self::Work(project, _) => Some(project),
        }
    }

    /// Whether it has lines of `project` or, for `None`, of the general part.
    pub fn holds(&self, project: Option<&Project>) -> bool {
        *self == Self::All || self.project() == project
    }

    pub fn contains(&self, part: &Part) -> bool {
        let has_work = match self {
            Self::All | Self::General | Self::Project(_) => true,
            Self::Branch(_, work, former) => {
                former.iter().chain([work]).any(|work| work.branch() == part.work.branch())
            }
            Self::Work(_, work) => *work == part.work,
        };
        has_work && self.holds(part.project.as_ref())
    }

    /// `Monday 2026-05-04, project ledger`, where `day` is how the day is named.
    pub fn within(&self, day: impl fmt::Display) -> String {
        match self {
            Self::All => day.to_string(),
            Self::General => format!("{day}, general part"),
            Self::Branch(project, work, _) | Self::Work(project, work) if !work.is_default() => {
                format!("{day}, project {project}, {work}")
            }
            Self::Project(project) | Self::Branch(project, ..) | Self::Work(project, _) => {
                format!("{day}, project {project}")
            }
        }
    }
}

/// Whether a heading with this title only says whose lines follow.
pub fn is_divider(title: &str) -> bool {
    title.eq_ignore_ascii_case(GENERAL) || Project::headed(title).is_some() || Work::headed(title).is_some()
}
