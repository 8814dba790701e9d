//! May 2026 in five repositories, of which one is private and one is left alone for three weeks.
//! Agents know only what their block tells them, and close what they finish.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use super::work::{self, Job, REPOSITORIES};
use crate::harness::{CLI, HOOK, Home, MCP, Server, has, lacks, run};
use crate::rollup_mock::dates;

const HANDBOOK: usize = 3;
const PRIVATE: usize = 4;
/// The repositories that are worked on, from Monday to Friday.
const ROUTINE: [&[usize]; 5] = [&[0, 1], &[0, 2, PRIVATE], &[0, 1], &[2], &[1, 2, PRIVATE]];
const HANDBOOK_DAYS: [&str; 3] = ["2026-05-04", "2026-05-05", "2026-05-27"];
const NEVER_DONE: &str = "translate the first chapter (handbook#400)";

const TEMPLATE: &str = "# {{date:dddd, MMMM D}}\n\n## Plan\n- One thing at a time.\n\n## Log\n";

#[derive(Default)]
struct Repository {
    visits: u32,
    /// The last thing that its agent wrote.
    last_line: String,
    open: BTreeSet<String>,
}

struct Month {
    home: Home,
    repositories: [Repository; 5],
    reports: String,
}

#[test]
fn five_repositories_on_a_bare_pad() {
    live(Month::new("", None));
}

#[test]
fn five_repositories_with_a_template_and_memory() {
    live(Month::new("[memory]\nenabled = true\n", Some(TEMPLATE)));
}

fn live(mut month: Month) {
    for (number, date) in dates("2026-05-04", 29).iter().enumerate().filter(|(number, _)| number % 7 < 5) {
        let weekday = number % 7;
        month.home.set_time(&format!("{date}T08:00:00Z"));
        month.cli(None, &["rollup"]);
        if weekday == 0 && number > 0 {
            month.report(date, &[]);
        }
        if number == 28 {
            break;
        }
        let plan = month.morning(date);
        let handbook = HANDBOOK_DAYS.contains(&date.as_str()).then_some(&HANDBOOK);
        for &index in ROUTINE[weekday].iter().chain(handbook) {
            month.conversation(index, plan.filter(|_| index != PRIVATE));
        }
        if weekday == 4 {
            month.report(date, &["--since", "-4"]);
        }
    }
    month.the_open_list_is_true();
    month.the_private_pad_stayed_apart();
    // A template changes where lines stand, and nothing in what is reported.
    insta::assert_snapshot!("reports", month.reports);
}

impl Month {
    fn new(config: &str, template: Option<&str>) -> Self {
        let home = Home::with_config(config);
        template.iter().for_each(|template| home.put("scratchpad/daily-template.md", template));
        for name in REPOSITORIES {
            assert!(home.command("git").args(["init", "-q", "-b", "main", name]).status().unwrap().success());
        }
        let month = Self { home, repositories: Default::default(), reports: String::new() };
        month.cli(Some(PRIVATE), &["project", "private"]);
        month
    }

    /// In a repository, or at home.
    fn command(&self, program: &str, repository: Option<usize>) -> Command {
        let mut command = self.home.command(program);
        command.current_dir(self.home.path().join(repository.map_or("", |index| REPOSITORIES[index])));
        command
    }

    #[track_caller]
    fn cli(&self, repository: Option<usize>, arguments: &[&str]) -> String {
        let run = run(self.command(CLI, repository).args(arguments), b"");
        eprintln!("> scratchpad {}\n{}{}", arguments.join(" "), run.stdout, run.stderr);
        assert_eq!(run.code, Some(0), "{run:?}");
        run.stdout
    }

    fn report(&mut self, date: &str, flags: &[&str]) {
        let arguments = [&["report"], flags].concat();
        let report = self.cli(None, &arguments);
        self.reports += &format!("======== {date}: scratchpad {}\n{report}\n", arguments.join(" "));
    }

