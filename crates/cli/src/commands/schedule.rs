use anyhow::{Context, Result, ensure};
use scratchpad_core::files::process;
use scratchpad_core::{Config, Environment, Pad};
use scratchpad_hosts::{installed_program, powershell_literal};
use scratchpad_memory::Machine;
use scratchpad_memory::schedule::{self, Scheduler, TASK};

use crate::invocation::Invocation;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// What runs it [default: systemd on Linux, launchd on macOS, schtasks on Windows]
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
    /// Run the installed job now. Task Scheduler starts this on Windows
    Run,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchedulerName {
    Systemd,
    Launchd,
    Schtasks,
}

pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let environment = &invocation.environment;
    let scheduler = match args.scheduler {
        Some(SchedulerName::Systemd) => Scheduler::Systemd,
        Some(SchedulerName::Launchd) => Scheduler::Launchd,
        Some(SchedulerName::Schtasks) => Scheduler::Schtasks,
        None => Scheduler::of_this_system()?,
    };
    // There is one schedule, whatever the working folder.
    match args.action {
        Action::Install { take_over } => {
            install(&Pad::load(environment)?, &Machine::new(environment)?, scheduler, take_over)
        }
        Action::Remove => remove(environment, scheduler),
        Action::Run => {
            let status =
                process::run_on_terminal(&mut schedule::stored_job(environment)?).context("cannot start the rollup")?;
            ensure!(status.success(), "the rollup failed ({status})");
            Ok(())
        }
    }
}

fn remove(environment: &Environment, scheduler: Scheduler) -> Result<()> {
    let pad = Pad::open_even_if_gone(Config::load(environment)?)?;
    let removed = schedule::remove(&pad, &Machine::new(environment)?, scheduler)?;
    removed.iter().for_each(|path| output::message(&format!("Removed {}", path.display())));
    if removed.is_empty() {
        output::message("No schedule was installed on this machine.");
    } else if scheduler == Scheduler::Schtasks {
        output::message(
            "No rollup runs any more. To take the task out of Task Scheduler too, paste this into PowerShell:",
        );
        output::data(&format!("schtasks /Delete /F /TN {TASK}"))?;
    }
    Ok(())
}

fn install(pad: &Pad, machine: &Machine, scheduler: Scheduler, take_over: bool) -> Result<()> {
    let program = installed_program()?;
    let installed = schedule::install(pad, machine, scheduler, &program, take_over)?;
    installed.files.iter().for_each(|path| output::message(&format!("Wrote {}", path.display())));
    if let Some(dir) = installed.replaced {
        output::message(&format!("It replaces the schedule for {}.", dir.display()));
    }
    match installed.model {
        Some(Ok(destination)) => output::message(&format!("The job can reach {destination}.")),
        Some(Err(error)) => output::warn(format!("the job cannot use the model: {error:#}")),
        None => {}
    }
    installed.started.context(
        "the schedule is written but not running. Run this again in a login session, or have cron run `scratchpad rollup --all`",
    )?;
    let at = pad.config.rollup.at(&pad.config.clock).format("%H:%M");
    match (scheduler, installed.files.last()) {
        (Scheduler::Schtasks, Some(task)) => {
            output::message(&format!(
                "One step is left. For the rollup to run every day at {at}, paste this into PowerShell:"
            ));
            output::data(&format!(
                "schtasks /Create /F /TN {TASK} /XML {}",
                powershell_literal(&task.to_string_lossy())
            ))?;
        }
        _ => output::message(&format!("The rollup runs every day at {at}.")),
    }
    output::messages(&installed.caveat);
    Ok(())
}
