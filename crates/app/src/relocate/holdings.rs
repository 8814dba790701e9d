//! Which days have, or once had, a section of which project.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use scratchpad_core::pad::history::History;
use scratchpad_core::pad::relocation;
use scratchpad_core::pad::side_files;
use scratchpad_core::{Day, Pad, Project};

use super::moved::Moved;

#[derive(Default)]
pub struct Holdings {
    projects: BTreeMap<Project, BTreeMap<Day, Held>>,
    /// Of the files that could not be read.
    errors: Vec<anyhow::Error>,
}

/// What one day has of one project.
#[derive(Default)]
pub struct Held {
    /// The day's own file, its conflict copies and its side files. None, if only history has the project.
    pub files: BTreeSet<PathBuf>,
    lines: Vec<String>,
    seen: HashSet<String>,
}

impl Held {
    /// Every line that its sections have or had.
    pub fn text(&self) -> String {
        self.lines.join("\n")
    }
}

impl Holdings {
    pub fn scan(pad: &Pad) -> Result<Self> {
        let mut holdings = Self::default();
        let listing = pad.list()?;
        let days = listing.days.iter().map(|&day| (day, pad.path(day)));
        let side_files = side_files::shown(pad, &listing);
        for (day, path) in days.chain(listing.conflict_copies.iter().cloned()).chain(side_files) {
            match pad.page_at(day, path.clone()) {
                Ok(page) => holdings.note(day, page.text(), Some(&path)),
                Err(error) => holdings.errors.push(error),
            }
        }
        for file in History::of(pad).all_files()? {
            let mut last = String::new();
            let visited = file.visit(|texts| {
                for text in texts {
                    // Most versions start with the text that the one before ended with.
                    if text != last {
                        holdings.note(file.day, text, None);
                        last = text.into();
                    }
                }
            });
            holdings.errors.extend(visited.err());
        }
        Ok(holdings)
    }

    fn note(&mut self, day: Day, text: &str, file: Option<&Path>) {
        for (project, lines) in relocation::lines_by_project(text) {
            let held = self.projects.entry(project).or_default().entry(day).or_default();
            held.files.extend(file.map(Path::to_owned));
            for line in lines.lines() {
                if !held.seen.contains(line) {
                    held.seen.insert(line.into());
                    held.lines.push(line.into());
                }
            }
        }
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.keys()
    }

    pub fn take(&mut self, project: &Project) -> BTreeMap<Day, Held> {
        self.projects.remove(project).unwrap_or_default()
    }

    /// A file that could not be read may hold more, so the work is not done.
    pub fn ensure_all_read(self, moved: Moved) -> Result<Moved> {
        self.errors.into_iter().next().map_or(Ok(moved), Err)
    }
}
