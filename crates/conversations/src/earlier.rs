//! The conversations that the hook did not see. `setup` lists them once for each place, so that the hook never has to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use scratchpad_core::files::disk;
use scratchpad_core::{Config, Environment, Host, Place};

use crate::record::{self, Record};
use crate::transcript::Transcript;

/// How many are kept for each place.
const NEWEST: usize = 100;

/// The oldest trace of the product on this machine. Ask before `setup` writes its files anew.
///
/// Version 0.2 noted no such time, and recorded a conversation that was off only if a setting needed that.
pub fn first_use(environment: &Environment) -> Result<SystemTime> {
    let state_dir = environment.state_dir()?;
    let mut traces = vec![environment.config_path()?];
    for folder in
        [state_dir.path().to_owned(), state_dir.used_pads(), environment.data_dir()?, environment.cache_dir()?]
    {
        traces.extend(disk::entries(&folder)?);
        traces.push(folder);
    }
    let found = traces.iter().filter_map(|path| path.metadata().ok());
    let times = found.flat_map(|metadata| [metadata.created(), metadata.modified()]).flatten();
    Ok(times.min().unwrap_or_else(SystemTime::now))
}

pub fn is_listed(config: &Config) -> bool {
    config.state_dir.earlier_conversations().exists()
}

/// Lists them anew. One that went on after `trusted_until` may have run with the pad off, and is never handed over.
///
/// A transcript that cannot be read is passed over here; `doctor` reports those.
pub fn list(environment: &Environment, trusted_until: SystemTime) -> Result<()> {
    let config = Config::load(environment)?;
    let mut roots: HashMap<PathBuf, Option<PathBuf>> = HashMap::new();
    let mut places: BTreeMap<PathBuf, Vec<Record>> = BTreeMap::new();
    for transcript in Transcript::list(environment, &Host::ALL, &mut Vec::new()) {
        let Ok(head) = transcript.head() else { continue };
        if head.is_subagent || record::by_id(&config.state_dir, transcript.host, &head.id).exists() {
            continue;
        }
        let Some(folder) = head.folder else { continue };
        let Some(root) = roots.entry(folder.clone()).or_insert_with(|| root_of(&config, &folder)) else { continue };
        places.entry(root.clone()).or_default().push(Record {
            host: transcript.host.name().into(),
            id: head.id,
            folder: Some(folder),
            branch: head.branch,
            is_headless: head.is_headless,
            may_have_been_off: transcript.stamp.modified.is_none_or(|modified| modified > trusted_until),
            transcript: Some(transcript.path),
            ..Record::default()
        });
    }
    disk::create_dir(&config.state_dir.earlier_conversations())?;
    for (root, mut records) in places {
        records.sort_by_key(|record| record.is_headless);
        let mut text = String::new();
        for record in records.iter().take(NEWEST).rev() {
            text += &(serde_json::to_string(record)? + "\n");
        }
        disk::write(&path(&config, &root), text.as_bytes())?;
    }
    Ok(())
}

pub(crate) fn path(config: &Config, root: &Path) -> PathBuf {
    config.state_dir.earlier_conversations().join(record::place_file(root))
}

/// `None` for a folder that is off.
fn root_of(config: &Config, folder: &Path) -> Option<PathBuf> {
    let place = Place::of(config.clone(), None, Some(folder));
    if place.is_off { None } else { record::root(&place, Some(folder)) }
}
