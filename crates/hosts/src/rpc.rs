//! JSON-RPC with a child process, one message to a line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use scratchpad_core::files::process::Running;
use serde_json::{Value, json};

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Peer {
    running: Running,
    lines: Receiver<String>,
    last_id: u64,
}

impl Peer {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut running = Running::start(command.stderr(Stdio::null()))
            .with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let stdout = running.child.stdout.take().context("the child has no stdout")?;
        let (sender, lines) = mpsc::channel();
        // A pipe cannot be read with a timeout; a channel can.
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { running, lines, last_id: 0 })
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send(&request).and_then(|()| self.reply()).with_context(|| format!("`{method}` failed"))
    }

    pub fn notify(&mut self, method: &str) -> Result<()> {
        self.send(&json!({"jsonrpc": "2.0", "method": method}))
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        let stdin = self.running.child.stdin.as_mut().context("the child has no stdin")?;
        stdin.write_all(format!("{message}\n").as_bytes()).context("the program has exited")
    }

    fn reply(&self) -> Result<Value> {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let patience = deadline.saturating_duration_since(Instant::now());
            let line = match self.lines.recv_timeout(patience) {
                Ok(line) => line,
                Err(RecvTimeoutError::Disconnected) => bail!("the program has exited"),
                Err(RecvTimeoutError::Timeout) => bail!("no answer in {} seconds", TIMEOUT.as_secs()),
            };
            let message: Value = serde_json::from_str(&line).with_context(|| format!("not JSON-RPC: {line}"))?;
            if message["id"] == self.last_id {
                return match message.get("result") {
                    Some(result) => Ok(result.clone()),
                    None => bail!("{}", message["error"]["message"]),
                };
            }
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // A moment to end by itself, before it is killed.
        drop(self.running.child.stdin.take());
        let _ = self.lines.recv_timeout(Duration::from_secs(1));
    }
}
