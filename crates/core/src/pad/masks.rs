//! Numbered masks, such as `[masked GitHub token 40719362]`, for text that an agent may write back.
//!
//! The number comes from the credential itself, not from its place. So the hook and the server agree on it without
//! talking, and it never stands for another credential after the day has changed.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Range, RangeInclusive};

use anyhow::{Error, Result, bail, ensure};

use super::folder::Pad;
use super::forgotten::record;
use super::page::Page;
use crate::calendar::day::Day;
use crate::failure::{Kind, refused};
use crate::scope::Scope;
use crate::text::secrets;

const OPENING: &str = "[masked ";
const NUMBERS: u64 = 100_000_000;
const LONGEST_MASK: usize = 48;
/// Unicode's planes for private use.
const STAND_INS: RangeInclusive<char> = '\u{F0000}'..='\u{10FFFD}';
const EXPOSED: &str = "not written: a credential would no longer be masked. Keep its mask with what stands around it, \
                       such as `NAME=` or the rest of its URL, or leave both out";

/// `text` with a numbered mask in place of each credential.
pub fn mask<'a>(pad: &Pad, text: &'a str) -> Cow<'a, str> {
    let found = secrets::find_all(text);
    if found.is_empty() {
        return text.into();
    }
    let key = key(pad);
    secrets::replace(text, found, |kind, original| numbered(&key, kind, original))
}

/// That part of a day, as an agent gets it.
pub fn shown(pad: &Pad, page: &Page, scope: &Scope) -> String {
    for_agent(pad, page.day, &page.outline().text_in(scope))
}

/// Some text of `day`, masked. A stale copy may have brought forgotten lines back since the last merge, and they are left out.
pub fn for_agent(pad: &Pad, day: Day, text: &str) -> String {
    mask(pad, &record::hide(pad, day, text)).into()
}

/// Refuses a mask in `text` that the day's text `before` does not hold as it stands.
pub fn ensure_none_new(text: &str, before: &str) -> Result<()> {
    let found = masks_in(text);
    if found.is_empty() {
        return Ok(());
    }
    let known: HashSet<&str> = masks_in(before).into_iter().map(|range| &before[range]).collect();
    match found.into_iter().map(|range| &text[range]).find(|mask| !known.contains(mask)) {
        Some(mask) => bail!(refused!(
            "not written: {mask} is a mask, not the credential. Leave it out, and note where the credential is kept"
        )),
        None => Ok(()),
    }
}

/// `text` with a space in place of each mask.
pub fn without_masks(text: &str) -> String {
    let mut text = text.to_owned();
    for range in masks_in(&text).into_iter().rev() {
        text.replace_range(range, " ");
    }
    text
}

/// The credentials of one day, by their masks.
pub struct Originals<'a> {
    day_text: &'a str,
    /// `None` if two credentials got that number.
    by_mask: HashMap<String, Option<&'a str>>,
}

impl<'a> Originals<'a> {
    pub fn of(pad: &Pad, day_text: &'a str) -> Self {
        let key = key(pad);
        let mut by_mask = HashMap::new();
        for secret in secrets::find_all(day_text) {
            let original = &day_text[secret.range];
            let entry = by_mask.entry(numbered(&key, secret.kind, original)).or_insert(Some(original));
            if entry.is_some_and(|other| !other.split_whitespace().eq(original.split_whitespace())) {
                *entry = None;
            }
        }
        Self { day_text, by_mask }
    }

    pub fn is_empty(&self) -> bool {
        self.by_mask.is_empty()
    }

    /// `text` with the credentials back in place of their masks. A mask that stands for none of them is refused.
    pub fn restore(&self, text: &str) -> Result<String> {
        self.replace_masks(text, str::to_owned)
    }

    /// `text` with what `replacement` makes of each mask's credential.
    fn replace_masks(&self, text: &str, replacement: impl Fn(&str) -> String) -> Result<String> {
        let (mut restored, mut copied) = (String::new(), 0);
        for range in masks_in(text) {
            let mask = &text[range.clone()];
            let original = match self.by_mask.get(mask) {
                Some(Some(original)) => replacement(original),
                // Someone pasted a masked text into the day.
                None if self.day_text.contains(mask) => mask.to_owned(),
                _ => bail!(refused!(
                    "not written: {mask} stands for no credential that this day has now. Read the day again and copy \
                     its masks exactly, give the `date` that this one came from, or leave it out"
                )),
            };
            restored.extend([&text[copied..range.start], original.as_str()]);
            copied = range.end;
        }
        Ok(restored + &text[copied..])
    }

