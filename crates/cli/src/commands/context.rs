use anyhow::Result;
use scratchpad_core::agent::block;
use scratchpad_core::{Host, Pad, config};

use crate::date_argument::DateArgument;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    date: DateArgument,
    /// Name the tools as this host does: claude, codex, gemini, omp or pi
    #[arg(long, default_value = "claude")]
    host: Host,
}

pub fn run(args: &Args) -> Result<()> {
    if config::is_off() {
        output::message(&format!("Agents get no block: {} is set.", config::OFF));
        return Ok(());
    }
    let pad = Pad::load()?;
    args.date.resolve(&pad)?;
    output::data(&block::for_date(&pad, args.host, args.date.date.as_deref().unwrap_or_default())?.text)
}
