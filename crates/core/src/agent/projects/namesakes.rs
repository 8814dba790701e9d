//! Noticing that two repositories have one name, and so one section in each day.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::place::{Basis, Place};
use crate::config::Config;
use crate::files::{disk, json_file};
use crate::text::markdown::projects::Project;

/// A repository that this machine has worked in, kept in the state folder.
#[derive(Serialize, Deserialize)]
struct Met {
    main: PathBuf,
}

fn dir(config: &Config) -> PathBuf {
    config.state_dir.join("repositories")
}

/// Notes the place's repository, if it gives the project its name. After the first time that costs one look-up.
/// Nothing depends on it, so a failure is none.
pub fn remember(place: &Place) {
    let (Some((_, Basis::Repository)), Some(repository)) = (&place.project, &place.repository) else { return };
    let path = dir(&place.config)
        .join(format!("{:016x}.json", xxh3_64(&crate::files::real_path::key_bytes(&repository.main))));
    if place.config.by_project && !place.is_off && !place.config.is_own_pad && !path.exists() {
        let _ = json_file::write(&path, &Met { main: repository.main.clone() });
    }
}

/// The folders of the repositories that were noted.
pub fn remembered(config: &Config) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let met = disk::entries(&dir(config))?.into_iter().filter_map(|path| json_file::read::<Met>(&path, "").ok()?);
    Ok(met.map(|met| met.main))
}

/// Each name that different repositories share, with their folders: of those that were remembered, and the one `here`.
/// Clones of one origin are the same repository. `config` is as [`Config::load`] gave it.
pub fn find(config: &Config, here: &Place) -> Result<Vec<(Project, Vec<PathBuf>)>> {
    let places = remembered(config)?.map(|main| Place::of(config.clone(), None, Some(&main))).chain([here.clone()]);
    let mut named: BTreeMap<Project, BTreeMap<PathBuf, Option<String>>> = BTreeMap::new();
    for place in places {
        if let (Some((project, Basis::Repository)), Some(repository)) = (place.project, place.repository) {
            named
                .entry(project)
                .or_default()
                .insert(repository.main, repository.origin.map(|origin| origin.to_lowercase()));
        }
    }
    named.retain(|_, folders| {
        let origins: BTreeSet<&Option<String>> = folders.values().collect();
        folders.len() > 1 && (origins.len() > 1 || origins.contains(&None))
    });
    Ok(named.into_iter().map(|(project, folders)| (project, folders.into_keys().collect())).collect())
}

pub fn warning(project: &Project, folders: &[PathBuf]) -> String {
    let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
    format!(
        "the repositories {} share the name {project}, and so their notes; `scratchpad project name NAME` in one tells them apart",
        folders.join(" and ")
    )
}
