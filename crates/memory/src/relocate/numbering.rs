//! Where a day's cited lines stand once a project's lines have left it, or joined another section.

use std::collections::{BTreeMap, HashMap, VecDeque};

use scratchpad_core::Project;
use scratchpad_core::formats::citation::{Citation, Cited};
use scratchpad_core::formats::episode;

use crate::source::{Document, Source};

/// For each file, by its machine: the new number of each line that is not blank, or `None` if the line goes.
pub struct Numbering(HashMap<Option<String>, BTreeMap<usize, Option<usize>>>);

impl Numbering {
    /// The day's own text started on the line `from` when it was cited. `name` gives the name that a project has `after`.
    pub fn new(before: &Source, after: &Source, from: usize, name: impl Fn(&Project) -> Project) -> Self {
        let mut files = HashMap::new();
        for old in &before.documents {
            let mut places: HashMap<_, VecDeque<usize>> = HashMap::new();
            for new in after.documents.iter().filter(|new| new.machine == old.machine) {
                for (index, line) in owned_lines(new) {
                    places.entry(line).or_default().push_back(new.first_line + index);
                }
            }
            let first_line = if old.machine.is_none() { from } else { old.first_line };
            let numbers = owned_lines(old).into_iter().map(|(index, (project, words))| {
                let place = places.get_mut(&(project.as_ref().map(&name), words));
                (first_line + index, place.and_then(VecDeque::pop_front))
            });
            files.insert(old.machine.clone(), numbers.collect());
        }
        Self(files)
    }

    fn new_numbers(&self, citation: &Citation) -> impl Iterator<Item = Option<usize>> {
        let file = self.0.get(&citation.machine).into_iter();
        file.flat_map(|numbers| numbers.range(citation.first..=citation.last)).map(|(_, number)| *number)
    }

    pub fn loses_a_line(&self, cited: &Cited) -> bool {
        cited.citations.iter().flat_map(|citation| self.new_numbers(citation)).any(|number| number.is_none())
    }

    /// `cited` with the numbers of those of its lines that stay; `None` if none does.
    pub fn renumbered(&self, cited: &Cited) -> Option<Cited> {
        let renumber = |citation: &Citation| {
            let numbers = || self.new_numbers(citation).flatten();
            Some(Citation { first: numbers().min()?, last: numbers().max()?, ..citation.clone() })
        };
        let citations: Vec<Citation> = cited.citations.iter().filter_map(renumber).collect();
        if citations.is_empty() { None } else { Some(Cited { text: cited.text.clone(), citations }) }
    }
}

/// Each line that is not blank, from 0, with its project: two projects may have written the same words.
fn owned_lines(document: &Document) -> Vec<(usize, (Option<Project>, &str))> {
    let (projects, messages) = (document.projects(), episode::messages(&document.text));
    let project_at = |index: usize| match document.machine {
        Some(_) => episode::message_at(&messages, index).and_then(|message| message.heading.project.clone()),
        None => projects.at(index).cloned(),
    };
    let lines = document.text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty());
    lines.map(|(index, line)| (index, (project_at(index), line))).collect()
}
