//! `scratchpad doctor`: checks the pad and each host's link, and says how to mend what is wrong.

mod finding;
mod links;
mod pad;

use anyhow::{Result, ensure};
use scratchpad_core::text::phrase::count;

use self::finding::Verdict;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut findings = pad::check();
    findings.extend(links::check());

    output::list(&findings, args.json, ToString::to_string)?;
    let faults = findings.iter().filter(|finding| finding.status == Verdict::Fault).count();
    ensure!(faults == 0, "found {}", count(faults, "fault"));
    Ok(())
}
