//! What each host's file has to provide.

use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Environment;
use scratchpad_core::files::real_path::real_path;

use super::binaries::Binaries;
use super::files::Files;
use super::host_cli::HostCli;
use super::probe::Launch;

/// The arguments of one call to a host's command line.
pub type Call = Vec<String>;

/// What a host says about our plugin or extension.
pub struct Link {
    /// Holds the manifests that the host reads.
    pub folder: PathBuf,
    pub enabled: bool,
}

impl Link {
    /// False for a link that was made by hand, such as to a checkout.
    pub fn is_within(&self, folder: &Path) -> bool {
        // Hosts report paths with symlinks resolved, or not, as they please.
        real_path(&self.folder).starts_with(real_path(folder))
    }
}

/// A file of ours among the host's own, which makes it load our copy.
pub struct Loader {
    pub path: PathBuf,
    pub text: String,
    /// Whether one is there now, for any folder.
    pub is_written: bool,
}

/// How one host is linked. What is plain data is in its `Profile`, in `core`.
pub trait Integration {
    fn files(&self, binaries: &Binaries) -> Result<Files>;

    /// How the host starts the hook and the server, going by the manifests in a linked folder.
    fn launch(&self, folder: &Path) -> Result<Launch>;

    fn current_link(&self, cli: &HostCli) -> Result<Option<Link>>;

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

    /// Whether the user has let the hook run, where the host asks for that.
    fn trusts_hook(&self, _cli: &HostCli) -> Result<bool> {
        Ok(true)
    }

    fn how_to_enable(&self) -> &'static str;

    /// Steps after linking that are the user's to take, or to refuse.
    fn left_to_do(&self) -> &'static [&'static str];
}

pub fn call<const N: usize>(arguments: [&str; N]) -> Call {
    arguments.map(String::from).into()
}
