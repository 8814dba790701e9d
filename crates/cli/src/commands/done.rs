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
        // By the time that it is typed, the day's last change may be an agent's.
        let undo =
            closed.change.version.as_ref().map(|version| format!(" `scratchpad undo --only {version}` reverts this."));
        output::message(&(closed.describe(&pad) + &undo.unwrap_or_default()));
    }
    Ok(())
}
