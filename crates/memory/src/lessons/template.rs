//! The daily template that invites lessons.

use anyhow::{Result, bail};
use scratchpad_core::files::disk;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::{Pad, refused};

const TEMPLATE: &str = "\
# {{date}}

## Key Events

## What Worked & Why

## Mistakes / Lessons

## Lesson Candidates

<!-- One per line: - [RULE], [PATTERN] or [HEURISTIC], the lesson, and (severity: LOW, MEDIUM or HIGH) -->
";

/// Writes the daily template. Gives whether it was needed; a template of the person's own is never replaced.
pub fn install_template(pad: &Pad, dry_run: bool) -> Result<bool> {
    let path = &pad.config.template;
    let text = match &pad.config.only_under {
        Some(_) => {
            let page = pad.page_from(pad.today()?, TextFile::default());
            String::from_utf8(page.bytes_with(&page.fit(TEMPLATE.split_once('\n').unwrap_or_default().1))?)?
        }
        None => TEMPLATE.into(),
    };
    match TextFile::read(path)? {
        Some(file) if file.text().contains("Lesson Candidates") => return Ok(false),
        Some(_) => bail!(refused!(
            "{} is your own template, so it was not replaced. Move it away first, or add this to it:\n\n{text}",
            path.display()
        )),
        None if dry_run => {}
        None => disk::write(path, text.as_bytes())?,
    }
    Ok(true)
}
