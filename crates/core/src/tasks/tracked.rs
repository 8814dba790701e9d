//! Joining the lines of many days into tasks.
//!
//! Two lines are one task if their words match and nothing sets them apart. Which task a line joins never depends on
//! its own tick, and a ticked task takes lines up to the day of its stamp. So closing one task changes no other.

use std::collections::HashMap;

use super::line::{TaskId, TaskLine};
use crate::calendar::day::Day;
use crate::pad::folder::Pad;
use crate::text::markdown::item::State;
use crate::text::markdown::projects::Project;
use crate::text::markdown::stamps;
use crate::text::phrase::excerpt;

/// Among more open tasks with the same words, a line joins only the one in its very place. That keeps the time linear.
const MOST_NAMESAKES: usize = 64;
/// Room for two busy weeks. Each growth would touch fresh memory, which shows in the hook's time.
const USUAL_TASKS: usize = 200;

/// One task, however often it was repeated.
#[derive(Clone, Debug)]
pub struct Tracked<'a> {
    pub first: TaskLine<'a>,
    repeats: Vec<TaskLine<'a>>,
    /// That of any of its lines.
    pub project: Option<Project>,
    /// `None` while it is open.
    pub closing: Option<Closing>,
    parents: Vec<u64>,
    /// Those of its last day.
    subjects: Vec<u64>,
    /// The subjects under which a namesake stood beside it on one day. They set it apart on later days too.
    beside: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Closing {
    pub state: State,
    /// The day on which the work counts.
    pub day: Day,
}

impl<'a> Tracked<'a> {
    fn new(line: TaskLine<'a>) -> Self {
        Self {
            project: line.project.clone(),
            closing: line.closed_on().map(|day| Closing { state: line.state(), day }),
            parents: line.parents.clone(),
            subjects: line.subjects.clone(),
            beside: Vec::new(),
            repeats: Vec::new(),
            first: line,
        }
    }

    /// Oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &TaskLine<'a>> {
        std::iter::once(&self.first).chain(&self.repeats)
    }

    /// Where it last stands.
    pub fn last(&self) -> &TaskLine<'a> {
        self.repeats.last().unwrap_or(&self.first)
    }

    pub fn id(&self) -> TaskId {
        self.last().id()
    }

    pub fn text(&self) -> &'a str {
        self.first.found.task.text
    }

    /// The parent item or heading that says what it is about.
    pub fn under(&self) -> Option<&'a str> {
        self.lines().rev().find_map(|line| line.parent.or(line.subject)).map(stamps::before_own)
    }

    /// What tells it from another with its words: `ledger, under "api"`. A private or off project is not named.
    pub fn context(&self, pad: &Pad) -> Option<String> {
        let under = self.under().map(|under| format!("under \"{}\"", excerpt(under, 40)));
        let parts: Vec<String> = self
            .project
            .iter()
            .filter(|project| !pad.config.keeps_apart(project))
            .map(Project::to_string)
            .chain(under)
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    pub fn is_open(&self) -> bool {
        self.closing.is_none()
    }

    /// The same words on a day after their tick are a new task: chores recur.
    fn takes_lines_of(&self, day: Day) -> bool {
        self.closing.is_none_or(|closing| day <= closing.day.max(self.last().day))
    }

    /// In how many ways `line` is in its place; `None` if something sets them apart.
    fn likeness(&self, line: &TaskLine) -> Option<usize> {
        let in_two_projects = self.project.is_some() && line.project.is_some() && self.project != line.project;
        let under_two_parents = !self.parents.ends_with(&line.parents) && !line.parents.ends_with(&self.parents);
        let under_two_subjects =
            !self.subjects.starts_with(&line.subjects) && !line.subjects.starts_with(&self.subjects);
        let stood_beside =
            self.last().day == line.day || line.subjects.last().is_some_and(|it| self.beside.contains(it));
        if in_two_projects || under_two_parents || (under_two_subjects && stood_beside) {
            return None;
        }
        let shared = [
            line.project.is_some() && self.project.is_some(),
            !line.parents.is_empty() && !self.parents.is_empty(),
            !line.subjects.is_empty() && self.subjects.last() == line.subjects.last(),
        ];
        Some(shared.into_iter().filter(|is_shared| *is_shared).count())
    }

    fn set_beside(&mut self, namesake: &mut Self) {
        if namesake.last().day == self.last().day && namesake.beside.len() < MOST_NAMESAKES {
            self.beside.extend(namesake.subjects.last());
            namesake.beside.extend(self.subjects.last());
        }
    }

    fn add(&mut self, line: TaskLine<'a>) {
        self.project = self.project.take().or_else(|| line.project.clone());
        if line.parents.len() > self.parents.len() {
            self.parents.clone_from(&line.parents);
        }
        if line.day > self.last().day || line.subjects.len() > self.subjects.len() {
            self.subjects.clone_from(&line.subjects);
        }
        let was_moved = self.closing.is_some_and(|closing| closing.state == State::Moved);
        match line.closed_on() {
            Some(day) if was_moved || self.closing.is_none_or(|earlier| earlier.day <= day) => {
                self.closing = Some(Closing { state: line.state(), day });
            }
            // It was moved away, and has come back.
            None if was_moved => self.closing = None,
            _ => {}
        }
        self.repeats.push(line);
    }
}

