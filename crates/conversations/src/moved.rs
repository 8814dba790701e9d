//! A conversation that has left a private or off project, by `/cd`, a resume or a fork.
//!
//! Its agent still knows what it read there, and could write that into the pad that it has now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use scratchpad_core::files::disk;
use scratchpad_core::files::real_path::real_path;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::{Config, Environment, Host, Place, refused};

use crate::copilot_session;
use crate::lines::Forwards;
use crate::record::{Record, Start};
use crate::transcript::Transcript;

/// Claude Code writes a transcript a moment late, so a model that answers at once can call before there is one.
const FIRST_WRITE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(50);

/// Refuses a write to the pad of `config` from such a conversation. `id` is the conversation's, if the call names it.
pub fn ensure_may_write(
    environment: &Environment,
    config: &Config,
    host: Option<Host>,
    id: Option<&str>,
) -> Result<()> {
    let Some(host) = host else { return Ok(()) };
    if !config.has_private_or_off_projects() {
        return Ok(());
    }
    let mut pending = Vec::from_iter(id.map(String::from).or(servers_conversation(environment, config, host)?));
    let mut checked = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if !checked.insert(id.clone()) {
            continue;
        }
        let past = Past::of(environment, config, host, &id)?;
        ensure!(
            !past.was_in_private_or_off_project(environment, config)?,
            refused!(
                "not written: this conversation has worked in a private or off project, and what it read there must \
                 not reach this pad. Ask the user to start a new conversation here"
            )
        );
        pending.extend(past.parent);
    }
    Ok(())
}

/// Records which conversation the host's process has now. Claude Code's server outlives `/clear` and `/resume`, and is not told.
pub fn note_process(start: &Start, environment: &Environment, config: &Config) -> Result<()> {
    let process = start.host.profile().process_variable.and_then(|name| environment.variable(name));
    match process.and_then(|process| process.to_str()?.parse().ok()) {
        Some(process) if config.has_private_or_off_projects() => {
            disk::write(&config.state_dir.conversation_of_process(process), start.id.as_bytes())
        }
        _ => Ok(()),
    }
}

/// `None` for a host that names the conversation in each call, or that keeps a conversation in its project.
fn servers_conversation(environment: &Environment, config: &Config, host: Host) -> Result<Option<String>> {
    if host.profile().process_variable.is_some()
        && let Some(process) = parent_process()
        && let Some(file) = TextFile::read(&config.state_dir.conversation_of_process(process))?
    {
        return Ok(Some(file.text().to_owned()));
    }
    Ok(host.session(environment))
}

fn parent_process() -> Option<u32> {
    cfg_select! {
        unix => Some(std::os::unix::process::parent_id()),
        _ => None,
    }
}

/// Where one conversation has been.
struct Past {
    records: Vec<Record>,
    folders: BTreeSet<PathBuf>,
    /// The conversation that it is a fork of.
    parent: Option<String>,
}

impl Past {
    fn of(environment: &Environment, config: &Config, host: Host, id: &str) -> Result<Self> {
        let records = Record::of_conversation(config, host, id)?;
        let mut folders: BTreeSet<PathBuf> = records.iter().filter_map(|record| record.folder.clone()).collect();
        if host == Host::Copilot {
            folders.extend(copilot_session::folders(environment, id)?);
        }
        let is_inherited = records.iter().any(|record| record.is_inherited);
        if is_inherited {
            wait_for_transcript(&records)?;
        }
        let mut parent = None;
        if let Some(transcript) = records.iter().find_map(Record::find_transcript) {
            let head = transcript.head()?;
            folders.extend(head.folder);
            parent = head.forked_from;
            if parent.is_none() && is_inherited {
                parent = private_original(config, &transcript)?;
            }
        }
        Ok(Self { records, folders, parent })
    }

    /// Both the hook's records and today's config count, so that a project that was made private since is covered.
    fn was_in_private_or_off_project(&self, environment: &Environment, config: &Config) -> Result<bool> {
        if self.records.iter().any(|record| record.pad.as_ref().is_none_or(|pad| is_other_private_pad(config, pad))) {
            return Ok(true);
        }
        let present = environment.working_dir.as_deref().map(real_path);
        for folder in self.folders.iter().filter(|folder| Some(real_path(folder)) != present) {
            let mut there = environment.clone();
            there.working_dir = Some(folder.clone());
            let place = Place::find(&there)?;
            if place.is_off || is_other_private_pad(config, &place.config.dir) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Only its transcript tells where a fork comes from.
fn wait_for_transcript(records: &[Record]) -> Result<()> {
    let start = Instant::now();
    while records.iter().find_map(Record::find_transcript).and_then(|it| first_message_id(&it)).is_none() {
        ensure!(
            start.elapsed() < FIRST_WRITE,
            refused!(
                "not written: cannot tell whether this conversation began in a private or off project. Ask the user \
                 to start a new conversation here"
            )
        );
        thread::sleep(PAUSE);
    }
    Ok(())
}

fn is_other_private_pad(config: &Config, pad: &Path) -> bool {
    let pad = real_path(pad);
    let mut private = config.projects.values().filter_map(|settings| settings.dir.as_deref());
    pad != real_path(&config.dir) && private.any(|dir| real_path(dir) == pad)
}

/// The conversation of another private pad that `fork` opens like. A fork repeats its messages under the same ids.
fn private_original(config: &Config, fork: &Transcript) -> Result<Option<String>> {
    let Some(opening) = first_message_id(fork) else { return Ok(None) };
    let mut original = None;
    Record::visit_everywhere(config, |record| {
        if original.is_some() || !record.pad.as_ref().is_some_and(|pad| is_other_private_pad(config, pad)) {
            return false;
        }
        if record.find_transcript().and_then(|it| first_message_id(&it)).as_ref() == Some(&opening) {
            original = Some(record.id);
        }
        true
    })?;
    Ok(original)
}

fn first_message_id(transcript: &Transcript) -> Option<String> {
    let mut lines = Forwards::open(&transcript.path).ok()?;
    loop {
        if let Some(message) = transcript.message(lines.next_line().ok()??) {
            return Some(message.id);
        }
    }
}
