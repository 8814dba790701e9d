//! Erasing a text from the days and all that was made from them, in an order that lets none of it back in.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use scratchpad_conversations::copies;
use scratchpad_core::pad::claims::Claim;
use scratchpad_core::pad::forget::{Forget, Matches};
use scratchpad_core::pad::forgotten::record;
use scratchpad_core::tasks::old_days;
use scratchpad_core::{Config, Pad, refused};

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
    let mut matches = scratchpad_memory::forget::find(pad, &forget)?;
    copies::find(pad, &forget, &mut matches);
    // A transcript that is still to be imported or handed over may hold it.
    if matches.is_empty() && !pad.config.memory.transcripts && !pad.config.context.handover {
        // An index may still hold a line that was deleted by hand.
        erase_caches(pad)?;
        return Ok((Outcome::NotFound, matches.errors));
    }
    ensure!(confirm(&matches)?, refused!("nothing was erased"));
    let erased = scratchpad_memory::forget::erase(pad, &forget);
    // Last, or a search in between would index the text again.
    let in_caches = erase_caches(pad);
    let (record, mut errors) = erased?;
    errors.extend(copies::erase(pad, &forget));
    errors.extend(in_caches.err());
    if !pad.config.is_own_pad {
        errors.extend(Claim::remove_all(&pad.config, |project| project.name().contains(forget.text())).err());
    }
    if let Some(id) = record.filter(|_| errors.is_empty()) {
        errors.extend(record::mark_done_here(pad, &id).err());
    }
    Ok((Outcome::Erased, errors))
}

/// The folders of this machine's other pads that hold `text`, or that cannot be checked. Their lines are not for
/// whoever asks here, which may be an agent.
pub fn other_pads_with(pad: &Pad, text: &str) -> Result<Vec<PathBuf>> {
    let is_free_of_it = |config: &Config| {
        let other = Pad::open(config.clone())?;
        let matches = scratchpad_memory::forget::find(&other, &Forget::new(&other, text)?)?;
        anyhow::Ok(matches.is_empty() && matches.errors.is_empty())
    };
    let mut others = Config::load(pad.config.environment())?.of_every_pad();
    others.retain(|other| other.dir != pad.config.dir && !is_free_of_it(other).unwrap_or(false));
    Ok(others.into_iter().map(|other| other.dir).collect())
}

/// What this machine keeps only to be fast, and makes again by itself.
pub(crate) fn erase_caches(pad: &Pad) -> Result<()> {
    scratchpad_search::erase(pad).and(old_days::erase_cache(pad))
}
