//! A bare MCP client. Every line that the server prints must be JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Server {
    pub child: Child,
    stdout: BufReader<ChildStdout>,
    last_id: u64,
    /// The result of `initialize`.
    pub info: Value,
}

impl Server {
    /// Starts it without a handshake.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self { child, stdout, last_id: 0, info: Value::Null }
    }

    pub fn start(command: &mut Command) -> Self {
        let mut server = Self::spawn(command);
        let client = json!({"name": "test", "version": "1"});
        server.info = server
            .request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        server.send_line(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        server
    }

    pub fn send_line(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send_line(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
    }

    /// The next reply or request; `None` once the server is gone.
    pub fn receive_message(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        Some(serde_json::from_str(line.strip_suffix('\n')?).unwrap())
    }

    /// The next result; `None` once the server is gone.
    pub fn receive(&mut self) -> Option<Value> {
        let mut reply = self.receive_message()?;
        assert_eq!((&reply["jsonrpc"], &reply["error"]), (&json!("2.0"), &Value::Null));
        Some(reply["result"].take())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.receive().unwrap()
    }

    /// The result's text, as an `Err` if it is an error result.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["structuredContent"], Value::Null);
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub fn read(&mut self, date: &str) -> Result<String, String> {
        self.call("scratchpad_read", json!({"date": date}))
    }

    pub fn write(&mut self, arguments: Value) -> Result<String, String> {
        self.call("scratchpad_write", arguments)
    }

    pub fn append(&mut self, content: &str) -> Result<String, String> {
        self.write(json!({"content": content}))
    }

    pub fn replace(&mut self, content: &str) -> Result<String, String> {
        self.write(json!({"content": content, "mode": "replace"}))
    }

    pub fn edit(&mut self, old: &str, content: &str) -> Result<String, String> {
        self.write(json!({"content": content, "mode": "edit", "old": old}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
