//! Making the summaries fit the days as they will be once a project has left them, or has a new name.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use scratchpad_core::files::text_file::TextFile;
use scratchpad_core::files::{disk, rewrite};
use scratchpad_core::formats::citation::Cited;
use scratchpad_core::formats::memory_files::{Area, Content, MemoryFile, Role};
use scratchpad_core::formats::week_file;
use scratchpad_core::formats::week_file::entry::Entry;
use scratchpad_core::formats::week_file::file::entries_in;
use scratchpad_core::formats::week_file::summary::{Summary, labelled, with_projects};
use scratchpad_core::pad::relocation;
use scratchpad_core::text::lines;
use scratchpad_core::{Day, Pad, Project, Week};

use super::episodes::{self, Names};
use super::numbering::Numbering;
use crate::episodes::Episodes;
use crate::rollup::entry_without_model;
use crate::source::Source;
use crate::summary::ticks;
use crate::weeks::{kept, store};

/// What is about to happen to a project's lines.
pub enum Shift<'a> {
    Out { names: &'a Names<'a>, own: &'a Pad },
    Rename { names: &'a Names<'a>, new: &'a Project },
}

impl Shift<'_> {
    fn names(&self) -> &Names<'_> {
        let (Self::Out { names, .. } | Self::Rename { names, .. }) = self;
        names
    }

    fn is_labelled_in(&self, text: &str) -> bool {
        with_projects(text).iter().any(|(_, project)| self.names().include(project.as_ref()))
    }

    fn new_name(&self, project: &Project) -> Project {
        match self {
            Self::Rename { names, new } if names.project == project => (*new).clone(),
            _ => project.clone(),
        }
    }

    /// The day as it will be.
    fn source_after(&self, pad: &Pad, day: Day, episodes: &Episodes) -> Result<Source> {
        let page = pad.page(day)?;
        let text = match self {
            Self::Out { names, .. } => relocation::without(page.text(), names.project),
            Self::Rename { names, new } => relocation::renamed(page.text(), names.project, new, page.level())?,
        };
        let page = if text == page.text() { page } else { page.with_text(&text)? };
        Source::of(pad, &page, episodes.on(day), |episode| match self {
            Self::Out { names, .. } => episodes::without(episode, names),
            Self::Rename { names, new } => episodes::renamed(episode, names, new),
        })
    }

    /// The lines of `text` that stay, and those that leave. With a `numbering`, citations count too, and are kept right.
    fn split(&self, text: &str, numbering: Option<&Numbering>) -> (String, String) {
        let (mut staying, mut leaving) = (String::new(), String::new());
        for (line, project) in with_projects(text) {
            let cited = Cited::parse(line);
            let is_labelled = self.names().include(project.as_ref());
            let cites_it =
                numbering.zip(cited.as_ref()).is_some_and(|(numbering, cited)| numbering.loses_a_line(cited));
            if matches!(self, Self::Out { .. }) && (is_labelled || cites_it) {
                leaving.extend([cited.as_ref().map_or(line, |cited| &cited.text), "\n"]);
                continue;
            }
            let renumbered = numbering.zip(cited).and_then(|(numbering, cited)| numbering.renumbered(&cited));
            let mut line = renumbered.map_or_else(|| line.to_owned(), |cited| cited.to_string());
            if let Some(old) = project.filter(|project| self.new_name(project) != *project) {
                let [old, new] = [old.clone(), self.new_name(&old)].map(|project| labelled(Some(&project), ""));
                line = line.replacen(old.trim_end(), new.trim_end(), 1);
            }
            staying.extend([&line, "\n"]);
        }
        (staying, leaving)
    }
}

fn read(path: &Path) -> Result<String> {
    Ok(TextFile::read(path)?.unwrap_or_default().text().into())
}

pub fn projects_named(pad: &Pad) -> Result<BTreeSet<Project>> {
    let mut projects = BTreeSet::new();
    for file in Area::Weeks.files(pad)?.chain(kept::files(pad)?).filter(|file| !file.path.is_dir()) {
        projects.extend(with_projects(&read(&file.path)?).into_iter().filter_map(|(_, project)| project));
    }
    Ok(projects)
}

