//! Files that are named after a day and are not its own, such as `2026-05-04 (1).md` or `2026-05-04-importer.md`.
//!
//! One may be a sync tool's copy or a note of its own. So they are searched and named, and merged only when a person says so.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder::Pad;
use super::naming::{self, Listing};
use crate::calendar::day::Day;
use crate::failure::missing;
use crate::files::real_path::real_path;

/// Those that have something to show. With `only_under`, even the name of any other is private.
pub fn shown(pad: &Pad, listing: &Listing) -> Vec<(Day, PathBuf)> {
    listing.side_files.iter().filter(|(day, path)| is_shown(pad, *day, path)).cloned().collect()
}

/// The [`shown`] ones of these days.
pub fn of_days(pad: &Pad, days: &RangeInclusive<Day>) -> Result<Vec<PathBuf>> {
    let all = naming::scan(&pad.config.filename, &pad.config.dir, usize::MAX)?.side_files;
    let wanted = all.into_iter().filter(|(day, path)| days.contains(day) && is_shown(pad, *day, path));
    Ok(wanted.map(|(_, path)| path).collect())
}

/// Its path inside the pad folder.
pub fn name(pad: &Pad, path: &Path) -> String {
    path.strip_prefix(&pad.config.dir).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The files that a person named, each by its path from `working_dir` or by its [`name`], with their days.
pub fn to_merge(pad: &Pad, working_dir: Option<&Path>, named: &[PathBuf]) -> Result<Vec<(Day, PathBuf)>> {
    if named.is_empty() {
        return Ok(Vec::new());
    }
    let Listing { side_files, conflict_copies, .. } = pad.list()?;
    let find = |given: &PathBuf| {
        let folders = working_dir.into_iter().chain([&*pad.config.dir]);
        let meant: Vec<PathBuf> = folders.map(|dir| real_path(&dir.join(given))).collect();
        let found =
            side_files.iter().chain(&conflict_copies).find(|(_, path)| meant.contains(&real_path(path))).cloned();
        let (day, path) = found.ok_or_else(|| {
            missing!("{} is not a file that is named after a day; `scratchpad doctor` lists those", given.display())
        })?;
        ensure!(is_shown(pad, day, &path), missing!("{} has no `only_under` section to merge", given.display()));
        Ok((day, path))
    };
    named.iter().map(find).collect()
}

fn is_shown(pad: &Pad, day: Day, path: &Path) -> bool {
    let has_our_section = || pad.page_at(day, path.to_owned()).is_ok_and(|page| !page.text().is_empty());
    !path.is_dir() && (pad.config.only_under.is_none() || has_our_section())
}
