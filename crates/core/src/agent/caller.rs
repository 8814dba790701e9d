//! Who asks.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::repository::Repository;
use crate::config::{Environment, Host, TOOL_PREFIX};
use crate::failure::refused;
use crate::pad::folder::Pad;
use crate::text::markdown::projects::{Project, Scope};

#[derive(Clone, Debug)]
pub struct Caller {
    /// `None` for a person, or for a client that we do not know.
    pub host: Option<Host>,
    /// Where it works, if that is known.
    pub folder: Option<PathBuf>,
    /// `None` outside a project, and without `by_project`.
    pub project: Option<Project>,
    pub repository: Option<Repository>,
    /// Whether agents get nothing here, by the variable or by the config.
    pub is_off: bool,
    pub is_off_by_config: bool,
    /// Whether the shared pad is still to be told of its repository, after a write.
    pub is_unrecorded: bool,
    /// What stood in the way of finding its project.
    pub warning: Option<String>,
    /// The host's id for the conversation, where it gives one.
    pub conversation: Option<String>,
    /// What stands before our tools' names for it.
    pub tool_prefix: String,
}

impl Caller {
    /// One in no project. `Place::open` gives the one of a folder.
    pub fn new(environment: &Environment, host: Option<Host>) -> Self {
        // An empty prefix is one too.
        let chosen_prefix = environment.variables.get(OsStr::new(TOOL_PREFIX)).and_then(|prefix| prefix.to_str());
        Self {
            host,
            folder: environment.working_dir.clone(),
            project: None,
            repository: None,
            is_off: environment.is_off(),
            is_off_by_config: false,
            is_unrecorded: false,
            warning: None,
            conversation: None,
            tool_prefix: chosen_prefix.unwrap_or(host.unwrap_or_default().tool_prefix()).into(),
        }
    }

    /// A line from a folder that is off would reach every project's block, unless the person names its `project`.
    pub fn ensure_may_add(&self, pad: &Pad, project: &str) -> Result<()> {
        let is_in_off_folder = self.is_off_by_config && !pad.config.is_own_pad;
        ensure!(
            !is_in_off_folder || !project.trim().is_empty(),
            refused!(
                "not written: this folder is off, and the line would go to the shared pad. If you mean that, add \
                 --project NAME, or --project none for the general part, which every agent gets"
            )
        );
        Ok(())
    }

    /// As an agent of that project is or, for any other scope, one outside a project.
    pub fn in_scope(self, scope: Scope) -> Self {
        match scope {
            Scope::Project(project) if self.project.as_ref() == Some(&project) => self,
            // This folder's branch and conversations are not another project's.
            Scope::Project(project) => Self { project: Some(project), repository: None, folder: None, ..self },
            Scope::General | Scope::All => Self { project: None, ..self },
        }
    }
}
