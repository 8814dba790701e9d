//! History as versions up to 0.2 stored it: `VIEW/DATE/ORDER-VERSION.json`, each with two whole texts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::version::Version;
use super::view::View;
use crate::calendar::day::Day;
use crate::files::{disk, json_file};
use crate::outline::Outline;
use crate::pad::folder::Pad;

const LANDED: &str = "json";
/// Of a version whose change is not known to have landed.
const PENDING: &str = "pending";
const DEFAULT_FILENAME: &str = "%Y-%m-%d.md";

/// The `VIEW` folders among a history folder's `entries`.
pub fn views(entries: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    let is_key = |name: &str| name.len() == 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    entries.iter().filter(move |path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_key))
}

/// The day's folder in each view that has one.
pub fn dirs(folder: &Path, day: Day) -> Result<Vec<PathBuf>> {
    let mut dirs: Vec<PathBuf> = views(&disk::entries(folder)?).map(|view| view.join(day.to_string())).collect();
    dirs.retain(|dir| !matches!(dir.try_exists(), Ok(false)));
    Ok(dirs)
}

/// The versions in one of [`dirs`], oldest first.
pub fn files(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = disk::entries(dir)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == LANDED || extension == PENDING));
    Ok(files)
}

pub fn read(file: &Path) -> Result<Version> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(file)?)?);
    read().with_context(|| format!("cannot read the history file {}", file.display()))
}

/// The day's versions that landed.
pub fn newest_first(pad: &Pad, folder: &Path, day: Day) -> Result<Vec<Result<(View, Version)>>> {
    let mut by_view = Vec::new();
    for dir in dirs(folder, day)? {
        let view = view_of(pad, day, &dir);
        let mut versions = Vec::new();
        for file in files(&dir)?.into_iter().rev() {
            match read(&file) {
                Ok(version) if is_pending(&file) && version.never_landed(pad) => {}
                version => versions.push(version.map(|version| (view.clone(), version))),
            }
        }
        by_view.push(versions);
    }
    by_view.sort_by_key(|versions| versions.iter().flatten().next().map(|(_, version)| version.time));
    Ok(by_view.into_iter().rev().flatten().collect())
}

/// A view's name is a hash of its settings, so the likely ones are tried. An unknown one is taken for whole files, of
/// which the least is shown.
fn view_of(pad: &Pad, day: Day, dir: &Path) -> View {
    let file = pad.page(day).map(|page| page.file).unwrap_or_default();
    let outline = Outline::parse(file.text());
    let headings = outline.headings().iter().map(|heading| outline.title(heading).to_owned());
    for heading in View::of(pad).title().map(|title| title.text).into_iter().chain(headings) {
        for filename in [pad.config.filename.pattern(), DEFAULT_FILENAME] {
            let key = xxh3_64(format!("{filename}\n{}", heading.to_lowercase()).as_bytes());
            if dir.parent().is_some_and(|view| view.ends_with(format!("{key:016x}"))) {
                return View { filename: filename.into(), only_under: Some(heading) };
            }
        }
    }
    View::default()
}

/// Decides about what a killed change left, while the day can still tell.
pub fn settle(pad: &Pad, folder: &Path, day: Day) -> Result<()> {
    for dir in dirs(folder, day)? {
        for file in files(&dir)?.into_iter().filter(|file| is_pending(file)) {
            if read(&file).is_ok_and(|version| version.never_landed(pad)) {
                disk::remove(&file)?;
            } else {
                fs::rename(&file, file.with_extension(LANDED))?;
            }
        }
    }
    Ok(())
}

/// Gives whether the version changed.
pub fn rewrite(file: &Path, rewrite: impl FnMut(&str) -> String) -> Result<bool> {
    let mut version = read(file)?;
    if !version.rewrite(rewrite) {
        return Ok(false);
    }
    if version.is_empty() {
        disk::remove(file)?
    } else {
        json_file::write(file, &version)?
    }
    Ok(true)
}

/// Removes all but the versions: the files of killed writes, and lists of appended lines, whose hashes could confirm a guess.
pub fn remove_side_files(dir: &Path) -> Result<()> {
    let versions = files(dir)?;
    disk::entries(dir)?.iter().filter(|file| !versions.contains(file)).try_for_each(|file| disk::remove(file))
}

fn is_pending(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == PENDING)
}
