//! Linking the pad into agent hosts, and checking those links.
//!
//! Each host gets its own copy of the plugin or extension in the user's data folder, pointing at
//! the installed binaries. Registering that copy is left to the host's own command line, so that
//! we never edit a host's settings. A host that loads every file in a folder gets a [`Loader`] there instead.
//!
//! Each host has a file that implements [`Integration`]. A [`Plan`] holds the steps that link or unlink one, and runs them
//! through its [`HostCli`]. A [`Launch`] starts the hook and the server as that host would. Nothing here prints.

mod binaries;
mod claude;
mod codex;
mod copilot;
mod extension;
mod files;
mod gemini;
mod host_cli;
mod manifest;
mod marketplace;
mod omp;
mod opencode;
mod pi;
mod plan;
mod probe;
mod rpc;
mod shell;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use binaries::{Binaries, as_text, installed_program, lasting_path};
pub use files::{Files, folder_for};
pub use host_cli::HostCli;
pub use plan::Plan;
pub use probe::Launch;
use scratchpad_core::{Environment, Host};
pub use shell::{THEN, powershell_literal, shell_line};

/// The name of the plugin, marketplace, extension and MCP server, in every host.
pub const NAME: &str = "daily-scratchpad";

/// The arguments of one call to a host's command line.
pub type Call = Vec<String>;

/// What a host says about our plugin or extension.
pub struct Link {
    /// Holds the manifests that the host reads.
    pub folder: PathBuf,
    pub enabled: bool,
}

/// A file of ours among the host's own, which makes it load our copy.
pub struct Loader {
    pub path: PathBuf,
    pub text: String,
    /// Whether one is there now, for any folder.
    pub is_written: bool,
}

/// All that differs from one host to the next.
pub trait Integration {
    fn files(&self, binaries: &Binaries) -> Result<Files>;

    /// How the host starts the hook and the server, going by the manifests in a linked folder.
    fn launch(&self, folder: &Path) -> Result<Launch>;

    fn link(&self, cli: &HostCli) -> Result<Option<Link>>;

    fn link_calls(&self, folder: &str) -> Vec<Call>;

    /// Makes a linked host take up changed files. Most read them in place.
    fn refresh_calls(&self) -> Vec<Call> {
        Vec::new()
    }

    /// Removes whatever is registered under our name now, from any folder.
    fn unlink_calls(&self, cli: &HostCli) -> Result<Vec<Call>>;

    /// For a host that is linked by a file, in place of calls.
    fn loader(&self, _environment: &Environment, _folder: &Path) -> Result<Option<Loader>> {
        Ok(None)
    }

    /// A folder of ours that the host's own uninstall leaves behind.
    fn cached_copy(&self, _environment: &Environment) -> Option<PathBuf> {
        None
    }

    /// Variables for the host's command line.
    fn cli_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether the user has let the hook run, where the host asks for that.
    fn trusts_hook(&self, _cli: &HostCli) -> Result<bool> {
        Ok(true)
    }

    fn how_to_enable(&self) -> &'static str;

    /// Steps after linking that are the user's to take, or to refuse.
    fn left_to_do(&self) -> &'static [&'static str];
}

pub fn integration(host: Host) -> &'static dyn Integration {
    match host {
        Host::Claude => &claude::Claude,
        Host::Codex => &codex::Codex,
        Host::Gemini => &gemini::Gemini,
        Host::Omp => &omp::Omp,
        Host::Pi => &pi::Pi,
        Host::OpenCode => &opencode::OpenCode,
        Host::Copilot => &copilot::Copilot,
    }
}

impl Link {
    /// False for a link that was made by hand, such as to a checkout.
    pub fn is_within(&self, folder: &Path) -> bool {
        // Hosts report paths with symlinks resolved, or not, as they please.
        let resolve = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        resolve(&self.folder).starts_with(resolve(folder))
    }
}

fn call<const N: usize>(arguments: [&str; N]) -> Call {
    arguments.map(String::from).into()
}
