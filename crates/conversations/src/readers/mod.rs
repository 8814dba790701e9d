//! One reader for each host's transcripts. They are JSON lines, and a record that a reader does not know is skipped.

mod claude;
mod codex;
pub mod content;
pub mod copilot;
mod gemini;
pub mod opencode;
mod pi;

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::files::disk;
use scratchpad_core::{Environment, Host};

use crate::message::{Head, Message};

pub struct Reader {
    /// The folders that hold transcripts.
    pub folders: fn(&Environment) -> Result<Vec<PathBuf>>,
    /// Fills in the head from one of the first records, and gives whether it is complete.
    pub read_head: fn(&mut Head, &Path, &[u8]) -> bool,
    pub message: fn(&[u8]) -> Option<Message>,
}

pub fn of(host: Host) -> &'static Reader {
    match host {
        Host::Claude => &claude::READER,
        Host::Codex => &codex::READER,
        Host::Gemini => &gemini::READER,
        Host::Omp => &pi::OMP_READER,
        Host::Pi => &pi::READER,
        Host::OpenCode => &opencode::READER,
        Host::Copilot => &copilot::READER,
    }
}

/// The folders that lie `depth` levels under `root`.
fn folders_under(root: PathBuf, depth: usize) -> Result<Vec<PathBuf>> {
    let mut folders = vec![root];
    for _ in 0..depth {
        let mut inner = Vec::new();
        for folder in &folders {
            inner.extend(disk::entries(folder)?.into_iter().filter(|path| path.is_dir()));
        }
        folders = inner;
    }
    Ok(folders)
}
