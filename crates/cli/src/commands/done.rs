//! `done` and `drop`.

use anyhow::Result;
use scratchpad_core::tasks::close::{self, Outcome};

use crate::invocation::Invocation;
use crate::output;
use crate::task_argument::TaskArguments;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    tasks: TaskArguments,
}

pub fn run(invocation: &Invocation, args: &Args, outcome: Outcome) -> Result<()> {
    let (pad, caller) = invocation.open()?;
    let today = pad.today()?;
    for closed in close::each_day(&pad, args.tasks.find(&pad, &caller, today)?, outcome, today) {
        let closed = closed?;
        output::message(&format!("{} `scratchpad undo {}` reverts this.", closed.describe(), closed.day));
    }
    Ok(())
}
