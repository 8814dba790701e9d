use anyhow::Result;
use scratchpad_core::tasks::open_items;

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let (rows, errors) = open_items::list(&pad, &pad.list()?, pad.today()?);
    if rows.is_empty() && errors.is_empty() && !args.json {
        output::message(&format!("Nothing is open today, or in the {} written days before.", open_items::WINDOW));
    }
    output::list(&rows, args.json, |row| {
        let children: String = row.children.iter().map(|child| format!("\n{:18}{child}", "")).collect();
        format!("{} {:>4}d  {}{children}", row.date, row.age_days, row.text)
    })?;
    output::fail_on(&errors)
}
