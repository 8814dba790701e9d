//! Erasing a text from the notes, all their versions, and the files rendered from them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::notes::id::NoteId;
use scratchpad_core::formats::notes::{Section, file};
use scratchpad_core::pad::forget::{Forget, MatchedLine, Matches};
use scratchpad_core::pad::forgotten::record::Forgetting;
use scratchpad_core::pad::forgotten::traces::{Traces, rest_of};
use scratchpad_core::text::phrase::single_spaced;
use scratchpad_core::{Day, Pad};

use super::forgotten::{Forgotten, texts_of, what_is_left};
use super::log::{self, Stored};
use super::{Ledger, Note, Reason, Step, turns};
use crate::lessons::rules_file;

/// What the log has of a text. It is read apart from the rest, because a long log takes too long for the pad's lock.
#[derive(Default)]
pub struct InLog {
    /// Every file that was read.
    files: HashSet<PathBuf>,
    /// Those that hold the text, oldest first.
    holding: Vec<PathBuf>,
    lines: Vec<MatchedLine>,
    /// Only its notes and topics are filled in.
    traced: Forgetting,
    /// The quotes that stay, with their days.
    quotes: BTreeSet<(Day, String)>,
    /// The ids of the notes of which some version stays.
    staying: HashSet<String>,
    rules_files: BTreeSet<PathBuf>,
    errors: Vec<anyhow::Error>,
}

impl InLog {
    pub fn search(pad: &Pad, forget: &Forget) -> Self {
        let mut found = Self::default();
        let mut versions = BTreeMap::<NoteId, Vec<Note>>::new();
        for path in log::files_ever(pad).map_err(|error| found.errors.push(error)).unwrap_or_default() {
            match Stored::read(&path) {
                Ok(Stored::Change(change)) => {
                    let notes: Vec<Note> = notes_of(change.steps).collect();
                    let changed = notes.iter().find(|&note| without(note, forget).as_ref() != Some(note));
                    let reasons = change.reasons.iter().filter(|reason| is_in_reason(reason, forget));
                    let texts = Vec::from_iter(reasons.map(|it| &it.text).chain(changed.map(|note| &note.text)));
                    if !texts.is_empty() {
                        found.holding.extend([path.clone()]);
                    }
                    let line = |text: &String| MatchedLine { path: path.clone(), number: 1, text: text.clone() };
                    found.lines.extend(texts.into_iter().map(line));
                    notes.into_iter().for_each(|note| versions.entry(note.id.clone()).or_default().push(note));
                }
                Ok(Stored::Damaged(text)) => {
                    let holding = (1..).zip(text.lines()).filter(|(_, line)| json_without(line, forget) != *line);
                    let line =
                        |(number, text): (usize, &str)| MatchedLine { path: path.clone(), number, text: text.into() };
                    found.lines.extend(holding.map(line));
                    if json_without(&text, forget) != text {
                        found.holding.extend([path.clone()]);
                    }
                }
                Err(error) => found.errors.push(error),
            }
            found.files.insert(path);
        }
        for (id, versions) in &versions {
            let left: Vec<Option<Note>> = versions.iter().map(|note| without(note, forget)).collect();
            trace(&mut found.traced, id, versions, &left, forget);
            let evidence = left.iter().flatten().flat_map(|note| &note.evidence);
            found.quotes.extend(evidence.map(|evidence| (evidence.date, single_spaced(&evidence.quote))));
            if left.iter().any(Option::is_some) {
                found.staying.extend([id.to_string()]);
            }
        }
        found.rules_files = rules_files_of(pad, versions.values().flatten());
        found
    }
}

/// Changes nothing, so a hand edit that is not yet in the log is found in its file.
pub fn search(pad: &Pad, forget: &Forget, in_log: InLog, matches: &mut Matches) {
    matches.errors.extend(in_log.errors);
    let forgetting = &mut matches.forgetting;
    forgetting.notes = in_log.traced.notes;
    forgetting.topics = in_log.traced.topics;
    forgetting.erased_notes = in_log.traced.erased_notes;
    for (day, quote) in in_log.quotes {
        if forgetting.touches(day) {
            forgetting.spare(day, &quote);
        }
    }
    for file in note_files(pad, &mut matches.errors) {
        if let Err(error) = search_file(&file, forget, matches) {
            matches.errors.push(error);
        }
    }
    matches.lines.extend(in_log.lines);
    for path in in_log.rules_files {
        match rules_with_it(&path, forget) {
            Ok(lines) => matches.lines.extend(lines),
            Err(error) => matches.errors.push(error),
        }
    }
}

