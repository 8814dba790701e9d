use anyhow::Result;
use scratchpad_core::pad::history::History;
use scratchpad_core::pad::undo;

use crate::date_argument::DateArgument;
use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    date: DateArgument,
    /// Go back to before this version, which `scratchpad history` lists
    #[arg(long, value_name = "VERSION")]
    to: Option<String>,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let day = match (&args.to, &args.date.date) {
        (Some(version), None) => History::of(&pad).day_of(version)?,
        _ => None,
    };
    let day = day.map_or_else(|| args.date.resolve(&pad), Ok)?;
    let reverted = undo::undo(&pad, day, args.to.as_deref(), None)?;
    let later = if args.to.is_some() { " and all after it" } else { "" };
    output::message(&format!(
        "Reverted the {} {} of {day}{later}; lines added since stay. `scratchpad undo {day}` reverts this.",
        reverted.kind, reverted.version
    ));
    Ok(())
}
