//! What git's log of a branch tells: its former names, and whether an earlier branch had its name.

use chrono::{DateTime, Utc};

use super::Repository;
use super::commits::{BRANCHES, QUICK, is_commit};
use crate::config::Config;

/// One move of a branch or of `HEAD`.
struct Entry {
    commit: String,
    seconds: i64,
    message: String,
}

/// A branch since it was made in this clone.
pub struct Life {
    /// In Unix seconds.
    pub start: i64,
    commits: Vec<String>,
}

impl Life {
    /// Whether a note of that time and commit is about an earlier branch with the same name.
    pub fn began_after(&self, time: DateTime<Utc>, commit: &str) -> bool {
        time.timestamp() < self.start && !self.commits.iter().any(|own| own == commit)
    }
}

impl Repository {
    /// The names that `branch` had before, and that no branch has now. One that was checked out in a detached worktree
    /// had that worktree's.
    pub fn former_names(&self, config: &Config, branch: &str) -> Vec<String> {
        let old_name = |entry: &Entry| {
            let (old, _) = entry.message.strip_prefix("Branch: renamed ")?.split_once(" to ")?;
            old.strip_prefix(BRANCHES).map(String::from)
        };
        let mut names: Vec<String> = self.branch_log(config, branch).iter().filter_map(old_name).collect();
        names.retain(|name| self.tip(config, name).is_none());
        if self.branch.as_deref() == Some(branch) && self.is_linked_worktree() {
            let attaches = |entry: &Entry| {
                let moved =
                    entry.message.strip_prefix("checkout: moving from ").and_then(|rest| rest.split_once(" to "));
                moved.is_some_and(|(from, to)| is_commit(from) && (to == branch || names.iter().any(|name| name == to)))
            };
            if self.log(config, "HEAD").iter().any(attaches) {
                names.extend(self.worktree_name());
            }
        }
        names
    }

    /// A new branch has all its commits in the default branch too, but is not merged.
    pub fn has_own_commits(&self, config: &Config, branch: &str) -> bool {
        let adds_commit =
            |entry: &Entry| entry.message.starts_with("commit") || entry.message.starts_with("cherry-pick");
        self.branch_log(config, branch).iter().any(adds_commit)
    }

    /// `None` if its start is no longer in the log, or if it continues the remote's branch of that name.
    pub fn life_of(&self, config: &Config, branch: &str) -> Option<Life> {
        let log = self.branch_log(config, branch);
        let first = log.first()?;
        if first.message.strip_prefix("branch: Created from ")?.ends_with(&format!("/{branch}")) {
            return None;
        }
        Some(Life { start: first.seconds, commits: log.into_iter().map(|entry| entry.commit).collect() })
    }

    fn branch_log(&self, config: &Config, branch: &str) -> Vec<Entry> {
        self.log(config, &format!("{BRANCHES}{branch}"))
    }

    /// Oldest first.
    fn log(&self, config: &Config, reference: &str) -> Vec<Entry> {
        if self.has_reftable() {
            let question =
                ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", reference, "--"];
            return self
                .ask(config, &question, QUICK)
                .unwrap_or_default()
                .lines()
                .rev()
                .filter_map(parse_row)
                .collect();
        }
        let (store, mut buffer) = (self.references(), Vec::new());
        let Ok(Some(lines)) = store.reflog_iter(reference, &mut buffer) else { return Vec::new() };
        let entries = lines.flatten().map(|line| Entry {
            commit: line.new_oid.to_string(),
            seconds: line.signature.seconds(),
            message: line.message.to_string(),
        });
        entries.collect()
    }
}

/// `COMMIT NAME@{SECONDS} MESSAGE`.
fn parse_row(row: &str) -> Option<Entry> {
    let (commit, rest) = row.split_once(' ')?;
    let (seconds, message) = rest.split_once("@{")?.1.split_once('}')?;
    Some(Entry { commit: commit.into(), seconds: seconds.parse().ok()?, message: message.trim_start().into() })
}
