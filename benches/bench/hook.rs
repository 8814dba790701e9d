//! The hook's whole process against `cat` of one day, and the size of its own words.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::home::{HOOK, Home};
use crate::peers;
use crate::report::{Report, Target};
use crate::timing::{output, side_by_side, time};

const EVENT: &str = r#"{"hook_event_name":"SessionStart","source":"startup","session_id":"1","cwd":"/"}"#;

/// For so many days, how many times as long as `cat` the hook may take.
pub const LIMITS: [(u64, f64); 2] = [(365, 5.0), (3650, 15.0)];

pub fn run(report: &mut Report) -> Result<()> {
    for (days, limit) in LIMITS {
        against_cat(report, &Home::with_days(days)?, &format!("Hook / `cat`, {days} days"), limit)?;
    }
    own_words(report)
}

pub fn against_cat(report: &mut Report, home: &Home, name: &str, limit: f64) -> Result<()> {
    let cat = peers::program("cat")?;
    ensure!(output(&mut home.command(HOOK), EVENT)?.contains("Open items"), "the block counts no open items");
    let mut hook = || time(|| output(&mut home.command(HOOK), EVENT).map(drop));
    let mut cat = || time(|| output(home.command(&cat).arg(home.day_path(0)), EVENT).map(drop));
    let [hook, cat] = side_by_side(500, [&mut hook, &mut cat])?;
    report.ratio(name, hook, cat, Target::AtMost(limit));
    Ok(())
}

fn own_words(report: &mut Report) -> Result<()> {
    let home = Home::with_days(30)?;
    fs::remove_file(home.day_path(0))?;
    let answer: Value = serde_json::from_str(&output(&mut home.command(HOOK), EVENT)?)?;
    let mut words = answer["hookSpecificOutput"]["additionalContext"].as_str().context("no block")?.to_owned();
    let notes = fs::read_to_string(home.day_path(1))?;
    for not_ours in [notes, home.day_path(0).display().to_string(), home.pad().display().to_string()] {
        words = words.replace(&not_ours, "");
    }
    let from = "carry-over, open items on 14 days";
    report.figure("The block's own words", words.chars().count() as f64, "characters", Target::AtMost(700.0), from);
    Ok(())
}
