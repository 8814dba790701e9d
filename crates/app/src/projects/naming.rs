//! `project name`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use scratchpad_core::agent::projects::{Basis, lookup, recording};
use scratchpad_core::{Pad, Project, Scope, refused, wrong_call};

use super::here::Here;
use crate::relocate::{self, Moved};

impl Here<'_> {
    /// Names this folder. If it was a whole project, its notes go along.
    pub fn name(&self, name: &str) -> Result<(Self, Option<Moved>)> {
        let Some(Scope::Project(new)) = Scope::parse(name) else {
            bail!(wrong_call!("a project needs a name, and \"all\", \"none\" and \"general\" are taken"));
        };
        // The folder's agents would get that project's notes.
        ensure!(
            !self.config.is_private_or_off(&new) || self.place.tables.contains(&new),
            refused!(
                "a private or off project has that name; choose another. To make this folder a part of it, add it to \
                 that project's `paths` with `scratchpad config edit`"
            )
        );
        let here = self.folder()?;
        if self.is_top_of_repository(&here) && self.place.tables.is_empty() {
            recording::part_from_old_origin(&self.config, &here);
        }
        let listing = lookup::tables_listing(&self.config, &here);
        // In a clone, the name is for the repository that the config lists already.
        let folder = listing.iter().map(|(_, path)| path).find(|path| path.exists() && self.is_listed_as(path));
        let folder = folder.unwrap_or(&here);

        let mut tables = self.tables()?;
        for (project, _) in
            self.config.projects.iter().filter(|(project, table)| **project != new && !table.is_private_or_off())
        {
            let own = listing.iter().filter(|(table, _)| table == project);
            let paths: Vec<&Path> = own.map(|(_, path)| path.as_path()).collect();
            if !paths.is_empty() {
                tables.remove_folders(project, &paths)?;
            }
        }
        tables.add_folder(&new, folder)?;

        // The notes first: after a kill the folder still has its old name, and the same command finishes the job.
        let old = self.whole_project(&here, &listing).filter(|old| **old != new);
        let pad = Pad::open(self.place.config.clone())?;
        let moved = old.map(|old| relocate::rename(&pad, old, &new)).transpose()?;
        let named = self.saved(&tables)?;
        recording::accept_folder(&named.config, &new, folder);
        if let Some(old) = old {
            // What an agent wrote meanwhile.
            relocate::rename(&pad, old, &new)?;
        }
        let named = Self::find(self.environment)?;
        if !named.place.config.is_own_pad && !named.place.is_off && self.is_top_of_repository(&here) {
            recording::name_repository(&named.shared_pad()?, &here, &new)?;
        }
        Ok((named, moved))
    }

    /// Whether it is by this entry of `paths` that the folder has its project.
    fn is_listed_as(&self, path: &Path) -> bool {
        matches!(&self.place.project, Some((_, Basis::Path(own))) if own == path)
    }

    /// The project here, if `folder` is all of it. `listing` are the tables that list that folder.
    fn whole_project(&self, folder: &Path, listing: &[(Project, PathBuf)]) -> Option<&Project> {
        let (project, basis) = self.place.project.as_ref()?;
        let is_whole = match basis {
            Basis::Variable => false,
            Basis::Folder => true,
            Basis::Repository => self.is_top_of_repository(folder),
            Basis::Path(_) => {
                let paths = self.config.projects[project].paths.as_ref().map_or(0, Vec::len);
                listing.iter().filter(|(table, _)| table == project).count() == paths
            }
        };
        (is_whole && !lookup::is_also_anothers_name(&self.config, folder, project)).then_some(project)
    }
}
