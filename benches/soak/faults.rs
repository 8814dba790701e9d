//! EIO, ENOSPC and a kill at every file system call of every changing command, each followed by a merge and a rerun.
//!
//! What is right comes from a run without a fault: the pad is as it was before that run, or as it was after.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::cases::{self, CASES, Case, LATE_LINE, Nature};
use crate::harness::{Home, TODAY};
use crate::strace::{Call, FAULTS, Report};
use crate::violations::{Violations, WORKERS};

/// The words by which a failure says that the change stands all the same.
const SAYS_IT_IS_MADE: [&str; 3] = ["was made", "was written", "was saved"];

#[derive(Default)]
struct Figures {
    calls: usize,
    runs: usize,
    succeeded: usize,
    failed: usize,
    killed: usize,
    violations: usize,
}

pub fn run(only: &[String], violations: &Violations) -> Result<()> {
    Command::new("strace").arg("-V").output().context("the `faults` section needs strace")?;
    let start = Instant::now();
    println!("| Command | Calls | Faults | Succeeded | Failed | Killed | Violations |\n|---|---|---|---|---|---|---|");
    // The longest come last in the table, and must not be left for one worker.
    let queue = Mutex::new(CASES.iter().rev());
    let next_case = || queue.lock().unwrap().next();
    let work = || {
        let mut total = 0;
        while let Some(case) = next_case() {
            let Figures { calls, runs, succeeded, failed, killed, violations } =
                try_every_fault(case, only, violations).context(case.name)?;
            if runs > 0 {
                println!("| `{}` | {calls} | {runs} | {succeeded} | {failed} | {killed} | {violations} |", case.name);
            }
            total += runs;
        }
        anyhow::Ok(total)
    };
    let runs = thread::scope(|scope| {
        let workers = Vec::from_iter((0..WORKERS).map(|_| scope.spawn(work)));
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).sum::<Result<usize>>()
    })?;
    ensure!(runs > 0, "no run's name holds any of {only:?}");
    println!("\n{runs} faults in {:.0?}.\n", start.elapsed());
    Ok(())
}

fn try_every_fault(case: &Case, only: &[String], violations: &Violations) -> Result<Figures> {
    let home = cases::lived_in();
    let call = (case.prepare)(&home);
    // Put back into the same HOME each time, because history belongs to the pad's path.
    let files = home.files();
    let before = State::read(case, &home);
    restore(&home, &files)?;
    let (report, system_calls) = call.trace(&home)?;
    let after = State::read(case, &home);
    ensure!(matches!(report, Report::Success(_)) && after.view != before.view, "without a fault: {report}");

    let trial = Trial { case, home: &home, call: &call, before, after };
    let mut figures = Figures { calls: system_calls.len(), ..Figures::default() };
    for (fault, injection) in FAULTS {
        for system_call in &system_calls {
            let name = format!("[{}] {fault} at {} {}.", case.name, system_call.name, system_call.number);
            if !only.is_empty() && !only.iter().any(|part| name.contains(part)) {
                continue;
            }
            restore(&home, &files)?;
            let (report, hit) = call.inject(&home, system_call, injection)?;
            let mut found = trial.judge(&report);
            if hit.is_none() {
                found.push(("the fault did not land", "the command's calls differ from run to run".into()));
            }
            figures.runs += 1;
            figures.violations += usize::from(!found.is_empty());
            match report {
                Report::Success(_) => figures.succeeded += 1,
                Report::Failure(_) => figures.failed += 1,
                Report::Nothing => figures.killed += 1,
            }
            for (kind, detail) in found {
                let (hit, report) = (hit.as_deref().unwrap_or_default(), home.redact(&report.to_string()));
                let example =
                    format!("{hit}\n{report}\n{detail}\nTo see it again: task soak -- faults 'only={name}'\n");
                violations.add(format!("`{}`: {kind}", case.name), example);
            }
        }
    }
    Ok(figures)
}

fn restore(home: &Home, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    for entry in fs::read_dir(home.path())? {
        let path = entry?.path();
        if path.is_dir() {
            fs::remove_dir_all(path)?;
        } else if !path.ends_with("clock") {
            fs::remove_file(path)?;
        }
    }
    files.iter().for_each(|(path, bytes)| home.put(path, bytes));
    Ok(())
}

struct State {
    view: String,
    lines: BTreeSet<String>,
    /// How many versions today has; `None` if they cannot be listed.
    versions: Option<usize>,
}

