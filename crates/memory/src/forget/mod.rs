//! Erasing a text from the days and their history, and then from all that this crate derived from them.
//!
//! [`erase`] goes by the text, on the machine where it was typed, and leaves a record. [`catch_up`] goes by such records,
//! on every machine.

mod arrived;
mod files;
mod summaries;

use std::path::Path;

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::{disk, json_file};
use scratchpad_core::formats::tombstones::Tombstones;
use scratchpad_core::pad::forget::{Forget, Line, Matches};

pub use self::arrived::{CaughtUp, catch_up};
use self::files::Eraser;
pub(crate) use self::summaries::bears_on;
use crate::notes::forget::InLog;
use crate::notes::{self, Ledger};
use crate::status::{self, Run};

/// It changes nothing.
pub fn find(pad: &Pad, forget: &Forget) -> Result<Matches> {
    Ok(search(pad, forget, InLog::search(pad, forget))?.1)
}

fn search<'a>(pad: &'a Pad, forget: &'a Forget, in_log: InLog) -> Result<(Eraser<'a>, Matches)> {
    let mut matches = forget.find()?;
    let eraser = Eraser::search(pad, forget, &mut matches);
    notes::forget::search(pad, forget, in_log, &mut matches);
    for path in status::files(pad) {
        // One that cannot be looked into is removed.
        let Ok(Some(mut run)) = Run::read(&path) else { continue };
        let holding = texts_of(&mut run).filter(|text| text.contains(forget.text()));
        matches.lines.extend(holding.map(|text| Line { path: path.clone(), number: 1, text: text.clone() }));
    }
    Ok((eraser, matches))
}

/// Erases it wherever it can. Gives the id of the record, if there is anything in it, and the errors of the places that
/// could not be checked or changed.
pub fn erase(pad: &Pad, forget: &Forget) -> Result<(Option<String>, Vec<anyhow::Error>)> {
    // Notes that were typed by hand get their ids. Files that keep this from working are dealt with one by one below.
    drop(pad.lock()?);
    drop(Ledger::open(pad));
    let (in_log, lock) = notes::read_and_lock(pad, || InLog::search(pad, forget))?;
    let (eraser, Matches { forgetting, errors: unchecked, unread, .. }) = search(pad, forget, in_log)?;
    // The record first: after a kill, the next merge or rollup finishes the work. Without it nothing is erased, because
    // a second try would no longer find the lines to tell the other machines of.
    if !forgetting.is_empty() {
        forgetting.save(pad, &lock).map_err(|error| error.context("nothing was erased"))?;
    }
    // The days next: a rollup under way then finds them changed, and saves nothing made from the old text.
    let mut errors = forget.erase(&lock, &forgetting, &unread);
    errors.extend(Tombstones::add(pad, &lock, forget.text()).err());
    errors.extend(eraser.erase(&lock, &forgetting));
    drop(lock);
    errors.extend(notes::forget::erase(pad, forget).unwrap_or_else(|error| vec![error]));
    match status::lock(pad) {
        Ok(_lock) => errors.extend(status::files(pad).iter().filter_map(|path| erase_in_run(path, forget).err())),
        Err(error) => errors.push(error),
    }
    for error in unchecked {
        let cause = format!("{error:#}");
        if !errors.iter().any(|known| format!("{known:#}").contains(&cause)) {
            errors.push(error);
        }
    }
    Ok(((!forgetting.is_empty()).then_some(forgetting.id), errors))
}

fn texts_of(run: &mut Run) -> impl Iterator<Item = &mut String> {
    run.output.days.iter_mut().filter_map(|day| day.detail.as_mut()).chain([&mut run.output.message])
}

fn erase_in_run(path: &Path, forget: &Forget) -> Result<()> {
    disk::remove_staged(path)?;
    // A file that cannot be looked into goes whole: it is only a report.
    let Ok(run) = Run::read(path) else { return disk::remove(path) };
    let Some(mut run) = run else { return Ok(()) };
    if !texts_of(&mut run).any(|text| text.contains(forget.text())) {
        return Ok(());
    }
    texts_of(&mut run).for_each(|text| *text = forget.without(text));
    json_file::write(path, &run)
}
