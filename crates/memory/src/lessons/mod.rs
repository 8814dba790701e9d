//! Lessons: tagged lines in the days, queued until they recur or a person decides. None of it needs a model.

mod candidate;
mod decisions;
mod group;
pub(crate) mod rules_file;
mod template;
mod wording;

use std::path::Path;

use anyhow::{Result, ensure};
use scratchpad_core::formats::notes::Section;
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::{Day, Pad, missing, refused};

pub use self::candidate::{Severity, Tag};
use self::decisions::Decisions;
pub use self::group::Lesson;
pub use self::template::install_template;
use crate::notes::{Actor, Ledger, Made, Note, Step};

/// The lessons that are neither promoted nor dismissed, most often seen first.
/// With `since`, no earlier day is read.
pub fn queue(pad: &Pad, since: Option<Day>) -> Result<(Vec<Lesson>, Vec<anyhow::Error>)> {
    let (mut lessons, errors) = group::all(pad, since)?;
    let ledger = Ledger::peek(pad)?;
    let decisions = Decisions::standing(&ledger);
    lessons.retain(|lesson| decisions.about(lesson).is_empty());
    lessons
        .sort_by_key(|lesson| std::cmp::Reverse((lesson.dates.len(), lesson.severity, lesson.dates.last().copied())));
    Ok((lessons, errors))
}

/// `to` is an absolute path. Also gives where the lesson went.
pub fn promote(pad: &Pad, id: &str, to: Option<&Path>) -> Result<(std::path::PathBuf, Made)> {
    let lesson = find(pad, id)?;
    let ledger = Ledger::open_to_add(pad)?;
    let (path, note) = if lesson.tag == Tag::Rule {
        let path = to.or(pad.config.memory.rules_file.as_deref());
        let path =
            path.ok_or_else(|| refused!("a rule needs a file: give --to FILE, or set `memory.rules_file`"))?.to_owned();
        let name = rules_file::name(pad, &path)?;
        let note = Note {
            id: NoteId::derived(&format!("{} {name}", lesson.id)),
            ..lesson.note(Section::StandingOrder, &name, Actor::Person)
        };
        (path, note)
    } else {
        ensure!(to.is_none(), refused!("--to is for a [RULE]; a pattern or heuristic goes to the playbook"));
        let note = lesson.note(Section::Playbook, &lesson.text, Actor::Person);
        (scratchpad_core::formats::notes::File::Topics(Section::Playbook).path(pad), note)
    };
    let is_twin = |known: &&Note| match note.section {
        Section::Playbook => known.section.file().is_some(),
        _ => known.section == note.section && known.topic == note.topic,
    };
    let twin = Decisions::standing(&ledger).about(&lesson).into_iter().find(is_twin).cloned();
    let path = twin.as_ref().and_then(|twin| twin.section.file()).map_or(path, |file| file.path(pad));
    let after = twin.clone().unwrap_or_else(|| note.confirmed(ledger.today));
    // The rule is written even if the log has it already: the person may have taken it out of the file.
    let followed = [Step::add(after.clone())];
    Ok((
        path,
        ledger.commit_with_rules("promoted a lesson", &followed, vec![Step { before: twin, after: Some(after) }])?,
    ))
}

pub fn dismiss(pad: &Pad, id: &str) -> Result<Made> {
    let lesson = find(pad, id)?;
    let ledger = Ledger::open_to_add(pad)?;
    let note = Note {
        id: NoteId::derived(&format!("{} dismissed", lesson.id)),
        ..lesson.note(Section::Dismissed, &lesson.tag.to_string(), Actor::Person)
    };
    ensure!(
        Decisions::standing(&ledger).about(&lesson).iter().all(|known| known.section == Section::Dismissed),
        refused!(
            "that lesson is already promoted; undo that first, with `scratchpad facts log` and `scratchpad facts undo`"
        )
    );
    let steps = if ledger.state.notes.contains_key(&note.id) { vec![] } else { vec![Step::add(note)] };
    ledger.commit_with_rules("dismissed a lesson", &[], steps)
}

fn find(pad: &Pad, id: &str) -> Result<Lesson> {
    let (lessons, mut errors) = group::all(pad, None)?;
    let missing = || missing!("there is no lesson \"{}\"; `scratchpad lessons` lists their ids", excerpt(id, 40));
    // It may be in a day that could not be read.
    lessons.into_iter().find(|lesson| lesson.is_named(id)).ok_or_else(|| errors.pop().unwrap_or_else(missing))
}

/// The patterns seen on two days or more, and the errors of the days that cannot be read.
pub(crate) fn recurring(pad: &Pad) -> Result<(Vec<Lesson>, Vec<anyhow::Error>)> {
    let (mut lessons, errors) = group::all(pad, None)?;
    lessons.retain(|lesson| lesson.tag == Tag::Pattern && lesson.dates.len() >= 2);
    Ok((lessons, errors))
}

/// A promotion that was undone or deleted is not made again.
pub(crate) fn promotions(ledger: &Ledger, recurring: &[Lesson]) -> Vec<Step> {
    if recurring.is_empty() {
        return Vec::new();
    }
    let decisions = Decisions::ever_made(ledger);
    let open = recurring.iter().filter(|lesson| decisions.about(lesson).is_empty());
    open.map(|lesson| Step::add(lesson.note(Section::Playbook, &lesson.text, Actor::Rollup))).collect()
}