/// `days` are those that will change. Gives how many entries did.
pub fn follow(pad: &Pad, shift: &Shift, days: &BTreeSet<Day>) -> Result<usize> {
    let is_concerned = |file: &MemoryFile| -> Result<bool> {
        let Content::Week(week) = file.content else { return Ok(false) };
        let text = read(&file.path)?;
        Ok(shift.is_labelled_in(&text) || entries_in(week, &text).iter().any(|entry| days.contains(&entry.day)))
    };
    let mut weeks = BTreeSet::new();
    for file in Area::Weeks.files(pad)? {
        if let (Content::Week(week), Role::Current | Role::ConflictCopy) = (&file.content, file.role)
            && is_concerned(&file)?
        {
            weeks.insert(*week);
        }
    }
    let mut changed = BTreeSet::new();
    for (week, copies) in store::list(pad)?.into_iter().filter(|(week, _)| weeks.contains(week)) {
        let episodes = Episodes::list(pad)?;
        store::change(pad, &pad.lock()?, week, &copies, |file| {
            let (preface, mut by_hand) = shift.split(&file.preface, None);
            file.preface = preface;
            for (day, entry) in file.entries.clone() {
                if !days.contains(&day) && !shift.is_labelled_in(&entry.body) {
                    continue;
                }
                let followed = followed(pad, shift, &entry, &episodes, &mut by_hand)?;
                if followed.as_ref() != Some(&entry) {
                    changed.insert(day);
                }
                match followed {
                    Some(followed) => file.entries.insert(day, followed),
                    None => file.entries.remove(&day),
                };
            }
            keep_in_own_pad(shift, week, &by_hand)
        })?;
    }
    // After the weeks, because joining a week's copies may set one aside.
    for file in Area::Weeks.files(pad)?.filter(|file| matches!(file.role, Role::Stray | Role::Staged)) {
        if !file.path.is_dir() && is_concerned(&file)? {
            follow_in_stray(pad, shift, &file)?;
        }
    }
    for file in kept::files(pad)? {
        if is_concerned(&file)? {
            disk::remove(&file.path)?;
        }
    }
    Ok(changed.len())
}

/// The entry that the day is to have. Lines that leave an entry which a person has edited are added to `by_hand`.
fn followed(
    pad: &Pad,
    shift: &Shift,
    entry: &Entry,
    episodes: &Episodes,
    by_hand: &mut String,
) -> Result<Option<Entry>> {
    let before = Source::read(pad, entry.day, episodes.on(entry.day))?;
    let after = shift.source_after(pad, entry.day, episodes)?;
    // An earlier run may have been killed between the entry and its day.
    let is_done = entry.record.as_ref().is_some_and(|record| after.differs_only_in_ticks(record.unticked));
    if is_done && !shift.is_labelled_in(&entry.body) {
        return Ok(Some(entry.clone()));
    }
    let numbering = match &entry.record {
        Some(record) if before.differs_only_in_ticks(record.unticked) => {
            Some(Numbering::new(&before, &after, record.from, |project| shift.new_name(project)))
        }
        _ => None,
    };
    let (body, leaving) = shift.split(&entry.body, numbering.as_ref());
    let Some(record) = entry.intact() else {
        by_hand.push_str(&leaving);
        let edited = entry.reworded(&body);
        return Ok(Some(if numbering.is_some() { edited.made_from(after.basis()) } else { edited }));
    };
    if !before.has_file {
        return Ok(Some(entry.reworded(&body)));
    }
    if after.is_empty() {
        return Ok(None);
    }
    let mut summary = Summary::parse(&body);
    let followed = if entry.is_by_model() && numbering.is_some() && !summary.lines.is_empty() {
        ticks::reconcile(&mut summary, &after);
        Entry::new(after.basis(), &record.by, record.attempts, &summary.to_string())
    } else if entry.is_by_model() || entry.awaits_model() || entry.marker().is_some() {
        entry_without_model(&after).awaiting_model()
    } else {
        entry_without_model(&after)
    };
    Ok(Some(followed.made_after(record.after.clone())))
}

/// Above the first entry, where no rollup overwrites them.
fn keep_in_own_pad(shift: &Shift, week: Week, by_hand: &str) -> Result<()> {
    let Shift::Out { own, .. } = shift else { return Ok(()) };
    if by_hand.trim().is_empty() {
        return Ok(());
    }
    store::change(own, &own.lock()?, week, &[], |file| {
        file.preface = with_lines(&file.preface, by_hand);
        Ok(())
    })?;
    Ok(())
}

/// A recovered week is kept for what a person wrote in it, so the project's lines go to a file of the same name.
fn follow_in_stray(pad: &Pad, shift: &Shift, file: &MemoryFile) -> Result<()> {
    let _lock = pad.lock()?;
    if file.role == Role::Staged {
        return disk::remove(&file.path);
    }
    rewrite::text(&file.path, |text| {
        let (staying, leaving) = shift.split(text, None);
        if let (Shift::Out { own, .. }, Some(name)) = (shift, file.path.file_name())
            && !leaving.is_empty()
        {
            let _lock = own.lock()?;
            rewrite::text(&week_file::dir(own).join(name), |present| Ok(with_lines(present, &leaving)))?;
        }
        Ok(staying)
    })
}

/// `text` with those of the `new` lines that it lacks.
fn with_lines(text: &str, new: &str) -> String {
    let missing = lines::gone(new, text);
    if missing.is_empty() { text.into() } else { format!("{text}{}{}\n", lines::gap_after(text), missing.join("\n")) }
}
