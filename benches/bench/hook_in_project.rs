//! The hook in a repository, with five projects in the days.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::home::{CLI, HOOK, Home, day};
use crate::hook::LIMITS;
use crate::peers;
use crate::report::{Report, Target};
use crate::timing::{output, side_by_side, time};

const PROJECTS: [&str; 5] = ["ledger", "website", "importer", "homelab", "billing"];
/// More would make today longer than any real day.
const WRITES_BEFORE_RESET: usize = 10;
const LARGE_REPOSITORY: usize = 100_000;
const EVERYTHING_ON: &str = "[context]\nhandover = true\n[memory]\nenabled = true\n";

pub fn run(report: &mut Report) -> Result<()> {
    for (days, limit) in LIMITS {
        let home = with_everything_on(days)?;
        for (project, writes_first, name) in [
            ("ledger", false, format!("Hook in a project / `cat`, {days} days").as_str()),
            ("unnamed", false, "The same, in a repository that no day names"),
            ("ledger", true, "The same, right after a write"),
        ] {
            let [hook, cat] = against_cat(&home, project, writes_first)?;
            report.ratio(name, hook, cat, Target::AtMost(limit));
        }
        on_a_branch(report, &home, limit)?;
    }
    in_a_large_repository(report)?;
    own_words(report)
}

/// Five branches have notes, and this one has commits since its last.
fn on_a_branch(report: &mut Report, home: &Home, limit: f64) -> Result<()> {
    let folder = repository(home, "website")?;
    let git = |arguments: &[&str]| {
        let identity = ["-c", "user.name=me", "-c", "user.email=me@example.com"];
        output(home.command("git").args(identity).args(arguments).current_dir(&folder), "")
    };
    git(&["commit", "-q", "--allow-empty", "-m", "start"])?;
    for number in 0..5 {
        git(&["switch", "-qc", &format!("feat/{number}"), "main"])?;
        let note = format!("- it builds\n- Decided: rule {number}\n- [ ] test {number}\n- Next: review");
        output(home.command(CLI).args(["add", &note]).current_dir(&folder).stderr(std::process::Stdio::null()), "")?;
        git(&["commit", "-q", "--allow-empty", "-m", &format!("work {number}")])?;
    }
    ensure!(
        output(&mut home.command(HOOK), &event(&folder))?.contains("1 commit since the last note"),
        "not the branch's block"
    );
    let [hook, cat] = against_cat(home, "website", false)?;
    report.ratio("The same, on one of five branches, with a commit since its note", hook, cat, Target::AtMost(limit));
    let (event, cat) = (event(&folder), peers::program("cat")?);
    let after_commit = |run: &dyn Fn() -> Result<String>| {
        git(&["commit", "-q", "--amend", "--allow-empty", "-m", &fastrand::u64(..).to_string()])?;
        time(|| run().map(drop))
    };
    let mut hook = || after_commit(&|| output(&mut home.command(HOOK), &event));
    let mut cat = || after_commit(&|| output(home.command(&cat).arg(home.day_path(0)), &event));
    let [hook, cat] = side_by_side(100, [&mut hook, &mut cat])?;
    report.ratio("The same, the first time after a commit, which starts git", hook, cat, Target::AtMost(limit));
    Ok(())
}

/// With memory and the handover on, and the days rolled up.
fn with_everything_on(days: u64) -> Result<Home> {
    let home = with_projects(days)?;
    home.set_config(EVERYTHING_ON)?;
    output(home.command(CLI).arg("rollup").stderr(std::process::Stdio::null()), "")?;
    Ok(home)
}

fn in_a_large_repository(report: &mut Report) -> Result<()> {
    let start = |home: &Home, event: &str| time(|| output(&mut home.command(HOOK), event).map(drop));
    let (large, small) = (with_everything_on(365)?, with_everything_on(365)?);
    let in_large = event(&with_history(&large, LARGE_REPOSITORY)?);
    let in_small = event(&with_history(&small, 10)?);
    ensure!(output(&mut large.command(HOOK), &in_large)?.contains("Project: ledger,"), "not the project's block");
    let [large, small] = side_by_side(500, [&mut || start(&large, &in_large), &mut || start(&small, &in_small)])?;
    report.ratio("Hook in a repository of 100,000 / 10 files and commits", large, small, Target::AtMost(1.5));
    Ok(())
}