    /// A password is known only by what stands before it. Refuses a new text `after` in which one has lost that, and
    /// would be shown from now on. `content` is what the writer sent, and so knows already.
    pub fn ensure_still_masked(&self, after: &str, content: &str) -> Result<()> {
        let (shown_before, shown_after) = (secrets::mask(self.day_text), secrets::mask(after));
        let is_exposed = |original: &str| {
            shown_after.contains(original) && !shown_before.contains(original) && !content.contains(original)
        };
        ensure!(!self.by_mask.values().flatten().any(|original| is_exposed(original)), refused!("{EXPOSED}"));
        Ok(())
    }
}

/// A day with one character standing in for each credential, for an edit to work on.
/// A mask would not do: `old` could match a piece of it, such as a digit of its number.
pub struct Hidden<'a> {
    pub text: Cow<'a, str>,
    originals: Originals<'a>,
    stand_ins: HashMap<&'a str, char>,
    by_stand_in: HashMap<char, (&'a str, &'static str)>,
}

impl<'a> Hidden<'a> {
    /// No character of the day or of the edit's `arguments` becomes a stand-in.
    pub fn of(pad: &Pad, day_text: &'a str, arguments: &[&str]) -> Result<Self> {
        let all_chars = arguments.iter().flat_map(|text| text.chars()).chain(day_text.chars());
        let taken: HashSet<char> = all_chars.filter(|c| STAND_INS.contains(c)).collect();
        let mut free = STAND_INS.filter(|c| !taken.contains(c));
        let (mut stand_ins, mut by_stand_in) = (HashMap::new(), HashMap::new());
        let found = secrets::find_all(day_text);
        for secret in &found {
            let original = &day_text[secret.range.clone()];
            if let Entry::Vacant(entry) = stand_ins.entry(original) {
                let Some(stand_in) = free.next() else {
                    bail!(refused!("not written: the day has too many credentials for an edit; use an editor"));
                };
                entry.insert(stand_in);
                by_stand_in.insert(stand_in, (original, secret.kind));
            }
        }
        let text = secrets::replace(day_text, found, |_, original| stand_ins[original].to_string());
        Ok(Self { text, originals: Originals::of(pad, day_text), stand_ins, by_stand_in })
    }

    /// An argument with stand-ins in place of its masks. A mask that stands for no credential of the day is refused.
    pub fn hide(&self, argument: &str) -> Result<String> {
        self.originals.replace_masks(argument, |original| self.stand_ins[original].to_string())
    }

    /// The edited text with the credentials back. Refused if any part of one would be shown from now on.
    pub fn restore(&self, edited: &str) -> Result<String> {
        let (mut text, mut restored) = (String::with_capacity(edited.len()), Vec::new());
        for c in edited.chars() {
            match self.by_stand_in.get(&c) {
                Some((original, _)) => {
                    restored.push(text.len()..text.len() + original.len());
                    text.push_str(original);
                }
                None => text.push(c),
            }
        }
        let masked = secrets::find_all(&text);
        for range in restored {
            let next = masked.get(masked.partition_point(|secret| secret.range.end < range.end));
            ensure!(next.is_some_and(|secret| secret.range.start <= range.start), refused!("{EXPOSED}"));
        }
        Ok(text)
    }

    /// `error` with masks in place of stand-ins, because it may quote the day's headings.
    pub fn with_masks(&self, error: &Error) -> Error {
        let mut message = String::new();
        for c in format!("{error:#}").chars() {
            match self.by_stand_in.get(&c) {
                Some((_, kind)) => message.extend([OPENING, kind, "]"]),
                None => message.push(c),
            }
        }
        Kind::of(error).error(message)
    }
}

/// A hasher that has taken in what no reader of a mask knows: when and where the pad's folder was made.
/// Without it, a number would confirm a guess at a weak password.
fn key(pad: &Pad) -> DefaultHasher {
    let mut hasher = DefaultHasher::new();
    if let Ok(folder) = fs::metadata(&pad.config.dir) {
        folder.created().ok().hash(&mut hasher);
        #[cfg(unix)]
        std::os::unix::fs::MetadataExt::ino(&folder).hash(&mut hasher);
    }
    hasher
}

fn numbered(key: &DefaultHasher, kind: &str, original: &str) -> String {
    let mut hasher = key.clone();
    // The lines of a private key are shown with other indents in some places.
    original.split_whitespace().for_each(|word| word.hash(&mut hasher));
    format!("{OPENING}{kind} {:08}]", hasher.finish() % NUMBERS)
}

/// The masks in `text`, with or without a number.
fn masks_in(text: &str) -> Vec<Range<usize>> {
    let mask_at = |start: usize| {
        let end = start + text[start..].bytes().take(LONGEST_MASK).position(|byte| byte == b']')?;
        let kind = text[start + OPENING.len()..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        secrets::is_kind(kind).then_some(start..end + 1)
    };
    text.match_indices(OPENING).filter_map(|(start, _)| mask_at(start)).collect()
}
