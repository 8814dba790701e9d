//! Erasing a text from the days and all that was made from them, in an order that lets none of it back in.

use anyhow::{Result, ensure};
use scratchpad_core::pad::forget::{Forget, Matches};
use scratchpad_core::{Pad, refused};

pub enum Outcome {
    NotFound,
    Erased,
}

/// Erases `text` if `confirm` agrees to what was found. Also gives the errors of the places that could not be reached.
pub fn run(
    pad: &Pad,
    text: &str,
    confirm: impl FnOnce(&Matches) -> Result<bool>,
) -> Result<(Outcome, Vec<anyhow::Error>)> {
    let forget = Forget::new(pad, text)?;
    let matches = scratchpad_memory::forget::find(pad, &forget)?;
    // A transcript that is still to be imported may hold it.
    if matches.is_empty() && !pad.config.memory.transcripts {
        // An index may still hold a line that was deleted by hand.
        scratchpad_search::erase(pad)?;
        return Ok((Outcome::NotFound, matches.errors));
    }
    ensure!(confirm(&matches)?, refused!("nothing was erased"));
    let errors = scratchpad_memory::forget::erase(pad, &forget);
    // Last, or a search in between would index the text again.
    scratchpad_search::erase(pad)?;
    Ok((Outcome::Erased, errors?))
}
