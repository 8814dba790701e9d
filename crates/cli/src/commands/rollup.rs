use anyhow::{Result, ensure};
use scratchpad_core::Pad;
use scratchpad_memory::Machine;
use scratchpad_memory::rollup::{self, Options, Report, Status};

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Say what would be sent where, and write and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Use the model for days older than `catch_up_days` too, and for those with only a computed entry
    #[arg(long)]
    backfill: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let report =
        rollup::switched_off().unwrap_or_else(|| roll_up(args).unwrap_or_else(|error| Report::of_error(&error)));
    report.warnings.iter().for_each(|warning| output::message(&format!("scratchpad: warning: {warning}")));
    output::data(&serde_json::to_string(&report)?)?;
    ensure!(report.status != Status::Error, "{}", report.message);
    Ok(())
}

fn roll_up(args: &Args) -> Result<Report> {
    let pad = Pad::load()?;
    let mut report =
        rollup::run(&pad, &Machine::current()?, Options { dry_run: args.dry_run, backfill: args.backfill });
    if !args.dry_run {
        report.warnings.extend(scratchpad_search::tend(&pad));
    }
    Ok(report)
}
