//! An Obsidian vault or a Logseq graph.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::files::real_path::real_path;

use super::notes::DailyNotes;
use super::{logseq, obsidian};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editor {
    Obsidian,
    Logseq,
}

pub struct Vault {
    pub(super) editor: Editor,
    root: PathBuf,
    pub(super) notes: DailyNotes,
}

impl Vault {
    pub fn open(editor: Editor, root: &Path) -> Result<Self> {
        let notes = match editor {
            Editor::Obsidian => obsidian::daily_notes(root)?,
            Editor::Logseq => logseq::daily_notes(root)?,
        };
        Ok(Self { editor, root: root.to_owned(), notes })
    }

    /// The vault that keeps its daily notes in `dir`. Another folder of a vault may well be the pad's alone.
    pub fn with_days_in(dir: &Path) -> Option<Self> {
        let dir = real_path(dir);
        let candidates =
            dir.ancestors().flat_map(|root| [Editor::Logseq, Editor::Obsidian].map(|editor| (editor, root)));
        let mut vaults = candidates.filter_map(|(editor, root)| Self::open(editor, root).ok());
        vaults.find(|vault| real_path(&vault.notes.folder) == dir)
    }

    /// What is wrong while agents get its notes whole, unasked.
    pub fn exposure(&self) -> String {
        format!("agents see and can change your whole daily notes in {}, with any diary", self.root.display())
    }

    /// How to end the [`Self::exposure`], or to choose it.
    pub fn how_to_choose(&self) -> String {
        let flag = match self.editor {
            Editor::Obsidian => "--obsidian",
            Editor::Logseq => "--logseq",
        };
        format!(
            "run `scratchpad setup {flag} \"{}\"` to give them one section, or add `--whole-note` to keep it so",
            self.root.display()
        )
    }
}