/// The tasks with one wording that may still take lines.
#[derive(Default)]
struct Namesakes {
    as_of: Option<Day>,
    tasks: Vec<usize>,
}

/// The tasks that `lines` make, in the order they were first written. The lines come oldest first.
pub fn track<'a>(lines: impl IntoIterator<Item = TaskLine<'a>>) -> Vec<Tracked<'a>> {
    let mut tasks: Vec<Tracked> = Vec::with_capacity(USUAL_TASKS);
    let mut by_words: HashMap<String, Namesakes> = HashMap::with_capacity(USUAL_TASKS);
    let mut by_place: HashMap<u64, usize> = HashMap::with_capacity(USUAL_TASKS);
    for line in lines {
        let namesakes = by_words.entry(line.words.clone()).or_default();
        if namesakes.as_of.replace(line.day) != Some(line.day) {
            namesakes.tasks.retain(|&index| tasks[index].takes_lines_of(line.day));
        }
        let stands_there = |task: &Tracked| task.last().place == line.place && task.takes_lines_of(line.day);
        let in_place = by_place.get(&line.place).copied().filter(|&index| stands_there(&tasks[index]));
        let joined = in_place.or_else(|| likeliest(&tasks, &namesakes.tasks, &line));
        by_place.insert(line.place, joined.unwrap_or(tasks.len()));
        match joined {
            Some(index) => tasks[index].add(line),
            None => {
                let mut task = Tracked::new(line);
                for &index in namesakes.tasks.iter().take(MOST_NAMESAKES) {
                    task.set_beside(&mut tasks[index]);
                }
                namesakes.tasks.push(tasks.len());
                tasks.push(task);
            }
        }
    }
    tasks
}

/// `None` also if two are equally likely: a tick that could mean either closes neither.
fn likeliest(tasks: &[Tracked], namesakes: &[usize], line: &TaskLine) -> Option<usize> {
    if namesakes.len() > MOST_NAMESAKES {
        return None;
    }
    let mut scored: Vec<(usize, usize)> =
        namesakes.iter().filter_map(|&index| Some((tasks[index].likeness(line)?, index))).collect();
    scored.sort_unstable();
    match scored[..] {
        [.., (second, _), (best, _)] if second == best => None,
        [.., (_, index)] => Some(index),
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tasks::line::task_lines;
    use crate::tasks::subjects::Subjects;

    /// The day of May and the line on which each open task first stood. Days are separated by `|`.
    fn open(days: &str) -> String {
        let lines = (1..).zip(days.split('|')).flat_map(|(number, text)| {
            task_lines(Day::from_iso(&format!("2026-05-{number:02}")).unwrap(), text, &Subjects::default())
        });
        let open = track(lines).into_iter().filter(Tracked::is_open);
        let place = |task: Tracked| format!("{}:{}", &task.first.day.to_string()[9..], task.first.found.index + 1);
        open.map(place).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn what_sets_two_lines_apart() {
        for (days, expected) in [
            ("## api\n- [ ] bump\n## web\n- [x] bump", "1:2"),
            ("## api\n### Tests\n- [ ] bump\n## web\n### Tests\n- [x] bump", "1:3"),
            ("- api\n  - [ ] bump\n- web\n  - [x] bump", "1:2"),
            ("- api\n  - [ ] bump|- web\n  - [x] bump", "1:2"),
            ("## Project: api\n- [ ] bump|## Project: web\n- [x] bump", "1:2"),
            ("## api\n- [ ] bump\n## web\n- [ ] bump|## api\n- [x] bump", "1:4"),
            ("## api\n- [ ] bump\n## web\n- [ ] bump|- [x] bump", "1:2 1:4"),
            ("- [ ] water 🔁 daily 📅 2026-05-02\n- [x] water 🔁 daily 📅 2026-05-01", "1:1"),
            ("- [x] water|- [ ] water", "2:1"),
            ("- [ ] a|- [>] a (moved to 2026-05-03)|- [ ] a", "3:1"),
            ("- [ ] a|- [>] a (moved to 2026-05-03)\n- [ ] a", "1:1"),
        ] {
            assert_eq!(open(days), expected, "{days:?}");
        }
    }

    #[test]
    fn what_does_not() {
        for days in [
            "## Plan\n- [ ] bump\n## Done\n- [x] bump",
            "# The 1st\n## 09:00\n- [ ] bump\n## api\n- [x] bump",
            "- To do:\n  - [ ] bump\n- Done:\n  - [x] bump",
            "## api\n- [ ] bump|## web\n- [x] bump",
            "- api\n  - [ ] bump|- [x] bump",
            "- [ ] bump|## Project: api\n- [x] bump",
            "- [ ] [#A] bump 📅 2026-05-09|- [x] bump ^ab12",
            "- [x] bump (done 2026-05-03)|- [ ] bump|- [ ] bump",
        ] {
            assert_eq!(open(days), "", "{days:?}");
        }
    }
}
