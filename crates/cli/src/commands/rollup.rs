use anyhow::{Result, ensure};
use scratchpad_memory::rollup::{Options, Outcome};

use crate::invocation::Invocation;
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

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let options = Options { dry_run: args.dry_run, backfill: args.backfill };
    let report = scratchpad_app::rollup::run(&invocation.environment, options);
    report.warnings.iter().for_each(|warning| output::message(&format!("scratchpad: warning: {warning}")));
    output::data(&serde_json::to_string(&report)?)?;
    ensure!(report.status != Outcome::Error, "{}", report.message);
    Ok(())
}
