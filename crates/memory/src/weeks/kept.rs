//! Models' summaries whose day was emptied or changed, kept on this machine in case that text returns.
//! Each is a week file of one entry, so that `forget` treats it as it does any week.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::config::RollupDir;
use scratchpad_core::files::disk;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::week_file::entry::Entry;
use scratchpad_core::formats::week_file::file::WeekFile;
use scratchpad_core::formats::week_file::summary::Summary;
use scratchpad_core::{Day, Pad, Week};

use crate::source::Source;

fn path(pad: &Pad, day: Day, words: u64) -> PathBuf {
    pad.rollup_dir().kept_summaries().join(format!("{day}.{words:016x}.md"))
}

/// Keeps `old` if a model wrote it, and `new`, which takes its place, is not of the same words.
pub fn keep_displaced(pad: &Pad, old: &Entry, new: Option<&Entry>) -> Result<()> {
    let Some(record) = old.intact() else { return Ok(()) };
    if !old.is_by_model() || new.and_then(Entry::intact).is_some_and(|new| new.unticked == record.unticked) {
        return Ok(());
    }
    let mut file = WeekFile::new(Week::of(old.day));
    file.entries.insert(old.day, old.clone());
    disk::write(&pad.rollup_dir().owner(), pad.config.dir.canonicalize()?.as_os_str().as_encoded_bytes())?;
    disk::write(&path(pad, old.day, record.unticked), file.to_string().as_bytes())
}

/// The kept summary of these very words, ticks aside.
pub fn summary_of(pad: &Pad, source: &Source) -> Result<Option<Entry>> {
    let mut files = source.stored_hashes_without_ticks().map(|hash| TextFile::read(&path(pad, source.day, hash)));
    let Some(text) = files.find_map(Result::transpose).transpose()? else { return Ok(None) };
    let entry =
        WeekFile::parse(Week::of(source.day), text.text()).and_then(|mut file| file.entries.remove(&source.day));
    Ok(entry.filter(|entry| entry.is_by_model() && !Summary::parse(&entry.body).lines.is_empty()))
}

/// Once `entry` stands in its week, so that deleting it there asks for a new one.
pub fn release(pad: &Pad, entry: &Entry) -> Result<()> {
    match entry.intact() {
        Some(record) if entry.is_by_model() => disk::remove(&path(pad, entry.day, record.unticked)),
        _ => Ok(()),
    }
}

/// Those of this folder, and of any that is gone: it may be this one, before a move.
pub fn files(pad: &Pad) -> Result<Vec<MemoryFile>> {
    let own = pad.rollup_dir();
    let mut files = Vec::new();
    for folder in disk::entries(&pad.config.state_dir.rollups())?.into_iter().map(RollupDir) {
        let is_gone =
            || std::fs::read_to_string(folder.owner()).is_ok_and(|dir| pad.config.may_have_moved_from(dir.as_ref()));
        if folder != own && !is_gone() {
            continue;
        }
        for path in disk::entries(&folder.kept_summaries())? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some(day) = name.split('.').find_map(Day::from_iso) else { continue };
            let role = if name.ends_with(disk::STAGED) { Role::Staged } else { Role::Stray };
            files.push(MemoryFile { area: Area::Weeks, content: Content::Week(Week::of(day)), role, path });
        }
    }
    Ok(files)
}
