//! What git knows about a file that it could not merge.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::process::{self, Limits};
use super::text_file::{FILE_BYTES, TextFile};

const LIMITS: Limits = Limits { time: Duration::from_secs(2), bytes: FILE_BYTES as u64 };

/// Set inside git's hooks, where they may name another repository than the file's.
const REPOSITORY_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// The three versions that git's index holds during a conflict.
pub struct Unmerged {
    /// The last that both sides had. Empty if each made the file on its own.
    pub base: TextFile,
    pub ours: TextFile,
    pub theirs: TextFile,
}

/// `None` if git has no conflict in the file, or cannot be asked. `git` makes the command.
pub fn unmerged(git: impl Fn() -> Command, path: &Path) -> Option<Unmerged> {
    let path = path.canonicalize().ok()?;
    let (dir, name) = (path.parent()?, path.file_name()?.to_str()?);
    // On a Mac without git, running it opens a dialog.
    dir.ancestors().find(|place| place.join(".git").exists())?;
    let stage = |number: u8| {
        let mut command = git();
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        command.current_dir(dir).args(["cat-file", "--filters", &format!(":{number}:./{name}")]);
        let finished = process::run(&mut command, "", LIMITS).ok()?;
        let is_whole = finished.status.success() && finished.stdout.len() < FILE_BYTES;
        is_whole.then(|| TextFile::decode(finished.stdout.into_bytes()))
    };
    Some(Unmerged { ours: stage(2)?, theirs: stage(3)?, base: stage(1).unwrap_or_default() })
}
