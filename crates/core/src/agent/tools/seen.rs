//! What this server's agent can be taken to have seen of each day.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use crate::calendar::day::Day;
use crate::files::disk::Stamp;
use crate::pad::change::Change;
use crate::pad::folder::Pad;
use crate::pad::page::Page;

/// Stamping more days than this would slow the server's start.
const STAMPED_DAYS: usize = 64;

pub struct Seen {
    source: (PathBuf, String),
    known: HashMap<Day, Known>,
    start: Start,
}

/// How to tell whether a day that we have not looked at yet has changed since the start.
enum Start {
    /// Exact, and needs no clock.
    Stamps(HashMap<Day, Option<Stamp>>),
    /// For a large folder. File times lag the clock by a few milliseconds, in which a change goes unnoticed.
    Time(SystemTime),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Known {
    /// Of the text as we last found or left it.
    hash: u64,
    /// Someone else changed it, and the agent has not been shown it since.
    pub has_unseen_change: bool,
    /// Every line was shown or written by this server.
    pub is_seen_whole: bool,
    pub was_too_long: bool,
    /// The last part shown on its own, of a day too long to show.
    shown_part: Option<u64>,
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.trim_end().as_bytes())
}

fn source(pad: &Pad) -> (PathBuf, String) {
    (pad.config.dir.clone(), pad.view_key())
}

impl Seen {
    pub fn at_start(pad: &Pad, today: Day) -> Self {
        let now = SystemTime::now();
        let days = pad.scan(STAMPED_DAYS).unwrap_or_default().days;
        let start = match days.len() {
            STAMPED_DAYS => Start::Time(now),
            _ => Start::Stamps(days.into_iter().map(|day| (day, Stamp::of(&pad.path(day)))).collect()),
        };
        // Today is known by its text, so that a save elsewhere in its file is no change.
        let known = pad.page(today).map(|page| (today, Known { hash: hash(page.text()), ..Known::default() }));
        Self { source: source(pad), known: known.into_iter().collect(), start }
    }

    /// Forgets everything if the config now points to other days: the agent has seen none of those.
    pub fn follow(&mut self, pad: &Pad) {
        if self.source != source(pad) {
            *self = Self::nothing(pad);
        }
    }

    pub fn nothing(pad: &Pad) -> Self {
        Self { source: source(pad), known: HashMap::new(), start: Start::Stamps(HashMap::new()) }
    }

    pub fn known(&self, day: Day) -> Known {
        self.known.get(&day).copied().unwrap_or_default()
    }

    /// Takes note of the day as a write finds it. Gives whether someone else has changed it since we last looked.
    pub fn observe(&mut self, page: &Page) -> bool {
        // The template of a day with no file is nobody's writing.
        let text = if page.exists() { page.text().trim_end() } else { "" };
        let differs = match self.known.get(&page.day) {
            Some(known) => known.hash != hash(text),
            None => !text.is_empty() && self.has_changed_since_start(page),
        };
        let known = self.known.entry(page.day).or_default();
        known.hash = hash(text);
        known.has_unseen_change |= differs;
        known.is_seen_whole = text.is_empty() || (known.is_seen_whole && !differs);
        differs
    }

    /// Remembers that the block could not carry the day: shortening it does not show what was cut.
    pub fn was_too_long(&mut self, day: Day) {
        self.known.entry(day).or_default().was_too_long = true;
    }

    fn has_changed_since_start(&self, page: &Page) -> bool {
        match &self.start {
            Start::Stamps(stamps) => stamps.get(&page.day).copied().flatten() != page.file.stamp(),
            Start::Time(start) => page.file.stamp().and_then(|stamp| stamp.changed()) >= Some(*start),
        }
    }

    pub fn showed(&mut self, page: &Page) {
        let text = if page.exists() { page.text() } else { "" };
        self.known.insert(page.day, Known { hash: hash(text), is_seen_whole: true, ..Known::default() });
    }

    /// Gives whether this very text was the last part shown.
    pub fn showed_part(&mut self, day: Day, text: &str) -> bool {
        self.known.entry(day).or_default().shown_part.replace(hash(text)) == Some(hash(text))
    }

    pub fn wrote(&mut self, change: &Change, all_of_it: bool) {
        let known = self.known.entry(change.before.day).or_default();
        if change.before.exists() || change.after != change.before.text() {
            known.hash = hash(&change.after);
        }
        known.is_seen_whole |= all_of_it;
    }
}
