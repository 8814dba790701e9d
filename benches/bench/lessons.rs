//! Lessons: ten times the lines must take about ten times as long.

use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};

use crate::home::{CLI, Home};
use crate::report::{Report, Target};
use crate::timing;

const LINES_PER_DAY: usize = 20;

pub fn run(report: &mut Report) -> Result<()> {
    let (few, many) = (with_promoted_lessons(500)?, with_promoted_lessons(5_000)?);
    for command in ["lessons", "rollup"] {
        let time = |home: &Home| timing::time(|| cli(home, command).map(drop));
        let [many, few] = timing::side_by_side(3, [&mut || time(&many), &mut || time(&few)])?;
        report.ratio(&format!("`scratchpad {command}`, 5,000 lesson lines / 500"), many, few, Target::AtMost(12.0));
    }
    Ok(())
}

fn cli(home: &Home, command: &str) -> Result<String> {
    timing::output(home.command(CLI).arg(command).stderr(Stdio::null()), "")
}

/// Each lesson stands on two days, in words that many others share.
fn with_promoted_lessons(lines: usize) -> Result<Home> {
    let days = (lines / LINES_PER_DAY) as u64;
    let home = Home::with_days(days)?;
    for age in 1..=days {
        let mut random = fastrand::Rng::with_seed(age / 2);
        let mut line = |_| {
            let words: Vec<String> = (0..6).map(|_| format!("word{}", random.usize(..300))).collect();
            format!("- [PATTERN] Check {} before the release\n", words.join(" "))
        };
        fs::write(home.day_path(age), (0..LINES_PER_DAY).map(&mut line).collect::<String>())?;
    }
    cli(&home, "rollup")?;
    let playbook = fs::read_to_string(home.pad().join("memory/playbook/patterns.md"))?;
    ensure!(playbook.matches("\n## ").count() > lines / 3, "the lessons were not promoted");
    Ok(home)
}
