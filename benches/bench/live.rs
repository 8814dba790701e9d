//! How soon an open page shows an agent's write, and what it costs while nothing happens. Linux only.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use crate::client::Server;
use crate::home::{CLI, Home, MCP};
use crate::report::{Report, Target};
use crate::site::Site;
use crate::{peers, timing};

const WRITES: usize = 40;
/// Long enough for two full checks of the files.
const IDLE: Duration = Duration::from_secs(62);
/// In which /proc counts a process's time.
const TICK: Duration = Duration::from_millis(10);

pub fn run(report: &mut Report) -> Result<()> {
    let home = Home::with_days(3650)?;
    timing::output(home.command(CLI).arg("rollup"), "")?;
    let site = Site::start(&mut home.command(CLI), &[]);
    let mut agent = Server::start(&mut home.command(MCP));

    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/live.mjs"));
    node.args([peers::npm_package("playwright-core", "1.66.1")?, peers::program("chromium")?]).arg(&site.link);
    let mut browser = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut answers = BufReader::new(browser.stdout.take().context("no stdout")?).lines();
    let mut questions = browser.stdin.take().context("no stdin")?;
    let mut answer = || anyhow::Ok(answers.next().context("the browser is gone")??);

    let mut delays = Vec::new();
    let mut write_and_see = |words: &str| {
        writeln!(questions, "{words}")?;
        answer()?;
        let start = SystemTime::now();
        agent.write(json!({"content": format!("- {words}")})).map_err(|error| anyhow!(error))?;
        let shown = SystemTime::UNIX_EPOCH + Duration::from_millis(answer()?.parse()?);
        anyhow::Ok(shown.duration_since(start)?)
    };
    for number in 0..WRITES {
        delays.push(write_and_see(&format!("write {number}."))?);
        thread::sleep(Duration::from_millis(300));
    }
    delays.sort();
    let from = format!("95th percentile of {WRITES}; median {:.0?}", delays[WRITES / 2]);
    let slow = delays[WRITES * 95 / 100 - 1].as_secs_f64() * 1000.0;
    report.figure("An agent's write until Chromium shows it, 3,650 days", slow, "ms", Target::AtMost(250.0), &from);

    thread::sleep(Duration::from_secs(2));
    let (before, start) = (processor_time(site.pid())?, Instant::now());
    thread::sleep(IDLE);
    let (used, idle) = (processor_time(site.pid())? - before, start.elapsed());
    // A page that had lost its connection would cost nothing either.
    write_and_see("still listening")?;
    let (share, from) = (100.0 * used.div_duration_f64(idle), format!("{used:.0?} in {idle:.0?}"));
    report.figure("The server with an idle page open, 3,650 days", share, "% of a core", Target::AtMost(0.5), &from);

    drop(questions);
    ensure!(browser.wait()?.success(), "the browser failed");
    Ok(())
}

/// In the process and in the kernel for it, over all threads.
fn processor_time(pid: u32) -> Result<Duration> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let after_name = stat.rsplit_once(") ").context("no name in /proc/PID/stat")?.1;
    let ticks = after_name.split(' ').skip(11).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?;
    Ok(TICK * ticks)
}
