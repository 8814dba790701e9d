//! `scratchpad setup`: links the pad into agent hosts.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use scratchpad_core::agent::block;
use scratchpad_core::{Host, Pad, config};
use serde_json::json;

use crate::hosts::{self, Binaries, HostCli, Plan, as_text};
use crate::output;

const OTHER_CLIENT: &str = "mcp";

#[derive(clap::Args)]
pub struct Args {
    /// Hosts to link (default: all that are installed); `mcp` prints the settings for any other MCP client
    #[arg(value_name = "HOST", value_parser = target_names())]
    targets: Vec<String>,
    /// Say what would be done, and do none of it
    #[arg(long)]
    dry_run: bool,
    /// Keep the pad in the daily notes of this Obsidian vault
    #[arg(long, value_name = "VAULT")]
    obsidian: Option<PathBuf>,
    /// Install a daily template
    #[arg(long, value_name = "NAME", value_parser = ["lessons"])]
    template: Option<String>,
}

fn target_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Host::ALL.map(Host::name).into_iter().chain([OTHER_CLIENT]))
}

pub fn run(args: &Args) -> Result<()> {
    let is_named = |name: &str| args.targets.iter().any(|target| target == name);
    let binaries = Binaries::locate()?;
    // A broken config or a newer format is refused before anything is changed.
    let pad = match &args.obsidian {
        Some(vault) => crate::obsidian::adopt(vault, args.dry_run)?,
        None => Pad::load()?,
    };
    if args.template.is_some() {
        install_template(&pad, args.dry_run)?;
    }

    let is_wanted = |host: &Host| match args.targets.as_slice() {
        [] => HostCli::find(*host).is_some(),
        _ => is_named(host.name()),
    };
    let wanted: Vec<Host> = Host::ALL.into_iter().filter(is_wanted).collect();
    if args.targets.is_empty() && wanted.is_empty() {
        output::message(&format!(
            "No agent host is on PATH ({}). Install one and run `scratchpad setup` again, or see \
             `scratchpad setup mcp`. The command line works without a host.",
            Host::ALL.map(Host::name).join(", ")
        ));
    }
    hosts::for_each(&wanted, "link", |host| link(host, &binaries, args.dry_run))?;

    if is_named(OTHER_CLIENT) {
        return print_client_settings(&pad, &binaries);
    }
    if args.dry_run {
        return Ok(());
    }
    output::message("A session that starts now is given:\n");
    let block = block::start_up(&pad, wanted.first().copied().unwrap_or_default(), pad.today()?);
    output::data(&block.text)
}

fn install_template(pad: &Pad, dry_run: bool) -> Result<()> {
    let outcome = match (scratchpad_memory::lessons::install_template(pad, dry_run)?, dry_run) {
        (false, _) => "The lessons template is already in",
        (true, true) => "Would write the lessons template to",
        (true, false) => "Wrote the lessons template to",
    };
    output::message(&format!("{outcome} {}", pad.config.template.display()));
    Ok(())
}

fn link(host: Host, binaries: &Binaries, dry_run: bool) -> Result<()> {
    let cli = HostCli::require(host)?;
    let files = Plan::write_files(host, binaries)?;
    files.carry_out(dry_run)?;
    let link = Plan::link(&cli)?;
    link.carry_out(dry_run)?;
    if files.is_empty() && link.is_empty() {
        output::message("  already linked and up to date");
    }
    for step in &link.left_to_do {
        output::message(&format!("  left for you: {step}"));
    }
    Ok(())
}

fn print_client_settings(pad: &Pad, binaries: &Binaries) -> Result<()> {
    let mut server = json!({"command": binaries.server_path()});
    // Such clients seldom pass on a shell's variables, and would then use another folder.
    for name in config::VARIABLES {
        let Some(value) = env::var_os(name).map(PathBuf::from) else { continue };
        // Nor do they start in this folder, which a relative path needs.
        let value = match name {
            config::OFF => continue,
            config::DIR if !value.as_os_str().is_empty() => &pad.config.dir,
            config::CONFIG if !value.as_os_str().is_empty() => &pad.config.path,
            _ => &value,
        };
        server["env"][name] = json!(as_text(value)?);
    }
    output::data(&format!("{:#}", json!({"mcpServers": {hosts::NAME: server}})))
}
