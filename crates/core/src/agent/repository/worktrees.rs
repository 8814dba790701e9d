//! The name that stands for a branch in a worktree that has none checked out, such as `worktree:shop-3fa2`.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::Repository;
use crate::files::disk;
use crate::files::folder_id::folder_id;

impl Repository {
    /// `None` in the main checkout.
    pub fn worktree_name(&self) -> Option<String> {
        if self.is_linked_worktree() { Some(name(&self.git_dir)) } else { None }
    }

    /// Those of all its worktrees.
    pub fn worktree_names(&self) -> Vec<String> {
        disk::entries(&self.common_dir.join("worktrees"))
            .unwrap_or_default()
            .iter()
            .map(|git_dir| name(git_dir))
            .collect()
    }

    pub(super) fn is_linked_worktree(&self) -> bool {
        self.git_dir.parent().is_some_and(|parent| parent.ends_with("worktrees")) && self.git_dir != self.common_dir
    }
}

/// No branch has a colon in its name. The hash tells it from a removed worktree that was called the same.
fn name(git_dir: &Path) -> String {
    let hash = xxh3_64(folder_id(git_dir).unwrap_or_default().as_bytes()) & 0xffff;
    format!("worktree:{}-{hash:04x}", git_dir.file_name().unwrap_or_default().display())
}
