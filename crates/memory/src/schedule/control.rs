//! What the schedulers share: running their commands, and escaping for their files.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use scratchpad_core::files::process::{self, Limits};
use scratchpad_core::text::phrase::excerpt;

use crate::Machine;

const CONTROL_LIMITS: Limits = Limits { time: Duration::from_secs(60), bytes: 1 << 20 };
/// The output of one of the scheduler's own commands.
pub fn control(machine: &Machine, program: &str, arguments: &[&str]) -> Result<String> {
    let call = format!("`{program} {}`", arguments.join(" "));
    let output = process::run(machine.command(program)?.args(arguments), "", CONTROL_LIMITS);
    let output = output.with_context(|| format!("cannot run {call}"))?;
    ensure!(output.status.success(), "{call} failed: {}", excerpt(&output.stderr, 300));
    Ok(output.stdout)
}

pub fn xml_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
