//! A real git repository, with the script's dates.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;

use super::machine::Machine;
use super::script::{MAIN, Place};
use crate::timing::output;

pub struct Repository<'a> {
    machine: &'a Machine,
    root: PathBuf,
    /// By branch.
    worktrees: HashMap<String, PathBuf>,
}

impl<'a> Repository<'a> {
    pub fn create(machine: &'a Machine, place: &Place) -> Result<Self> {
        let root = machine.home().join("code").join(&place.name);
        for package in place.packages.iter().map(|package| root.join(package)).chain([root.clone()]) {
            fs::create_dir_all(&package)?;
            fs::write(package.join("package.json"), "{}\n")?;
        }
        let repository = Self { machine, root, worktrees: HashMap::new() };
        repository.git(&["init", "--initial-branch", MAIN])?;
        repository.git(&["remote", "add", "origin", &format!("git@example.com:me/{}.git", place.name)])?;
        repository.git(&["add", "."])?;
        repository.git(&["commit", "-m", "Start the project"])?;
        Ok(repository)
    }

    /// The root of the checkout that has this branch.
    pub fn check_out(&mut self, branch: &str, in_worktree: bool) -> Result<PathBuf> {
        if let Some(worktree) = self.worktrees.get(branch) {
            return Ok(worktree.clone());
        }
        if self.git(&["branch", "--list", branch])?.is_empty() {
            self.git(&["branch", branch, MAIN])?;
        }
        if !in_worktree {
            self.switch(branch)?;
            return Ok(self.root.clone());
        }
        let worktree = format!("{}-{}", self.root.display(), branch.replace('/', "-"));
        self.git(&["worktree", "add", &worktree, branch])?;
        self.worktrees.insert(branch.into(), worktree.clone().into());
        Ok(worktree.into())
    }

    pub fn merge(&self, branch: &str, squash: bool) -> Result<()> {
        self.switch(MAIN)?;
        if squash {
            self.git(&["merge", "--squash", branch])?;
            self.git(&["commit", "--no-edit", "--allow-empty"])?;
        } else {
            self.git(&["merge", "--no-ff", "--no-edit", branch])?;
        }
        Ok(())
    }

    pub fn delete(&mut self, branch: &str) -> Result<()> {
        if let Some(worktree) = self.worktrees.remove(branch) {
            self.git(&["worktree", "remove", &worktree.to_string_lossy()])?;
        } else if self.current_branch()? == branch {
            self.switch(MAIN)?;
        }
        self.git(&["branch", "-D", branch]).map(drop)
    }

    /// Its worktree stays where it is.
    pub fn rename(&mut self, branch: &str, to: &str) -> Result<()> {
        if let Some(worktree) = self.worktrees.remove(branch) {
            self.worktrees.insert(to.into(), worktree);
        }
        self.git(&["branch", "-m", branch, to]).map(drop)
    }

    fn switch(&self, branch: &str) -> Result<()> {
        if self.current_branch()? != branch {
            self.git(&["switch", branch])?;
        }
        Ok(())
    }

    fn current_branch(&self) -> Result<String> {
        Ok(self.git(&["branch", "--show-current"])?.trim().to_owned())
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        git(self.machine, &self.root, arguments)
    }
}

/// Each commit adds a file of its own to `folder`, so that no merge conflicts.
pub fn commit(machine: &Machine, folder: &Path, subject: &str) -> Result<()> {
    fs::write(folder.join(format!("{}.txt", machine.now().timestamp())), subject)?;
    git(machine, folder, &["add", "."])?;
    git(machine, folder, &["commit", "-m", subject]).map(drop)
}

fn git(machine: &Machine, folder: &Path, arguments: &[&str]) -> Result<String> {
    let mut git = machine.command("git", folder);
    git.env("GIT_CONFIG_NOSYSTEM", "1").args(arguments).stderr(Stdio::null());
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "Me").env(format!("GIT_{role}_EMAIL"), "me@example.com");
        git.env(format!("GIT_{role}_DATE"), machine.now().to_rfc3339());
    }
    output(&mut git, "")
}
