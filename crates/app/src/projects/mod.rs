//! Changing what the config says about the working folder's project, and finding another project's folder.

mod apart;
mod naming;
mod tables;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use scratchpad_core::agent::projects::{Doubt, lookup};
use scratchpad_core::files::real_path::real_path;
use scratchpad_core::{Caller, Config, Environment, Host, Pad, Place, Project, refused};

pub use self::apart::LeftBehind;
use self::tables::Tables;

/// The config file, and what it means for the working folder.
pub struct Here<'a> {
    environment: &'a Environment,
    /// As it was loaded, and so of the shared pad.
    pub config: Config,
    pub place: Place,
}

impl<'a> Here<'a> {
    pub fn find(environment: &'a Environment) -> Result<Self> {
        let config = Config::load(environment)?;
        let place = Place::in_environment(config.clone(), environment);
        // A newer format is refused before anything is changed.
        Pad::open_even_if_gone(place.config.clone())?;
        Ok(Self { environment, config, place })
    }

    /// The working folder's place in the main checkout, or the folder that is in doubt here.
    fn folder(&self) -> Result<PathBuf> {
        let folder = match &self.place.doubt {
            Some(Doubt::Lookalike { folder, .. } | Doubt::Marked { folder, .. }) => folder,
            _ => self.environment.working_dir.as_ref().context("cannot tell which folder this is")?,
        };
        let folder = lookup::in_main_checkout(&self.config, folder);
        ensure!(
            !real_path(&self.config.home).starts_with(&folder),
            refused!("{} would include all your projects; run this in the project's own folder", folder.display())
        );
        Ok(folder)
    }

    fn is_top_of_repository(&self, folder: &Path) -> bool {
        self.place.repository.as_ref().is_some_and(|repository| repository.main == folder)
    }

    fn tables(&self) -> Result<Tables<'_>> {
        Tables::read(self.environment, &self.config)
    }

    fn saved(&self, tables: &Tables) -> Result<Self> {
        tables.save()?;
        Self::find(self.environment)
    }

    fn shared_pad(&self) -> Result<Pad> {
        Pad::open(self.config.clone())
    }
}

/// An agent of `project` that uses `pad`, in the folder where one works on this machine: this one, one that the config
/// names, or a repository that was met. `None` if no such folder is known.
pub fn agent_in(environment: &Environment, pad: &Pad, project: &Project, host: Host) -> Result<Option<Caller>> {
    let config = Config::load(environment)?;
    let named = config.projects.get(project).and_then(|table| table.paths.clone()).unwrap_or_default();
    let folders = environment.working_dir.iter().cloned().chain(named).chain(lookup::known_repositories(&config));
    for folder in folders.filter(|folder| folder.is_dir()) {
        let place = Place::of(config.clone(), None, Some(&folder));
        if place.config.dir == pad.config.dir && place.project.as_ref().is_some_and(|(own, _)| own == project) {
            let (_, caller) = place.open(environment, Some(host))?;
            return Ok(Some(Caller { folder: Some(folder), ..caller }));
        }
    }
    Ok(None)
}