/// A repository with that many commits and checked-out files. The last commit adds the files, which is quick to import.
fn with_history(home: &Home, size: usize) -> Result<PathBuf> {
    let folder = repository(home, "ledger")?;
    let mut stream = "blob\nmark :1\ndata 2\nx\n\n".to_owned();
    for number in 0..size {
        let time = 1_700_000_000 + number;
        write!(stream, "commit refs/heads/main\ncommitter me <me@example.com> {time} +0000\ndata 5\nwork\n")?;
    }
    for number in 0..size {
        writeln!(stream, "M 100644 :1 src/{}/{number}.txt", number / 300)?;
    }
    output(home.command("git").args(["fast-import", "--quiet"]).current_dir(&folder), &stream)?;
    output(home.command("git").args(["reset", "-q", "--hard"]).current_dir(&folder), "")?;
    Ok(folder)
}

/// Each day has 20 lines: eight for each of two projects, and four general ones.
fn with_projects(days: u64) -> Result<Home> {
    let home = Home::with_days(0)?;

    for age in 0..days {
        fs::write(home.day_path(age), sectioned_day(age))?;
    }
    Ok(home)
}

fn sectioned_day(age: u64) -> String {
    let section = |place: u64| {
        let name = PROJECTS[((age + place) % 5) as usize];
        format!("## Project: {name}\n\n{}\n", day(age * 3 + place, 8))
    };
    format!("{}{}## General\n\n{}", section(0), section(1), day(age * 3 + 2, 4))
}

pub fn repository(home: &Home, name: &str) -> Result<PathBuf> {
    let folder = home.path().join("code").join(name);
    fs::create_dir_all(&folder)?;
    output(home.command("git").args(["-c", "init.defaultBranch=main", "init", "-q"]).current_dir(&folder), "")?;
    output(
        home.command("git")
            .args(["config", "remote.origin.url", &format!("git@example.com:me/{name}.git")])
            .current_dir(&folder),
        "",
    )?;
    Ok(folder)
}

fn event(folder: &Path) -> String {
    json!({"hook_event_name": "SessionStart", "source": "startup", "session_id": "1", "cwd": folder}).to_string()
}

/// The times of the hook and of `cat`.
fn against_cat(home: &Home, project: &str, writes_first: bool) -> Result<[Duration; 2]> {
    let (cat, folder) = (peers::program("cat")?, repository(home, project)?);
    let event = event(&folder);
    let block = output(&mut home.command(HOOK), &event)?;
    ensure!(block.contains(&format!("Project: {project},")) && !block.contains("Warning"), "not the project's block");
    let mut writes = 0;
    // Both contestants follow a write, which leaves the disk busy for a moment.
    let write = |writes: usize| {
        if writes.is_multiple_of(WRITES_BEFORE_RESET) {
            fs::write(home.day_path(0), sectioned_day(0))?;
        }
        output(
            home.command(CLI)
                .args(["add", "--project", "ledger", "- one more line"])
                .stderr(std::process::Stdio::null()),
            "",
        )
    };
    let mut hook = || {
        writes += 1;
        writes_first.then(|| write(writes)).transpose()?;
        time(|| output(&mut home.command(HOOK), &event).map(drop))
    };
    let mut cat = || {
        writes_first.then(|| write(1)).transpose()?;
        time(|| output(home.command(&cat).arg(home.day_path(0)), &event).map(drop))
    };
    side_by_side(500, [&mut hook, &mut cat])
}

/// All but paths and what stands between the tags.
fn own_words(report: &mut Report) -> Result<()> {
    let home = with_projects(30)?;
    fs::remove_file(home.day_path(0))?;
    output(home.command(CLI).args(["add", "--date", "+2", "- dentist"]).stderr(std::process::Stdio::null()), "")?;
    let answer: Value = serde_json::from_str(&output(&mut home.command(HOOK), &event(&repository(&home, "ledger")?))?)?;
    let block = answer["hookSpecificOutput"]["additionalContext"].as_str().context("no block")?;
    let mut is_framed = false;
    let is_ours = |line: &&str| {
        let is_tag = line.starts_with('<');
        is_framed ^= is_tag;
        is_tag || !is_framed
    };
    let words = block
        .replace(&home.day_path(0).display().to_string(), "")
        .lines()
        .filter(is_ours)
        .collect::<Vec<_>>()
        .join("\n");
    let from = "notes of several days, four other projects, open items on 14 days, a plan";
    report.figure(
        "The block's own words in a project",
        words.chars().count() as f64,
        "characters",
        Target::AtMost(800.0),
        from,
    );
    Ok(())
}