impl State {
    fn read(case: &Case, home: &Home) -> Self {
        let versions = serde_json::from_str::<Vec<Value>>(&home.cli(&["history", "--json"]).stdout).ok();
        Self { view: view(case, home), lines: lines(home), versions: versions.map(|versions| versions.len()) }
    }
}

fn view(case: &Case, home: &Home) -> String {
    case.views.iter().map(|view| view(home)).collect()
}

fn lines(home: &Home) -> BTreeSet<String> {
    cases::days(home).lines().map(str::to_owned).collect()
}

struct Trial<'a> {
    case: &'a Case,
    home: &'a Home,
    call: &'a Call,
    before: State,
    after: State,
}

type Finding = (&'static str, String);

impl Trial<'_> {
    /// Looks at what the fault left, then merges and runs the command again. Gives all that is wrong on the way.
    fn judge(&self, report: &Report) -> Vec<Finding> {
        let now = State::read(self.case, self.home);
        let mut found = Vec::from_iter(self.judge_report(report, &now));
        if let Some(line) = self.before.lines.intersection(&self.after.lines).find(|line| !now.lines.contains(*line)) {
            found.push(("a line is lost", line.clone()));
        }
        found.extend(self.merge(&now));

        let is_stepwise = self.case.nature == Nature::Stepwise;
        if is_stepwise || view(self.case, self.home) != self.after.view {
            let rerun = self.call.run(self.home);
            let last = view(self.case, self.home);
            if last != self.after.view || !matches!(rerun, Report::Success(_)) {
                found.push((
                    "the rerun does not put it right",
                    format!("The rerun: {rerun}\n{}", self.difference(&last)),
                ));
            }
        }
        let paths = self.home.files().into_iter().map(|(path, _)| path.display().to_string());
        let left = Vec::from_iter(paths.filter(|path| path.starts_with("scratchpad/") && path.contains("tmp")));
        if !left.is_empty() {
            found.push(("a temporary file stays in the pad", left.join(", ")));
        }
        found
    }

    fn judge_report(&self, report: &Report, now: &State) -> Option<Finding> {
        let (is_made, is_untouched) = (now.view == self.after.view, now.view == self.before.view);
        let says_it_is_made = |message: &str| SAYS_IT_IS_MADE.iter().any(|words| message.contains(words));
        let kind = match report {
            Report::Success(_) if !is_made => "it reports success, but the change is not made",
            _ if matches!(self.case.nature, Nature::Stepwise | Nature::TwoDays) => return None,
            Report::Failure(message) if says_it_is_made(message) && !is_made => "it says that it made what it did not",
            Report::Failure(message) if !says_it_is_made(message) && !is_untouched => {
                "it reports a failure, but the change or a part of it is made"
            }
            _ if is_untouched && now.versions != self.before.versions => "history has a change that never landed",
            _ if is_made && now.versions != self.after.versions => "a change is missing from history",
            _ => return None,
        };
        Some((kind, self.difference(&now.view)))
    }

    /// The copy has none of the day's lines, so that a merge which wrongly takes one for removed drops it.
    fn merge(&self, now: &State) -> Option<Finding> {
        let has_copy = self.case.nature != Nature::OnLastVersion;
        if has_copy {
            self.home
                .put(format!("scratchpad/{TODAY}.sync-conflict-20260504-110000-HIJKLMN.md"), format!("{LATE_LINE}\n"));
        }
        let run = self.home.cli(&["merge"]);
        if run.code != Some(0) {
            return Some(("the merge after it fails", run.stderr));
        }
        // A merge finishes an interrupted merge, and may finish a `forget`.
        let must_stay = |line: &&String| self.case.nature != Nature::Stepwise || self.after.lines.contains(*line);
        let merged = lines(self.home);
        let lost = now.lines.difference(&merged).find(must_stay).cloned();
        let lost = lost.or((has_copy && !self.home.day(TODAY).contains(LATE_LINE)).then(|| LATE_LINE.into()));
        lost.map(|line| ("the merge after it loses a line", line))
    }

    fn difference(&self, view: &str) -> String {
        let only_in = |one: &str, other: &str| {
            Vec::from_iter(one.lines().filter(|line| !other.lines().any(|own| own == *line))).join(" | ")
        };
        let right = &self.after.view;
        format!("Unlike a run without a fault, it has [{}] and lacks [{}]", only_in(view, right), only_in(right, view))
    }
}
