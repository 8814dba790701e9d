//! Erasing a text from the notes, all their versions, and the files rendered from them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::Pad;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::notes::{Section, file};
use scratchpad_core::pad::forget::{Forget, Line};
use scratchpad_core::text::phrase::single_spaced;

use super::files::OnDisk;
use super::note::topic_in;
use super::{Actor, Change, Ledger, Note, State, Step, log};
use crate::lessons::rules_file;

/// Changes nothing, so a hand edit that is not yet in the log is found in its file.
pub fn find(pad: &Pad, forget: &Forget) -> Result<Vec<Line>> {
    let mut found = Vec::new();
    for MemoryFile { path, .. } in note_files(pad)? {
        let file = TextFile::read(&path)?.unwrap_or_default();
        let holding = (1..).zip(file.text().lines()).filter(|(_, line)| line.contains(forget.text()));
        found.extend(holding.map(|(number, text)| Line { path: path.clone(), number, text: text.into() }));
    }
    let mut rules_files = BTreeSet::new();
    for path in log::files(pad)? {
        let notes: Vec<Note> =
            Change::read(&path)?.steps.into_iter().flat_map(|step| [step.before, step.after]).flatten().collect();
        rules_files.extend(rules_files_of(pad, notes.iter()));
        let changed = notes.iter().find(|&note| without(Some(note.clone()), forget).as_ref() != Some(note));
        found.extend(changed.map(|note| Line { path, number: 1, text: note.text.clone() }));
    }
    for path in rules_files {
        found.extend(rules_with_it(&path, forget)?);
    }
    Ok(found)
}

/// Gives the errors of rules files. Those are a person's own, and a fault there must not keep the text in ours.
pub fn erase(pad: &Pad, forget: &Forget) -> Result<Vec<anyhow::Error>> {
    let mut ledger = Ledger::open(pad)?;
    let ever = ledger.state.notes.values().chain(ledger.state.deleted.values().map(|deleted| &deleted.note));
    let errors = rules_files_of(pad, ever).iter().filter_map(|path| erase_in_rules(path, forget).err()).collect();
    for path in log::files(pad)? {
        let mut change = Change::read(&path)?;
        let steps = change
            .steps
            .iter()
            .cloned()
            .map(|step| Step { before: without(step.before, forget), after: without(step.after, forget) });
        let steps: Vec<Step> = steps.filter(|step| !step.id().is_empty()).collect();
        if steps != change.steps {
            change.steps = steps;
            change.write(&path)?;
        }
    }
    // Rendered from the new log without taking the files in, or their old lines would count as synced notes.
    ledger.state = State::of(&log::read_all(pad)?);
    ledger.render()?;
    for OnDisk { file, path, .. } in &ledger.files {
        // A title or frontmatter is the person's own, and in no version.
        rewrite::text(path, |text| {
            let head = file::parse(*file, text).head;
            Ok(text.replacen(&head, &forget.without(&head), 1))
        })?;
    }
    for path in
        disk::entries(&log::dir(pad))?.iter().filter(|path| path.extension().is_some_and(|it| it == disk::STAGED))
    {
        disk::remove(path)?;
    }
    for MemoryFile { path, content, role, .. } in note_files(pad)? {
        match (content, role) {
            (Content::Notes(_), Role::Current) => {}
            // All backups go: one may hold a note that was made from the text without repeating it.
            (_, Role::Backup | Role::Staged) => disk::remove(&path)?,
            _ => rewrite::text(&path, |text| Ok(forget.without(text)))?,
        }
    }
    Ok(errors)
}

fn erase_in_rules(path: &Path, forget: &Forget) -> Result<()> {
    if rules_with_it(path, forget)?.is_empty() {
        return Ok(());
    }
    rules_file::change(path, |lines| {
        lines.retain_mut(|line| {
            let was_blank = line.is_empty();
            *line = text_without(line, forget);
            was_blank || !line.is_empty()
        });
    })
}

fn rules_files_of<'a>(pad: &Pad, notes: impl Iterator<Item = &'a Note>) -> BTreeSet<PathBuf> {
    notes.filter(|note| note.section == Section::StandingOrder).map(|order| rules_file::path_of(pad, order)).collect()
}

fn rules_with_it(path: &Path, forget: &Forget) -> Result<Vec<Line>> {
    let holding = rules_file::lines(path)?.into_iter().filter(|(_, line)| text_without(line, forget) != *line);
    Ok(holding.map(|(number, text)| Line { path: path.into(), number, text }).collect())
}

/// The facts, knowledge and playbook files, the person's own among them, with all their copies.
fn note_files(pad: &Pad) -> Result<Vec<MemoryFile>> {
    let mut files = Vec::new();
    for area in [Area::Facts, Area::Knowledge, Area::Playbook] {
        files.extend(area.files(pad)?.filter(|file| !file.path.is_dir()));
    }
    Ok(files)
}

/// The topic of a standing order is a path, which has to stay.
fn texts_of(note: &mut Note) -> impl Iterator<Item = &mut String> {
    let topic = note.section.file().map(|_| &mut note.topic);
    let quotes = note.evidence.iter_mut().map(|evidence| &mut evidence.quote);
    std::iter::once(&mut note.text).chain(topic).chain(&mut note.reminder).chain(quotes)
}

/// Notes are kept single-spaced, so the text is also looked for in that form.
fn text_without(text: &str, forget: &Forget) -> String {
    forget.single_spaced().without(&forget.without(text))
}

/// `None` if nothing is left of it, or if a model made it from the text: it may say the same in other words.
fn without(note: Option<Note>, forget: &Forget) -> Option<Note> {
    let original = note?;
    let mut note = original.clone();
    let sought = single_spaced(forget.text());
    note.evidence.retain(|evidence| evidence.quote.is_empty() || !sought.contains(&evidence.quote));
    for text in texts_of(&mut note) {
        *text = text_without(text, forget).trim_matches(' ').into();
    }
    if note == original {
        return Some(note);
    }
    // A pattern's title is its text cut short, which can end in half of what is forgotten.
    note.topic = topic_in(note.section, if note.section == Section::Playbook { &note.text } else { &note.topic });
    let is_paraphrase = note.by == Actor::Model && note.evidence != original.evidence;
    (note.text.contains(char::is_alphanumeric) && !is_paraphrase).then_some(note)
}
