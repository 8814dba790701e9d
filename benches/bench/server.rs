//! The MCP server: its start and memory against the reference memory server, and an append against the bare disk.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use serde_json::json;

use crate::client::Server;
use crate::home::{self, Home, MCP};
use crate::hook_in_project::repository;
use crate::peers;
use crate::report::{Report, Target};
use crate::timing::{peak_memory, side_by_side, time};

const PEER: (&str, &str) = ("@modelcontextprotocol/server-memory", "2026.8.31");
const LINE: &str = "- reviewed the migration (api#486)";

pub fn start(report: &mut Report) -> Result<()> {
    let home = Home::with_days(3650)?;
    let mut peer = home.command(peers::program("node")?);
    peer.arg(peers::npm_package(PEER.0, PEER.1)?.join("dist/index.js")).stderr(Stdio::null());
    peer.env("MEMORY_FILE_PATH", home.path().join("memory.jsonl"));
    for (name, config, list_limit) in [("", "", 2000.0), (", memory on", "[memory]\nenabled = true", 4000.0)] {
        home.set_config(config)?;
        let [ours, theirs] =
            side_by_side(30, [&mut || until_listed(&mut home.command(MCP)), &mut || until_listed(&mut peer)])?;
        report.ratio(&format!("Spawn to `tools/list`, peer / ours{name}"), theirs, ours, Target::AtLeast(75.0));

        let [mut ours, mut theirs] = [&mut home.command(MCP), &mut peer].map(Server::start);
        let [our_list, their_list] =
            [&mut ours, &mut theirs].map(|server| server.request("tools/list", json!({})).to_string().len());
        let from = format!("peer: {their_list}");
        report.figure(&format!("`tools/list`{name}"), our_list as f64, "bytes", Target::AtMost(list_limit), &from);

        for _ in 0..100 {
            ours.append(LINE)
                .and_then(|_| ours.read("-6..today"))
                .and_then(|_| ours.replace(LINE))
                .map_err(Error::msg)?;
        }
        let from = format!("after 300 calls; idle peer: {:.0}", peak_memory(theirs.child.id())?);
        report.figure(
            &format!("Server's peak memory{name}"),
            peak_memory(ours.child.id())?,
            "MiB",
            Target::AtMost(10.0),
            &from,
        );
    }
    Ok(())
}

fn until_listed(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let mut server = Server::start(command);
    ensure!(server.request("tools/list", json!({}))["tools"][0].is_object(), "no tools were listed");
    Ok(start.elapsed())
}

pub fn append(report: &mut Report) -> Result<()> {
    let (home, floor) = (Home::with_days(365)?, Home::with_days(365)?);

    let mut server = Server::start(&mut home.command(MCP));
    let text = |rounds: &mut usize| {
        *rounds += 1;
        home::day(0, 20) + &format!("\n{LINE}\n").repeat(*rounds)
    };
    let with_project = Home::with_days(365)?;

    let mut in_project = Server::start(with_project.command(MCP).current_dir(repository(&with_project, "ledger")?));
    let (mut bare_rounds, mut synced_rounds) = (0, 0);
    let [filed, ours, bare, synced] = side_by_side(
        300,
        [
            &mut || timed_append(&mut in_project),
            &mut || timed_append(&mut server),
            &mut || bare_write(&floor.day_path(0), &text(&mut bare_rounds), false),
            &mut || bare_write(&floor.day_path(1), &text(&mut synced_rounds), true),
        ],
    )?;
    report.ratio("Append over MCP / lock, write, fsync, rename", ours, bare, Target::AtMost(2.0));
    report.ratio("Append over MCP / the same with the folder synced, as ours is", ours, synced, Target::AtMost(2.0));
    report.ratio("Append in a project / the same", filed, synced, Target::AtMost(2.0));

    let with_day_of = |bytes: usize| -> Result<(Server, Home)> {
        let home = Home::with_days(0)?;
        fs::write(home.day_path(0), &home::day(0, bytes / 40)[..bytes])?;
        Ok((Server::start(&mut home.command(MCP)), home))
    };
    let (mut large, mut small) = (with_day_of(1_000_000)?, with_day_of(100_000)?);
    let [large, small] = side_by_side(100, [&mut || timed_append(&mut large.0), &mut || timed_append(&mut small.0)])?;
    report.ratio("Append to a 1 MB day / to a 100 KB day", large, small, Target::AtMost(10.0));
    Ok(())
}

fn timed_append(server: &mut Server) -> Result<Duration> {
    time(|| server.append(LINE).map(drop).map_err(Error::msg))
}

fn bare_write(path: &Path, text: &str, syncs_folder: bool) -> Result<Duration> {
    // Leave no rename of ours for the next contestant's fsync to pay for.
    let sync_folder = || File::open(path.with_file_name("."))?.sync_all();
    let elapsed = time(|| {
        let lock = File::options().append(true).create(true).open(path.with_file_name("lock"))?;
        lock.lock()?;
        let mut file = File::create(path.with_extension("tmp"))?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(path.with_extension("tmp"), path)?;
        syncs_folder.then(sync_folder).transpose()?;
        Ok(())
    });
    sync_folder()?;
    elapsed
}
