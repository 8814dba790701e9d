//! The git repository around a folder, read from its files. Starting git would take longer than the whole hook.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::real_path::real_path;
use crate::files::text_file::TextFile;
use crate::text::markdown::projects::{Project, Scope};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// The real path of the main folder, also from a worktree or a submodule.
    pub main: PathBuf,
    /// The last two parts of `origin`'s URL, such as `acme/ledger`.
    pub origin: Option<String>,
    /// `origin`, if that is a folder on this machine.
    pub cloned_from: Option<PathBuf>,
    /// `None` on a detached head.
    pub branch: Option<String>,
}

impl Repository {
    /// `folder` is a real path. An error means that a `.git` is there, but cannot be read.
    pub fn around(folder: &Path) -> Result<Option<Self>> {
        let mut submodule = None;
        for root in folder.ancestors() {
            let dot_git = root.join(".git");
            let Ok(metadata) = dot_git.symlink_metadata() else { continue };
            let unreadable = || format!("cannot read {}", dot_git.display());
            let is_folder = metadata.is_dir() || dot_git.is_dir();
            let git_dir =
                if is_folder { dot_git.clone() } else { linked_git_dir(root, &dot_git).with_context(unreadable)? };
            let repository = Self::read(root, &git_dir, is_folder).with_context(unreadable)?;
            // A submodule's own branch says little: the repository that it lies in has the one that is worked on.
            if is_folder || !git_dir.iter().any(|name| name == "modules") || git_dir.join("commondir").exists() {
                return Ok(Some(repository));
            }
            submodule.get_or_insert(repository);
        }
        Ok(submodule)
    }

    /// By the last part of `origin`'s URL, or else by the main folder.
    pub fn project(&self) -> Option<Project> {
        let project = match &self.origin {
            Some(origin) => Project::named(origin.rsplit('/').next()?),
            None => Project::named(self.main.file_name()?.to_string_lossy().trim_end_matches(".git")),
        }?;
        // As a `project` argument, `all` and `none` mean something else.
        match Scope::parse(project.name())? {
            Scope::Project(_) => Some(project),
            Scope::All | Scope::General => Project::named(&format!("{project}-repo")),
        }
    }

    fn read(root: &Path, git_dir: &Path, is_own_folder: bool) -> Result<Self> {
        let head = TextFile::read(&git_dir.join("HEAD"))?.context("it has no HEAD")?;
        // With reftable, HEAD holds a stand-in.
        let branch = head.text().trim().strip_prefix("ref: refs/heads/").filter(|branch| *branch != ".invalid");
        let (common, main) =
            if is_own_folder { (git_dir.to_owned(), root.to_owned()) } else { common_and_main(root, git_dir)? };
        let config = TextFile::read(&common.join("config"))?.unwrap_or_default();
        let url = origin_url(config.text());
        let folder = url.map(|url| Path::new(url.trim_start_matches("file://"))).filter(|path| path.is_absolute());
        Ok(Self {
            main,
            origin: url.and_then(last_parts),
            cloned_from: folder.map(Into::into),
            branch: branch.map(Into::into),
        })
    }
}

/// In a worktree or a submodule, `.git` is a file that names the real one.
fn linked_git_dir(root: &Path, dot_git: &Path) -> Result<PathBuf> {
    let file = TextFile::read(dot_git)?.unwrap_or_default();
    let target = file.text().trim().strip_prefix("gitdir:").context("it names no git folder")?;
    Ok(real_path(&root.join(target.trim())))
}

/// The git folder that all worktrees share, and the main folder.
fn common_and_main(root: &Path, git_dir: &Path) -> Result<(PathBuf, PathBuf)> {
    let shared = TextFile::read(&git_dir.join("commondir"))?.map(|file| real_path(&git_dir.join(file.text().trim())));
    let common = shared.as_deref().unwrap_or(git_dir);
    if let Some(dot_git) = common.ancestors().find(|place| place.ends_with(".git")) {
        return Ok((dot_git.to_owned(), dot_git.parent().unwrap_or(dot_git).to_owned()));
    }
    let is_hidden = common.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let main = match common.parent() {
        _ if shared.is_none() => root,
        // A bare clone in `ledger/.bare`, with its worktrees beside it.
        Some(parent) if is_hidden => parent,
        _ => common,
    };
    Ok((common.to_owned(), main.to_owned()))
}

fn origin_url(config: &str) -> Option<&str> {
    let opens_origin = |line: &str| {
        let (kind, name) = line.strip_prefix('[')?.split_once(']')?.0.split_once([' ', '\t'])?;
        Some(kind.eq_ignore_ascii_case("remote") && name.trim() == "\"origin\"")
    };
    let mut is_in_origin = false;
    for line in config.lines().map(str::trim) {
        if line.starts_with('[') {
            is_in_origin = opens_origin(line) == Some(true);
        } else if is_in_origin
            && let Some((key, value)) = line.split_once('=')
            && key.trim().eq_ignore_ascii_case("url")
        {
            return match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next().map(str::trim),
            };
        }
    }
    None
}

/// Without whatever stands before an `@`, which may be a password.
fn last_parts(url: &str) -> Option<String> {
    let path = url.rsplit('@').next()?;
    let mut parts = path
        .rsplit(['/', '\\', ':'])
        .map(|part| part.trim_end_matches(".git"))
        .filter(|part| !["", ".", ".."].contains(part));
    let name = parts.next()?;
    Some(parts.next().map_or_else(|| name.to_owned(), |owner| format!("{owner}/{name}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_as_git_and_people_write_it() {
        for url in [
            "git@example.com:acme/ledger.git",
            "https://me:secret@example.com/acme/ledger/",
            "\"/srv/acme/ledger/.git\" ; moved",
            r"C:\\acme\\ledger.git # old",
        ] {
            let config = format!("[remote \"fork\"]\n\turl = x\n[Remote \"origin\"]\n\tfetch = y\n\tURL={url}\n");
            assert_eq!(origin_url(&config).and_then(last_parts).as_deref(), Some("acme/ledger"), "{url}");
        }
        assert_eq!(origin_url("[remote \"origin\"]\n[core]\nurl = x"), None);
    }
}
