//! Reverting changes while keeping what was written since.

use anyhow::{Context, Result, bail, ensure};

use super::change::Change;
use super::folder::Pad;
use super::history::{History, Kind, Version};
use super::page::Page;
use crate::calendar::day::Day;
use crate::failure::{missing, outdated, refused, wrong_call};
use crate::text::lines;
use crate::text::markdown::{markers, three_way};
use crate::text::phrase::excerpt;

/// Which of a day's changes to revert.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Last,
    /// This version and all after it.
    BackTo(&'a str),
    /// This version, and no later one.
    Only(&'a str),
}

impl<'a> Target<'a> {
    pub fn new(to: Option<&'a str>, only: Option<&'a str>) -> Result<Self> {
        match (to, only) {
            (None, None) => Ok(Self::Last),
            (Some(version), None) => Ok(Self::BackTo(version)),
            (None, Some(version)) => Ok(Self::Only(version)),
            (Some(_), Some(_)) => Err(wrong_call!("give `to` or `only`, not both")),
        }
    }

    pub fn version(self) -> Option<&'a str> {
        match self {
            Self::Last => None,
            Self::BackTo(version) | Self::Only(version) => Some(version),
        }
    }
}

pub struct Undone {
    /// The oldest change that was reverted.
    pub version: Version,
    pub change: Change,
}

/// With `newest`, it is refused unless that is still the day's last version.
pub fn undo(pad: &Pad, day: Day, target: Target, newest: Option<&str>) -> Result<Undone> {
    let history = History::of(pad);
    let Some(last) = history.versions(day)?.next().transpose()? else {
        match last_changed(&history)? {
            Some(other) => bail!(refused!(
                "{day} has no change to undo; the last change was to {other}, and `scratchpad history {other}` shows it"
            )),
            None => bail!(refused!("{day} has no change to undo")),
        }
    };
    let read = || {
        let mut page = pad.page(day)?;
        page.file.assume_line_end(last.line_end);
        Ok(page)
    };
    let mut reverted = None;
    let lock = pad.lock()?;
    if let Some(seen) = newest {
        let is_newest = history.versions(day)?.next().transpose()?.is_some_and(|newest| *newest.version == *seen);
        ensure!(is_newest, outdated!("not undone: {day} has changed since you saw it; look again"));
    }
    let change = pad.change_locked(&lock, read, Some(Kind::Undo.into()), |page| {
        page.file.ensure_decoded(&page.path)?;
        let (text, version) = revert(&history, page, target)?;
        reverted = Some(version);
        Ok(text)
    })?;
    Ok(Undone { version: reverted.context("nothing was undone")?, change })
}

/// Not the latest day with a change: ticking an old task changes an old day.
fn last_changed(history: &History) -> Result<Option<Day>> {
    let time = |day: &Day| Some(history.versions(*day).ok()?.next()?.ok()?.time);
    Ok(history.days()?.into_iter().max_by_key(time))
}

fn revert(history: &History, page: &Page, target: Target) -> Result<(String, Version)> {
    let day = page.day;
    let mut text = page.text().to_owned();
    let mut has_later_undo = false;
    for (index, version) in history.versions(day)?.enumerate() {
        let version = version?;
        // A deleted file is brought back whole.
        let current = if index == 0 && !page.exists() { &version.after } else { &text };
        let is_named = target.version().is_some_and(|name| *name == *version.version);
        let reverted = match target {
            Target::Only(_) if is_named => without_only(&version, current, has_later_undo)?,
            Target::Only(_) => {
                has_later_undo |= version.kind == Kind::Undo;
                continue;
            }
            Target::Last | Target::BackTo(_) => three_way::merge(&version.after, &version.before, current),
        };
        text = markers::without_remains(reverted, &[&version.before, &version.after, current]);
        // A change that has been reverted by hand leaves nothing to undo.
        if is_named || (target.version().is_none() && text != page.text()) {
            return Ok((text, version));
        }
    }
    match target.version() {
        Some(to) => {
            bail!(missing!("{day} has no version {to:?}; `scratchpad history {day}` lists them"))
        }
        None => bail!(refused!("{day} has no change to undo")),
    }
}

/// `current` without that one change.
fn without_only(version: &Version, current: &str, has_later_undo: bool) -> Result<String> {
    let Version { version: name, date, kind, .. } = version;
    let [after, before] = three_way::with_later_ticks(&version.after, &version.before, current);
    if let Some(line) = three_way::overlap(&after, &before, current) {
        let (written, removed) = (lines::gone(&after, &before), lines::gone(&before, &after));
        let is_undone = lines::gone(&written.join("\n"), current).len() == written.len()
            && lines::gone(&removed.join("\n"), current).is_empty();
        ensure!(!(has_later_undo && is_undone), refused!("the {kind} {name} is already undone"));
        bail!(refused!(
            "not undone: the {kind} {name} wrote \"{}\", which has been changed or removed since. Undo that later \
             change first, or both with `scratchpad undo {date} --to {name}`",
            excerpt(line, 80)
        ));
    }
    let text = three_way::merge(&after, &before, current);
    ensure!(
        text.trim_end() != current.trim_end(),
        refused!("not undone: {date} is already as it was before the {kind} {name}")
    );
    Ok(text)
}
