//! A project's sections in the days, their conflict copies and their side files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::pad::side_files;
use scratchpad_core::text::markdown::relocation;
use scratchpad_core::{Day, Pad, Project};

pub fn files(pad: &Pad) -> Result<Vec<(Day, PathBuf)>> {
    let listing = pad.list()?;
    let side_files = side_files::shown(pad, &listing);
    Ok(listing.days.iter().map(|&day| (day, pad.path(day))).chain(listing.conflict_copies).chain(side_files).collect())
}

/// Gives whether the file had anything of the project.
pub fn move_file(shared: &Pad, own: &Pad, project: &Project, day: Day, path: &Path) -> Result<bool> {
    let read = || shared.page_at(day, path.into());
    if !relocation::projects_in(read()?.text()).contains(project) {
        return Ok(false);
    }
    let (shared_lock, own_lock) = (shared.lock()?, own.lock()?);
    shared.change_locked(&shared_lock, read, None, |page| {
        let sections = relocation::only(page.text(), project);
        own.change_locked(
            &own_lock,
            || own.page(day),
            None,
            |own| relocation::joined(own.text(), &sections, project, own.level()),
        )?;
        Ok(relocation::without(page.text(), project))
    })?;
    Ok(true)
}

/// Gives whether the file had anything of `old`.
pub fn rename_in_file(pad: &Pad, old: &Project, new: &Project, day: Day, path: &Path) -> Result<bool> {
    let read = || pad.page_at(day, path.into());
    if !relocation::projects_in(read()?.text()).contains(old) {
        return Ok(false);
    }
    pad.change_locked(&pad.lock()?, read, None, |page| relocation::renamed(page.text(), old, new, page.level()))?;
    Ok(true)
}
