//! One of memory's files, or one that stands beside a day, to show a hit or a citation in its place.

use anyhow::Result;
use scratchpad_core::Pad;

use crate::document::Document;

/// The text as it is searched, line for line. `path` is relative to the pad folder, and is read only if it is the very
/// name of a file that is searched.
pub fn memory_file(pad: &Pad, path: &str) -> Result<Option<String>> {
    let is_named = |document: &Document| document.relative_path(pad) == path;
    let document = match Document::in_memory_at(pad, &pad.config.dir.join(path)).filter(is_named) {
        None => Document::beside_days(pad, &pad.list()?).find(is_named),
        found => found,
    };
    let Some(document) = document else { return Ok(None) };
    document.ensure_inside(pad, "")?;
    let text = document.read(pad)?;
    Ok(Some("\n".repeat(text.first_line - 1) + &text.body))
}