    /// What the person does before any agent starts. Gives the line of a plan that touches every project.
    fn morning(&self, date: &str) -> Option<&'static str> {
        let person = |arguments: &[&str]| drop(self.cli(None, arguments));
        match &date[8..] {
            "04" => {
                person(&[
                    "add",
                    "--heading",
                    "Plan",
                    "- [ ] book the venue for the offsite\n- [ ] order a second monitor",
                ]);
                person(&["add", "--project", "handbook", &format!("- [ ] {NEVER_DONE}")]);
            }
            "07" => person(&["done", "venue"]),
            "08" => {
                person(&["add", "--date", "+1", "- [ ] return the loan laptop"]);
                person(&["add", "--date", "2026-05-20", "--project", "shop", "- the spring sale starts at 09:00"]);
            }
            "11" => person(&["move", "loan laptop", "--to", "2026-05-19"]),
            "13" => person(&["add", "--heading", "Log", "- interviewed two candidates for the support role"]),
            "19" => person(&["done", "loan laptop"]),
            "21" => person(&["drop", "monitor"]),
            "27" => {
                let line = "- [ ] check the licences";
                let plan: String =
                    REPOSITORIES[..PRIVATE].iter().map(|name| format!("## Project: {name}\n{line}\n")).collect();
                person(&["add", "--project", "all", &plan]);
                return Some(line);
            }
            _ => {}
        }
        None
    }

    /// An agent finishes each task of its project that the block shows, and starts the next job.
    fn conversation(&mut self, index: usize, plan: Option<&str>) {
        let block = self.block(index);
        let others = REPOSITORIES.iter().filter(|name| **name != REPOSITORIES[index]);
        others.for_each(|name| lacks(&block, &[&format!("{name}#")]));
        lacks(&block, if index == PRIVATE { &REPOSITORIES[..2] } else { &REPOSITORIES[PRIVATE..] });
        has(&block, &[&self.repositories[index].last_line, plan.unwrap_or_default()]);

        let mut server = Server::start(&mut self.command(MCP, Some(index)));
        let mut write = |arguments: Value| {
            let result = server.write(arguments.clone()).unwrap_or_else(|error| panic!("{arguments}: {error}"));
            eprintln!("> {arguments}\n{result}");
        };
        let repository = &mut self.repositories[index];
        let (last, job) = (work::job(index, repository.visits), work::job(index, repository.visits + 1));
        for text in open_tasks(&block) {
            if repository.open.remove(text) {
                write(json!({"content": last.decided(), "heading": "Log"}));
            } else if !text.contains("licences") {
                continue;
            }
            write(json!({"mode": "done", "content": text}));
        }
        assert_eq!(repository.open, BTreeSet::new(), "the block did not show them:\n{block}");

        write(json!({"content": job.task(' '), "heading": "Plan"}));
        write(json!({"content": format!("{}\n{}", job.finding(), job.next_step()), "heading": "Log"}));
        repository.open.insert(words(&job));
        repository.last_line = job.next_step();
        repository.visits += 1;
    }

    fn block(&self, index: usize) -> String {
        let folder = self.home.path().join(REPOSITORIES[index]);
        let event = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": folder});
        let printed = run(&mut self.command(HOOK, Some(index)), event.to_string().as_bytes()).stdout;
        let answer: Value = serde_json::from_str(&printed).unwrap();
        let block = self.home.redact(answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap());
        eprintln!("> the block in {}\n{block}", REPOSITORIES[index]);
        block
    }

    fn the_open_list_is_true(&self) {
        let listed = |repository| -> BTreeSet<String> {
            let items: Vec<Value> = serde_json::from_str(&self.cli(repository, &["open", "--all", "--json"])).unwrap();
            items.iter().map(|item| item["text"].as_str().unwrap().into()).collect()
        };
        let shared = self.repositories[..PRIVATE].iter().flat_map(|repository| repository.open.iter().cloned());
        assert_eq!(listed(None), shared.chain([NEVER_DONE.into()]).collect());
        assert_eq!(listed(Some(PRIVATE)), self.repositories[PRIVATE].open);
    }

    fn the_private_pad_stayed_apart(&self) {
        let in_pad = |text: &str, pad: &str| self.home.files_with(text).iter().any(|path| path.starts_with(pad));
        assert!(in_pad("acme#", "scratchpad-acme") && !in_pad("acme", "scratchpad"));
        assert!(in_pad("shop#", "scratchpad") && !in_pad("shop#", "scratchpad-acme"));
        let report = self.cli(Some(PRIVATE), &["report"]);
        has(&report, &["acme#"]);
        lacks(&report, &REPOSITORIES[..PRIVATE]);
    }
}

fn words(job: &Job) -> String {
    job.task(' ').replacen("- [ ] ", "", 1)
}

/// The words of the unticked tasks in a block, without the day that its list of open items adds.
fn open_tasks(block: &str) -> BTreeSet<&str> {
    let tasks = block.lines().filter_map(|line| line.strip_prefix("- [ ] "));
    tasks.map(|task| task.split_once(" (2026-").map_or(task, |(words, _)| words)).collect()
}
