//! `scratchpad doctor`: checks the pad and each host's link, and says how to mend what is wrong.

use anyhow::{Result, ensure};
use scratchpad_app::doctor::{self, Verdict};
use scratchpad_core::text::phrase::count;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let findings = doctor::check(&invocation.environment);
    output::list(&findings, args.json, ToString::to_string)?;
    let faults = findings.iter().filter(|finding| finding.status == Verdict::Fault).count();
    ensure!(faults == 0, "found {}", count(faults, "fault"));
    Ok(())
}
