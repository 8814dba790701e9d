//! The plugin marketplace format, which Claude Code and Codex share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Environment;

use super::NAME;
use super::binaries::as_text;
use super::files::embedded;

/// The plugin's name, then the marketplace's.
pub const PLUGIN_ID: &str = "daily-scratchpad@daily-scratchpad";

pub fn marketplace_file() -> (&'static str, String) {
    (".claude-plugin/marketplace.json", embedded!(".claude-plugin/marketplace.json").into())
}

/// The checked-in plugin reaches its launcher through this variable.
pub fn expand_plugin_root(command: &str, folder: &Path) -> Result<String> {
    Ok(command.replace("${CLAUDE_PLUGIN_ROOT}", as_text(folder)?))
}

/// Where a host copies our marketplace's plugins, given how it finds its own settings.
pub fn plugin_cache(environment: &Environment, variable: &str, folder_in_home: &str) -> Option<PathBuf> {
    let settings = match environment.variable(variable) {
        Some(folder) => PathBuf::from(folder),
        None => environment.home().ok()?.join(folder_in_home),
    };
    Some(settings.join("plugins").join("cache").join(NAME))
}
