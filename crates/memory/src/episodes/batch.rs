//! Messages on their way into the episodes. They are written many at a time, so that a day's file is not rewritten for
//! each conversation.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use scratchpad_core::files::rewrite;
use scratchpad_core::files::text_file::{TextFile, with_lf};
use scratchpad_core::formats::episode::{self, Heading, MessageId};
use scratchpad_core::formats::tombstones::Tombstones;
use scratchpad_core::text::phrase::{excerpt, printable};
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad, Project};

use super::listing::Episodes;

/// A day goes on in a new file from this size. Each new message rewrites its file, and has it indexed again.
const PART_BYTES: u64 = 4 << 20;
/// What a waiting message takes beside its text, roughly.
const OVERHEAD_BYTES: usize = 300;

pub struct PendingMessage {
    pub id: MessageId,
    pub time: DateTime<Utc>,
    pub heading: Heading,
    pub text: String,
    /// Its transcript, as the importer numbers them.
    pub source: usize,
}

pub struct Batch<'a> {
    pad: &'a Pad,
    machine: &'a str,
    episodes: Episodes,
    waiting: BTreeMap<Day, Vec<PendingMessage>>,
    bytes: usize,
    /// The messages in each day's files, for the days that this import has come to.
    stored: HashMap<Day, HashSet<MessageId>>,
}

#[derive(Default)]
pub struct Written {
    pub messages: usize,
    /// The transcripts of which something could not be written.
    pub failed: BTreeSet<usize>,
    pub errors: Vec<anyhow::Error>,
}

impl<'a> Batch<'a> {
    pub fn new(pad: &'a Pad, machine: &'a str) -> Result<Self> {
        let episodes = Episodes::list(pad)?;
        Ok(Self { pad, machine, episodes, waiting: BTreeMap::new(), bytes: 0, stored: HashMap::new() })
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn add(&mut self, mut said: PendingMessage) {
        let Ok(day) = self.pad.config.clock.day_at(said.time) else { return };
        said.text = secrets::mask(&with_lf(&said.text)).into();
        self.bytes += said.text.len() + OVERHEAD_BYTES;
        self.waiting.entry(day).or_default().push(said);
    }

    /// A day that cannot be written does not hold up the others.
    pub fn write(&mut self) -> Written {
        let mut written = Written::default();
        self.bytes = 0;
        for (day, messages) in std::mem::take(&mut self.waiting) {
            let messages = in_order(messages);
            if let Err(error) = self.write_day(day, &messages, &mut written.messages) {
                written.failed.extend(messages.iter().map(|said| said.source));
                written.errors.push(error);
            }
        }
        written
    }

    fn write_day(&mut self, day: Day, messages: &[PendingMessage], added: &mut usize) -> Result<()> {
        // Held from before the tombstones are read, so that a `forget` is either seen here or sees this write.
        let _lock = self.pad.lock()?;
        let tombstones = Tombstones::read(self.pad)?;
        let mut stored = match self.stored.remove(&day) {
            Some(stored) => stored,
            None => self.read_ids(day)?,
        };
        let mut fresh = messages.iter().filter(|said| stored.insert(said.id)).peekable();
        let mut part = self.last_part(day);
        while fresh.peek().is_some() {
            let path = episode::path(self.pad, day, &episode::part_name(self.machine, part));
            let mut size = path.metadata().map_or(0, |metadata| metadata.len());
            let mut rendered = Vec::new();
            while size < PART_BYTES
                && let Some(said) = fresh.next()
            {
                let message = render(said, &tombstones);
                size += message.len() as u64;
                rendered.push(message);
            }
            if !rendered.is_empty() {
                rewrite::text(&path, |old| {
                    let mut text = old.to_owned();
                    rendered.iter().for_each(|message| episode::append(&mut text, day, self.machine, message));
                    Ok(text)
                })?;
            }
            *added += rendered.len();
            part += 1;
        }
        self.stored.insert(day, stored);
        Ok(())
    }

    /// In every machine's files, because this machine may have had another name.
    fn read_ids(&self, day: Day) -> Result<HashSet<MessageId>> {
        let own = (1..=self.last_part(day)).map(|part| episode::part_name(self.machine, part));
        let machines: BTreeSet<String> =
            self.episodes.on(day).iter().map(|(name, _)| name.clone()).chain(own).collect();
        let mut ids = HashSet::new();
        for machine in machines {
            let file = TextFile::read(&episode::path(self.pad, day, &machine))?.unwrap_or_default();
            ids.extend(episode::message_ids(file.text()));
        }
        Ok(ids)
    }

    fn last_part(&self, day: Day) -> usize {
        let exists = |part: &usize| episode::path(self.pad, day, &episode::part_name(self.machine, *part)).exists();
        (2..).take_while(exists).last().unwrap_or(1)
    }
}

/// Each conversation together, in the order they began.
fn in_order(mut messages: Vec<PendingMessage>) -> Vec<PendingMessage> {
    let mut began: HashMap<usize, DateTime<Utc>> = HashMap::new();
    for said in &messages {
        began.entry(said.source).or_insert(said.time);
    }
    messages.sort_by_key(|said| (began[&said.source], said.source));
    messages
}

fn render(said: &PendingMessage, tombstones: &Tombstones) -> String {
    // After the masking, because a credential that lost a piece is no longer recognised.
    let cleaned = |masked: &str| printable(&tombstones.erase_from(masked.into())).replace("<!--", "<\\!--");
    let name = |name: &str| excerpt(&cleaned(&secrets::mask(name)), 100);
    let heading = Heading {
        project: said.heading.project.as_ref().and_then(|project| Project::named(&name(project.name()))),
        branch: said.heading.branch.as_deref().map(name).filter(|branch| !branch.is_empty()),
        ..said.heading.clone()
    };
    episode::render(&heading, said.id, &cleaned(&said.text))
}
