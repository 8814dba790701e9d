//! The `[model]` keys.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub provider: Provider,
    pub name: Option<String>,
    #[serde(deserialize_with = "web_address")]
    pub base_url: Option<String>,
    #[serde(deserialize_with = "variable_name")]
    pub api_key_env: Option<String>,
    /// A program and its arguments. For `claude`, it stands in for the program `claude`.
    pub command: Vec<String>,
    #[serde(rename = "timeout_seconds", deserialize_with = "seconds")]
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    None,
    Claude,
    OpenAi,
    Command,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            provider: Provider::None,
            name: None,
            base_url: None,
            api_key_env: None,
            command: Vec::new(),
            timeout: Duration::from_secs(60),
        }
    }
}

impl Model {
    /// Checks the keys against each other, and against where the config file lies.
    pub(super) fn check(&self, config_file: &Path, pad_dir: &Path) -> Result<()> {
        ensure!(
            self.provider != Provider::Command || !self.command.is_empty(),
            "the provider \"command\" needs `model.command`, such as \
             [\"ollama\", \"run\", \"--nowordwrap\", \"--hidethinking\", \"gemma3\"]"
        );
        ensure!(self.provider != Provider::OpenAi || self.name.is_some(), "the provider \"openai\" needs `model.name`");
        ensure!(
            self.command.is_empty() || !lies_inside(config_file, pad_dir),
            "`model.command` is refused in a config file inside the pad folder, where a sync or an agent could \
             change it; move the file out of {}",
            pad_dir.display()
        );
        Ok(())
    }
}

/// Whether the file, or a link that stands for it, is in `dir`.
fn lies_inside(file: &Path, dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else {
        return file.starts_with(dir);
    };
    [Some(file), file.parent()].into_iter().flatten().flat_map(Path::canonicalize).any(|real| real.starts_with(&dir))
}

fn web_address<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let url = String::deserialize(value)?;
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")).unwrap_or_default();
    let host = rest.split('/').next().unwrap_or_default();
    // The address is shown and saved, so it may not carry a password or a key.
    if host.is_empty() || host.contains('@') || rest.contains(|c: char| !c.is_ascii_graphic() || "?#".contains(c)) {
        return Err(Error::custom("use an address such as \"http://localhost:11434/v1\", with no password or query"));
    }
    Ok(Some(url.trim_end_matches('/').into()))
}

fn variable_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(value)?;
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_name || !crate::text::secrets::find(&name).is_empty() {
        return Err(Error::custom("give the name of a variable, such as \"OPENAI_API_KEY\", and not the key itself"));
    }
    Ok(Some(name))
}

fn seconds<'de, D: Deserializer<'de>>(value: D) -> Result<Duration, D::Error> {
    match u64::deserialize(value)? {
        seconds @ 1..=3600 => Ok(Duration::from_secs(seconds)),
        _ => Err(Error::custom("use a number of seconds from 1 to 3600")),
    }
}
