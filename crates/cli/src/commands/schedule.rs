use anyhow::{Context, Result};
use scratchpad_core::{Config, Pad};
use scratchpad_memory::Machine;
use scratchpad_memory::schedule::{self, Scheduler};

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// What runs it [default: systemd on Linux, launchd on macOS]
    #[arg(long, global = true)]
    scheduler: Option<SchedulerName>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run the rollup every night at `rollup.at`. With a model set, this makes one small test call
    Install {
        /// Install although another machine runs the schedule for this folder
        #[arg(long)]
        take_over: bool,
    },
    /// Stop running it
    Remove,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchedulerName {
    Systemd,
    Launchd,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    // There is one schedule, whatever the working folder.
    let pad = match args.action {
        Action::Install { .. } => Pad::load(&invocation.environment)?,
        Action::Remove => Pad::open_even_if_gone(Config::load(&invocation.environment)?)?,
    };
    let machine = Machine::new(&invocation.environment)?;
    let scheduler = match args.scheduler {
        Some(SchedulerName::Systemd) => Scheduler::Systemd,
        Some(SchedulerName::Launchd) => Scheduler::Launchd,
        None => Scheduler::of_this_system()?,
    };
    match args.action {
        Action::Install { take_over } => install(&pad, &machine, scheduler, take_over),
        Action::Remove => {
            let removed = schedule::remove(&pad, &machine, scheduler)?;
            removed.iter().for_each(|path| output::message(&format!("Removed {}", path.display())));
            if removed.is_empty() {
                output::message("No schedule was installed on this machine.");
            }
            Ok(())
        }
    }
}

fn install(pad: &Pad, machine: &Machine, scheduler: Scheduler, take_over: bool) -> Result<()> {
    let program = std::env::current_exe().context("cannot find the path of this program")?;
    let installed = schedule::install(pad, machine, scheduler, &program, take_over)?;
    installed.files.iter().for_each(|path| output::message(&format!("Wrote {}", path.display())));
    if let Some(dir) = installed.replaced {
        output::message(&format!("It replaces the schedule for {}.", dir.display()));
    }
    match installed.model {
        Some(Ok(destination)) => output::message(&format!("The job can reach {destination}.")),
        Some(Err(error)) => output::message(&format!("scratchpad: warning: the job cannot use the model: {error:#}")),
        None => {}
    }
    installed.started.context(
        "the schedule is written but not running. Run this again in a login session, or have cron run `scratchpad rollup --all`",
    )?;
    output::message(&format!(
        "The rollup runs every day at {}.",
        pad.config.rollup.at(&pad.config.clock).format("%H:%M")
    ));
    installed.caveat.iter().for_each(|caveat| output::message(caveat));
    Ok(())
}
