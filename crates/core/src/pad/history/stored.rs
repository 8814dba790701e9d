//! History's files as they are stored, whatever the settings are now.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::entry::Entry;
use super::log::{self, Log};
use super::released;
use crate::calendar::day::Day;
use crate::files::disk;

/// A file that holds texts of one day.
#[derive(Clone, Debug)]
pub struct StoredFile {
    pub day: Day,
    pub path: PathBuf,
}

pub fn log_path(folder: &Path, day: Day) -> PathBuf {
    folder.join(format!("{day}.{}", log::EXTENSION))
}

/// All in one pad's history folder.
pub fn files(folder: &Path) -> Result<Vec<StoredFile>> {
    let day_in = |path: &Path| Day::from_iso(path.file_stem()?.to_str()?);
    let entries = disk::entries(folder)?;
    let mut files = Vec::new();
    for view in released::views(&entries) {
        for dir in disk::entries(view)? {
            let Some(day) = day_in(&dir) else { continue };
            files.extend(released::files(&dir)?.into_iter().map(|path| StoredFile { day, path }));
        }
    }
    files.extend(entries.into_iter().filter_map(|path| Some(StoredFile { day: day_in(&path)?, path })));
    Ok(files)
}

/// Removes what killed writes left in one pad's history folder, and the hashes beside the days that are `wanted`.
pub fn remove_side_files(folder: &Path, is_wanted: impl Fn(Day) -> bool) -> Result<()> {
    let entries = disk::entries(folder)?;
    entries.iter().filter(|path| disk::is_staged(path)).try_for_each(|path| disk::remove(path))?;
    for view in released::views(&entries) {
        for dir in disk::entries(view)? {
            if dir.file_name().and_then(|name| Day::from_iso(name.to_str()?)).is_some_and(&is_wanted) {
                released::remove_side_files(&dir)?;
            }
        }
    }
    Ok(())
}

impl StoredFile {
    fn is_log(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == log::EXTENSION)
    }

    /// Without reading the versions.
    pub(super) fn has_version(&self, id: &str) -> bool {
        if self.is_log() {
            return fs::read(&self.path).is_ok_and(|log| String::from_utf8_lossy(&log).contains(&Entry::opening(id)));
        }
        self.path.file_stem().and_then(|stem| stem.to_str()?.split_once('-')).is_some_and(|(_, name)| name == id)
    }

    /// Gives `visit` the texts of each version. What cannot be read of a log counts as one more.
    pub fn visit(&self, mut visit: impl FnMut(Vec<&str>)) -> Result<()> {
        if !self.is_log() {
            visit(released::read(&self.path)?.texts_mut().map(|text| text.as_str()).collect());
            return Ok(());
        }
        let log = Log::read(&self.path, self.day)?;
        for (_, mut version) in log.oldest_first() {
            visit(version.texts_mut().map(|text| text.as_str()).collect());
        }
        visit(vec![&log.unreadable_text()]);
        Ok(())
    }

    /// Gives each text what `rewrite` makes of it, and counts the versions that changed. One that then changes nothing
    /// goes. So do a log's damaged lines, since nobody can tell what they hold. Call with the pad's lock held.
    pub fn rewrite(&self, mut rewrite: impl FnMut(&str) -> String) -> Result<usize> {
        if !self.is_log() {
            return Ok(released::rewrite(&self.path, rewrite)?.into());
        }
        // Most versions start with the text that the one before ended with.
        let mut last = (String::new(), rewrite(""));
        let mut rewrite = |text: &str| {
            if last.0 != text {
                last = (text.into(), rewrite(text));
            }
            last.1.clone()
        };
        let log = Log::read(&self.path, self.day)?;
        let changed: usize =
            log.oldest_first().map(|(_, mut version)| usize::from(version.rewrite(&mut rewrite))).sum();
        if changed > 0 || !log.unreadable_text().is_empty() {
            log.write(log.oldest_first().filter_map(|(view, mut version)| {
                let is_emptied = version.rewrite(&mut rewrite) && version.is_empty();
                if is_emptied { None } else { Some((view, version)) }
            }))?;
        }
        Ok(changed)
    }
}
