//! Notes with a long history: neither the hook's time nor a writer's wait for the lock may suffer from it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::home::{CLI, HOOK, Home};
use crate::report::{Report, Target};
use crate::{hook, timing};

const VERSIONS: usize = 10_000;

fn cli(home: &Home, arguments: &[&str]) -> Result<String> {
    timing::output(home.command(CLI).args(arguments).stderr(Stdio::null()), "")
}

/// Also gives the id of the note that nearly all versions are of.
fn with_versions() -> Result<(Home, String)> {
    let home = Home::with_days(365)?;
    home.set_config("[memory]\nenabled = true")?;
    let cli = |arguments: &[&str]| cli(&home, arguments);
    cli(&["rollup"])?;
    let note = |number| format!("- note {number} says something short that stays true for a while\n");
    let topics: String =
        (0..100).map(|topic| format!("## Topic {topic}\n{}", (0..5).map(note).collect::<String>())).collect();
    fs::create_dir_all(home.pad().join("memory/knowledge"))?;
    fs::write(home.pad().join("memory/facts.md"), (0..60).map(note).collect::<String>())?;
    fs::write(home.pad().join("memory/knowledge/projects.md"), topics)?;
    let id =
        serde_json::from_str::<Value>(&cli(&["facts", "--json"])?)?[0]["id"].as_str().context("no note")?.to_owned();
    cli(&["facts", "unpin", &id])?;

    // Copies of one real change: making each by command would read the whole log each time.
    let mut change = serde_json::from_str::<Value>(&cli(&["facts", "log", "--json"])?)?[0].take();
    let version = change["version"].as_str().context("no version")?.to_owned();
    for number in 2..VERSIONS {
        change["version"] = format!("{version}{number:05}").into();
        fs::write(home.pad().join(format!(".scratchpad/log/{version}{number:05}.json")), change.to_string())?;
    }
    Ok((home, id))
}

pub fn run(report: &mut Report) -> Result<()> {
    let (home, _) = with_versions()?;
    let block = timing::output(&mut home.command(HOOK), "")?;
    ensure!(["<facts>", "<map>", "<summary>"].iter().all(|part| block.contains(part)), "the block lacks memory");
    hook::against_cat(report, &home, "Hook / `cat`, memory on, 365 days, 10,000 versions", 5.0)?;
    let [listing] = timing::side_by_side(5, [&mut || timing::time(|| cli(&home, &["facts"]).map(drop))])?;
    report.figure("`scratchpad facts`, 10,000 versions", listing.as_secs_f64() * 1000.0, "ms", Target::None, "");
    Ok(())
}

pub fn lock(report: &mut Report) -> Result<()> {
    let (home, id) = with_versions()?;
    let added: Value = serde_json::from_str(&cli(&home, &["facts", "add", "people", "Knows Bo", "--json"])?)?;
    cli(&home, &["add", "- [PATTERN] Bisect before reading the diff"])?;
    let lessons: Value = serde_json::from_str(&cli(&home, &["lessons", "--json"])?)?;
    let commands: [&[&str]; 9] = [
        &["facts", "log"],
        &["facts", "undo", added["version"].as_str().context("no version")?],
        &["facts", "add", "people", "Has a quokka"],
        &["facts", "confirm", &id],
        &["facts", "repair"],
        &["lessons", "promote", lessons[0]["id"].as_str().context("no lesson")?],
        &["merge"],
        &["rollup"],
        &["forget", "--yes", "quokka"],
    ];
    for arguments in commands {
        report_hold(report, &home, arguments, "10,000 versions")?;
    }
    forgetting_in_thousands(report)
}

/// Half of the versions hold the text, each in other words. Then two machines that are behind get the record.
fn forgetting_in_thousands(report: &mut Report) -> Result<()> {
    let (home, id) = with_versions()?;
    cli(&home, &["facts", "edit", &id, "Has a quokka, aged NUMBER"])?;
    let log = home.pad().join(".scratchpad/log");
    let mut paths = fs::read_dir(&log)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let edit: Value = serde_json::from_str(&fs::read_to_string(paths.last().context("no version")?)?)?;
    for (number, path) in paths.iter().enumerate().skip(VERSIONS / 2).take(VERSIONS / 2 - 1) {
        let mut change: Value = serde_json::from_str(&edit.to_string().replace("NUMBER", &number.to_string()))?;
        change["version"] = path.file_stem().and_then(|stem| stem.to_str()).into();
        fs::write(path, change.to_string())?;
    }
    let behind = [Home::with_days(0)?, Home::with_days(0)?];
    for other in &behind {
        other.set_config("[memory]\nenabled = true")?;
        copy_folder(&home.pad(), &other.pad())?;
    }

    report_hold(report, &home, &["forget", "--yes", "quokka"], "text in 5,000 of 10,000 versions")?;
    ensure_erased(&home)?;
    for (other, command) in behind.iter().zip(["merge", "rollup"]) {
        copy_folder(&home.pad().join(".scratchpad/forgotten"), &other.pad().join(".scratchpad/forgotten"))?;
        report_hold(report, other, &[command], "on receiving that forgetting")?;
        ensure_erased(other)?;
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn ensure_erased(home: &Home) -> Result<()> {
    for entry in fs::read_dir(home.pad().join(".scratchpad/log"))? {
        let path = entry?.path();
        ensure!(!fs::read_to_string(&path)?.contains("quokka"), "{} still has the text", path.display());
    }
    Ok(())
}

fn report_hold(report: &mut Report, home: &Home, arguments: &[&str], case: &str) -> Result<()> {
    let held = longest_hold(home, arguments)?.as_secs_f64() * 1000.0;
    let name = format!("Longest hold of the lock, `{}`, {case}", arguments[..arguments.len().min(2)].join(" "));
    report.figure(&name, held, "ms", Target::AtMost(1000.0), "");
    Ok(())
}

/// The longest that a writer who asks for the pad's lock every millisecond has to wait while the command runs.
fn longest_hold(home: &Home, arguments: &[&str]) -> Result<Duration> {
    let lock = File::open(home.pad().join(".scratchpad/lock"))?;
    let mut child = home.command(CLI).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut longest = Duration::ZERO;
    loop {
        let start = Instant::now();
        lock.lock()?;
        longest = longest.max(start.elapsed());
        lock.unlock()?;
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{arguments:?}: {status}");
            return Ok(longest);
        }
        thread::sleep(Duration::from_millis(1));
    }
}
