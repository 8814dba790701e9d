//! Settings: the environment first, then the config file, then the default.

pub mod edit;
mod keys;
mod memory;
mod model;
mod rollup;
mod values;

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::keys::Keys;
pub use self::keys::{Budgets, OpenItems};
pub use self::memory::Memory;
pub use self::model::{Model, Provider};
pub use self::rollup::Rollup;
pub use self::values::time_of_day;
use crate::agent::host::Host;
use crate::calendar::clock::Clock;
use crate::calendar::pattern::NamePattern;
use crate::files::text_file::TextFile;

pub const DIR: &str = "DAILY_SCRATCHPAD_DIR";
pub const CONFIG: &str = "DAILY_SCRATCHPAD_CONFIG";
pub const OFF: &str = "DAILY_SCRATCHPAD_OFF";
pub const TOOL_PREFIX: &str = "DAILY_SCRATCHPAD_TOOL_PREFIX";
pub const TOKEN: &str = "DAILY_SCRATCHPAD_TOKEN";
const CLOCK_FILE: &str = "DAILY_SCRATCHPAD_CLOCK_FILE";

/// What a host must pass to both the hook and the server for the two to agree.
pub const VARIABLES: [&str; 9] =
    [DIR, CONFIG, OFF, TOOL_PREFIX, CLOCK_FILE, "TZ", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"];

pub const DEFAULT_TEMPLATE: &str = "daily-template.md";
const APPLICATION: &str = "daily-scratchpad";

#[derive(Clone, Debug)]
pub struct Config {
    /// Where the config file is, or would be.
    pub path: PathBuf,
    pub dir: PathBuf,
    /// What `dir` would be without its variable.
    pub configured_dir: PathBuf,
    pub state_dir: PathBuf,
    pub cache_dir: PathBuf,
    pub filename: NamePattern,
    pub template: PathBuf,
    pub only_under: Option<String>,
    pub clock: Clock,
    pub refuse_secrets: bool,
    pub context: Budgets,
    pub memory: Memory,
    pub rollup: Rollup,
    pub model: Model,
    tool_prefix: Option<String>,
}

/// Whether agents are to get nothing. It does not depend on the config, which may be broken.
pub fn is_off() -> bool {
    let means_on = |value: &str| ["", "0", "false", "no"].iter().any(|no| value.eq_ignore_ascii_case(no));
    env::var_os(OFF).is_some_and(|value| !means_on(value.to_string_lossy().trim()))
}

/// The token of `serve`, if the environment names one.
pub fn token() -> Result<Option<String>> {
    match env::var(TOKEN) {
        Err(env::VarError::NotPresent) => Ok(None),
        token => Ok(Some(token.context(TOKEN)?.trim().to_owned()).filter(|token| !token.is_empty())),
    }
}

/// Where the config file is, or would be.
pub fn path() -> Result<PathBuf> {
    match path_variable(CONFIG)? {
        Some(named) => Ok(named),
        None => Ok(home()?.join(".config").join(APPLICATION).join("config.toml")),
    }
}

impl Config {
    pub fn load() -> Result<Self> {
        let path = path()?;
        let file = TextFile::read(&path)?;
        // A mistyped name must not fall back to another folder, or show a whole diary.
        ensure!(
            file.is_some() || path_variable(CONFIG)?.is_none(),
            "{CONFIG} names {}, which does not exist; create it or unset the variable",
            path.display()
        );
        let file = file.unwrap_or_default();
        file.ensure_decoded(&path)?;
        Self::from_text(&path, file.text())
    }

    /// The settings that would hold if the file at `path` said `text`.
    fn from_text(path: &Path, text: &str) -> Result<Self> {
        let in_file = || format!("bad config {}", path.display());
        let keys = Keys::parse(text).with_context(in_file)?;
        let configured_dir = expand(&keys.dir)?;
        ensure!(configured_dir.is_absolute(), "{}: `dir` must be an absolute path or start with ~/", in_file());
        let dir = path_variable(DIR)?.unwrap_or_else(|| configured_dir.clone());
        keys.model.check(path, &dir).with_context(in_file)?;
        let state_dir = dirs::state_dir().or_else(dirs::data_local_dir);
        Ok(Self {
            path: path.to_owned(),
            state_dir: state_dir.context("cannot find the user's state folder; set HOME")?.join(APPLICATION),
            cache_dir: dirs::cache_dir().context("cannot find the user's cache folder; set HOME")?.join(APPLICATION),
            filename: keys.filename,
            template: dir.join(expand(&keys.template)?),
            only_under: keys.only_under,
            clock: Clock { zone: keys.timezone, day_starts_at: keys.day_starts_at, file: path_variable(CLOCK_FILE)? },
            refuse_secrets: keys.refuse_secrets,
            context: keys.context,
            memory: keys.memory,
            rollup: keys.rollup,
            model: keys.model,
            tool_prefix: env::var(TOOL_PREFIX).ok(),
            dir,
            configured_dir,
        })
    }

    pub fn tool_prefix(&self, host: Host) -> &str {
        self.tool_prefix.as_deref().unwrap_or(host.tool_prefix())
    }
}

fn home() -> Result<PathBuf> {
    dirs::home_dir().context("cannot find the home folder; set HOME")
}

/// `path` with a leading `~` expanded.
pub fn expand(path: &str) -> Result<PathBuf> {
    let home = home()?;
    Ok(PathBuf::from(shellexpand::tilde_with_context(path, || home.to_str()).as_ref()))
}

fn path_variable(name: &str) -> Result<Option<PathBuf>> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let path = value.to_str().map_or_else(|| Ok(PathBuf::from(&value)), expand)?;
    path::absolute(path).map(Some).with_context(|| format!("{name} is not a usable path"))
}
