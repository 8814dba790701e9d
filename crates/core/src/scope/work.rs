//! A branch or folder of a project, and the heading that opens its lines: `### Branch: fix/tax (packages/api)`.

use std::fmt;
use std::sync::Arc;

use crate::text::markdown::decoration;
use crate::text::phrase::{excerpt, single_spaced};

const BRANCH: &str = "Branch:";
const FOLDER: &str = "Folder:";
const SHOWN_CHARS: usize = 60;

/// A piece of work within a project. The default is the default branch, at the repository's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Work {
    branch: Option<Arc<str>>,
    folder: Option<Arc<str>>,
}

impl Work {
    /// The names are tidied, so that they read back from a heading whatever they hold.
    pub fn new(branch: Option<&str>, folder: Option<&str>) -> Self {
        Self {
            branch: branch.and_then(tidied).map(|name| name.replace(' ', "_").into()),
            folder: folder.and_then(tidied).map(Into::into),
        }
    }

    /// The work that a heading with this title opens.
    pub fn headed(title: &str) -> Option<Self> {
        let work = match decoration::after_label(title, BRANCH).map(str::trim) {
            None => Self::new(None, Some(decoration::after_label(title, FOLDER)?)),
            Some(rest) => match rest.split_once(' ') {
                None => Self::new(Some(rest), None),
                // Git allows no space in a name, so "Branch: what to do" is an ordinary heading.
                Some((branch, folder)) => {
                    Self::new(Some(branch), Some(folder.trim().strip_prefix('(')?.strip_suffix(')')?))
                }
            },
        };
        if work.is_default() { None } else { Some(work) }
    }

    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    /// From the repository's root, with `/` between its names.
    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    pub fn is_default(&self) -> bool {
        self.branch.is_none() && self.folder.is_none()
    }

    /// The same folder on another branch.
    pub fn on_branch(&self, branch: Option<&str>) -> Self {
        Self::new(branch, self.folder())
    }

    /// Empty for the default, which has no heading.
    pub fn title(&self) -> String {
        match (self.branch(), self.folder()) {
            (Some(branch), Some(folder)) => format!("{BRANCH} {branch} ({folder})"),
            (Some(branch), None) => format!("{BRANCH} {branch}"),
            (None, Some(folder)) => format!("{FOLDER} {folder}"),
            (None, None) => String::new(),
        }
    }

    /// `fix/tax (packages/api)`, for a list. Empty for the default.
    pub fn name(&self) -> String {
        match [self.branch(), self.folder()].map(|name| name.map(|name| excerpt(name, SHOWN_CHARS))) {
            [Some(branch), Some(folder)] => format!("{branch} ({folder})"),
            [branch, folder] => branch.or(folder).unwrap_or_default(),
        }
    }
}

/// `branch fix/tax`, or `folder packages/api`.
impl fmt::Display for Work {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.branch, &self.folder) {
            (Some(_), _) => write!(formatter, "branch {}", self.name()),
            (None, Some(_)) => write!(formatter, "folder {}", self.name()),
            (None, None) => write!(formatter, "the default branch"),
        }
    }
}

fn tidied(name: &str) -> Option<String> {
    let name = single_spaced(&name.replace(char::is_control, " "));
    let name = name.trim_matches(['`', ' ']);
    if name.is_empty() { None } else { Some(name.into()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Work;
    use crate::text::markdown::heading;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_names_read_back_from_their_heading(branch in "[a#()`*<>\\]\\[ \u{a0}\n/é-]{0,8}", folder in "[a#()`*:\\]\\[ \t\n/é]{0,8}") {
            let work = Work::new(Some(&branch), Some(&folder));
            let line = heading::line(3, &work.title());
            prop_assert_eq!(Work::headed(heading::atx(&line).unwrap().1).unwrap_or_default(), work);
        }
    }
}
