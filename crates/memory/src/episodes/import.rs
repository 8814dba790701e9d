//! Copying what is new in Claude Code's transcripts to the end of the episodes.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::files::disk::{self, Stamp};
use scratchpad_core::files::text_file::{TextFile, with_lf};
use scratchpad_core::files::{json_file, rewrite};
use scratchpad_core::formats::episode::{self, MessageId};
use scratchpad_core::formats::nights;
use scratchpad_core::text::phrase::{excerpt, printable};
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad, Project};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Episodes;
use super::tombstones::Tombstones;
use super::transcript::Message;
use crate::Machine;

#[derive(Debug, Default)]
pub struct Imported {
    pub messages: usize,
    pub errors: Vec<anyhow::Error>,
}

/// How far a transcript has been read: to the end of the line that starts at `offset` and has this hash.
/// It saves reading gigabytes every night, and keeps what a person deleted from an episode deleted.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Bookmark {
    offset: u64,
    hash: u64,
}

pub fn import(pad: &Pad, machine: &Machine) -> Imported {
    let mut imported = Imported::default();
    if let Err(error) = import_all(pad, machine, &mut imported) {
        imported.errors.push(error);
    }
    imported
}

fn import_all(pad: &Pad, machine: &Machine, imported: &mut Imported) -> Result<()> {
    let path = nights::state_dir(pad).join("transcripts.json");
    // Without bookmarks everything is read again, and the messages' ids keep out repeats.
    let known: BTreeMap<String, Bookmark> =
        TextFile::read(&path)?.and_then(|file| serde_json::from_str(file.text()).ok()).unwrap_or_default();
    let episodes = Episodes::list(pad)?;
    // Those of another `CLAUDE_CONFIG_DIR` stay, for the run that has it.
    let mut bookmarks = known.clone();
    bookmarks.retain(|name, _| Path::new(name).exists());
    for transcript in transcripts(machine)? {
        let name = transcript.to_string_lossy().into_owned();
        let mut bookmark = known.get(&name).copied().unwrap_or_default();
        let mut import_one = || {
            let (messages, reached) =
                read_on(&transcript, bookmark).with_context(|| format!("cannot read {}", transcript.display()))?;
            let mut days = BTreeMap::<Day, Vec<Message>>::new();
            for message in messages {
                if let Ok(day) = pad.config.clock.day_at(message.time) {
                    days.entry(day).or_default().push(message);
                }
            }
            for (day, messages) in days {
                imported.messages += append(pad, machine, &episodes, day, &messages)?;
            }
            anyhow::Ok(reached)
        };
        match import_one() {
            Ok(reached) => bookmark = reached,
            Err(error) => imported.errors.push(error),
        }
        bookmarks.insert(name, bookmark);
    }
    if bookmarks == known { Ok(()) } else { json_file::write(&path, &bookmarks) }
}

/// Oldest first, so that conversations stand in about the order they were held.
fn transcripts(machine: &Machine) -> Result<Vec<PathBuf>> {
    let config =
        machine.environment.variable("CLAUDE_CONFIG_DIR").map_or_else(|| machine.home.join(".claude"), PathBuf::from);
    let mut files = Vec::new();
    for project in disk::entries(&config.join("projects"))?.iter().filter(|project| project.is_dir()) {
        files.extend(disk::entries(project)?);
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl") && file.is_file());
    files.sort_by_cached_key(|file| Stamp::of(file).and_then(|stamp| stamp.modified));
    Ok(files)
}

/// The messages after the bookmark, or all of them if the file was rewritten. A half-written line waits.
fn read_on(transcript: &Path, mut bookmark: Bookmark) -> io::Result<(Vec<Message>, Bookmark)> {
    let mut reader = BufReader::new(File::open(transcript)?);
    let mut line = Vec::new();
    reader.seek(SeekFrom::Start(bookmark.offset))?;
    reader.read_until(b'\n', &mut line)?;
    let mut offset = if xxh3_64(&line) == bookmark.hash { bookmark.offset + line.len() as u64 } else { 0 };
    reader.seek(SeekFrom::Start(offset))?;
    let mut messages = Vec::new();
    loop {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        messages.extend(Message::parse(&line));
        if !line.ends_with(b"\n") {
            return Ok((messages, bookmark));
        }
        bookmark = Bookmark { offset, hash: xxh3_64(&line) };
        offset += line.len() as u64;
    }
}

/// Gives how many of the messages were new.
fn append(pad: &Pad, machine: &Machine, episodes: &Episodes, day: Day, messages: &[Message]) -> Result<usize> {
    // Held from before the tombstones are read, so that a `forget` is either seen here or sees this write.
    let _lock = pad.lock()?;
    let tombstones = Tombstones::read(pad)?;
    let path = super::path(pad, day, &machine.name);
    // This machine may have had another name.
    let mut elsewhere = HashSet::new();
    for (_, other) in episodes.on(day).iter().filter(|(_, other)| *other != path) {
        elsewhere.extend(episode::message_ids(TextFile::read(other)?.unwrap_or_default().text()));
    }
    let mut added = 0;
    rewrite::text(&path, |old| {
        let mut ids: HashSet<MessageId> = episode::message_ids(old).collect();
        let mut text = old.to_owned();
        added = 0;
        for message in messages {
            let id = MessageId::new(&message.id);
            if elsewhere.contains(&id) || !ids.insert(id) {
                continue;
            }
            let heading = episode::Heading {
                time: pad.config.clock.local(message.time).time(),
                is_person: message.is_person,
                project: Project::named(&excerpt(&cleaned(&message.project, &tombstones), 60)),
                host: "claude".into(),
                conversation: None,
                branch: None,
            };
            let rendered = episode::render(&heading, id, &cleaned(&message.text, &tombstones));
            episode::append(&mut text, day, &machine.name, &rendered);
            added += 1;
        }
        Ok(text)
    })?;
    Ok(added)
}

/// Masked before anything is taken out, because a credential that lost a piece is no longer recognised.
fn cleaned(text: &str, tombstones: &Tombstones) -> String {
    let text = tombstones.erase_from(secrets::mask(&with_lf(text)).into());
    printable(&text).replace("<!--", "<\\!--")
}
