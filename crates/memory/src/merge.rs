//! Folding in what a sync tool left of memory's files.

use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::Pad;

use crate::Week;
use crate::notes::Ledger;
use crate::weeks::store::{self, Stored};

/// The files that [`merge`] would fold in, and the errors of those that cannot be read. It writes nothing.
pub fn find(pad: &Pad) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    together([Ledger::peek(pad).map(|ledger| notes(&ledger)), weeks(pad, |_, _| Ok(()))])
}

/// The files that had conflict copies or markers, and the errors of those that still may.
pub fn merge(pad: &Pad) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let rewrite = |week, copies: &[PathBuf]| store::change(pad, &pad.lock()?, week, copies, |_| Ok(())).map(drop);
    together([Ledger::open(pad).map(|ledger| notes(&ledger)), weeks(pad, rewrite)])
}

fn together(outcomes: [Result<Vec<PathBuf>>; 2]) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let (merged, errors): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    (merged.into_iter().flatten().flatten().collect(), errors.into_iter().filter_map(Result::err).collect())
}

fn notes(ledger: &Ledger) -> Vec<PathBuf> {
    ledger.merged().iter().map(|file| file.path(ledger.pad)).collect()
}

/// The weeks that have a conflict, after `treat` has had each with its copies.
fn weeks(pad: &Pad, treat: impl Fn(Week, &[PathBuf]) -> Result<()>) -> Result<Vec<PathBuf>> {
    let mut merged = Vec::new();
    for (week, copies) in store::list(pad)? {
        let stored = Stored::read(pad, week, &copies)?;
        // A broken week is the rollup's to rebuild.
        if stored.needs_repair() && !stored.is_broken {
            treat(week, &copies)?;
            merged.push(store::path(pad, week));
        }
    }
    Ok(merged)
}
