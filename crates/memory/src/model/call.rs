//! One call to a model, as each provider is handed it.

use std::time::Duration;

use schemars::JsonSchema;
use scratchpad_core::config::Model;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Machine;

/// No reply that the guard would pass comes near this.
pub const REPLY_BYTES: u64 = 1 << 20;

pub struct Call<'a> {
    pub settings: &'a Model,
    pub machine: &'a Machine,
    pub prompt: &'a Prompt,
    pub timeout: Duration,
}

#[derive(Clone, Debug, Serialize)]
pub struct Prompt {
    pub instructions: String,
    pub input: String,
    pub schema: Value,
}

impl Prompt {
    /// All its words, as a program gets them.
    pub fn text(&self) -> String {
        format!("{}\n\n{}", self.instructions, self.input)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub model_calls: usize,
    /// `None` unless the provider counts them.
    pub tokens_in: Option<u64>,
    pub tokens_out: Option<u64>,
}

impl Usage {
    pub(super) fn count_tokens(&mut self, tokens_in: Option<u64>, tokens_out: Option<u64>) {
        for (total, tokens) in [(&mut self.tokens_in, tokens_in), (&mut self.tokens_out, tokens_out)] {
            if let Some(tokens) = tokens {
                *total = Some(total.unwrap_or(0).saturating_add(tokens));
            }
        }
    }
}
