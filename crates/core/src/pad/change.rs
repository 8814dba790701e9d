//! Changing one day under the lock.

use anyhow::Result;

use super::day_index;
use super::folder::Pad;
use super::forgotten::again;
use super::history::{History, Pending, Reason, VersionId};
use super::page::Page;
use crate::calendar::day::Day;
use crate::files::disk::{Stamp, Unconfirmed};
use crate::files::lock::Lock;
use crate::files::rewrite::{self, Replacement};

/// What a write did.
#[derive(Debug)]
pub struct Change {
    pub before: Page,
    /// The day's text now.
    pub after: String,
    /// Its name in history, if it is kept there.
    pub version: Option<VersionId>,
}

impl Pad {
    /// Gives a day the text that `revise` makes of it, keeping what was there in history if a `reason` is given.
    /// `revise` may run more than once.
    pub fn change(
        &self,
        day: Day,
        reason: Option<Reason>,
        mut revise: impl FnMut(&Page) -> Result<String>,
    ) -> Result<Change> {
        // A refused or empty first write should not leave a folder behind.
        if !self.own_dir().exists() {
            self.ensure_present()?;
            let before = rewrite::between_saves(|| self.page_to_write(day), |page| page.file.stamp())?;
            let after = revise(&before)?;
            if after == before.text() {
                return Ok(Change { before, after, version: None });
            }
            before.bytes_with(&after)?;
        }
        let revise = |page: &Page| again::note_write(self, page, revise(page)?);
        self.change_locked(&self.lock()?, || self.page_to_write(day), reason, revise)
    }

    /// [`Self::change`], for a caller that holds the lock across several files.
    pub fn change_locked(
        &self,
        _lock: &Lock,
        read: impl Fn() -> Result<Page>,
        reason: Option<Reason>,
        mut revise: impl FnMut(&Page) -> Result<String>,
    ) -> Result<Change> {
        let history = History::of(self);
        let write = || {
            rewrite::until_undisturbed("the day's file", || {
                let before = rewrite::between_saves(&read, |page| page.file.stamp())?;
                // An append does not depend on history, and a change that does will fail to record.
                let _ = history.settle(before.day);
                let after = revise(&before)?;
                let stage = || Replacement::new(&before.path, before.file.stamp(), &before.bytes_with(&after)?);
                let replacement = (after != before.text()).then(stage).transpose()?;
                let reason = reason.as_ref().filter(|reason| replacement.is_some() || !reason.copies.is_empty());
                let pending = reason.map(|reason| history.record(reason, &before, &after)).transpose()?;
                let is_made = match replacement {
                    Some(replacement) => replacement.publish(),
                    None => Stamp::checked(&before.path).map(|stamp| stamp == before.file.stamp()),
                };
                let version = pending.as_ref().and_then(Pending::version);
                if let Some(pending) = pending {
                    pending.end(is_made.as_ref().map_or_else(|error| error.is::<Unconfirmed>(), |is_made| *is_made));
                }
                Ok(is_made?.then_some(Change { before, after, version }))
            })
        };
        day_index::keeping_current(self, write, |change| {
            (change.after != change.before.text()).then_some(change.before.day)
        })
    }
}
