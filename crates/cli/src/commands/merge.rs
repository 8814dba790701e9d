use anyhow::Result;
use scratchpad_app::merge::{self, Report};
use scratchpad_core::Day;
use scratchpad_core::pad::conflicts::Merged;
use scratchpad_core::text::phrase::count;

use crate::invocation::Invocation;
use crate::output;

pub fn run(invocation: &Invocation) -> Result<()> {
    let Report { days, memory_files, remarks, errors } = merge::run(&invocation.pad()?)?;
    for path in &memory_files {
        output::message(&format!("Merged {}.", path.display()));
    }
    if days.is_empty() && memory_files.is_empty() && remarks.is_empty() && errors.is_empty() {
        output::message("Nothing to merge.");
    }
    for (day, merged) in &days {
        report(*day, merged);
    }
    remarks.iter().for_each(|remark| output::message(remark));
    output::fail_on(&errors)
}

fn report(day: Day, merged: &Merged) {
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
