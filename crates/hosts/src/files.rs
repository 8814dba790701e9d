//! A host's own copy of the plugin or extension, in the user's data folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use scratchpad_core::files::disk;
use scratchpad_core::files::real_path::native;
use scratchpad_core::{Environment, Host};

/// A file of the repository, built into the binary so that `setup` needs no checkout.
macro_rules! embedded {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", $path))
    };
}
pub(super) use embedded;

pub fn folder_for(environment: &Environment, host: Host) -> Result<PathBuf> {
    Ok(environment.data_dir()?.join("hosts").join(host.name()))
}

/// Each file's path within the host's folder, and its text.
pub struct Files(pub Vec<(&'static str, String)>);

impl Files {
    pub fn are_in(&self, folder: &Path) -> bool {
        self.0.iter().all(|(path, text)| fs::read_to_string(folder.join(path)).is_ok_and(|found| found == *text))
    }

    /// Starts from an empty folder: a host would go on loading a file that an older version wrote.
    pub fn replace(&self, folder: &Path) -> Result<()> {
        remove(folder)?;
        for (path, text) in &self.0 {
            disk::write(&native(folder.join(path)), text.as_bytes())?;
        }
        Ok(())
    }
}

pub fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", folder.display()))
        }
        _ => Ok(()),
    }
}

/// Removes a host's folder, and the two above it unless they hold something else.
pub fn remove_with_empty_parents(folder: &Path) -> Result<()> {
    remove(folder)?;
    for parent in folder.ancestors().skip(1).take(2) {
        if fs::remove_dir(parent).is_err() {
            break;
        }
    }
    Ok(())
}
