//! Playing a script against the real hook and server, as the hosts would run them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::machine::Machine;
use super::repository::{Repository, commit};
use super::score::Start;
use super::script::{Action, Script, Talk};
use super::transcript::Transcript;
use crate::client::Server;
use crate::home::{HOOK, MCP};
use crate::timing::output;

/// One for each talk.
pub fn starts(script: &Script, config: Option<&str>) -> Result<Vec<Start>> {
    let machine = Machine::new()?;
    machine.set_time(script.events.first().context("no events")?.at - TimeDelta::days(30))?;
    if let Some(config) = config {
        let folder = machine.home().join(".config/daily-scratchpad");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("config.toml"), config)?;
    }
    let mut repositories = HashMap::new();
    for place in &script.places {
        if place.is_repository {
            repositories.insert(&place.name, Repository::create(&machine, place)?);
        } else {
            fs::create_dir_all(machine.home().join(&place.name))?;
        }
    }

    let mut starts = Vec::new();
    for event in &script.events {
        machine.set_time(event.at)?;
        let repository = repositories.get_mut(&event.place).with_context(|| format!("no repository at {}", event.at));
        match &event.action {
            Action::Talk(talk) => {
                let root = match &talk.branch {
                    Some(branch) => repository?.check_out(branch, talk.worktree)?,
                    None => machine.home().join(&event.place),
                };
                starts.push(converse(&machine, talk, &root, starts.len() + 1)?);
            }
            Action::Merge { branch, squash, delete } => {
                let repository = repository?;
                repository.merge(branch, *squash)?;
                if *delete {
                    repository.delete(branch)?;
                }
            }
            Action::Delete { branch } => repository?.delete(branch)?,
            Action::Rename { branch, to } => repository?.rename(branch, to)?,
        }
    }
    Ok(starts)
}

/// An exchange takes two minutes. The commits and the writes come before the last answer.
fn converse(machine: &Machine, talk: &Talk, root: &Path, number: usize) -> Result<Start> {
    let folder = talk.package.as_ref().map_or(root.to_owned(), |package| root.join(package));
    let mut transcript = Transcript::new(machine, talk, &folder, number);
    let [mut hook, mut server] = [HOOK, MCP].map(|built| machine.command(program(built), &folder));
    for command in [&mut hook, &mut server] {
        command.args(["--host", &talk.host]);
        if talk.host == "claude" {
            command.env("CLAUDE_PROJECT_DIR", &folder).env("CLAUDE_CODE_SESSION_ID", &transcript.id);
            command.env("CLAUDE_PID", std::process::id().to_string());
        }
    }
    let mut server = Server::start(&mut server);
    let text = block(&mut hook, &transcript, &folder)?;
    transcript.open(&text)?;

    let mut refusals = Vec::new();
    for (index, (person, agent)) in talk.exchanges.iter().enumerate() {
        machine.pass_seconds(30)?;
        transcript.person(person)?;
        machine.pass_seconds(80)?;
        if index + 1 == talk.exchanges.len() {
            for subject in &talk.commits {
                machine.pass_seconds(5)?;
                commit(machine, &folder, subject)?;
            }
            for arguments in &talk.writes {
                machine.pass_seconds(5)?;
                let mut call = json!({"name": "scratchpad_write", "arguments": arguments});
                if talk.host == "codex" {
                    call["_meta"] = json!({"sessionId": transcript.id});
                }
                let result = server.request("tools/call", call);
                if result["isError"] == true {
                    refusals.push(format!("{arguments}: {}", result["content"][0]["text"]));
                }
                transcript.write_call(arguments, &result)?;
            }
        }
        machine.pass_seconds(10)?;
        transcript.agent(agent)?;
    }
    Ok(Start { text, refusals })
}

fn block(hook: &mut Command, transcript: &Transcript, folder: &Path) -> Result<String> {
    let event = json!({
        "hook_event_name": "SessionStart", "source": "startup",
        "session_id": transcript.id, "cwd": folder, "transcript_path": transcript.path,
    });
    let answer: Value = serde_json::from_str(&output(hook, &event.to_string())?).context("the hook gave no JSON")?;
    Ok(answer["hookSpecificOutput"]["additionalContext"].as_str().context("the hook gave no block")?.to_owned())
}

fn program(built: &str) -> PathBuf {
    match (std::env::var_os("RESUME_PROGRAMS"), Path::new(built).file_name()) {
        (Some(folder), Some(name)) => Path::new(&folder).join(name),
        _ => built.into(),
    }
}
