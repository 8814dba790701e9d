//! Which agents are at work in a project on this machine. The hook and the server note each start and each call.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use xxhash_rust::xxh3::xxh3_64;

use super::caller::Caller;
use crate::config::Host;
use crate::files::disk;
use crate::files::real_path::key_bytes;
use crate::pad::folder::Pad;
use crate::scope::Work;

/// An agent that has been silent for longer is not taken to be working.
const RECENT: TimeDelta = TimeDelta::hours(1);
const KEPT: TimeDelta = TimeDelta::days(1);

/// The last sign of one host's agents in one folder.
pub struct Activity {
    pub host: Option<Host>,
    pub work: Work,
    pub time: DateTime<Utc>,
}

/// It concerns only a project with a repository, which can have other branches.
pub fn note(pad: &Pad, caller: &Caller) -> Result<()> {
    let Some(path) = path(pad, caller) else { return Ok(()) };
    let text = format!(
        "{} {}\n{}\n",
        pad.config.clock.now()?.timestamp() / 60,
        caller.host.map_or("", Host::name),
        caller.work.title()
    );
    if fs::read_to_string(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    disk::create_dir(path.parent().unwrap_or(&path))?;
    Ok(fs::write(path, text)?)
}

/// What the last agent of the caller's host was at in the caller's folder.
pub fn last_here(pad: &Pad, caller: &Caller) -> Option<Activity> {
    parse(&fs::read_to_string(path(pad, caller)?).ok()?)
}

/// Those of the last hour in the caller's project, newest first. It removes the files of earlier days.
pub fn recent(pad: &Pad, caller: &Caller, now: DateTime<Utc>) -> Vec<Activity> {
    let Some(own) = path(pad, caller) else { return Vec::new() };
    let mut found = Vec::new();
    for path in disk::entries(own.parent().unwrap_or(&own)).unwrap_or_default() {
        match fs::read_to_string(&path).ok().and_then(|text| parse(&text)) {
            Some(activity) if now - activity.time <= RECENT => found.push((path.with_extension(""), activity)),
            Some(activity) if now - activity.time > KEPT => drop(fs::remove_file(path)),
            _ => {}
        }
    }
    found.sort_by_key(|(_, activity)| std::cmp::Reverse((activity.time, activity.host)));
    // A folder has one branch at a time: that of its newest sign, or the caller's.
    let mut works = HashMap::from([(own.with_extension(""), caller.work.clone())]);
    found.retain(|(folder, activity)| {
        *works.entry(folder.clone()).or_insert_with(|| activity.work.clone()) == activity.work
    });
    found.into_iter().map(|(_, activity)| activity).collect()
}

/// `None` for one that is being written.
fn parse(text: &str) -> Option<Activity> {
    let (first, title) = text.strip_suffix('\n')?.split_once('\n')?;
    let (minutes, host) = first.split_once(' ')?;
    let time = DateTime::from_timestamp(minutes.parse::<i64>().ok()?.checked_mul(60)?, 0)?;
    Some(Activity { host: host.parse().ok(), work: Work::headed(title).unwrap_or_default(), time })
}

fn path(pad: &Pad, caller: &Caller) -> Option<PathBuf> {
    let (project, repository) = (caller.project.as_ref()?, caller.repository.as_ref()?);
    let folder = key_bytes(&repository.top.join(caller.work.folder().unwrap_or_default()));
    let project_dir = format!("{}-{:016x}", pad.folder_key(), xxh3_64(project.key().as_bytes()));
    let name = format!("{:016x}.{}", xxh3_64(&folder), caller.host.map_or("other", Host::name));
    Some(pad.config.state_dir.activity().join(project_dir).join(name))
}
