//! Reverting a change, or a whole night, as a new version.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Pad, missing, refused};

use super::{Change, Ledger, Made, Step};

/// `name` is a version or a night.
pub fn undo(pad: &Pad, name: &str) -> Result<Made> {
    let name = name.trim();
    let ledger = Ledger::open(pad)?;
    let is_named = |change: &&Change| *change.version == *name || change.night.as_deref() == Some(name);
    let mut reversals: BTreeMap<&NoteId, Step> = BTreeMap::new();
    for step in ledger.changes().iter().filter(is_named).flat_map(|change| &change.steps) {
        let reversal = reversals.entry(step.id()).or_insert_with(|| Step { before: None, after: step.before.clone() });
        reversal.before.clone_from(&step.after);
    }
    ensure!(
        !reversals.is_empty(),
        missing!("there is no version \"{}\"; `scratchpad facts log` lists them", excerpt(name, 60))
    );
    for (id, reversal) in &reversals {
        if ledger.state.notes.get(*id) != reversal.before.as_ref() {
            let touches = |change: &&Change| change.steps.iter().any(|step| step.id() == *id);
            let Some(Change { version, by, why, .. }) =
                ledger.changes().iter().filter(touches).rfind(|change| !is_named(change))
            else {
                bail!(refused!("not undone: {name} never took effect on note {id}"));
            };
            bail!(refused!(
                "not undone: note {id} was changed since, by version {version} ({by}: {why}). Undo that one first"
            ));
        }
    }
    let steps: Vec<Step> = reversals.into_values().collect();
    ledger.commit_with_rules(&reason(name), &steps.clone(), steps)
}

/// Whether that version or night was undone, and the undo still stands.
pub fn is_undone(ledger: &Ledger, name: &str) -> bool {
    let last_undo = |name: &str| {
        let why = reason(name);
        ledger.changes().iter().rfind(|change| change.why == why).map(|change| &*change.version)
    };
    // Each undo in the chain reverts the one before it. A log that was edited by hand could make it a circle.
    let chain = std::iter::successors(last_undo(name), |version| last_undo(version)).take(ledger.changes().len());
    chain.count() % 2 == 1
}

fn reason(name: &str) -> String {
    format!("undid {name}")
}
