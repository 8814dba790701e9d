//! What was done, what is left and what is coming, by project. It is computed from the days: no model, no rollup.

mod markdown;
mod tasks;
mod written;

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use scratchpad_core::formats::week_file::summary::Category;
use scratchpad_core::tasks::line::TaskId;
use scratchpad_core::tasks::{days, open_items, upcoming};
use scratchpad_core::text::markdown::item::{self, State};
use scratchpad_core::text::markdown::stamps;
use scratchpad_core::text::phrase::excerpt;
use scratchpad_core::text::secrets;
use scratchpad_core::{Day, Pad, Page, Part, Project, Scope, wrong_call};
use scratchpad_memory::summary::digest::Remark;
use serde::Serialize;

use self::tasks::Task;

/// A parent item is the subject of each task under it, and may be a pasted page.
const SUBJECT_CHARS: usize = 300;

pub struct Request {
    /// By default, the last earlier day that had work.
    pub since: Option<Day>,
    /// By default, and at the latest, today.
    pub until: Option<Day>,
    pub scope: Scope,
    /// How many written days before its start are read for tasks; by default, all.
    pub days_back: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WorkReport")]
pub struct Report {
    pub since: Day,
    pub until: Day,
    /// Those that were worked on, then the others, and the general part last.
    pub projects: Vec<Section>,
    /// How many open items last stood before the window, and so are not listed.
    pub older_open: usize,
    /// The first day that was read, if `days_back` left earlier ones out.
    #[serde(skip)]
    pub first_read: Option<Day>,
    /// Those of days that could not be read.
    #[serde(skip)]
    pub errors: Vec<anyhow::Error>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "ReportSection")]
pub struct Section {
    /// Null for the general part.
    #[schemars(with = "Option<String>")]
    pub project: Option<Project>,
    pub done: Vec<ReportLine>,
    pub decided: Vec<ReportLine>,
    pub worked_on: Vec<ReportLine>,
    pub open: Vec<ReportLine>,
    pub coming_up: Vec<ReportLine>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReportLine {
    /// When it happened, was first written, or is planned for.
    pub date: Day,
    pub text: String,
    /// The heading or parent item that says what it is about.
    pub subject: Option<String>,
    /// Of an open task.
    pub id: Option<TaskId>,
    #[serde(skip)]
    is_minor: bool,
}

#[derive(Default)]
struct Sections(BTreeMap<Option<Project>, Section>);

pub fn report(pad: &Pad, request: &Request) -> Result<Report> {
    let (today, listing) = (pad.today()?, pad.list()?);
    let until = request.until.map_or(today, |until| until.min(today));
    if let Some(since) = request.since {
        ensure!(since <= until, wrong_call!("the report would start on {since}, after it ends on {until}"));
    }
    // A task that was done this week may stand on any day.
    let in_range =
        request.since.map_or(0, |since| listing.days.iter().filter(|day| (since..until).contains(day)).count());
    let most = request.days_back.map_or(usize::MAX, |days| days + in_range);
    let (pages, mut errors) = days::up_to(pad, &listing, until, most);
    let first_read = if pages.len() >= most { open_items::has_days_before(&listing, &pages) } else { None };
    let (later, later_errors) = days::after(pad, &listing, until, i64::MAX);
    errors.extend(later_errors);

    let mut tasks = tasks::of(pad, &pages);
    let is_closed_ahead = |task: &Task| task.closing.is_some_and(|closing| closing.day <= until);
    // Each day to come stands alone: a chore that is planned for two of them is two tasks.
    tasks.extend(later.chunks(1).flat_map(|page| tasks::of(pad, page)).filter(is_closed_ahead));
    tasks.retain(|task| request.scope.contains(&task.part));
    let since = request.since.unwrap_or_else(|| written::last_day_of_work(pad, &pages, &tasks, &request.scope, until));

    let mut sections = Sections::default();
    let older_open = sections.add_tasks(tasks, since, until, open_items::window_start(&pages, until));
    sections.add_remarks(pad, &request.scope, &pages[pages.partition_point(|page| page.day < since)..]);
    // What was coming up on a past day has happened since.
    if until == today {
        let near = &later[..later.partition_point(|page| page.day.days_since(today) <= upcoming::DAYS_AHEAD)];
        for planned in upcoming::lines(pad, near).into_iter().filter(|planned| request.scope.contains(&planned.part()))
        {
            let line = ReportLine { id: planned.id, ..ReportLine::new(planned.date, &planned.text, None) };
            sections.of(planned.project).coming_up.push(line);
        }
    }
    let mut projects: Vec<Section> = sections.0.into_values().collect();

    projects.iter_mut().for_each(Section::keep_each_once);
    projects.sort_by_key(|section| (section.project.is_none(), section.is_idle()));
    Ok(Report { since, until, projects, older_open, first_read, errors })
}

impl Sections {
    fn of(&mut self, project: Option<Project>) -> &mut Section {
        self.0.entry(project.clone()).or_insert_with(|| Section { project, ..Section::default() })
    }

