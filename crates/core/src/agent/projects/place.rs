//! From a working folder to its project and its pad.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agent::repository::Repository;
use crate::config::{self, Config, Environment, ProjectSettings};
use crate::files::real_path::real_path;
use crate::text::markdown::projects::Project;

const NO_FOLDER: &str = "this host did not say which folder it works in, so the shared pad is used, although the config \
    keeps some projects apart from it. Start the host in the project's folder, or set DAILY_SCRATCHPAD_PROJECT";

const MAY_BE_APART: &str = "this repository is named like a private or off project, but is not among its folders, so the \
    shared pad is used. If it is that project, add it to `paths` with `scratchpad config edit`; if not, run `scratchpad project name NAME`";

/// What a folder means for the pad.
#[derive(Clone, Debug)]
pub struct Place {
    /// The settings of the pad that is used here.
    pub config: Config,
    /// It has one whether or not `by_project` is on.
    pub project: Option<(Project, Basis)>,
    pub repository: Option<Repository>,
    /// The tables of the config that hold here, the closest first.
    pub tables: Vec<Project>,
    /// Whether the config gives agents nothing here.
    pub is_off: bool,
    pub warning: Option<String>,
}

/// Why a folder belongs to its project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Basis {
    Variable,
    /// This entry of `paths`.
    Path(PathBuf),
    Repository,
}

impl Place {
    /// The place of the environment's working folder. Where no setting asks about projects, none is looked for.
    pub fn find(environment: &Environment) -> Result<Self> {
        let config = Config::load(environment)?;
        if config.by_project || !config.projects.is_empty() || config.context.handover || config.memory.transcripts {
            return Ok(Self::in_environment(config, environment));
        }
        Ok(Self { config, project: None, repository: None, tables: Vec::new(), is_off: false, warning: None })
    }

    /// `config` is as [`Config::load`] gave it.
    pub fn in_environment(config: Config, environment: &Environment) -> Self {
        let named = environment.variable(config::PROJECT).and_then(|name| Project::named(&name.to_string_lossy()));
        Self::of(config, named, environment.working_dir.as_deref())
    }

    /// `config` is as [`Config::load`] gave it, and `named` is what the variable names. The folder need not exist.
    pub fn of(config: Config, named: Option<Project>, folder: Option<&Path>) -> Self {
        let folder = folder.map(real_path);
        let (repository, mut warning) = match folder.as_deref().map(Repository::around) {
            Some(Ok(found)) => (found.filter(|repository| can_be_project(&config, repository)), None),
            Some(Err(error)) => (None, Some(format!("{error:#}; so this folder counts as outside any repository"))),
            None => (None, None),
        };
        if folder.is_none() && named.is_none() && config.projects.values().any(ProjectSettings::is_apart) {
            warning = Some(NO_FOLDER.into());
        }
        let of_repository = repository.as_ref().and_then(Repository::project);
        let folders: Vec<&Path> =
            folder.iter().chain(repository.iter().map(|found| &found.main)).map(PathBuf::as_path).collect();
        let by_path = path_matches(&config, &folders);

        let mut tables: Vec<Project> = by_path.iter().map(|(project, _)| project.clone()).collect();
        let has_no_paths = |project: &Project| config.projects.get(project).is_some_and(|table| table.paths.is_none());
        tables.extend(of_repository.clone().filter(has_no_paths));
        if let Some(source) = repository.as_ref().and_then(|repository| repository.cloned_from.as_deref())
            && !tables.iter().any(|table| config.projects[table].is_apart())
        {
            let holding = path_matches(&config, &[&real_path(source)]).into_iter().map(|(project, _)| project);
            tables.extend(holding.filter(|project| config.projects[project].is_apart()));
        }
        if let Some((project, repository)) = of_repository.as_ref().zip(repository.as_ref())
            && let Some(table) = config.projects.get(project).filter(|table| table.is_apart())
            && !tables.iter().any(|table| config.projects[table].is_apart())
        {
            match kinship(repository, table) {
                Kinship::Clone => tables.push(project.clone()),
                Kinship::Unknown if by_path.is_empty() => warning = Some(MAY_BE_APART.into()),
                Kinship::Unknown | Kinship::Namesake => {}
            }
        }
        if let Some(folder) = folder.as_deref().filter(|_| tables.is_empty() && repository.is_none()) {
            tables.extend(owner_of_pad_at(&config, folder));
        }
        tables.extend(named.clone().filter(|named| config.projects.contains_key(named) && !tables.contains(named)));

        let project = named.map(|project| (project, Basis::Variable));
        let project = project.or(by_path.into_iter().next().map(|(project, path)| (project, Basis::Path(path))));
        let project = project.or(of_repository.map(|project| (project, Basis::Repository)));

        let settings = || tables.iter().filter_map(|table| config.projects.get(table));
        let is_off = settings().any(|settings| settings.off);
        let own_pad = settings().find_map(|settings| settings.dir.as_deref()).map(|dir| config.of_own_pad(dir));
        Self { config: own_pad.unwrap_or(config), project, repository, tables, is_off, warning }
    }
}

/// How a repository stands to a project of its name, whose `paths` lie elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    /// Their origins differ.
    Namesake,
    /// It may have been moved or copied.
    Unknown,
    Clone,
}

fn kinship(repository: &Repository, table: &ProjectSettings) -> Kinship {
    let to_listed = |path: &PathBuf| {
        let listed = Repository::around(&real_path(path)).ok().flatten().and_then(|listed| listed.origin);
        match listed.zip(repository.origin.as_ref()) {
            Some((listed, own)) if listed.eq_ignore_ascii_case(own) => Kinship::Clone,
            Some(_) => Kinship::Namesake,
            None => Kinship::Unknown,
        }
    };
    table.paths.iter().flatten().map(to_listed).max().unwrap_or(Kinship::Unknown)
}

/// A sync script runs `merge` in the pad's own folder.
fn owner_of_pad_at(config: &Config, folder: &Path) -> Option<Project> {
    let holds_folder = |dir: PathBuf| folder.starts_with(&dir) && !real_path(&config.dir).starts_with(&dir);
    let mut owners =
        config.projects.iter().filter(|(_, table)| table.dir.as_deref().map(real_path).is_some_and(holds_folder));
    owners.next().map(|(project, _)| project.clone())
}

/// Dotfiles at HOME would make one project of everything, and the pad's own repository is there to sync it.
fn can_be_project(config: &Config, repository: &Repository) -> bool {
    let mut own_pads = config.projects.values().filter_map(|settings| settings.dir.as_deref());
    !real_path(&config.home).starts_with(&repository.main)
        && !real_path(&config.dir).starts_with(&repository.main)
        && !own_pads.any(|dir| real_path(dir) == repository.main)
}

/// The projects whose `paths` hold one of the `folders`, each with that path, the longest first.
fn path_matches(config: &Config, folders: &[&Path]) -> Vec<(Project, PathBuf)> {
    let mut matches = Vec::new();
    for (project, settings) in &config.projects {
        let paths = settings.paths.iter().flatten().map(|path| real_path(path));
        let holding = paths.filter(|path| folders.iter().any(|folder| folder.starts_with(path)));
        matches.extend(holding.max_by_key(|path| path.iter().count()).map(|path| (project.clone(), path)));
    }
    // Of two tables for one path, the plain one is there to give it another name.
    matches
        .sort_by_key(|(project, path)| (std::cmp::Reverse(path.iter().count()), config.projects[project].is_apart()));
    matches
}
