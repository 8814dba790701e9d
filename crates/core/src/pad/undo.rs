//! Reverting changes while keeping what was written since.

use anyhow::{Context, Result, bail, ensure};

use super::folder::Pad;
use super::history::{History, Kind, Version};
use super::page::Page;
use crate::calendar::day::Day;
use crate::failure::{missing, outdated, refused};
use crate::text::lines;

/// Reverts the day's last change, or all back to and including `to`. Gives the oldest one reverted.
/// With `newest`, it is refused unless that is still the day's last version.
pub fn undo(pad: &Pad, day: Day, to: Option<&str>, newest: Option<&str>) -> Result<Version> {
    let history = History::of(pad);
    let Some(last) = history.versions(day)?.next().transpose()? else {
        match history.days()?.last() {
            Some(other) if *other != day => {
                bail!(refused!("{day} has no change to undo; the latest day that has is {other}"))
            }
            _ => bail!(refused!("{day} has no change to undo")),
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
    pad.change_locked(&lock, read, Some(Kind::Undo.into()), |page| {
        page.file.ensure_decoded(&page.path)?;
        let (text, version) = revert(&history, page, to)?;
        reverted = Some(version);
        Ok(text)
    })?;
    reverted.context("nothing was undone")
}

fn revert(history: &History, page: &Page, to: Option<&str>) -> Result<(String, Version)> {
    let day = page.day;
    let mut text = page.text().to_owned();
    for (index, version) in history.versions(day)?.enumerate() {
        let version = version?;
        // A deleted file is brought back whole.
        let current = if index == 0 && !page.exists() { &version.after } else { &text };
        text = lines::merge(&version.after, &version.before, current);
        // A write killed after its version was kept changed nothing, so there is nothing to revert.
        if to.map_or(text != page.text(), |to| *to == *version.version) {
            return Ok((text, version));
        }
    }
    match to {
        Some(to) => {
            bail!(missing!("{day} has no version {to:?}; `scratchpad history {day}` lists them"))
        }
        None => bail!(refused!("{day} has no change to undo")),
    }
}
