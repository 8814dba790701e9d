//! Telling a forgotten line that was written again on purpose from one that a stale copy brought back.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::record::{self, Forgetting};
use super::traces::Traces;
use crate::calendar::day::Day;
use crate::files::disk;
use crate::files::git::Tracked;
use crate::pad::folder::Pad;
use crate::pad::page::Page;
use crate::text::lines;

/// The extension of the empty file, named by day and line number, for a kept line that nobody was told of yet.
const UNTOLD: &str = "untold";

/// Call before the day becomes `after`: were the line on disk first, a merge could erase it. Gives the text to write.
/// A record that cannot be read stops no write; `merge` reports it.
pub(crate) fn note_write(pad: &Pad, before: &Page, after: String) -> Result<String> {
    let (forgettings, _) = record::read_for(pad, before.day);
    if forgettings.is_empty() || after == before.text() {
        return Ok(after);
    }
    for forgetting in forgettings {
        let Some(traces) = forgetting.days.get(&before.day) else { continue };
        for number in note_typed(pad, &forgetting, before)? {
            // The write matters more than the word about it.
            let _ = disk::write(&record::state_dir(pad).join(format!("{}_{number}.{UNTOLD}", before.day)), b"");
        }
        // Ticking a line that is still to be erased takes one away and adds one.
        let mut gains = BTreeMap::<&str, isize>::new();
        for (changed, gain) in [(lines::gone(&after, before.text()), 1), (lines::gone(before.text(), &after), -1)] {
            for (hash, _) in changed.into_iter().filter_map(|line| traces.find(line)) {
                *gains.entry(hash).or_default() += gain;
            }
        }
        for (hash, _) in gains.into_iter().filter(|(_, gain)| *gain > 0) {
            forgetting.mark_written_again(pad, hash)?;
        }
    }
    Ok(unlike_erased(pad, before.day, after))
}

/// Remembers that this machine erased from a day that read `text`.
pub(crate) fn note_erased(pad: &Pad, day: Day, text: &str) {
    // The erasing matters more.
    let _ = disk::write(&erased_path(pad, day, text), b"");
}

/// `text`, with a blank line more if the day read just so before an erasing. A sync tool would see no change in it, and
/// put another machine's erased day in its place.
fn unlike_erased(pad: &Pad, day: Day, mut text: String) -> String {
    while erased_path(pad, day, &text).exists() {
        text.push('\n');
    }
    text
}

fn erased_path(pad: &Pad, day: Day, text: &str) -> PathBuf {
    record::state_dir(pad).join(format!("{day}_{:016x}.erased", xxh3_64(text.as_bytes())))
}

/// The lines that writes took for typed again since the last call: each one's day, and its number at that time.
pub fn take_untold(pad: &Pad) -> Result<Vec<(Day, usize)>> {
    let mut untold = Vec::new();
    for path in disk::entries(&record::state_dir(pad))? {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(UNTOLD)?.strip_suffix('.'));
        if let Some((day, number)) = name.and_then(|name| name.split_once('_')) {
            untold.extend(Day::from_iso(day).zip(number.parse::<usize>().ok()));
            disk::remove(&path)?;
        }
    }
    Ok(untold)
}

/// Marks the lines that were typed again in an editor, and gives their numbers. No write of ours saw those, so this goes
/// by signs: this machine had erased them, no sync conflict brought them, and they are not back in their old place.
pub fn note_typed(pad: &Pad, forgetting: &Forgetting, page: &Page) -> Result<Vec<usize>> {
    let Some(traces) = forgetting.days.get(&page.day) else { return Ok(Vec::new()) };
    if traces.were_erased_from(page.text()) {
        return Ok(Vec::new());
    }
    let mut typed = newly_placed(traces, page);
    if typed.is_empty() || !forgetting.is_done_here(pad) || page.has_conflict_markers() {
        return Ok(Vec::new());
    }
    if pad.list()?.conflict_copies.iter().any(|(day, _)| *day == page.day) {
        return Ok(Vec::new());
    }
    typed.retain(|(number, _)| was_committed_unaware(pad, forgetting, page, *number) != Some(true));
    typed.iter().try_for_each(|(_, hash)| forgetting.mark_written_again(pad, hash))?;
    Ok(typed.into_iter().map(|(number, _)| number).collect())
}

/// Whether git shows that the line comes from a machine which did not have the record yet.
fn was_committed_unaware(pad: &Pad, forgetting: &Forgetting, page: &Page, number: usize) -> Option<bool> {
    let git = || pad.config.git();
    let (day, record) = (Tracked::find(&git, &page.path)?, Tracked::find(&git, &forgetting.path)?);
    let (written, forgotten) = (day.line_written_by(number)?, record.added_by()?);
    let shared = day.shared_by(&written, &forgotten)?;
    if shared == forgotten || shared != written {
        return Some(shared != forgotten);
    }
    // It is older than the record. To git, so is a line that was typed again before the erasing was committed.
    let line = page.text().lines().nth(number - page.first_line())?;
    Some(!day.in_revision(&forgotten)?.text().lines().any(|kept| kept == line))
}

/// The forgotten lines that end the day, or follow another line than they did: each one's number and hash.
fn newly_placed<'a>(traces: &'a Traces, page: &Page) -> Vec<(usize, &'a str)> {
    let mut by_exact_line = HashMap::new();
    for (hash, trace) in traces.all() {
        by_exact_line.extend(trace.stood.as_ref().map(|[exact, previous]| (exact, (hash.as_str(), previous))));
    }
    let numbered = (page.first_line()..).zip(page.text().lines());
    let mut filled = numbered.filter(|(_, line)| !line.trim().is_empty()).peekable();
    let mut previous = traces.hash("");
    let mut placed = Vec::new();
    while let Some((number, line)) = filled.next() {
        let exact = traces.hash(line.trim());
        if let Some(&(hash, old_previous)) = by_exact_line.get(&exact)
            && (*old_previous != previous || filled.peek().is_none())
        {
            placed.push((number, hash));
        }
        previous = exact;
    }
    placed
}
