//! Whether a new conversation is told where its work stands, over weeks of scripted work.
//!
//! Both scripts were written by language models that had not seen the code; `script` describes their format. Tune on
//! `tuning.json`. `report.json` is held out and has the targets: look at its figures, never at its texts or blocks.
//!
//! `RESUME_BLOCKS` names a folder that gets each start's text and verdict. `RESUME_PROGRAMS` names a folder with
//! another build's hook and server, to measure those.

mod baseline;
mod machine;
mod play;
mod repository;
mod score;
mod script;
mod transcript;

use std::fs;
use std::path::Path;

use anyhow::Result;

use self::score::{Score, Start};
use self::script::Script;
use crate::report::{Report, Target};

/// The name, the text, and whether it is held out.
const SCRIPTS: [(&str, &str, bool); 2] =
    [("tuning", include_str!("tuning.json"), false), ("report", include_str!("report.json"), true)];

#[derive(Clone, Copy)]
struct Targets {
    right: Target,
    wrong: Target,
    standing: Target,
    reversed: Target,
    length: Target,
}

const NO_TARGETS: Targets = Targets {
    right: Target::None,
    wrong: Target::None,
    standing: Target::None,
    reversed: Target::None,
    length: Target::None,
};
const BY_DEFAULT: Targets = Targets {
    right: Target::AtLeast(80.0),
    wrong: Target::None,
    standing: Target::AtLeast(90.0),
    reversed: Target::AtMost(0.0),
    length: Target::AtMost(1500.0),
};
const WITH_HANDOVER: Targets = Targets { right: Target::AtLeast(90.0), wrong: Target::AtMost(3.0), ..BY_DEFAULT };

const SETTINGS: [(&str, Option<&str>, Targets); 2] =
    [("default", None, BY_DEFAULT), ("handover", Some("[context]\nhandover = true\n"), WITH_HANDOVER)];

pub fn run(report: &mut Report) -> Result<()> {
    for (name, text, is_held_out) in SCRIPTS {
        let script = Script::parse(text)?;
        for (setting, config, targets) in SETTINGS {
            let starts = play::starts(&script, config)?;
            let row = format!("{name}-{setting}");
            measure(report, &row, &script, &starts, if is_held_out { targets } else { NO_TARGETS })?;
            let refused: usize = starts.iter().map(|start| start.refusals.len()).sum();
            let writes: usize = script.talks().map(|(_, talk)| talk.writes.len()).sum();
            report.figure(&format!("{row}: refused"), refused as f64, "writes", Target::None, &format!("of {writes}"));
        }
        measure(report, &format!("{name}-NOTES.md"), &script, &baseline::starts(&script), NO_TARGETS)?;
    }
    Ok(())
}

fn measure(report: &mut Report, row: &str, script: &Script, starts: &[Start], targets: Targets) -> Result<()> {
    let scores = score::scores(script, starts);
    if let Some(folder) = std::env::var_os("RESUME_BLOCKS") {
        save(&Path::new(&folder).join(row), &scores)?;
    }
    let count = |is_counted: fn(&Score) -> bool| scores.iter().filter(|score| is_counted(score)).count();
    let mut share = |name: &str, part: usize, whole: usize, target: Target| {
        let percent = 100.0 * part as f64 / whole as f64;
        report.figure(&format!("{row}: {name}"), percent, "%", target, &format!("{part} of {whole}"));
    };
    let resumed = count(|score| score.truth.is_some());
    share("right", count(|score| score.is_right), resumed, targets.right);
    share("wrong", count(|score| score.is_wrong), resumed, targets.wrong);
    let shown: usize = scores.iter().map(|score| score.shown.len()).sum();
    let missing: usize = scores.iter().map(|score| score.missing.len()).sum();
    share("standing decisions", shown, shown + missing, targets.standing);

    let reversed = count(|score| !score.reversed.is_empty()) as f64;
    let from = format!("of {}", scores.len());
    report.figure(&format!("{row}: with a reversed decision"), reversed, "starts", targets.reversed, &from);
    let lengths: Vec<usize> = starts.iter().map(|start| start.text.chars().count()).collect();
    let mean = lengths.iter().sum::<usize>() as f64 / lengths.len() as f64;
    let from = format!("largest: {}", lengths.iter().max().unwrap_or(&0));
    report.figure(&format!("{row}: mean length"), mean, "characters", targets.length, &from);
    Ok(())
}

fn save(folder: &Path, scores: &[Score]) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (index, score) in scores.iter().enumerate() {
        fs::write(folder.join(format!("{:02}.txt", index + 1)), score.to_string())?;
    }
    Ok(())
}
