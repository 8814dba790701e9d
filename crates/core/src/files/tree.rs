//! The one way to list a folder with its subfolders. [`disk::entries`] lists a single folder.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::disk;

#[derive(Default)]
pub struct Tree {
    /// Sorted. A link to a file counts as a file.
    pub files: Vec<PathBuf>,
    /// The folders that could not be listed, and why. They may hold more files.
    pub unreadable: Vec<(PathBuf, Error)>,
}

impl Tree {
    /// Leaves out the files and folders that `skip` picks. Links to folders are not followed, except `dir` itself.
    pub fn below(dir: &Path, skip: impl Fn(&Path) -> bool) -> Self {
        let mut tree = Self::default();
        let mut pending = vec![dir.to_owned()];
        while let Some(folder) = pending.pop() {
            let paths = match disk::entries(&folder) {
                Ok(paths) => paths,
                Err(error) => {
                    tree.unreadable.push((folder, error));
                    continue;
                }
            };
            for path in paths.into_iter().filter(|path| !skip(path)) {
                match disk::if_present(&path, path.symlink_metadata()) {
                    Ok(Some(metadata)) if metadata.is_dir() => pending.push(path),
                    Ok(Some(metadata)) if metadata.is_file() || path.is_file() => tree.files.push(path),
                    Ok(_) => {}
                    Err(error) => tree.unreadable.push((path, error)),
                }
            }
        }
        tree.files.sort();
        tree
    }

    /// Every file, or else the error of a folder that could not be listed.
    pub fn all_files(self) -> Result<Vec<PathBuf>> {
        match self.unreadable.into_iter().next() {
            Some((_, error)) => Err(error),
            None => Ok(self.files),
        }
    }
}
