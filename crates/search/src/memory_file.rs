//! One of memory's files, to show a hit or a citation in its place.

use anyhow::Result;
use scratchpad_core::Pad;

use crate::document::Document;

/// The text as it is searched, line for line. `path` is relative to the pad folder, and is only ever compared with
/// the names of listed files.
pub fn memory_file(pad: &Pad, path: &str) -> Result<Option<String>> {
    let mut errors = Vec::new();
    match Document::in_memory(pad, &mut errors).into_iter().find(|document| document.relative_path(pad) == path) {
        Some(document) => Ok(Some(document.read(pad)?.body)),
        None => errors.pop().map_or(Ok(None), Err),
    }
}
