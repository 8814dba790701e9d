use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::pad::conflicts::{self, Merged, Unmerged};
use scratchpad_core::text::phrase::count;

use crate::output;

pub fn run() -> Result<()> {
    let pad = Pad::load()?;
    let (days, mut errors) = conflicts::find(&pad)?;
    let (memory_files, memory_errors) = scratchpad_memory::merge::merge(&pad);
    errors.extend(memory_errors);
    for path in &memory_files {
        output::message(&format!("Merged {}.", path.display()));
    }
    if days.is_empty() && memory_files.is_empty() && errors.is_empty() {
        output::message("Nothing to merge.");
    }
    for unmerged in &days {
        match conflicts::merge(&pad, unmerged) {
            Ok(merged) => report(unmerged, &merged),
            Err(error) => errors.push(error),
        }
    }
    output::fail_on(&errors)
}

fn report(Unmerged { day, .. }: &Unmerged, merged: &Merged) {
    output::message(&format!("Merged {day}. `scratchpad history {day}` has the originals."));
    if merged.left_out > 0 {
        output::message(&format!("  Left out {} that an earlier change removed.", count(merged.left_out, "line")));
    }
    for copy in &merged.kept_copies {
        output::message(&format!(
            "  Kept {}: it differs outside the section, which is yours to merge.",
            copy.display()
        ));
    }
}
