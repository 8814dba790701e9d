use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use scratchpad_core::files::process;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::pad::write;
use scratchpad_core::{Environment, Pad, Page};

pub use crate::date_argument::DateArgument as Args;
use crate::invocation::Invocation;
use crate::output;

/// The editor gets a copy, so that agents can go on writing while it is open.
pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let base = pad.page_to_write(args.resolve(&pad)?)?;
    base.file.ensure_decoded(&base.path)?;
    let mut copy =
        tempfile::Builder::new().prefix(&format!("{}-", base.day)).suffix(".md").tempfile()?.into_temp_path();
    fs::write(&copy, base.text())?;

    let outcome = run_editor(&invocation.environment, &copy).and_then(|()| save(&pad, &base, &copy));
    if outcome.is_err() && fs::read(&copy).is_ok_and(|edited| edited != base.text().as_bytes()) {
        copy.disable_cleanup(true);
        output::message(&format!("Your text is kept in {}", copy.display()));
    }
    outcome
}

fn run_editor(environment: &Environment, file: &Path) -> Result<()> {
    let configured = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| environment.variable(name)?.to_str().filter(|value| !value.trim().is_empty()));
    let editor = configured.unwrap_or(if cfg!(windows) { "notepad" } else { "vi" });
    let status = process::run_on_terminal(&mut editor_command(editor, file))
        .with_context(|| format!("cannot run the editor {editor:?}"))?;
    ensure!(status.success(), "the editor {editor:?} failed ({status}), so the day is unchanged");
    Ok(())
}

/// As for git, the variable is a shell command such as `code --wait`. The path is never part of that line.
fn editor_command(editor: &str, file: &Path) -> Command {
    let mut command;
    if Path::new(editor).is_file() {
        command = Command::new(editor);
    } else if cfg!(windows) {
        command = Command::new("cmd");
        command.arg("/C").args(editor.split_whitespace());
    } else {
        command = Command::new("sh");
        command.args(["-c", &format!("{editor} \"$1\""), "sh"]);
    }
    command.arg(file);
    command
}

fn save(pad: &Pad, base: &Page, copy: &Path) -> Result<()> {
    let edited = TextFile::read(copy)?.context("the editor removed its file, so the day is unchanged")?;
    edited.ensure_decoded(copy)?;
    if edited.text() == base.text() {
        output::message("No change.");
        return Ok(());
    }
    let change = write::save_edited(pad, base, edited.text())?;
    let merged = if !change.before.exists() || change.before.text() == base.text() {
        ""
    } else {
        ", merged with what was written meanwhile"
    };
    output::message(&format!("Saved {}{merged}.", base.day.with_weekday()));
    Ok(())
}
