//! The person's own Claude Code, with everything but the model switched off.

use anyhow::Result;
use serde_json::Value;

use super::call::{Call, Usage};
use super::failure::{Failure, Outlook};
use super::program;
use crate::guard::Objection;

/// No hook, server, tool or transcript. `--bare` would do as much, but ignores subscription logins.
const FLAGS: [&str; 9] = [
    "-p",
    "--safe-mode",
    "--tools",
    "",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--output-format",
    "json",
];

/// Input that was cached is counted apart.
const INPUT_COUNTS: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

pub fn call(call: &Call, total: &mut Usage) -> Result<Result<String, Objection>, Failure> {
    let Call { settings, machine, prompt, timeout } = *call;
    let words = if settings.command.is_empty() { &["claude".into()] } else { settings.command.as_slice() };
    let mut command = program::command(machine, words)?;
    // Without it, `@path` in a note uploads that file.
    command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    // Its usual ten retries outlast our timeout, and no network would look like a slow model.
    command.env("CLAUDE_CODE_MAX_RETRIES", "2");
    command.args(FLAGS).args(["--system-prompt", &prompt.instructions, "--json-schema", &prompt.schema.to_string()]);
    command.args(settings.name.iter().map(|name| format!("--model={name}")));

    let finished = program::run(command, prompt.input.clone(), timeout)?;
    let Some(result) = result_in(&finished.stdout) else {
        return program::reply(finished).map(|_| Err(Objection::new("the reply is not Claude Code's result")));
    };
    let usage = &result["usage"];
    let tokens_in = INPUT_COUNTS.iter().filter_map(|count| usage[count].as_u64()).reduce(u64::saturating_add);
    total.count_tokens(tokens_in, usage["output_tokens"].as_u64());
    if result["is_error"] == true {
        let said = result["result"].as_str().unwrap_or_default();
        // Claude Code has already retried whatever could pass.
        let is_absent = matches!(result["api_error_status"].as_u64(), Some(401..=404 | 429 | 502 | 503 | 529));
        let outlook = if is_absent { Outlook::Unavailable } else { Outlook::Permanent };
        let failure = Failure::new("Claude Code reported an error; see that `claude -p hello` works", outlook);
        if !is_absent && let Some(absence) = program::absence(said) {
            return Err(absence);
        }
        return Err(failure.with_provider_message(said));
    }
    Ok(Ok(match &result["structured_output"] {
        Value::Null => result["result"].as_str().unwrap_or_default().into(),
        output => output.to_string(),
    }))
}

/// With `verbose` in the person's settings, the result is the last of a list of events.
fn result_in(stdout: &str) -> Option<Value> {
    match serde_json::from_str(stdout).ok()? {
        Value::Array(mut events) => events.pop(),
        result => Some(result),
    }
}
