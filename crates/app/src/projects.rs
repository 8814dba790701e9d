//! Changing what the config says about the working folder's project, and finding another project's folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use scratchpad_core::agent::projects::namesakes;
use scratchpad_core::config::edit::{ConfigFile, Item, Value};
use scratchpad_core::files::real_path::real_path;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::episode;
use scratchpad_core::formats::memory_files::Area;
use scratchpad_core::pad::known;
use scratchpad_core::{Caller, Config, Environment, Host, Pad, Place, Project, Scope, refused, wrong_call};

use crate::relocate::{self, Moved};

/// The config file, and what it means for the working folder.
pub struct Here<'a> {
    environment: &'a Environment,
    /// As it was loaded, and so of the shared pad.
    pub config: Config,
    pub place: Place,
}

/// What the shared pad still has of a project that is now off.
pub struct LeftBehind {
    pub days: usize,
    pub conversations: usize,
}

impl<'a> Here<'a> {
    pub fn find(environment: &'a Environment) -> Result<Self> {
        let config = Config::load(environment)?;
        let place = Place::in_environment(config.clone(), environment);
        // A newer format is refused before anything is changed.
        Pad::open_even_if_gone(place.config.clone())?;
        Ok(Self { environment, config, place })
    }

    /// Gives this folder's project another name. Days keep the headings that they have.
    pub fn name(&self, name: &str) -> Result<Self> {
        let Some(Scope::Project(project)) = Scope::parse(name) else {
            bail!(wrong_call!("a project needs a name, and \"all\", \"none\" and \"general\" are taken"));
        };
        let (folder, mut file) = (self.folder()?, ConfigFile::read(self.environment)?);
        ensure!(
            self.config.projects.get(&project).is_none_or(|table| table.paths.is_some() || !table.is_apart()),
            refused!(
                "that project's table has no `paths`, and one path would leave out its other repositories; list them all with `scratchpad config edit`"
            )
        );
        for (other, table) in
            self.config.projects.iter().filter(|(other, table)| **other != project && !table.is_apart())
        {
            let name = table_name(&file, other);
            let Some(paths) = table.paths.as_ref().filter(|paths| paths.iter().any(|path| real_path(path) == folder))
            else {
                continue;
            };
            let kept: Vec<PathBuf> = paths.iter().filter(|path| real_path(path) != folder).cloned().collect();
            if kept.is_empty() {
                file.remove(&["projects", &name])
            } else {
                file.set(&["projects", &name, "paths"], self.path_list(&kept)?)?
            }
        }
        self.add_folder(&mut file, &project, &folder)?;
        self.saved(&file)
    }

    /// Gives this folder's project a pad of its own, and moves its notes there.
    pub fn make_private(&self, dir: Option<&Path>) -> Result<(Self, Moved)> {
        let (project, mut file) = self.with_own_table()?;
        let name = table_name(&file, &project);
        let dir = match (dir, self.config.projects.get(&project).and_then(|table| table.dir.clone())) {
            (Some(dir), _) => self.environment.absolute(dir)?,
            (None, Some(dir)) => dir,
            (None, None) => relocate::default_dir(&self.config, &project)?,
        };
        file.set(&["projects", &name, "dir"], self.as_written(&dir)?.into())?;
        file.remove(&["projects", &name, "off"]);
        // The config first, so that agents write to the new pad while the old lines move.
        let private = self.saved(&file)?;
        let shared = Pad::open_even_if_gone(private.config.clone())?;
        let own = Pad::open_even_if_gone(private.config.of_own_pad(&dir))?;
        let moved = relocate::to_own_pad(&shared, &own, &project)?;
        Ok((private, moved))
    }

    pub fn turn_off(&self) -> Result<(Self, LeftBehind)> {
        let (project, mut file) = self.with_own_table()?;
        file.set(&["projects", &table_name(&file, &project), "off"], true.into())?;
        let left_behind = self.left_behind(&project)?;
        Ok((self.saved(&file)?, left_behind))
    }

    /// Takes `dir` and `off` from every table that holds here. Also gives those tables.
    pub fn make_shared(&self) -> Result<(Self, Vec<Project>)> {
        let mut file = ConfigFile::read(self.environment)?;
        let mut tables = self.place.tables.clone();
        tables.retain(|table| self.config.projects.get(table).is_some_and(|table| table.is_apart()));
        for table in &tables {
            let name = table_name(&file, table);
            ["dir", "model", "off"].iter().for_each(|key| file.remove(&["projects", &name, key]));
        }
        Ok((self.saved(&file)?, tables))
    }

    /// The folder that `paths` is to name: the main repository's, or else this one.
    fn folder(&self) -> Result<PathBuf> {
        let working_dir = self.environment.working_dir.as_deref().map(real_path);
        let folder = self.place.repository.as_ref().map(|repository| repository.main.clone()).or(working_dir);
        let folder = folder.context("cannot tell which folder this is")?;
        ensure!(
            !real_path(&self.config.home).starts_with(&folder),
            refused!("{} would include all your projects; run this in the project's own folder", folder.display())
        );
        Ok(folder)
    }

