//! `scratchpad unlink`: reverses `setup`. It never loads the config, so it works when that is broken.

use anyhow::Result;
use scratchpad_core::Host;

use crate::hosts::{self, HostCli, Plan};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Hosts to unlink (default: all)
    #[arg(value_name = "HOST", value_parser = hosts::name_parser())]
    hosts: Vec<Host>,
}

pub fn run(args: &Args) -> Result<()> {
    let may_be_linked =
        |host: &Host| HostCli::find(*host).is_some() || hosts::folder_for(*host).is_ok_and(|folder| folder.exists());
    let wanted =
        if args.hosts.is_empty() { Host::ALL.into_iter().filter(may_be_linked).collect() } else { args.hosts.clone() };
    if wanted.is_empty() {
        output::message("No host is linked.");
    }
    hosts::for_each(&wanted, "unlink", unlink)?;
    output::message("Your notes and config were left as they are.");
    Ok(())
}

fn unlink(host: Host) -> Result<()> {
    let cli = HostCli::find(host);
    let plan = Plan::unlink(host, cli.as_ref())?;
    if plan.is_empty() {
        output::message("  not linked");
    } else if cli.is_none() {
        output::message(&format!(
            "  `{}` is not on PATH, so its own settings may still name {}",
            host.name(),
            hosts::NAME
        ));
    }
    plan.carry_out(false)
}