/// Records what the versions of one note lose. `left` is what stays of each.
fn trace(forgetting: &mut Forgetting, id: &NoteId, versions: &[Note], left: &[Option<Note>], forget: &Forget) {
    let texts_left: HashSet<&str> = left.iter().flatten().map(|note| note.text.as_str()).collect();
    if texts_left.is_empty() {
        forgetting.erased_notes.insert(id.to_string());
    }
    let forms = [forget, &forget.single_spaced()];
    let record = |traces: &mut Traces, text: &str| {
        for (line, cuts) in forms.iter().flat_map(|form| form.cuts_by_line(text)).filter(|(_, cuts)| !cuts.is_empty()) {
            traces.add(line, &cuts);
        }
    };
    for (note, rest) in versions.iter().zip(left).filter(|(note, rest)| Some(*note) != rest.as_ref()) {
        let has_heading = note.section.file().is_some() && note.section != Section::Playbook;
        if has_heading && forms.iter().any(|form| note.topic.contains(form.text())) {
            record(forgetting.topics.entry(note.section.to_string()).or_default(), &note.topic);
        }
        let traces = forgetting.notes.entry(id.to_string()).or_default();
        texts_of(&mut note.clone()).for_each(|text| record(traces, text));
        if rest.is_none() && !texts_left.contains(note.text.as_str()) {
            for line in note.text.lines() {
                traces.add(line, &[]);
            }
        }
    }
}

fn search_file(listed: &MemoryFile, forget: &Forget, matches: &mut Matches) -> Result<()> {
    let (Content::Notes(kind), Some(source)) = (&listed.content, TextFile::read(&listed.path)?) else { return Ok(()) };
    let parsed = file::parse(*kind, source.text());
    for (number, line) in (1..).zip(source.text().lines()) {
        let cuts = forget.cuts_in_quote(words_of(line));
        let is_named = file::id_in(line).is_some_and(|id| match listed.role {
            Role::Backup => matches.forgetting.names_note(id),
            _ => matches.forgetting.erased_notes.contains(id),
        });
        if cuts.is_some() || is_named {
            matches.lines.push(MatchedLine { path: listed.path.clone(), number, text: line.into() });
        }
        // Such a line is in no note, and so has no id to go by.
        if let Some(cuts) = cuts
            && (!parsed.was_rendered() || parsed.head.lines().any(|own| own == line))
        {
            matches.forgetting.files.entry(listed.place()).or_default().add(line, &cuts);
        }
    }
    Ok(())
}

/// Gives the errors of the files that it could not change. A fault in one must not keep the text in the others.
pub fn erase(pad: &Pad, forget: &Forget) -> Result<Vec<anyhow::Error>> {
    let (InLog { files, holding, staying, rules_files, mut errors, .. }, lock) =
        turns::read_and_lock(pad, || InLog::search(pad, forget))?;
    errors.extend(rules_files.iter().filter_map(|path| erase_in_rules(path, forget).err()));
    drop(lock);
    // The record is saved, so whoever opens the notes between two turns, or after a kill, finishes the work.
    turns::in_turns(pad, holding, |path| {
        errors.extend(erase_in_log(&path, forget).err());
        Ok(())
    })?;
    let lock = pad.lock()?;
    // A version that was made between two turns may have copied the text.
    let made_since = log::files_ever(pad).unwrap_or_default().into_iter().filter(|path| !files.contains(path));
    errors.extend(made_since.filter_map(|path| erase_in_log(&path, forget).err()));
    let in_log = disk::entries(&log::dir(pad)).map_err(|error| errors.push(error)).unwrap_or_default();
    errors.extend(in_log.iter().filter(|path| disk::is_staged(path)).filter_map(|path| disk::remove(path).err()));
    drop(lock);

    // Opening renders the files from the new log, and the record keeps it from taking their old lines back in.
    let is_rendered = Ledger::open(pad).is_ok_and(|ledger| ledger.is_in_use());
    let _lock = pad.lock()?;
    let forgotten = Forgotten::read(pad);
    let is_erased = |id: &str| forgotten.names(id) && !staying.contains(id);
    for MemoryFile { path, role, .. } in note_files(pad, &mut errors) {
        if is_rendered && role == Role::Current {
            continue;
        }
        let erased = rewrite::text(&path, |text| {
            let lines = text.split_inclusive('\n').filter(|line| !file::id_in(line).is_some_and(is_erased));
            Ok(lines.map(|line| line_without(line, forget)).collect())
        });
        errors.extend(erased.err());
    }
    Ok(errors)
}

