//! Topics that are named like a project, in the files that are not rendered from the log: a person's own, and copies.

use std::collections::BTreeSet;

use anyhow::Result;
use scratchpad_core::Outline;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::notes::file;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::lines;
use scratchpad_core::text::markdown::heading;
use scratchpad_core::{Pad, Project};

/// Each with its text.
fn unrendered_files(pad: &Pad) -> Result<Vec<(MemoryFile, String)>> {
    let mut files = Vec::new();
    for area in [Area::Facts, Area::Knowledge, Area::Playbook] {
        for listed in area.files(pad)?.filter(|listed| !listed.path.is_dir()) {
            let text = TextFile::read(&listed.path)?.unwrap_or_default().text().to_owned();
            let is_rendered = match (&listed.content, listed.role) {
                (Content::Notes(kind), Role::Current | Role::ConflictCopy) => file::parse(*kind, &text).was_rendered(),
                _ => false,
            };
            if !is_rendered {
                files.push((listed, text));
            }
        }
    }
    Ok(files)
}

/// Backups, and what merge tools leave, still have the lines of notes that have left.
pub fn remove_notes_from_copies(pad: &Pad, ids: &BTreeSet<NoteId>) -> Result<()> {
    let has_left = |line: &str| file::id_in(line).is_some_and(|id| ids.iter().any(|left| **left == *id));
    let _lock = pad.lock()?;
    for (listed, _) in unrendered_files(pad)?.iter().filter(|(_, text)| text.lines().any(has_left)) {
        match listed.role {
            Role::Backup | Role::Staged => disk::remove(&listed.path)?,
            _ => {
                rewrite::text(&listed.path, |text| Ok(text.split_inclusive('\n').filter(|it| !has_left(it)).collect()))?
            }
        }
    }
    Ok(())
}

/// Moves them to the files of the same names in `own`, and gives how many there were.
pub fn move_out(shared: &Pad, own: &Pad, project: &Project) -> Result<usize> {
    let mut moved = 0;
    for (listed, text) in unrendered_files(shared)? {
        let stem = listed.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_all_its_own = listed.content == Content::Own && project.is_named_by(&stem);
        if !is_all_its_own && split(&text, project).1.is_empty() {
            continue;
        }
        let _locks = (shared.lock()?, own.lock()?);
        if matches!(listed.role, Role::Backup | Role::Staged) {
            disk::remove(&listed.path)?;
            continue;
        }
        let target = own.memory_dir().join(listed.path.strip_prefix(shared.memory_dir())?);
        let source = TextFile::read(&listed.path)?.unwrap_or_default();
        source.ensure_decoded(&listed.path)?;
        rewrite::text(&listed.path, |text| {
            let (staying, leaving) = if is_all_its_own { (String::new(), text.into()) } else { split(text, project) };
            rewrite::text(&target, |present| {
                if present.contains(leaving.trim()) {
                    return Ok(present.into());
                }
                Ok([present, lines::gap_after(present), &leaving].concat())
            })?;
            Ok(staying)
        })?;
        let rest = TextFile::read(&listed.path)?.unwrap_or_default();
        if rest.text().is_empty() {
            rewrite::remove(&listed.path, rest.stamp())?;
        }
        moved += 1;
    }
    Ok(moved)
}

/// The rest of `text`, and the project's topics.
fn split(text: &str, project: &Project) -> (String, String) {
    let (mut staying, mut leaving) = (String::new(), String::new());
    let (mut is_leaving, mut start) = (false, 0);
    let outline = Outline::parse(text);
    let headings = outline.headings().iter().filter(|heading| heading.level <= 2 && !heading.is_item);
    let topics = headings
        .map(|heading| (heading.range.start, heading.level == 2 && project.is_named_by(outline.title(heading))));
    for (next_start, is_next_leaving) in topics.chain([(text.len(), false)]) {
        let part = if is_leaving { &mut leaving } else { &mut staying };
        part.push_str(&text[start..next_start]);
        (start, is_leaving) = (next_start, is_next_leaving);
    }
    (staying, leaving)
}

/// Gives how many files changed.
pub fn rename(pad: &Pad, old: &Project, new: &Project) -> Result<usize> {
    let with_new_name = |text: &str| {
        let mut changed = text.to_owned();
        let outline = Outline::parse(text);
        for heading in outline.headings().iter().rev().filter(|heading| heading.level == 2 && !heading.is_item) {
            if let Some(title) = renamed(outline.title(heading), old, new) {
                changed.replace_range(heading.range.clone(), &format!("{}\n", heading::line(2, &title)));
            }
        }
        changed
    };
    let mut changed = 0;
    for (listed, text) in unrendered_files(pad)? {
        if listed.area == Area::Knowledge && listed.role == Role::Current && with_new_name(&text) != text {
            let _lock = pad.lock()?;
            rewrite::text(&listed.path, |text| Ok(with_new_name(text)))?;
            changed += 1;
        }
    }
    Ok(changed)
}

/// What a topic of `old` is called now: `old: deploys` becomes `new: deploys`. `None` if it stays as it is.
pub fn renamed(topic: &str, old: &Project, new: &Project) -> Option<String> {
    if !old.is_named_by(topic) || new.is_named_by(topic) {
        return None;
    }
    match topic.split_once(':') {
        Some((head, subject)) if old.is_named_by(head) => Some(format!("{new}:{subject}")),
        _ => Some(new.name().into()),
    }
}
