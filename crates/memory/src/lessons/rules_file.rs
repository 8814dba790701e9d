//! Our marked region in a person's AGENTS.md or the like. Only a person's command reaches this, never a synced log.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use scratchpad_core::files::rewrite;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::formats::notes::Section;
use scratchpad_core::text::markdown::blocks;
use scratchpad_core::{Pad, config, refused};

use crate::notes::{Note, Step};

const START: &str = "<!-- daily-scratchpad:rules:start -->\n";
const END: &str = "<!-- daily-scratchpad:rules:end -->";

/// The file as a standing order's topic names it: from `~` if it can, because the log goes to machines with other homes.
pub fn name(pad: &Pad, path: &Path) -> Result<String> {
    let spelled = |path: &Path| Some(path.to_str()?.to_owned());
    let name = match path.strip_prefix(&pad.config.home) {
        Ok(below) => spelled(below).map(|below| format!("~/{below}")),
        Err(_) => spelled(path),
    };
    name.with_context(|| format!("{} is not valid Unicode", path.display()))
}

pub fn path_of(pad: &Pad, order: &Note) -> PathBuf {
    config::expand(&order.topic, &pad.config.home)
}

/// Makes the files follow the steps, and then runs `record`. If anything fails, they get their old rules back.
/// The files go first: after a kill in between, the same command finds its line there and adds no second.
pub fn following<T>(pad: &Pad, steps: &[Step], record: impl FnOnce() -> Result<T>) -> Result<T> {
    let notes = steps.iter().flat_map(|step| [&step.before, &step.after]).flatten();
    let mut before = Vec::new();
    for path in notes.filter(|note| note.section == Section::StandingOrder).map(|order| path_of(pad, order)) {
        before.push((TextFile::read(&path)?.is_some(), lines(&path)?, path));
    }
    let error = match steps.iter().try_for_each(|step| follow(pad, step)).and_then(|()| record()) {
        Ok(recorded) => return Ok(recorded),
        Err(error) => error,
    };
    for (existed, old, path) in &before {
        if put_back(path, *existed, old).is_err() && lines(path).map_or(true, |now| now != *old) {
            return Err(
                error.context(format!("{} has the change, but the log does not; run this again", path.display()))
            );
        }
    }
    Err(error.context("nothing was changed"))
}

fn put_back(path: &Path, existed: bool, old: &[(usize, String)]) -> Result<()> {
    if lines(path)? == old {
        return Ok(());
    }
    change(path, |lines| *lines = old.iter().map(|(_, line)| line.clone()).collect())?;
    match TextFile::read(path)? {
        Some(file) if !existed && file.text().is_empty() => rewrite::remove(path, file.stamp()).map(drop),
        _ => Ok(()),
    }
}

/// Makes the file follow a step, if the step is about a standing order. Doing it twice changes nothing more.
fn follow(pad: &Pad, step: &Step) -> Result<()> {
    let order = |note: &Option<Note>| note.clone().filter(|note| note.section == Section::StandingOrder);
    let (before, after) = (order(&step.before), order(&step.after));
    if before == after {
        return Ok(());
    }
    let Some(order) = after.as_ref().or(before.as_ref()) else { return Ok(()) };
    // A comment in a rule could close the region, or hide what follows it.
    let [old, new] =
        [&before, &after].map(|note| note.as_ref().map(|note| format!("- {}", note.text.replace("<!--", "<\\!--"))));
    change(&path_of(pad, order), |lines| {
        lines.retain(|line| Some(line.trim_end()) != old.as_deref());
        lines.extend(new.clone().filter(|new| !lines.iter().any(|line| line.trim_end() == new)));
    })
}

/// Revises the lines of the region, making or removing it as needed.
pub fn change(path: &Path, revise: impl Fn(&mut Vec<String>)) -> Result<()> {
    let broken =
        || refused!("{} has only one of our two region markers; restore the other, or remove it", path.display());
    rewrite::text(path, |text| revised(text, &revise).ok_or_else(broken))
}

/// The lines of the region, each with its number in the file.
pub fn lines(path: &Path) -> Result<Vec<(usize, String)>> {
    let file = TextFile::read(path)?.unwrap_or_default();
    let Some((before, rest)) = split_at_marker(file.text(), START) else { return Ok(Vec::new()) };
    let region = rest.lines().take_while(|line| !line.starts_with(END)).map(String::from);
    Ok((before.lines().count() + 2..).zip(region).collect())
}

/// A marker in a code fence is the person's example of one.
fn split_at_marker<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let fences = blocks::closed_fences(text);
    let (start, _) = text.match_indices(marker).find(|(start, _)| !blocks::covers(&fences, *start))?;
    Some((&text[..start], &text[start + marker.len()..]))
}

/// `None` if the region is broken. Taking out the last line gives back the text from before the first.
fn revised(text: &str, revise: impl FnOnce(&mut Vec<String>)) -> Option<String> {
    let (before, region, after) = match split_at_marker(text, START) {
        Some((before, rest)) => rest.split_once(END).map(|(region, after)| (before.to_owned(), region, after))?,
        None if split_at_marker(text, END).is_some() => return None,
        None if text.is_empty() => (String::new(), "", "\n"),
        None if text.ends_with('\n') => (format!("{text}\n"), "", "\n"),
        None => (format!("{text}\n\n"), "", ""),
    };
    let mut lines: Vec<String> = region.lines().map(String::from).collect();
    revise(&mut lines);
    if !lines.is_empty() {
        return Some(format!("{before}{START}{}\n{END}{after}", lines.join("\n")));
    }
    let gap = if after.is_empty() { "\n\n" } else { "\n" };
    let before = if before.ends_with("\n\n") { &before[..before.len() - gap.len()] } else { &before };
    Some(format!("{before}{}", after.strip_prefix('\n').unwrap_or(after)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_leaves_no_trace() {
        for text in ["", "mine", "mine\n", "mine\n\n", &format!("```\n{START}{END}\n```\n")] {
            let with = revised(text, |lines| lines.push("- rule".into())).unwrap();
            assert!(with.starts_with(text) && with.contains("- rule"));
            assert_eq!([revised(&with, Vec::clear).unwrap(), revised(text, Vec::clear).unwrap()], [text; 2]);
        }
    }
}
