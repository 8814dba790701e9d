//! Reading and indexing the sets of questions that search is measured on.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::timing::output;

pub fn reindex(cli: &mut Command) -> Result<()> {
    output(cli.arg("reindex"), "").map(drop)
}

pub fn json_lines(path: &Path) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}
