//! Which lines belong to which project. An entry stores a row of `first end name` for each run of them.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use scratchpad_core::scope::Project;

use crate::segment::SegmentLine;

#[derive(Default)]
pub struct LineProjects {
    projects: Vec<Project>,
    /// Whether each of them is more than a topic of knowledge.
    is_known: Vec<bool>,
    /// Each spelling's place in `projects`.
    spellings: HashMap<String, usize>,
    /// Lines of the catalog, in order, with a place in `projects`.
    runs: Vec<(Range<usize>, usize)>,
}

impl LineProjects {
    pub fn stored(lines: &[&SegmentLine]) -> String {
        let mut stored = String::new();
        let mut first = 0;
        for run in lines.chunk_by(|left, right| left.project == right.project) {
            if let Some(project) = &run[0].project {
                stored += &format!("{first} {} {project}\n", first + run.len());
            }
            first += run.len();
        }
        stored
    }

    /// Adds what is `stored` for the entry with these `lines`.
    pub fn add(&mut self, stored: &str, lines: &Range<usize>, are_topics: bool) -> Result<()> {
        for row in stored.lines() {
            let (run, name) = parse(row).filter(|(run, _)| run.end <= lines.len()).context("a project has no lines")?;
            let place = match self.spellings.get(name) {
                Some(&place) => place,
                None => self.add_spelling(name)?,
            };
            self.is_known[place] |= !are_topics;
            self.runs.push((lines.start + run.start..lines.start + run.end, place));
        }
        Ok(())
    }

    fn add_spelling(&mut self, name: &str) -> Result<usize> {
        let project = Project::named(name).context("a project has no name")?;
        // Under its lower case too, where any other spelling finds it.
        let place = *self.spellings.entry(name.to_lowercase()).or_insert(self.projects.len());
        if place == self.projects.len() {
            self.projects.push(project);
            self.is_known.push(false);
        }
        self.spellings.insert(name.into(), place);
        Ok(place)
    }

    pub fn known(&self) -> impl Iterator<Item = &Project> {
        self.projects.iter().zip(&self.is_known).filter(|(_, is_known)| **is_known).map(|(project, _)| project)
    }

    pub fn of_line(&self, line: usize) -> Option<&Project> {
        let (lines, place) = self.runs.get(self.runs.partition_point(|(lines, _)| lines.end <= line))?;
        (lines.contains(&line) && self.is_known[*place]).then(|| &self.projects[*place])
    }

    /// With those of the topic that is named like it.
    pub fn lines_of(&self, project: &Project) -> impl Iterator<Item = Range<usize>> {
        let sought = self.projects.iter().position(|other| other == project);
        self.runs.iter().filter(move |(_, place)| Some(*place) == sought).map(|(lines, _)| lines.clone())
    }

    pub fn lines_of_any(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs.iter().filter(|(_, place)| self.is_known[*place]).map(|(lines, _)| lines.clone())
    }
}

fn parse(row: &str) -> Option<(Range<usize>, &str)> {
    let (first, rest) = row.split_once(' ')?;
    let (end, name) = rest.split_once(' ')?;
    let run = first.parse().ok()?..end.parse().ok()?;
    (!Range::is_empty(&run)).then_some((run, name))
}
