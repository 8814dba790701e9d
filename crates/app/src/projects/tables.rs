//! Editing the config's `[projects.NAME]` tables.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::config::edit::{ConfigFile, Item, Value};
use scratchpad_core::files::real_path::real_path;
use scratchpad_core::{Config, Environment, Project};

pub struct Tables<'a> {
    file: ConfigFile<'a>,
    /// As it was before any of the changes.
    config: &'a Config,
}

impl<'a> Tables<'a> {
    pub fn read(environment: &'a Environment, config: &'a Config) -> Result<Self> {
        Ok(Self { file: ConfigFile::read(environment)?, config })
    }

    pub fn set(&mut self, project: &Project, key: &str, value: Value) -> Result<()> {
        self.file.set(&["projects", &self.name_of(project), key], value)
    }

    pub fn set_dir(&mut self, project: &Project, dir: &Path) -> Result<()> {
        self.set(project, "dir", self.as_written(dir)?.into())
    }

    pub fn remove(&mut self, project: &Project, key: &str) {
        self.file.remove(&["projects", &self.name_of(project), key]);
    }

    /// `folder` is a real path.
    pub fn add_folder(&mut self, project: &Project, folder: &Path) -> Result<()> {
        let mut paths = self.paths_of(project);
        if paths.iter().any(|path| real_path(path) == folder) {
            return Ok(());
        }
        paths.push(folder.to_owned());
        self.set_paths(project, &paths)
    }

    /// The table goes with its last folder.
    pub fn remove_folders(&mut self, project: &Project, folders: &[&Path]) -> Result<()> {
        let mut paths = self.paths_of(project);
        paths.retain(|path| !folders.contains(&real_path(path).as_path()));
        if paths.is_empty() {
            self.file.remove(&["projects", &self.name_of(project)]);
            return Ok(());
        }
        self.set_paths(project, &paths)
    }

    /// What the config would be once it is saved.
    pub fn preview(&self) -> Result<Config> {
        Ok(self.file.checked().context("not changed")?.config)
    }

    pub fn save(&self) -> Result<()> {
        self.file.checked().context("not changed")?.save().map(drop)
    }

    fn paths_of(&self, project: &Project) -> Vec<PathBuf> {
        self.config.projects.get(project).and_then(|table| table.paths.clone()).unwrap_or_default()
    }

    fn set_paths(&mut self, project: &Project, paths: &[PathBuf]) -> Result<()> {
        self.set(project, "paths", paths.iter().map(|path| self.as_written(path)).collect::<Result<_>>()?)
    }

    /// From `~` if it can, so that the config suits another machine too.
    fn as_written(&self, path: &Path) -> Result<String> {
        let home = &self.config.home;
        let below_home = path.strip_prefix(home).or_else(|_| path.strip_prefix(real_path(home)));
        let written = below_home.map_or_else(|_| path.to_owned(), |below| Path::new("~").join(below));
        let text = written.to_str().map(Into::into);
        text.with_context(|| format!("{} is not valid Unicode, so the config cannot name it", path.display()))
    }

    /// As the file spells it, if it has a table for `project`.
    fn name_of(&self, project: &Project) -> String {
        let tables = self.file.get(&["projects"]).and_then(Item::as_table_like);
        let mut names = tables.iter().flat_map(|tables| tables.iter()).map(|(name, _)| name);
        names.find(|name| Project::named(name).as_ref() == Some(project)).unwrap_or(project.name()).into()
    }
}
