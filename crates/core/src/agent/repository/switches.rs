//! When a checkout went from one branch to another, by git's log of its head.

use chrono::{DateTime, Utc};

use super::Repository;
use super::commits::QUICK;
use crate::config::Config;

/// How many of the log's last entries are read.
const ENTRIES: usize = 1000;
/// Room for the longest entry, which holds a commit's subject.
const ENTRY_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub struct Switch {
    /// In whole seconds.
    pub time: DateTime<Utc>,
    pub from: String,
    pub to: String,
}

impl Repository {
    /// The newest first. A look at a commit by its id is no switch.
    pub fn switches(&self, config: &Config, since: Option<DateTime<Utc>>) -> Vec<Switch> {
        let since = since.map_or(0, |since| since.timestamp());
        if self.has_reftable() {
            return parse_all(self.head_log_from_git(config).into_iter(), since);
        }
        let (store, mut buffer) = (self.references(), vec![0; ENTRY_BYTES]);
        let Ok(Some(entries)) = store.reflog_iter_rev("HEAD", &mut buffer) else { return Vec::new() };
        let entries = entries.take(ENTRIES).flatten();
        parse_all(entries.map(|entry| (entry.signature.time.seconds, entry.message.to_string())), since)
    }

    /// Each entry's time and message, the newest first.
    fn head_log_from_git(&self, config: &Config) -> Vec<(i64, String)> {
        let most = format!("--max-count={ENTRIES}");
        let arguments = ["log", "-g", &most, "--no-show-signature", "--date=unix", "--format=%gd%gs", "HEAD", "--"];
        let entry = |line: &str| {
            let (seconds, message) = line.strip_prefix("HEAD@{")?.split_once('}')?;
            Some((seconds.parse().ok()?, message.to_owned()))
        };
        self.ask(config, &arguments, QUICK).unwrap_or_default().lines().filter_map(entry).collect()
    }
}

fn parse_all(entries: impl Iterator<Item = (i64, String)>, since: i64) -> Vec<Switch> {
    let recent = entries.take_while(|(seconds, _)| *seconds >= since);
    recent.filter_map(|(seconds, message)| parse(seconds, &message)).collect()
}

fn parse(seconds: i64, message: &str) -> Option<Switch> {
    let (from, to) = message.strip_prefix("checkout: moving from ")?.split_once(" to ")?;
    if to.len() >= 7 && to.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    Some(Switch { time: DateTime::from_timestamp(seconds, 0)?, from: from.into(), to: to.into() })
}
