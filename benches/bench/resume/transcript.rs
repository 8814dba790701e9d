//! A conversation's file, as Claude Code or Codex writes it while the conversation goes on.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::machine::Machine;
use super::script::Talk;

const CLAUDE_TOOL: &str = "mcp__plugin_daily-scratchpad_daily-scratchpad__scratchpad_write";

pub struct Transcript<'a> {
    machine: &'a Machine,
    talk: &'a Talk,
    folder: &'a Path,
    pub id: String,
    pub path: PathBuf,
    records: usize,
}

impl<'a> Transcript<'a> {
    pub fn new(machine: &'a Machine, talk: &'a Talk, folder: &'a Path, number: usize) -> Self {
        let id = format!("{number:08x}-0000-4000-8000-{number:012x}");
        let path = machine.home().join(if talk.host == "claude" {
            let dashed = folder.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
            format!(".claude/projects/{dashed}/{id}.jsonl")
        } else {
            format!(".codex/sessions/{}-{id}.jsonl", machine.now().format("%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S"))
        });
        Self { machine, talk, folder, id, path, records: 0 }
    }

    /// Both hosts store our block, which nobody said.
    pub fn open(&mut self, block: &str) -> Result<()> {
        if self.talk.host == "claude" {
            let attachment = json!({"type": "hook_additional_context", "content": [block]});
            return self.claude("attachment", "attachment", attachment);
        }
        let mut meta = json!({"id": self.id, "cwd": self.folder, "source": "cli"});
        if let Some(branch) = &self.talk.branch {
            meta["git"] = json!({"branch": branch});
        }
        self.codex("session_meta", meta)?;
        let content = json!([{"type": "input_text", "text": block}]);
        self.codex("response_item", json!({"type": "message", "role": "developer", "content": content}))
    }

    pub fn person(&mut self, text: &str) -> Result<()> {
        if self.talk.host == "claude" {
            return self.claude_message("user", text.into());
        }
        self.codex_item(json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]}))
    }

    pub fn agent(&mut self, text: &str) -> Result<()> {
        if self.talk.host == "claude" {
            return self.claude_message("assistant", json!([{"type": "text", "text": text}]));
        }
        self.codex_item(json!({"type": "AgentMessage", "content": [{"type": "Text", "text": text}]}))
    }

    pub fn write_call(&mut self, arguments: &Value, result: &Value) -> Result<()> {
        if self.talk.host == "claude" {
            let id = format!("toolu_{}", self.records);
            let call = json!({"type": "tool_use", "id": id, "name": CLAUDE_TOOL, "input": arguments});
            self.claude_message("assistant", json!([call]))?;
            let answer = json!({"type": "tool_result", "tool_use_id": id, "content": result["content"]});
            return self.claude_message("user", json!([answer]));
        }
        self.codex_item(json!({
            "type": "McpToolCall", "server": "daily-scratchpad", "tool": "scratchpad_write",
            "arguments": arguments, "result": result,
        }))
    }

    fn claude_message(&mut self, role: &str, content: Value) -> Result<()> {
        self.claude(role, "message", json!({"role": role, "content": content}))
    }

    fn claude(&mut self, kind: &str, key: &str, value: Value) -> Result<()> {
        self.append(json!({
            "type": kind, "uuid": format!("{}-{}", self.id, self.records), "sessionId": self.id, "cwd": self.folder,
            "gitBranch": self.talk.branch.as_deref().unwrap_or_default(), "entrypoint": "cli", "isSidechain": false,
            key: value,
        }))
    }

    fn codex_item(&mut self, mut item: Value) -> Result<()> {
        item["id"] = format!("item-{}", self.records).into();
        let turn = format!("{}-{}", self.id, self.records);
        self.codex("event_msg", json!({"type": "item_completed", "turn_id": turn, "item": item}))
    }

    fn codex(&mut self, kind: &str, payload: Value) -> Result<()> {
        self.append(json!({"type": kind, "payload": payload}))
    }

    fn append(&mut self, mut record: Value) -> Result<()> {
        let now = self.machine.now();
        record["timestamp"] = now.to_rfc3339_opts(SecondsFormat::Millis, true).into();
        self.records += 1;
        fs::create_dir_all(self.path.parent().context("no folder")?)?;
        let mut file = File::options().append(true).create(true).open(&self.path)?;
        file.write_all(format!("{record}\n").as_bytes())?;
        Ok(file.set_modified(now.into())?)
    }
}