/// For a file that cannot be rendered. Our comments stay whole.
fn line_without(line: &str, forget: &Forget) -> String {
    match forget.cuts_in_quote(words_of(line)) {
        Some(cuts) => rest_of(line, &cuts),
        None => line.into(),
    }
}

/// `line` up to our comment.
fn words_of(line: &str) -> &str {
    &line[..file::comment_start(line).unwrap_or(line.trim_end().len())]
}

fn erase_in_log(path: &Path, forget: &Forget) -> Result<()> {
    let Stored::Change(mut change) = Stored::read(path)? else {
        return rewrite::text(path, |text| Ok(json_without(text, forget)));
    };
    let erase = |note: &Option<Note>| without(note.as_ref()?, forget);
    let steps = change.steps.iter().map(|step| Step { before: erase(&step.before), after: erase(&step.after) });
    let steps: Vec<Step> = steps.filter(|step| !step.id().is_empty()).collect();
    if steps == change.steps && !change.reasons.iter().any(|reason| is_in_reason(reason, forget)) {
        return Ok(());
    }
    // They are a model's, and may say the same in other words.
    change.reasons.clear();
    change.steps = steps;
    change.write(path)
}

fn is_in_reason(reason: &Reason, forget: &Forget) -> bool {
    [&reason.text, &reason.evidence.quote].into_iter().any(|text| text_without(text, forget) != *text)
}

/// For a file of the log that is damaged, in which the text stands as JSON spells it.
fn json_without(text: &str, forget: &Forget) -> String {
    [forget.text(), forget.single_spaced().text()].iter().fold(text.to_owned(), |text, form| {
        let quoted = serde_json::Value::from(*form).to_string();
        text.replace(&quoted[1..quoted.len() - 1], "").replace(form, "")
    })
}

fn notes_of(steps: Vec<Step>) -> impl Iterator<Item = Note> {
    steps.into_iter().flat_map(|step| [step.before, step.after]).flatten()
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

fn rules_with_it(path: &Path, forget: &Forget) -> Result<Vec<MatchedLine>> {
    let holding = rules_file::lines(path)?.into_iter().filter(|(_, line)| text_without(line, forget) != *line);
    Ok(holding.map(|(number, text)| MatchedLine { path: path.into(), number, text }).collect())
}

/// The files that notes are rendered to, with all their copies.
fn note_files(pad: &Pad, errors: &mut Vec<anyhow::Error>) -> Vec<MemoryFile> {
    let mut files = Vec::new();
    for area in [Area::Facts, Area::Knowledge, Area::Playbook] {
        files.extend(area.files(pad).map_err(|error| errors.push(error)).into_iter().flatten());
    }
    files.retain(|file| matches!(file.content, Content::Notes(_)) && file.role != Role::Staged && !file.path.is_dir());
    files
}

/// Notes are kept single-spaced, so the text is also looked for in that form.
fn text_without(text: &str, forget: &Forget) -> String {
    forget.single_spaced().without(&forget.without(text))
}

fn without(original: &Note, forget: &Forget) -> Option<Note> {
    let mut note = original.clone();
    let sought = single_spaced(forget.text());
    note.evidence.retain(|evidence| evidence.quote.is_empty() || !sought.contains(&evidence.quote));
    for text in texts_of(&mut note) {
        *text = text_without(text, forget).trim_matches(' ').into();
    }
    what_is_left(original, note)
}
