//! The handover, catching up and the first import, on generated Claude Code transcripts.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use chrono::Utc;
use serde_json::json;

use crate::client::Server;
use crate::home::{self, CLI, HOOK, Home, MCP};
use crate::peers;
use crate::report::{Report, Target};
use crate::timing::{output, peak_memory, side_by_side, time};

const CONFIG: &str = "[context]\nhandover = true\n[memory]\nenabled = true\ntranscripts = true\n";
const TRANSCRIPTS: usize = 5_000;
const FEW_TRANSCRIPTS: usize = 10;
/// A request, a tool's output and an answer.
const EXCHANGE_BYTES: usize = 45_000;

pub fn run(report: &mut Report) -> Result<()> {
    first_import(report)?;
    let home = home_with(365, TRANSCRIPTS - 1, 4)?;
    write_transcript(&home, TRANSCRIPTS - 1, 100_000_000 / EXCHANGE_BYTES)?;
    handover(report, &home)?;
    nothing_new(report, &home)
}

fn handover(report: &mut Report, home: &Home) -> Result<()> {
    let few = home_with(365, FEW_TRANSCRIPTS, 4)?;
    let (mut with_many, mut with_few) = (timed_starts(home, TRANSCRIPTS)?, timed_starts(&few, FEW_TRANSCRIPTS)?);
    let [with_many, with_few] = side_by_side(300, [&mut with_many, &mut with_few])?;
    report.ratio(
        "Hook with handover, 5,000 / 10 transcripts, the newest 100 MB",
        with_many,
        with_few,
        Target::AtMost(1.5),
    );
    home.set_config(CONFIG)
}

/// Lets the hook see each of the `transcripts` start. What it gives then times one more start.
fn timed_starts(home: &Home, transcripts: usize) -> Result<impl FnMut() -> Result<Duration>> {
    let start = move |number: usize| {
        let event = json!({
            "hook_event_name": "SessionStart", "source": "startup", "session_id": number.to_string(),
            "cwd": repository(home), "transcript_path": transcript_path(home, number),
        });
        output(&mut home.command(HOOK), &event.to_string())
    };
    home.set_config("[context]\nhandover = true\n[memory]\nenabled = true\n")?;
    (0..transcripts).try_for_each(|number| start(number).map(drop))?;
    ensure!(start(transcripts)?.contains(&format!("request {} ", transcripts - 1)), "the newest is not handed over");

    // Each start is a new conversation. After it the last one goes on, and so is the newest again.
    let mut number = transcripts;
    Ok(move || {
        number += 1;
        let taken = time(|| start(number).map(drop))?;
        write_transcript(home, number, 1)?;
        write_transcript(home, transcripts - 1, 1)?;
        start(transcripts - 1)?;
        Ok(taken)
    })
}

fn nothing_new(report: &mut Report, home: &Home) -> Result<()> {
    output(home.command(CLI).arg("rollup"), "")?;
    let rg = peers::program("rg")?;
    let mut ours = || {
        time(|| {
            ensure!(output(home.command(CLI).args(["search", "ticket4242"]), "")?.contains("ticket4242"), "no hit");
            Ok(())
        })
    };
    let transcripts = home.path().join(".claude");
    let mut theirs = || time(|| output(home.command(&rg).args(["-F", "ticket4242"]).arg(&transcripts), "").map(drop));
    let [ours, theirs] = side_by_side(20, [&mut ours, &mut theirs])?;
    report.ratio("Search with nothing new to import / `rg`, 1 GB of transcripts", ours, theirs, Target::AtMost(1.0));

    let mut server = Server::start(&mut home.command(MCP));
    server.call("memory_search", json!({"query": "ticket4242"})).map_err(anyhow::Error::msg)?;
    let peak = peak_memory(server.child.id())?;
    report.figure("Server after that search, peak memory", peak, "MiB", Target::None, "5,000 transcripts");
    Ok(())
}

/// All on today, which the rollup does not summarise. The time includes indexing what was imported.
fn first_import(report: &mut Report) -> Result<()> {
    let (few, many) = (home_with(1, 100, 10)?, home_with(1, 1_000, 10)?);
    let import = |home: &Home| {
        start_over(home)?;
        time(|| {
            ensure!(output(home.command(CLI).arg("rollup"), "")?.contains("000 messages imported"), "some are missing");
            Ok(())
        })
    };
    let [large, small] = side_by_side(5, [&mut || import(&many), &mut || import(&few)])?;
    report.ratio("First import, 1,000 / 100 conversations on one day", large, small, Target::AtMost(12.0));

    start_over(&many)?;
    let mut child = many.command(CLI).arg("rollup").stdout(Stdio::null()).spawn()?;
    let mut peak = 0.0;
    while child.try_wait()?.is_none() {
        // It fails once the process has ended.
        peak = peak_memory(child.id()).unwrap_or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    ensure!(child.wait()?.success() && peak > 0.0, "the import failed, or was not measured");
    report.figure("First import, peak memory", peak, "MiB", Target::AtMost(100.0), "1,000 conversations");
    Ok(())
}

fn start_over(home: &Home) -> Result<()> {
    let folders = [home.pad().join("memory"), home.path().join(".local"), home.path().join(".cache")];
    Ok(folders.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)?)
}

fn home_with(days: u64, conversations: usize, exchanges: usize) -> Result<Home> {
    let home = Home::with_days(days)?;
    home.set_config(CONFIG)?;
    fs::create_dir_all(repository(&home).join(".git"))?;
    fs::write(repository(&home).join(".git/HEAD"), "ref: refs/heads/main\n")?;
    fs::create_dir_all(home.path().join(".claude/projects/-shop"))?;
    (0..conversations).try_for_each(|number| write_transcript(&home, number, exchanges))?;
    Ok(home)
}

fn repository(home: &Home) -> PathBuf {
    home.path().join("shop")
}

fn transcript_path(home: &Home, number: usize) -> PathBuf {
    home.path().join(format!(".claude/projects/-shop/{number}.jsonl"))
}

/// Adds to the transcript, or begins it.
fn write_transcript(home: &Home, number: usize, exchanges: usize) -> Result<()> {
    let mut file = BufWriter::new(File::options().create(true).append(true).open(transcript_path(home, number))?);
    let printed = home::day(0, 1_000)[..EXCHANGE_BYTES - 3_000].to_owned();
    for exchange in 0..exchanges {
        let seed = (number * 10_000 + exchange) as u64;
        let records = [
            ("user", json!(format!("request {number} about ticket{number}\n{}", home::day(seed, 1)))),
            ("user", json!([{"tool_use_id": "1", "type": "tool_result", "content": printed}])),
            ("assistant", json!([{"type": "text", "text": home::day(!seed, 8)}])),
        ];
        for (index, (kind, content)) in records.into_iter().enumerate() {
            let record = json!({
                "type": kind, "uuid": format!("{seed}-{index}-{}", fastrand::u64(..)), "timestamp": Utc::now(), "cwd": repository(home),
                "gitBranch": "main", "message": {"role": kind, "content": content},
            });
            writeln!(file, "{record}")?;
        }
    }
    Ok(file.flush()?)
}
