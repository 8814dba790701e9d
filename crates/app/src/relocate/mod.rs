//! Taking a project's notes along: to a pad of its own, or to a new name.

mod days;
mod moved;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use scratchpad_core::{Config, Pad, Project, refused};

pub use self::moved::Moved;
use crate::forget::erase_caches;

/// Moves all that `shared` has of `project` to `own`. Running it again finishes what a kill or an error left.
pub fn to_own_pad(shared: &Pad, own: &Pad, project: &Project) -> Result<Moved> {
    let mut moved = Moved::to_pad(own);
    for (day, path) in days::files(shared)? {
        if days::move_file(shared, own, project, day, &path)? {
            moved.days.insert(day);
        }
    }
    erase_caches(shared)?;
    Ok(moved)
}

/// Files all that `pad` has of `old` under `new`. Running it again finishes what a kill or an error left.
pub fn rename(pad: &Pad, old: &Project, new: &Project) -> Result<Moved> {
    let mut moved = Moved::to_name(new);
    for (day, path) in days::files(pad)? {
        if days::rename_in_file(pad, old, new, day, &path)? {
            moved.days.insert(day);
        }
    }
    Ok(moved)
}

/// `~/scratchpad-NAME`, for a project whose table has no `dir`.
pub fn default_dir(config: &Config, project: &Project) -> Result<PathBuf> {
    let name = project.name().replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-");
    let dir = config.home.join(format!("scratchpad-{name}"));
    ensure!(
        !config.projects.values().any(|table| table.dir.as_ref() == Some(&dir)),
        refused!("{} is another project's pad; choose a folder with --dir", dir.display())
    );
    Ok(dir)
}
