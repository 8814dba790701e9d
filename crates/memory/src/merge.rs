//! Folding in what a sync tool left of memory's files.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::{Pad, Week};

use crate::notes::Ledger;
use crate::weeks::store::{self, Stored};

/// The files that [`merge`] would fold in, and the errors of those that cannot be read. It writes nothing.
pub fn find(pad: &Pad) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    conflicted(pad, Ledger::peek(pad).map(notes), |_, _| Ok(()))
}

/// The files that had conflict copies or markers, and the errors of those that still may.
pub fn merge(pad: &Pad) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let notes = Ledger::open(pad).map(notes);
    conflicted(pad, notes, |week, copies| store::change(pad, &pad.lock()?, week, copies, |_| Ok(())).map(drop))
}

fn notes(ledger: Ledger) -> Vec<PathBuf> {
    ledger.merged().iter().map(|file| file.path(ledger.pad)).collect()
}

/// The `notes`, and the weeks that have a conflict, after `treat` has had each with its copies.
fn conflicted(
    pad: &Pad,
    notes: Result<Vec<PathBuf>>,
    treat: impl Fn(Week, &[PathBuf]) -> Result<()>,
) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let mut errors = Vec::new();
    let mut paths = notes.map_err(|error| errors.push(error)).unwrap_or_default();
    for (week, copies) in store::list(pad).map_err(|error| errors.push(error)).unwrap_or_default() {
        let outcome = Stored::read(pad, week, &copies).and_then(|stored| {
            // A broken week is the rollup's to rebuild.
            if stored.needs_repair() && !stored.is_broken {
                treat(week, &copies)?;
                paths.push(store::path(pad, week));
            }
            Ok(())
        });
        errors.extend(outcome.err());
    }
    (paths, errors)
}