    /// Gives the number of open ones that last stood before `window_start`.
    fn add_tasks(&mut self, tasks: Vec<Task>, since: Day, until: Day, window_start: Option<Day>) -> usize {
        let mut older = 0;
        for task in tasks {
            let line = |date, label: &str| {
                ReportLine::new(date, &format!("{label}{}", stamps::for_reading(task.text)), task.under)
            };
            match task.closing.filter(|closing| closing.day <= until) {
                None if Some(task.last_day) < window_start => older += 1,
                None => {
                    let line = ReportLine { id: Some(task.id()), ..line(task.first_day, "") };
                    self.of(task.part.project.clone()).open.push(line);
                }
                Some(closing) if closing.day < since => {}
                Some(closing) => match closing.state {
                    State::Done => self.of(task.part.project.clone()).done.push(line(closing.day, "")),
                    State::Dropped => self.of(task.part.project.clone()).decided.push(line(closing.day, "Dropped: ")),
                    State::Open | State::Moved => {}
                },
            }
        }
        older
    }

    fn add_remarks(&mut self, pad: &Pad, scope: &Scope, pages: &[Page]) {
        let mut next_steps: BTreeMap<Part, Vec<ReportLine>> = BTreeMap::new();
        for page in pages {
            for Remark { category, part, subject, text, is_minor } in written::remarks(pad, page) {
                if !scope.contains(&part) {
                    continue;
                }
                let line = ReportLine { is_minor, ..ReportLine::new(page.day, &text, subject.as_deref()) };
                // A "Next:" has no box to tick. Later work on its branch is the sign that it is out of date.
                let steps = next_steps.entry(part.clone()).or_default();
                if steps.first().is_some_and(|step| step.date < page.day) {
                    steps.clear();
                }
                match category {
                    Category::WorkedOn => self.of(part.project).worked_on.push(line),
                    Category::Decided => self.of(part.project).decided.push(line),
                    Category::Unfinished => steps.push(line),
                }
            }
        }
        for (part, steps) in next_steps.into_iter().filter(|(_, steps)| !steps.is_empty()) {
            self.of(part.project).open.extend(steps);
        }
    }
}

impl Section {
    fn is_idle(&self) -> bool {
        self.done.is_empty() && self.decided.is_empty() && self.worked_on.is_empty()
    }

    fn keep_each_once(&mut self) {
        let hasher = RandomState::new();
        let key = |line: &ReportLine| hasher.hash_one((item::bare_words(&line.text), &line.subject));
        // A task that was ticked twice was done on the later day.
        self.done.sort_by_key(|line| line.date);
        self.done.reverse();
        let mut seen = HashSet::new();
        self.done.retain(|line| seen.insert(key(line)));
        self.done.reverse();
        // A chore that is open again is a new task, so open tasks stay.
        self.open.retain(|line| seen.insert(key(line)) || line.id.is_some());
        self.decided.sort_by_key(|line| line.date);
        self.decided.retain(|line| seen.insert(key(line)));
        self.worked_on.retain(|line| seen.insert(key(line)));
    }
}

impl ReportLine {
    /// A report is made to be sent, so credentials are masked.
    fn new(date: Day, text: &str, subject: Option<&str>) -> Self {
        let subject = subject.map(|subject| excerpt(subject, SUBJECT_CHARS));
        Self { date, text: secrets::mask(text).into(), subject, id: None, is_minor: false }
    }
}
