//! The config file, as the `project` commands see it from the working folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use scratchpad_core::agent::projects::{Doubt, lookup};
use scratchpad_core::files::real_path::real_path;
use scratchpad_core::{Config, Environment, Pad, Place, refused};

use super::tables::Tables;

/// The config file, and what it means for the working folder.
pub struct Here<'a> {
    pub(super) environment: &'a Environment,
    /// As it was loaded, and so of the shared pad.
    pub config: Config,
    pub place: Place,
}

impl<'a> Here<'a> {
    pub fn find(environment: &'a Environment) -> Result<Self> {
        let config = Config::load(environment)?;
        let place = Place::in_environment(config.clone(), environment).for_typed_command();
        // A newer format is refused before anything is changed.
        Pad::open_even_if_gone(place.config.clone())?;
        Ok(Self { environment, config, place })
    }

    /// The working folder's place in the main checkout, or the folder that is in doubt here.
    pub(super) fn folder(&self) -> Result<PathBuf> {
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

    pub(super) fn is_top_of_repository(&self, folder: &Path) -> bool {
        self.place.repository.as_ref().is_some_and(|repository| repository.main == folder)
    }

    pub(super) fn tables(&self) -> Result<Tables<'_>> {
        Tables::read(self.environment, &self.config)
    }

    pub(super) fn saved(&self, tables: &Tables) -> Result<Self> {
        tables.save()?;
        Self::find(self.environment)
    }

    pub(super) fn shared_pad(&self) -> Result<Pad> {
        Pad::open(self.config.clone())
    }
}
