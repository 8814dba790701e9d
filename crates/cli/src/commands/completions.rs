//! `scratchpad completions`: a completion script for a shell.

use anyhow::Result;
use clap_complete::Shell;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<()> {
    // Not straight to stdout: the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "scratchpad", &mut script);
    output::data(&String::from_utf8(script)?)
}
