//! Keeping the pad in an editor's daily notes, with the folder, file names and template that its own settings give.

mod edn;
mod findings;
mod logseq;
mod obsidian;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::config::edit::Edited;
use scratchpad_core::{Environment, Pad, config};

pub use self::findings::files_beside_days;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editor {
    Obsidian,
    Logseq,
}

pub struct Adopted {
    /// The pad that the new settings name.
    pub pad: Pad,
    pub settings: Vec<(&'static str, String)>,
    /// Sentences on what is there, and on what will not work as the person may expect.
    pub findings: Vec<String>,
}

/// Where an editor keeps its days.
struct DailyNotes {
    folder: PathBuf,
    /// As the `filename` setting.
    pattern: String,
    template: Option<PathBuf>,
    remarks: Vec<String>,
}

/// Writes the vault's settings to our config, and nothing to the vault.
pub fn adopt(environment: &Environment, editor: Editor, vault: &Path, dry_run: bool) -> Result<Adopted> {
    let vault = environment.absolute(vault)?;
    let notes = match editor {
        Editor::Obsidian => obsidian::daily_notes(&vault)?,
        Editor::Logseq => logseq::daily_notes(&vault)?,
    };
    let template = notes.template.as_deref().map_or(Ok(config::DEFAULT_TEMPLATE.into()), as_text)?;
    let settings = vec![("dir", as_text(&notes.folder)?), ("filename", notes.pattern), ("template", template)];
    let edited = Edited::with(environment, settings.iter().map(|(key, value)| (*key, value.into())))
        .context("cannot take over the vault's daily-notes settings")?;
    let pad = Pad::open(edited.config.clone())?;

    let mut findings = findings::of_days(&pad)?;
    findings.extend(notes.remarks);
    findings.extend(findings::of_template(&pad, notes.template.is_some()));
    if !pad.config.dir.starts_with(&vault) {
        findings.push(format!("{} is set and wins over the config: unset it to use the vault.", config::DIR));
    }
    findings.extend(match (editor, &pad.config.only_under) {
        (Editor::Obsidian, None) => {
            Some("Agents will see whole daily notes. To show them one section, add: only_under = \"Scratchpad\"".into())
        }
        (Editor::Logseq, None) => Some("Agents will see whole journal pages.".into()),
        (Editor::Logseq, Some(_)) => Some(
            "Warning: `only_under` is set, but Logseq saves headings as list items, which neither open nor end that section."
                .into(),
        ),
        (Editor::Obsidian, Some(_)) => None,
    });
    if !dry_run {
        edited.save()?;
    }
    Ok(Adopted { pad, settings, findings })
}

/// A path inside the vault as a setting gives it, with either kind of slash. `None` if it is blank.
fn inside(vault: &Path, setting: &str) -> Option<PathBuf> {
    let names: PathBuf = setting.trim().split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    (!names.as_os_str().is_empty()).then(|| vault.join(names))
}

fn as_text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).with_context(|| format!("{} is not valid Unicode", path.display()))
}
