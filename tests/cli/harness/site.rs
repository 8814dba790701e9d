//! A running `scratchpad serve`, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

pub struct Site {
    child: Child,
    agent: Agent,
    /// As it was printed.
    pub link: String,
    pub origin: String,
    /// The value of `Authorization` that the link stands for.
    pub bearer: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Site {
    pub fn start(scratchpad: &mut Command, flags: &[&str]) -> Self {
        let serve = scratchpad.args(["serve", "--port", "0"]).args(flags);
        let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let link = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (origin, token) = link.split_once("/?token=").unwrap_or((link.trim_end_matches('/'), ""));
        let agent = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().into();
        Self { child, agent, origin: origin.into(), bearer: format!("Bearer {token}"), link }
    }

    #[cfg_attr(not(unix), allow(dead_code, reason = "only a test of signals needs it"))]
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// With these headers alone.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match body {
            "" => self.agent.run(request.body(()).unwrap()),
            body => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Reply { status: head.status.into(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    /// Follows the link as a browser would. Gives the path under which its pages then are, and its cookie.
    pub fn sign_in(&self) -> (String, String) {
        let reply = self.send("GET", &self.link[self.origin.len()..], &[], "");
        let [page, cookie] = ["location", "set-cookie"].map(|name| reply.headers[name].to_str().unwrap());
        (page.trim_end_matches('/').into(), cookie.split(';').next().unwrap().into())
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[("authorization", &self.bearer)], "")
    }

    /// What the API gives for a GET that must succeed.
    #[track_caller]
    pub fn api(&self, path: &str) -> Value {
        self.get(&format!("/api/v1{path}")).json(200)
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", &format!("/api/v1{path}"), &[("authorization", &self.bearer)], &body.to_string())
    }
}

impl Reply {
    /// The body of a reply that must have this status.
    #[track_caller]
    pub fn text(self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.text);
        self.text
    }

    #[track_caller]
    pub fn json(self, status: u16) -> Value {
        assert_eq!(self.headers["content-type"], "application/json", "{}", self.text);
        serde_json::from_str(&self.text(status)).unwrap()
    }

    #[track_caller]
    pub fn error(self, status: u16) -> String {
        self.json(status)["error"].as_str().unwrap().into()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
