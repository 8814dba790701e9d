//! The plugin marketplace format, which Claude Code, Codex and Copilot CLI share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::{Environment, Host};
use serde::Deserialize;

use super::binaries::as_text;
use super::files::embedded;
use super::host_cli::HostCli;
use super::integration::{Call, call};
use super::manifest::NAME;

/// The plugin's name, then the marketplace's.
pub const PLUGIN_ID: &str = "daily-scratchpad@daily-scratchpad";

#[derive(Deserialize)]
struct Marketplace {
    name: String,
}

pub fn marketplace_file() -> (&'static str, String) {
    (".claude-plugin/marketplace.json", embedded!(".claude-plugin/marketplace.json").into())
}

pub fn install_calls(folder: &str) -> Vec<Call> {
    vec![call(["plugin", "marketplace", "add", folder]), call(["plugin", "install", PLUGIN_ID])]
}

/// Removes our plugin if it `is_installed`, and our marketplace if the host has it.
pub fn uninstall_calls(cli: &HostCli, is_installed: bool) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    if is_installed {
        calls.push(call(["plugin", "uninstall", PLUGIN_ID]));
    }
    let marketplaces: Vec<Marketplace> = cli.list(&["plugin", "marketplace", "list", "--json"])?;
    if marketplaces.iter().any(|marketplace| marketplace.name == NAME) {
        calls.push(call(["plugin", "marketplace", "remove", NAME]));
    }
    Ok(calls)
}

/// The checked-in plugin reaches its launcher through this variable.
pub fn expand_plugin_root(command: &str, folder: &Path) -> Result<String> {
    Ok(command.replace("${CLAUDE_PLUGIN_ROOT}", as_text(folder)?))
}

/// Where a host copies our marketplace's plugins.
pub fn plugin_cache(environment: &Environment, host: Host) -> Option<PathBuf> {
    Some(host.home(environment).ok()?.join("plugins").join("cache").join(NAME))
}
