//! The file in which a host stores one conversation.

use std::path::PathBuf;

use anyhow::{Context, Result};
use scratchpad_core::files::disk::{self, Stamp};
use scratchpad_core::{Environment, Host};

use crate::lines::Forwards;
use crate::message::{Head, Message};
use crate::readers;

/// Every host names the folder in its first few records.
const HEAD_RECORDS: usize = 200;

#[derive(Clone, Debug)]
pub struct Transcript {
    pub host: Host,
    pub path: PathBuf,
    /// As it was when it was found.
    pub stamp: Stamp,
}

impl Transcript {
    /// `None` if there is no such file.
    pub fn at(host: Host, path: PathBuf) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(Self { host, path, stamp: Stamp::new(&metadata) })
    }

    /// Where a conversation's transcript is or will be, for the hosts whose events do not say.
    pub fn path_for(environment: &Environment, host: Host, id: &str) -> Option<PathBuf> {
        match host {
            Host::OpenCode => Some(readers::opencode::path(&environment.state_dir().ok()?, id)),
            Host::Copilot => readers::copilot::path(environment, id).ok(),
            _ => None,
        }
    }

    /// Those of these hosts, the newest first. A folder that cannot be listed is added to `errors`.
    pub fn list(environment: &Environment, hosts: &[Host], errors: &mut Vec<anyhow::Error>) -> Vec<Self> {
        let mut transcripts = Vec::new();
        for host in Host::ALL.into_iter().filter(|host| hosts.contains(host)) {
            let folders = (readers::of(host).folders)(environment).map_err(|error| errors.push(error));
            for folder in folders.unwrap_or_default() {
                let listed = disk::visit_names(&folder, |name| {
                    if name.as_encoded_bytes().ends_with(b".jsonl") {
                        transcripts.extend(Self::at(host, folder.join(name)));
                    }
                    Ok(true)
                });
                errors.extend(listed.err());
            }
        }
        transcripts.sort_by(|a, b| b.stamp.modified.cmp(&a.stamp.modified).then_with(|| b.path.cmp(&a.path)));
        transcripts
    }

    /// What its first records do not say is left at its default.
    pub fn head(&self) -> Result<Head> {
        let mut lines = Forwards::open(&self.path).with_context(|| self.cannot_read())?;
        let mut head = Head::default();
        for _ in 0..HEAD_RECORDS {
            let Some(line) = lines.next_line().with_context(|| self.cannot_read())? else { break };
            if (readers::of(self.host).read_head)(&mut head, &self.path, line) {
                break;
            }
        }
        Ok(head)
    }

    /// `None` for any other record, known or not.
    pub fn message(&self, line: &[u8]) -> Option<Message> {
        (readers::of(self.host).message)(line)
    }

    pub fn cannot_read(&self) -> String {
        format!("cannot read {}", self.path.display())
    }
}