    /// This folder's project, and the config with a table of that name whose `paths` hold here.
    fn with_own_table(&self) -> Result<(Project, ConfigFile<'a>)> {
        let folder = self.folder()?;
        let by_folder = || Project::named(&folder.file_name()?.to_string_lossy());
        // After `project name`, the table with its pad still has the old name.
        let is_its_table = |name: &&Project| {
            let table = &self.config.projects[*name];
            table.is_apart() && table.paths.iter().flatten().any(|path| real_path(path) == folder)
        };
        let named = self.place.project.as_ref().map(|(project, _)| project);
        let project = self.place.tables.iter().find(is_its_table).or(named).cloned();
        let project = project.or_else(by_folder).context("this folder has no name")?;
        ensure!(
            self.place.tables.contains(&project) || !self.config.projects.contains_key(&project),
            refused!(
                "other folders have the name {project} in the config. Give this one its own first, with `scratchpad project name NAME`, or add it to their `paths` with `scratchpad config edit`"
            )
        );
        let mut file = ConfigFile::read(self.environment)?;
        self.add_folder(&mut file, &project, &folder)?;
        Ok((project, file))
    }

    fn add_folder(&self, file: &mut ConfigFile, project: &Project, folder: &Path) -> Result<()> {
        let mut paths = self.config.projects.get(project).and_then(|table| table.paths.clone()).unwrap_or_default();
        let working_dir = self.environment.working_dir.as_deref().map(real_path).unwrap_or_default();
        if paths
            .iter()
            .map(|path| real_path(path))
            .any(|path| folder.starts_with(&path) || working_dir.starts_with(&path))
        {
            return Ok(());
        }
        paths.push(folder.to_owned());
        file.set(&["projects", &table_name(file, project), "paths"], self.path_list(&paths)?)
    }

    fn left_behind(&self, project: &Project) -> Result<LeftBehind> {
        let shared = Pad::open_even_if_gone(self.config.clone())?;
        let days =
            known::all(&shared)?.into_iter().find(|known| known.project == *project).map_or(0, |known| known.days);
        // An episode names the folder where the project was not known.
        let folder = Project::named(&self.folder()?.file_name().unwrap_or_default().to_string_lossy());
        let mut conversations = HashSet::new();
        for file in Area::Episodes.current_files(&shared)? {
            let text = TextFile::read(&file.path)?.unwrap_or_default();
            let headings = episode::messages(text.text()).into_iter().map(|message| message.heading);
            let own = headings.filter(|heading| {
                heading.project.is_some() && (heading.project.as_ref() == Some(project) || heading.project == folder)
            });
            // Without an id, all of a day's messages count as one conversation.
            conversations.extend(own.map(|heading| heading.conversation.map(|id| id.0).ok_or(file.path.clone())));
        }
        Ok(LeftBehind { days, conversations: conversations.len() })
    }

    fn path_list(&self, paths: &[PathBuf]) -> Result<Value> {
        paths.iter().map(|path| self.as_written(path)).collect()
    }

    /// From `~` if it can, so that the config suits another machine too.
    fn as_written(&self, path: &Path) -> Result<String> {
        let below_home =
            path.strip_prefix(&self.config.home).or_else(|_| path.strip_prefix(real_path(&self.config.home)));
        let written = below_home.map_or_else(|_| path.to_owned(), |below| Path::new("~").join(below));
        written
            .to_str()
            .map(Into::into)
            .with_context(|| format!("{} is not valid Unicode, so the config cannot name it", path.display()))
    }

    fn saved(&self, file: &ConfigFile) -> Result<Self> {
        file.checked().context("not changed")?.save()?;
        Self::find(self.environment)
    }
}

/// An agent of `project` that uses `pad`, in the folder where one works on this machine: this one, one that the config
/// names, or a repository that was met. `None` if no such folder is known.
pub fn agent_in(environment: &Environment, pad: &Pad, project: &Project, host: Host) -> Result<Option<Caller>> {
    let config = Config::load(environment)?;
    let named = config.projects.get(project).and_then(|table| table.paths.clone()).unwrap_or_default();
    let folders = environment.working_dir.iter().cloned().chain(named).chain(namesakes::remembered(&config)?);
    for folder in folders.filter(|folder| folder.is_dir()) {
        let place = Place::of(config.clone(), None, Some(&folder));
        if place.config.dir == pad.config.dir && place.project.as_ref().is_some_and(|(own, _)| own == project) {
            let (_, caller) = place.open(environment, Some(host))?;
            return Ok(Some(Caller { folder: Some(folder), ..caller }));
        }
    }
    Ok(None)
}

/// As the file spells it, if it has a table for `project`.
fn table_name(file: &ConfigFile, project: &Project) -> String {
    let tables = file.get(&["projects"]).and_then(Item::as_table_like);
    let mut names = tables.iter().flat_map(|tables| tables.iter()).map(|(name, _)| name);
    names.find(|name| Project::named(name).as_ref() == Some(project)).unwrap_or(project.name()).into()
}
