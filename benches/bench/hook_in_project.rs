//! The hook in a repository, with `by_project` on and five projects in the days.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::home::{CLI, HOOK, Home, day};
use crate::peers;
use crate::report::{Report, Target};
use crate::timing::{output, side_by_side, time};

const PROJECTS: [&str; 5] = ["ledger", "website", "importer", "homelab", "billing"];
/// More would make today longer than any real day.
const WRITES_BEFORE_RESET: usize = 10;

pub fn run(report: &mut Report) -> Result<()> {
    for days in [365, 3650] {
        let home = with_projects(days)?;
        against_cat(report, &home, "ledger", false, &format!("Hook in a project / `cat`, {days} days"))?;
        against_cat(report, &home, "unnamed", false, "The same, in a repository that no day names")?;
        against_cat(report, &home, "ledger", true, "The same, right after a write")?;
        against_cat(report, &home, "unnamed", true, "The same, in that repository right after a write")?;
    }
    own_words(report)
}

/// Each day has 20 lines: eight for each of two projects, and four general ones.
fn with_projects(days: u64) -> Result<Home> {
    let home = Home::with_days(0)?;
    home.set_config("by_project = true\n")?;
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

fn repository(home: &Home, name: &str) -> Result<PathBuf> {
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

fn against_cat(report: &mut Report, home: &Home, project: &str, writes_first: bool, name: &str) -> Result<()> {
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
    let [hook, cat] = side_by_side(500, [&mut hook, &mut cat])?;
    report.ratio(name, hook, cat, Target::AtMost(2.5));
    Ok(())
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
    let from = "two carry-overs, four other projects, open items on 14 days, a plan";
    report.figure(
        "The block's own words in a project",
        words.chars().count() as f64,
        "characters",
        Target::AtMost(800.0),
        from,
    );
    Ok(())
}
