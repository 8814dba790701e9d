//! How the agent hosts differ.

use std::ffi::OsString;
use std::str::FromStr;

use anyhow::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::failure::wrong_call;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    #[default]
    Claude,
    Codex,
    Gemini,
    Omp,
    Pi,
    OpenCode,
    Copilot,
}

impl Host {
    pub const ALL: [Self; 7] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Omp, Self::Pi, Self::OpenCode, Self::Copilot];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Omp => "omp",
            Self::Pi => "pi",
            Self::OpenCode => "opencode",
            Self::Copilot => "copilot",
        }
    }

    /// As its makers write it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Omp => "omp",
            Self::Pi => "pi",
            Self::OpenCode => "OpenCode",
            Self::Copilot => "Copilot CLI",
        }
    }

    /// What the host puts before our tools' names.
    pub fn tool_prefix(self) -> &'static str {
        match self {
            Self::Claude => "mcp__plugin_daily-scratchpad_daily-scratchpad__",
            Self::Codex => "mcp__daily_scratchpad__",
            Self::Gemini => "mcp_daily-scratchpad_",
            Self::Omp | Self::Pi => "",
            Self::OpenCode => "daily-scratchpad_",
            Self::Copilot => "daily-scratchpad-",
        }
    }

    /// Whether a resumed conversation still holds the block it started with.
    pub fn keeps_block_on_resume(self) -> bool {
        !matches!(self, Self::OpenCode | Self::Copilot)
    }

    /// Reads the only arguments that the hook and the server take: an optional `--host NAME`.
    pub fn from_arguments(arguments: impl Iterator<Item = OsString>) -> anyhow::Result<Option<Self>> {
        let arguments: Vec<String> = arguments.skip(1).map(|word| word.to_string_lossy().into()).collect();
        let name = match arguments.as_slice() {
            [] => return Ok(None),
            [flag, name] if flag == "--host" => Some(name.as_str()),
            [joined] => joined.strip_prefix("--host="),
            _ => None,
        };
        let name = name.ok_or_else(|| wrong_call!("the only argument is --host NAME"))?;
        name.parse().map(Some)
    }
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .into_iter()
            .find(|host| host.name() == name)
            .ok_or_else(|| wrong_call!("unknown host {name:?}; use one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
