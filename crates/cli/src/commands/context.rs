use anyhow::Result;
use scratchpad_core::agent::block;
use scratchpad_core::{Caller, Host, config};

use crate::date_argument::DateArgument;
use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    date: DateArgument,
    /// Name the tools as this host does: claude, codex, gemini, omp or pi
    #[arg(long, default_value = "claude")]
    host: Host,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    if invocation.environment.is_off() {
        output::message(&format!("Agents get no block: {} is set.", config::OFF));
        return Ok(());
    }
    let pad = invocation.pad()?;
    let caller = Caller::new(&invocation.environment, Some(args.host));
    output::data(&block::for_date(&pad, &caller, args.date.date.as_deref().unwrap_or_default())?.text)
}
