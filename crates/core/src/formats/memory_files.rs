//! The one list of memory's files. The block, search, `forget`, `merge` and `doctor` all go by it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::notes::{File, Section};
use super::{episode, week_file};
use crate::calendar::day::Day;
use crate::calendar::week::Week;
use crate::files::{copies, disk};
use crate::pad::folder::Pad;

/// A place in `memory/` that holds one kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Facts,
    Knowledge,
    Playbook,
    Episodes,
    Weeks,
}

/// What a file holds, or is a copy of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// Notes that we render from the log.
    Notes(File),
    Week(Week),
    /// With its machine.
    Episode(Day, String),
    /// Markdown that the person put there.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What agents are shown, and search finds.
    Current,
    /// A sync tool's, still to be merged.
    ConflictCopy,
    /// The `.md.bak` that we keep of a knowledge file, or a conflict copy of it.
    Backup,
    /// What a killed write left.
    Staged,
    /// Never shown, but it may hold the same text: a recovered week, or a merge tool's `facts.md.orig`.
    Stray,
}

#[derive(Clone, Debug)]
pub struct MemoryFile {
    pub path: PathBuf,
    pub area: Area,
    pub content: Content,
    pub role: Role,
}

impl MemoryFile {
    /// The name under which a record of forgetting keeps its lines: its week, or else its area.
    pub fn place(&self) -> String {
        match (&self.content, self.area) {
            (Content::Week(week), _) => week.to_string(),
            (_, Area::Facts) => "facts".into(),
            (_, Area::Knowledge) => "knowledge".into(),
            (_, Area::Playbook) => "playbook".into(),
            (_, Area::Episodes) => "episodes".into(),
            (_, Area::Weeks) => "weeks".into(),
        }
    }
}

impl Area {
    pub const ALL: [Self; 5] = [Self::Facts, Self::Knowledge, Self::Playbook, Self::Episodes, Self::Weeks];

    pub fn of_notes(file: File) -> Self {
        match file {
            File::Facts => Self::Facts,
            File::Topics(Section::Playbook) => Self::Playbook,
            File::Topics(_) => Self::Knowledge,
        }
    }

    fn dir(self, pad: &Pad) -> PathBuf {
        match self {
            Self::Facts => pad.memory_dir(),
            Self::Knowledge => pad.memory_dir().join("knowledge"),
            Self::Playbook => pad.memory_dir().join("playbook"),
            Self::Episodes => episode::dir(pad),
            Self::Weeks => week_file::dir(pad),
        }
    }

    /// The files of one area, by name. Each is told apart only when it is reached: the hook wants two of ten years' weeks.
    pub fn files(self, pad: &Pad) -> Result<impl DoubleEndedIterator<Item = MemoryFile> + use<>> {
        Ok(disk::entries(&self.dir(pad))?.into_iter().filter_map(move |path| {
            let (content, role) = self.classify(path.file_name()?.to_str()?)?;
            Some(MemoryFile { path, area: self, content, role })
        }))
    }

    /// Those of [`Self::files`] that agents may be shown.
    pub fn current_files(self, pad: &Pad) -> Result<impl DoubleEndedIterator<Item = MemoryFile> + use<>> {
        Ok(self.files(pad)?.filter(|file| file.role == Role::Current))
    }

    /// The one of [`Self::current_files`] that is at `path`, without listing years of them.
    pub fn current_file(self, pad: &Pad, path: &Path) -> Option<MemoryFile> {
        if path.parent() != Some(&self.dir(pad)) {
            return None;
        }
        let name = path.file_name()?.to_str()?;
        let (content, role) = self.classify(name).filter(|(_, role)| *role == Role::Current)?;
        let path = self.dir(pad).join(name);
        path.symlink_metadata().is_ok().then_some(MemoryFile { path, area: self, content, role })
    }

    fn classify(self, name: &str) -> Option<(Content, Role)> {
        if let Some(content) = self.content_named(name) {
            return Some((content, Role::Current));
        }
        if let Some(target) = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(disk::STAGED)?.strip_suffix('.'))
        {
            return Some((self.classify(target)?.0, Role::Staged));
        }
        let original = copies::original_name(name);
        if let Some(content) = original.as_ref().and_then(|original| self.content_named(original)) {
            return Some((content, Role::ConflictCopy));
        }
        let backed_up = original.as_deref().unwrap_or(name).strip_suffix(".bak");
        if let Some(content @ Content::Notes(_)) = backed_up.and_then(|name| self.content_named(name)) {
            return Some((content, Role::Backup));
        }
        let is_markdown = name.ends_with(".md");
        if is_markdown && matches!(self, Self::Knowledge | Self::Playbook) && !name.starts_with('.') {
            return Some((Content::Own, if original.is_some() { Role::ConflictCopy } else { Role::Current }));
        }
        let stem = name.trim_start_matches('.').split(['.', ' ']).next()?;
        let stem = stem.split_once("-recovered-").map_or(stem, |(week, _)| week);
        let own = (is_markdown && self != Self::Facts).then_some(Content::Own);
        Some((self.content_named(&format!("{stem}.md")).or(own)?, Role::Stray))
    }

    /// What the file holds that we would give this name.
    fn content_named(self, name: &str) -> Option<Content> {
        match self {
            Self::Weeks => week_file::named(name).map(Content::Week),
            Self::Episodes => {
                let (day, machine) = episode::named(name.strip_suffix(".md")?)?;
                Some(Content::Episode(day, machine.into()))
            }
            _ => File::all().find(|file| Self::of_notes(*file) == self && file.name() == name).map(Content::Notes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_one_role() {
        let (facts, week) = (Content::Notes(File::Facts), Content::Week(Week::from_iso("2026-W19").unwrap()));
        let people = Content::Notes(File::Topics(Section::KnownPeople));
        for (area, name, expected) in [
            (Area::Facts, "facts.md", Some((facts.clone(), Role::Current))),
            (Area::Facts, "facts.sync-conflict-20260504-A.md", Some((facts.clone(), Role::ConflictCopy))),
            (Area::Facts, ".facts.md.scratchpad-tmp", Some((facts.clone(), Role::Staged))),
            (Area::Facts, "facts 2025.bak", Some((facts, Role::Stray))),
            (Area::Facts, "2026-05-04.md", None),
            (Area::Knowledge, "people.md.bak", Some((people.clone(), Role::Backup))),
            (Area::Knowledge, "people.md.sync-conflict-20260504-A.bak", Some((people, Role::Backup))),
            (Area::Knowledge, "clients.md", Some((Content::Own, Role::Current))),
            (Area::Knowledge, "logo.png", None),
            (Area::Weeks, "2026-W19.md", Some((week.clone(), Role::Current))),
            (Area::Weeks, "2026-W19-recovered-20260504T100000Z.md", Some((week, Role::Stray))),
            (Area::Weeks, "mine.md", Some((Content::Own, Role::Stray))),
        ] {
            assert_eq!(area.classify(name), expected, "{name}");
        }
    }
}
