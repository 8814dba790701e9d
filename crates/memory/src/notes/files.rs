//! Memory's markdown files on disk.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::disk;
use scratchpad_core::files::rewrite::{self, Replacement};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::notes::file::{self, NoteLine, Parsed};
use scratchpad_core::formats::notes::{File, Section};
use scratchpad_core::text::markdown::markers;

/// Our files say what they were rendered from, so git may simply keep both sides' lines.
const GIT_ATTRIBUTES: &str = "/facts.md merge=union\n/knowledge/* merge=union\n/playbook/patterns.md merge=union\n";

/// Is added to the name of a person's own file, for the copy that we keep before we first rewrite it.
const ORIGINAL: &str = ".original";

/// The copies that were kept of a person's own files, each with a sentence that says so.
pub fn originals(pad: &Pad) -> Vec<String> {
    let kept = File::all().map(|file| original_path(&file.path(pad), 1)).filter(|path| path.exists());
    kept.map(|path| original_remark(&path)).collect()
}

fn original_remark(original: &Path) -> String {
    format!("Your own text was rewritten as notes; {} has it as it was.", original.display())
}

fn original_path(path: &Path, number: usize) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(if number == 1 { ORIGINAL.into() } else { format!("{ORIGINAL}-{number}") });
    name.into()
}

pub struct OnDisk {
    pub file: File,
    pub path: PathBuf,
    pub source: TextFile,
    copies: Vec<(PathBuf, TextFile)>,
}

impl OnDisk {
    pub fn read(pad: &Pad, file: File) -> Result<Self> {
        let read = |path: &PathBuf| {
            let source = TextFile::read(path)?.unwrap_or_default();
            source.ensure_decoded(path).map(|()| source)
        };
        let path = file.path(pad);
        let is_copy = |other: &MemoryFile| other.role == Role::ConflictCopy && other.content == Content::Notes(file);
        let copies = Area::of_notes(file).files(pad)?.filter(is_copy).map(|copy| copy.path);
        let copies = copies.map(|copy| read(&copy).map(|source| (copy, source))).collect::<Result<_>>()?;
        Ok(Self { file, source: read(&path)?, path, copies })
    }

    pub fn has_conflict(&self) -> bool {
        !self.copies.is_empty() || !markers::conflicts(self.source.text()).is_empty()
    }

    pub fn was_rendered(&self) -> bool {
        self.versions().iter().any(Parsed::was_rendered)
    }

    /// Keeps a copy of the file, and of each conflict copy, that only a person has written. Gives sentences that say so.
    pub fn keep_originals(&self) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        for source in std::iter::once(&self.source).chain(self.copies.iter().map(|(_, copy)| copy)) {
            if source.text().trim().is_empty() || file::parse(self.file, source.text()).was_rendered() {
                continue;
            }
            let bytes = source.bytes_with(source.text())?;
            for path in (1..).map(|number| original_path(&self.path, number)) {
                match disk::read_all(&path)? {
                    Some(kept) if kept != bytes => continue,
                    Some(_) => {}
                    None => disk::write(&path, &bytes)?,
                }
                remarks.push(original_remark(&path));
                break;
            }
        }
        Ok(remarks)
    }

    /// Removes the file's backup, and each conflict copy of that, if `is_unfit` says so of any note in it.
    pub fn discard_backup_if(&self, pad: &Pad, is_unfit: impl Fn(&NoteLine) -> bool) -> Result<()> {
        let backups = Area::of_notes(self.file).files(pad)?;
        for backup in backups.filter(|it| it.role == Role::Backup && it.content == Content::Notes(self.file)) {
            let text = TextFile::read(&backup.path)?.unwrap_or_default();
            if self.has_backups() && file::parse(self.file, text.text()).entries.iter().any(&is_unfit) {
                disk::remove(&backup.path)?;
            }
        }
        Ok(())
    }

    fn has_backups(&self) -> bool {
        matches!(self.file, File::Topics(section) if section != Section::Playbook)
    }

    /// The file and its conflict copies, and each side of git's markers. An emptied file says nothing.
    pub fn versions(&self) -> Vec<Parsed> {
        let texts = std::iter::once(&self.source).chain(self.copies.iter().map(|(_, copy)| copy)).map(TextFile::text);
        let texts = texts.filter(|text| !text.trim().is_empty()).flat_map(markers::resolved);
        texts.map(|text| file::parse(self.file, &text)).collect()
    }

    /// The text that the file should have, unless it has that already or is not needed.
    pub fn outdated_by(&self, entries: &[NoteLine]) -> Option<String> {
        if entries.is_empty() && self.source.stamp().is_none() && self.copies.is_empty() {
            return None;
        }
        let head = self.versions().into_iter().next().unwrap_or_default().head;
        Some(file::render(self.file, &head, entries)).filter(|text| text != self.source.text())
    }

    /// Call only once all that the file says is in the log.
    pub fn render(&mut self, pad: &Pad, entries: &[NoteLine]) -> Result<()> {
        if let Some(text) = self.outdated_by(entries) {
            let attributes = pad.memory_dir().join(".gitattributes");
            if !attributes.exists() {
                disk::write(&attributes, GIT_ATTRIBUTES.as_bytes())?;
            }
            let bytes = self.source.bytes_with(&text)?;
            let replacement = Replacement::new(&self.path, self.source.stamp(), &bytes)?;
            if self.has_backups() && !self.source.text().is_empty() {
                disk::write(&self.path.with_extension("md.bak"), &self.source.bytes_with(self.source.text())?)?;
            }
            // If a person has just saved it, their edit is taken in next time, and the file is rendered then.
            if replacement.publish()? {
                let still_ours = TextFile::read(&self.path)?.filter(|now| now.text() == text);
                self.source = still_ours.unwrap_or_else(|| TextFile::decode(bytes));
            }
        }
        for (path, copy) in std::mem::take(&mut self.copies) {
            rewrite::remove(&path, copy.stamp())?;
        }
        Ok(())
    }
}
