//! The settings that hold for one call.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::environment::{CLOCK_FILE, CONFIG, DIR, Environment, expand};
use super::keys::{Budgets, Keys};
use super::memory::Memory;
use super::model::Model;
use super::rollup::Rollup;
use crate::calendar::clock::Clock;
use crate::calendar::pattern::NamePattern;
use crate::files::text_file::TextFile;

#[derive(Clone, Debug)]
pub struct Config {
    /// Where the config file is, or would be.
    pub path: PathBuf,
    pub dir: PathBuf,
    /// What `dir` would be without its variable.
    pub configured_dir: PathBuf,
    pub home: PathBuf,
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
}

impl Config {
    pub fn load(environment: &Environment) -> Result<Self> {
        let path = environment.config_path()?;
        let file = TextFile::read(&path)?;
        // A mistyped name must not fall back to another folder, or show a whole diary.
        ensure!(
            file.is_some() || environment.variable(CONFIG).is_none(),
            "{CONFIG} names {}, which does not exist; create it or unset the variable",
            path.display()
        );
        let file = file.unwrap_or_default();
        // As a fault: no other call would fare better.
        file.ensure_decoded(&path).map_err(|error| anyhow!("{error}"))?;
        Self::from_text(environment, file.text())
    }

    /// The settings that would hold if the config file said `text`.
    pub fn from_text(environment: &Environment, text: &str) -> Result<Self> {
        let (path, home) = (environment.config_path()?, environment.home()?);
        let in_file = || format!("bad config {}", path.display());
        let keys = Keys::parse(text).with_context(in_file)?;
        let configured_dir = expand(&keys.dir, home);
        ensure!(configured_dir.is_absolute(), "{}: `dir` must be an absolute path or start with ~/", in_file());
        let dir = environment.path_variable(DIR)?.unwrap_or_else(|| configured_dir.clone());
        keys.model.check(&path, &dir).with_context(in_file)?;
        let clock_file = environment.path_variable(CLOCK_FILE)?;
        Ok(Self {
            home: home.to_owned(),
            state_dir: environment.state_dir()?,
            cache_dir: environment.cache_dir()?,
            filename: keys.filename,
            template: dir.join(expand(&keys.template, home)),
            only_under: keys.only_under,
            clock: Clock { zone: keys.timezone, day_starts_at: keys.day_starts_at, file: clock_file },
            refuse_secrets: keys.refuse_secrets,
            context: keys.context,
            memory: keys.memory.with_home(home),
            rollup: keys.rollup,
            model: keys.model,
            path,
            dir,
            configured_dir,
        })
    }
}
