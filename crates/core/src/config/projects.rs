//! The `[projects.NAME]` tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::environment::expand;
use super::values::{absolute_path, absolute_paths};
use crate::scope::Project;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSettings {
    /// These folders and all under them. `None` stands for the repositories that have the project's name.
    #[serde(deserialize_with = "absolute_paths")]
    pub paths: Option<Vec<PathBuf>>,
    /// A pad of its own.
    #[serde(deserialize_with = "absolute_path")]
    pub dir: Option<PathBuf>,
    /// Whether the rollup may send that pad to the model.
    pub model: bool,
    pub off: bool,
}

pub type Projects = BTreeMap<Project, ProjectSettings>;

impl ProjectSettings {
    /// Whether its work stays out of the shared pad.
    pub fn is_private_or_off(&self) -> bool {
        self.dir.is_some() || self.off
    }

    pub(super) fn with_home(self, home: &Path) -> Self {
        let expanded = |path: PathBuf| expand(&path.to_string_lossy(), home);
        let paths = self.paths.map(|paths| paths.into_iter().map(expanded).collect());
        Self { paths, dir: self.dir.map(expanded), ..self }
    }
}

/// An error names no project: agents elsewhere are shown it.
pub(super) fn by_name<'de, D: Deserializer<'de>>(value: D) -> Result<Projects, D::Error> {
    let mut projects = Projects::new();
    for (name, settings) in BTreeMap::<String, ProjectSettings>::deserialize(value)? {
        let project = Project::named(&name).ok_or_else(|| Error::custom("a table under `projects` has no name"))?;
        if projects.insert(project, settings).is_some() {
            return Err(Error::custom("two tables under `projects` have one name; case does not tell them apart"));
        }
    }
    Ok(projects)
}
