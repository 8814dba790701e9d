use anyhow::Result;
use scratchpad_core::pad::write;
use scratchpad_core::{Pad, Page};

pub use crate::date_argument::DateArgument as Args;
use crate::invocation::Invocation;
use crate::{editor, output};

/// The editor gets a copy, so that agents can go on writing while it is open.
pub fn run(invocation: &Invocation, args: &Args) -> Result<()> {
    let pad = invocation.pad()?;
    let base = pad.page_to_write(args.resolve(&pad)?)?;
    base.file.ensure_decoded(&base.path)?;
    editor::edit(&invocation.environment, &format!("{}.md", base.day), "the day", base.text(), |edited| {
        save(&pad, &base, edited)
    })
}

fn save(pad: &Pad, base: &Page, edited: &str) -> Result<()> {
    let change = write::save_edited(pad, base, edited)?;
    let merged = if !change.before.exists() || change.before.text() == base.text() {
        ""
    } else {
        ", merged with what was written meanwhile"
    };
    output::message(&format!("Saved {}{merged}.", base.day.with_weekday()));
    Ok(())
}
