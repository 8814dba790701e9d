//! Taking the folder, file names and template from an Obsidian vault's daily-notes settings.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use scratchpad_core::calendar::moment;
use scratchpad_core::config::edit::Edited;
use scratchpad_core::files::json_file;
use scratchpad_core::{Environment, Pad, config};
use serde::Deserialize;

/// `.obsidian/daily-notes.json`, which holds only what differs from Obsidian's defaults.
#[derive(Default, Deserialize)]
struct DailyNotes {
    folder: Option<String>,
    format: Option<String>,
    template: Option<String>,
}

pub struct Adopted {
    /// The pad that the new settings name.
    pub pad: Pad,
    pub settings: Vec<(&'static str, String)>,
    /// False if a variable names another folder, and so wins over the config.
    pub is_in_vault: bool,
}

/// Writes the vault's settings to our config, and nothing to the vault.
pub fn adopt(environment: &Environment, vault: &Path, dry_run: bool) -> Result<Adopted> {
    let vault = environment.absolute(vault)?;
    let settings = settings(&vault)?;
    let edited = Edited::with(environment, settings.iter().map(|(key, value)| (*key, value.into())))
        .context("cannot take over the vault's daily-notes settings")?;
    let pad = Pad::open(edited.config.clone())?;
    if !dry_run {
        edited.save()?;
    }
    Ok(Adopted { is_in_vault: pad.config.dir.starts_with(&vault), pad, settings })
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
