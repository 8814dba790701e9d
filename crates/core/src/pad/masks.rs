//! Numbered masks, such as `[masked GitHub token 40719362]`, for text that an agent may write back.
//!
//! The number comes from the credential itself, not from its place. So the hook and the server agree on it without
//! talking, and it never stands for another credential after the day has changed.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::folder::Pad;
use super::page::Page;
use crate::failure::refused;
use crate::text::markdown::projects::Scope;
use crate::text::secrets;

const OPENING: &str = "[masked ";
const NUMBERS: u64 = 100_000_000;
const LONGEST_MASK: usize = 48;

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
    mask(pad, &scope.text_in(page.text())).into()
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
        let (mut restored, mut copied) = (String::new(), 0);
        for range in masks_in(text) {
            let mask = &text[range.clone()];
            let original = match self.by_mask.get(mask) {
                Some(Some(original)) => original,
                // Someone pasted a masked text into the day.
                None if self.day_text.contains(mask) => mask,
                _ => bail!(refused!(
                    "not written: {mask} stands for no credential that this day has now. Read the day again and copy \
                     its masks exactly, give the `date` that this one came from, or leave it out"
                )),
            };
            restored.extend([&text[copied..range.start], original]);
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
        ensure!(
            !self.by_mask.values().flatten().any(|original| is_exposed(original)),
            refused!(
                "not written: a credential would no longer be masked. Keep its mask with what stands around it, \
                 such as `NAME=` or the rest of its URL, or leave both out"
            )
        );
        Ok(())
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
