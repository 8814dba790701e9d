//! Letting the person change a copy of a text in their editor.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use scratchpad_core::Environment;
use scratchpad_core::files::process;
use scratchpad_core::files::text_file::TextFile;

use crate::output;

/// Gives `save` the edited text, if it differs. `name` is the copy's, such as `config.toml`; `what` is for messages.
/// If saving fails, the copy is kept.
pub fn edit(
    environment: &Environment,
    name: &str,
    what: &str,
    text: &str,
    save: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let (prefix, suffix) = (format!("{stem}-"), format!(".{extension}"));
    let mut copy = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile()?.into_temp_path();
    fs::write(&copy, text)?;

    let outcome = run_editor(environment, &copy, what).and_then(|()| {
        let edited =
            TextFile::read(&copy)?.with_context(|| format!("the editor removed its file, so {what} is unchanged"))?;
        edited.ensure_decoded(&copy)?;
        if edited.text() == text {
            output::message("No change.");
            return Ok(());
        }
        save(edited.text())
    });
    if outcome.is_err() && fs::read(&copy).is_ok_and(|edited| edited != text.as_bytes()) {
        copy.disable_cleanup(true);
        output::message(&format!("Your text is kept in {}", copy.display()));
    }
    outcome
}

fn run_editor(environment: &Environment, file: &Path, what: &str) -> Result<()> {
    let configured = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| environment.variable(name)?.to_str().filter(|value| !value.trim().is_empty()));
    let editor = configured.unwrap_or(if cfg!(windows) { "notepad" } else { "vi" });
    let status = process::run_on_terminal(&mut editor_command(editor, file))
        .with_context(|| format!("cannot run the editor {editor:?}"))?;
    ensure!(status.success(), "the editor {editor:?} failed ({status}), so {what} is unchanged");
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
