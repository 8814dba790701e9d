//! Taking the folder, file names and template from an Obsidian vault's daily-notes settings.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use scratchpad_core::calendar::moment;
use scratchpad_core::config::edit::Edited;
use scratchpad_core::files::json_file;
use scratchpad_core::{Pad, config};
use serde::Deserialize;

use crate::output;

/// `.obsidian/daily-notes.json`, which holds only what differs from Obsidian's defaults.
#[derive(Default, Deserialize)]
struct DailyNotes {
    folder: Option<String>,
    format: Option<String>,
    template: Option<String>,
}

/// Writes the vault's settings to our config, and nothing to the vault. Gives the pad that they name.
pub fn adopt(vault: &Path, dry_run: bool) -> Result<Pad> {
    let vault = path::absolute(vault)?;
    let settings = settings(&vault)?;
    let edited = Edited::with(settings.iter().map(|(key, value)| (*key, value.into())))
        .context("cannot take over the vault's daily-notes settings")?;
    let pad = Pad::open(edited.config.clone())?;
    let config = if dry_run { edited.config } else { edited.save()? };
    let listed: String = settings.iter().map(|(key, value)| format!("\n  {key} = {value:?}")).collect();
    output::message(&format!("{} in {}:{listed}", if dry_run { "Would set" } else { "Set" }, config.path.display()));
    if !config.dir.starts_with(&vault) {
        output::message(&format!("{} is set and wins over the config: unset it to use the vault.", config::DIR));
    }
    if config.only_under.is_none() {
        output::message(
            "Agents will see whole daily notes. To show them one section, add: only_under = \"Scratchpad\"",
        );
    }
    Ok(pad)
}

fn settings(vault: &Path) -> Result<Vec<(&'static str, String)>> {
    let own = vault.join(".obsidian");
    ensure!(own.is_dir(), "{} is not an Obsidian vault: it has no .obsidian folder", vault.display());
    let notes: DailyNotes =
        json_file::read(&own.join("daily-notes.json"), "set the daily notes up again in Obsidian")?.unwrap_or_default();
    let given =
        |setting: Option<String>| Some(setting?.trim().trim_matches('/').to_owned()).filter(|text| !text.is_empty());
    let in_vault = |inside: Option<String>| {
        let path = inside.map_or_else(|| vault.to_owned(), |inside| vault.join(inside));
        path.to_str().map(str::to_owned).with_context(|| format!("{} is not valid Unicode", path.display()))
    };
    let with_extension = |name: String| if name.ends_with(".md") { name } else { name + ".md" };
    let pattern = moment::to_strftime(given(notes.format).as_deref().unwrap_or("YYYY-MM-DD"))?;
    let template = match given(notes.template) {
        Some(name) => in_vault(Some(with_extension(name)))?,
        None => config::DEFAULT_TEMPLATE.into(),
    };
    Ok(vec![("dir", in_vault(given(notes.folder))?), ("filename", with_extension(pattern)), ("template", template)])
}
