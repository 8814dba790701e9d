//! What the settings that were taken over find in the vault.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use scratchpad_core::files::disk;
use scratchpad_core::files::tree::Tree;
use scratchpad_core::pad::naming::Listing;
use scratchpad_core::pad::side_files;
use scratchpad_core::text::phrase::{count, excerpt, single_spaced};
use scratchpad_core::{Day, Pad, refused};

const RECENT_DAYS: usize = 14;
const MOST_QUOTED: usize = 8;
/// The parts of a `filename` that are words.
const WORDS: [&str; 6] = ["%A", "%a", "%B", "%b", "%{Do}", "%{dd}"];

pub fn of_days(pad: &Pad) -> Result<Vec<String>> {
    let (listing, dir) = (pad.list()?, &pad.config.dir);
    let mut findings = vec![match listing.days.last() {
        Some(newest) => {
            format!("Found {} in {}; the newest is {newest}.", count(listing.days.len(), "day"), dir.display())
        }
        None if dir.exists() => format!("Found no days in {}.", dir.display()),
        None => format!("Found no days: {} does not exist yet.", dir.display()),
    }];
    let (others, todays) = (other_notes(pad, &listing), side_files::name(pad, &pad.path(pad.today()?)));
    if let (None, Some(other)) = (listing.days.last(), others.last()) {
        findings.push(format!(
            "Warning: the folder has {}, such as {other:?}, but none is named like {todays:?}. If some are daily notes, check \
             the folder and the date format in the editor's settings.",
            count(others.len(), "note")
        ));
    }
    let lacks_section = |&day: &Day| pad.page(day).is_ok_and(|page| page.text().is_empty());
    if let Some(heading) = &pad.config.only_under
        && !listing.days.is_empty()
        && listing.days.iter().rev().take(RECENT_DAYS).all(lacks_section)
    {
        findings.push(format!(
            "No recent day has anything under {heading:?}, so agents start empty. `only_under` must match a heading exactly, \
             with any emoji or tag."
        ));
    }
    findings.extend(files_beside_days(pad, &listing));
    Ok(findings)
}

/// Names of months and weekdays are only known in English, so each day would get a second file.
pub fn ensure_english_names(pad: &Pad) -> Result<()> {
    if !WORDS.iter().any(|word| pad.config.filename.pattern().contains(word)) {
        return Ok(());
    }
    let listing = pad.list()?;
    let name = |day: Day| side_files::name(pad, &pad.path(day));
    let (todays, days) = (name(pad.today()?), Vec::from_iter(listing.days.iter().copied().map(name)));
    let is_beside_day = |note: &str| days.iter().any(|day| note.starts_with(day.trim_end_matches(".md")));
    let mut foreign = other_notes(pad, &listing);
    foreign.retain(|note| shape(note) == shape(&todays) && !is_beside_day(note));
    // A few such notes among many days are notes of their own.
    match foreign.first() {
        Some(note) if foreign.len() >= days.len() => Err(refused!(
            "nothing was changed: {note:?} seems to be a day that is named in another language, and today's lines would \
             go to a second file, {todays:?}. In the editor, choose a date format of figures only, or English, and run \
             this again"
        )),
        _ => Ok(()),
    }
}

/// The names of the notes that are neither a day nor the template.
fn other_notes(pad: &Pad, listing: &Listing) -> Vec<String> {
    let days: HashSet<PathBuf> = listing.days.iter().map(|&day| pad.path(day)).collect();
    // A folder that cannot be listed holds no day that could be read either.
    let mut others = Tree::below(&pad.config.dir, |path| disk::is_hidden(path) || path == pad.memory_dir()).files;
    others.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    others.retain(|path| !days.contains(path) && *path != pad.config.template);
    others.iter().map(|path| side_files::name(pad, path)).collect()
}

pub fn files_beside_days(pad: &Pad, listing: &Listing) -> Option<String> {
    let files = side_files::shown(pad, listing).len();
    if files == 0 {
        return None;
    }
    Some(format!("Search also finds {} named after a day; see `scratchpad doctor`.", count(files, "other file")))
}

/// `is_set` if the editor's settings name a template.
pub fn of_template(pad: &Pad, is_set: bool) -> Vec<String> {
    let path = pad.config.template.display();
    let template = match pad.template() {
        Err(error) => return vec![format!("Warning: {error:#}")],
        Ok(_) if !is_set => return Vec::new(),
        Ok(_) if !pad.config.template.exists() => return vec![format!("Warning: the template {path} does not exist.")],
        Ok(template) => template,
    };
    let mut seen = HashSet::new();
    let unfilled: Vec<&str> = template.unfilled().filter(|source| seen.insert(*source)).collect();
    if unfilled.is_empty() {
        return vec![format!("New days start from {path}, all of which can be filled in.")];
    }
    let mut findings = vec![format!(
        "New days start from {path}. These cannot be filled in (commands are left out and never run; \
         placeholders stay as they are):"
    )];
    findings
        .extend(unfilled.iter().take(MOST_QUOTED).map(|source| format!("  {}", excerpt(&single_spaced(source), 80))));
    if unfilled.len() > MOST_QUOTED {
        findings.push(format!("  and {} more", unfilled.len() - MOST_QUOTED));
    }
    findings
}

/// What a day's name keeps in any language: its number of folders, and which of its runs of figures are years.
fn shape(name: &str) -> (usize, Vec<bool>) {
    let figures = name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    (name.matches('/').count(), figures.map(|run| run.len() >= 4).collect())
}
