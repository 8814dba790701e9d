//! How well search answers labelled questions, through the real server.
//!
//! It takes a folder as an argument. Each folder in that holds a pad, `days/`, and `questions.jsonl`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use serde_json::{Value, json};

use crate::client::Server;
use crate::home::{CLI, Home, MCP};
use crate::report::{Report, Target};
use crate::timing::output;

const FIGURES: [&str; 3] = ["line recall@10", "day hit@1", "day recall@5"];

/// What a download may need to get through a proxy.
const NETWORK_VARIABLES: [&str; 5] = ["HF_ENDPOINT", "HTTPS_PROXY", "https_proxy", "SSL_CERT_DIR", "SSL_CERT_FILE"];

pub fn run(report: &mut Report) -> Result<()> {
    let data = data().context("`quality` needs a folder of labelled questions: task bench -- quality FOLDER")?;
    measure(report, &data, false, [75.0, 72.0, 87.0])?;
    if cfg!(feature = "semantic") {
        measure(report, &data, true, [78.0, 76.0, 88.0])?;
    } else {
        eprintln!("Search by meaning was not measured: build the benchmark with `--features semantic`.");
    }
    Ok(())
}

fn sets(data: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(data).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|set| set.join("questions.jsonl").exists())
}

fn data() -> Option<PathBuf> {
    std::env::args().skip(1).map(PathBuf::from).find(|path| sets(path).next().is_some())
}

fn measure(report: &mut Report, data: &Path, is_semantic: bool, targets: [f64; 3]) -> Result<()> {
    let home = Home::with_days(0)?;
    home.set_config(&format!("[memory]\nenabled = true\nsemantic = {is_semantic}"))?;
    let mut scores = Vec::new();
    for set in sets(data) {
        let days = set.join("days").canonicalize()?;
        let network = NETWORK_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        output(home.command(CLI).env("DAILY_SCRATCHPAD_DIR", &days).envs(network).arg("reindex"), "")?;
        let mut server = Server::start(home.command(MCP).env("DAILY_SCRATCHPAD_DIR", &days));
        for line in fs::read_to_string(set.join("questions.jsonl"))?.lines() {
            scores.push(score(&mut server, &serde_json::from_str(line)?)?);
        }
    }
    ensure!(!scores.is_empty(), "{} holds no question", data.display());
    let method = if is_semantic { "With `semantic`" } else { "Keywords" };
    for (index, (figure, target)) in FIGURES.iter().zip(targets).enumerate() {
        let mean = scores.iter().map(|score| score[index]).sum::<f64>() / scores.len() as f64;
        let from = format!("{} questions", scores.len());
        report.figure(&format!("{method}: {figure}"), 100.0 * mean, "%", Target::AtLeast(target), &from);
    }
    Ok(())
}

fn score(server: &mut Server, question: &Value) -> Result<[f64; 3]> {
    let found =
        server.call("memory_search", json!({"query": question["question"], "limit": 50})).map_err(Error::msg)?;
    ensure!(!found.starts_with("Warning"), "{found}");
    let refs = found.lines().filter_map(|hit| hit.split(' ').next()?.split_once(':'));
    let hits: Vec<(&str, u64)> = refs.map(|(date, line)| Ok((date, line.parse()?))).collect::<Result<_>>()?;
    let evidence = question["evidence"].as_array().into_iter().flatten();
    let lines: Option<HashSet<_>> = evidence.map(|place| place["date"].as_str().zip(place["line"].as_u64())).collect();
    let lines = lines.filter(|lines| !lines.is_empty()).with_context(|| format!("no evidence in {question}"))?;
    let days: HashSet<&str> = lines.iter().map(|(date, _)| *date).collect();
    let mut seen = HashSet::new();
    let hit_days = hits.iter().map(|(date, _)| *date).filter(|date| seen.insert(*date));
    Ok([
        hits.iter().take(10).filter(|hit| lines.contains(hit)).count() as f64 / lines.len() as f64,
        f64::from(hits.first().is_some_and(|(date, _)| days.contains(date))),
        hit_days.take(5).filter(|date| days.contains(date)).count() as f64 / days.len() as f64,
    ])
}
