//! OpenCode: a TypeScript plugin, loaded through a one-line file in OpenCode's `plugins/` folder.
//!
//! `opencode plugin` would register it too, but it reformats the user's settings, and no command undoes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::{Environment, Host};

use super::binaries::{Binaries, as_text};
use super::extension;
use super::files::{Files, embedded};
use super::host_cli::HostCli;
use super::integration::{Call, Integration, Link, Loader};
use super::manifest::NAME;
use super::probe::Launch;

const ENTRY: &str = "index.ts";
const COMMENT: &str = "// Written by `scratchpad setup`. `scratchpad unlink opencode` removes it.";
const EXPORT: &str = "export { default } from ";

pub struct OpenCode;

impl Integration for OpenCode {
    fn files(&self, binaries: &Binaries) -> Result<Files> {
        let mut files = extension::shared_files(binaries, Host::OpenCode);
        files.0.extend([
            (ENTRY, embedded!("extensions/opencode/index.ts").into()),
            ("api.ts", embedded!("extensions/opencode/api.ts").into()),
            ("said.ts", embedded!("extensions/opencode/said.ts").into()),
            ("sessions.ts", embedded!("extensions/opencode/sessions.ts").into()),
            ("transcript.ts", embedded!("extensions/opencode/transcript.ts").into()),
        ]);
        Ok(files)
    }

    fn launch(&self, folder: &Path) -> Result<Launch> {
        extension::launch(folder)
    }

    fn current_link(&self, cli: &HostCli) -> Result<Option<Link>> {
        Ok(linked_folder(&loader_path(&cli.environment)?)?.map(|folder| Link { folder, enabled: true }))
    }

    fn link_calls(&self, _folder: &str) -> Vec<Call> {
        Vec::new()
    }

    fn unlink_calls(&self, _cli: &HostCli) -> Result<Vec<Call>> {
        Ok(Vec::new())
    }

    fn loader(&self, environment: &Environment, folder: &Path) -> Result<Option<Loader>> {
        let path = loader_path(environment)?;
        let entry = serde_json::to_string(as_text(&folder.join(ENTRY))?)?;
        let is_written = linked_folder(&path)?.is_some();
        Ok(Some(Loader { path, text: format!("{COMMENT}\n{EXPORT}{entry};\n"), is_written }))
    }

    /// OpenCode has no switch for one plugin, so no link is ever turned off.
    fn how_to_enable(&self) -> &'static str {
        "scratchpad setup opencode"
    }

    fn left_to_do(&self) -> &'static [&'static str] {
        &["restart OpenCode"]
    }
}

fn loader_path(environment: &Environment) -> Result<PathBuf> {
    Ok(Host::OpenCode.home(environment)?.join("opencode").join("plugins").join(format!("{NAME}.ts")))
}

/// A file of that name with anything else in it is the user's, and is neither replaced nor removed.
fn linked_folder(loader: &Path) -> Result<Option<PathBuf>> {
    let Some(file) = TextFile::read(loader)? else { return Ok(None) };
    let folder = || {
        let export = file.text().strip_prefix(COMMENT)?.trim().strip_prefix(EXPORT)?;
        let entry: PathBuf = serde_json::from_str(export.trim_end_matches(';')).ok()?;
        Some(entry.parent()?.to_owned())
    };
    folder().map(Some).with_context(|| format!("{} is not as `setup` writes it; move it away first", loader.display()))
}
