//! One of memory's files, or one that stands beside a day, to show a hit or a citation in its place.

use anyhow::Result;
use scratchpad_core::Pad;

use crate::document::Document;

/// The text as it is searched, line for line. `path` is relative to the pad folder, and is only ever compared with
/// the names of listed files.
pub fn memory_file(pad: &Pad, path: &str) -> Result<Option<String>> {
    let mut errors = Vec::new();
    let mut documents =
        Document::in_memory(pad, &mut errors).into_iter().chain(Document::beside_days(pad, &pad.list()?));
    match documents.find(|document| document.relative_path(pad) == path) {
        Some(document) => {
            document.ensure_inside(pad, "")?;
            let text = document.read(pad)?;
            Ok(Some("\n".repeat(text.first_line - 1) + &text.body))
        }
        None => errors.pop().map_or(Ok(None), Err),
    }
}
