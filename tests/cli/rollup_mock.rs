//! A model on loopback that speaks OpenAI's chat completions, and what the rollup's tests share.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::Home;

/// The Sunday before the harness's today, and its week.
pub const YESTERDAY: &str = "2026-05-03";
pub const WEEK: &str = "2026-W18";

pub const NOTES: &str = "- fixed ZAP-462 in src/auth.rs\n- Decided: keep the old cache\n- [ ] ship the importer\n";

pub struct Request {
    pub head: String,
    pub body: Value,
    /// The body as it was sent.
    pub raw: String,
    pub time: Instant,
}

impl Request {
    pub fn notes(&self) -> &str {
        self.body["messages"][1]["content"].as_str().unwrap()
    }

    fn has(&self, field: &str) -> bool {
        self.body.get(field).is_some()
    }

    fn format(&self) -> &str {
        self.body["response_format"]["type"].as_str().unwrap_or_default()
    }
}

/// A server that speaks the protocol in its own way, as its docs or its users' reports describe.
#[derive(Clone, Copy, Debug)]
pub enum Service {
    /// From GPT-5.1 on.
    OpenAi,
    /// An earlier model that reasons, and cannot be told not to.
    OpenAiReasoning,
    /// One from before reasoning, schemas and long replies, such as GPT-4 Turbo.
    OpenAiOld,
    Ollama,
    LlamaCpp,
    LmStudio,
    OpenRouter,
    DeepSeek,
    Gemini,
    Anthropic,
    /// One that takes a schema only without bounds.
    Gateway,
}

impl Service {
    pub fn answer(self, request: &Request) -> Response {
        let refusal = |body| Response { status: 400, headers: "", body };
        let tokens = request.body["messages"].to_string().len() / 4;
        let limit = request.body["max_tokens"].as_u64().or(request.body["max_completion_tokens"].as_u64());
        let mut good = Response::good(request);
        match self {
            Self::OpenAiReasoning if request.body["reasoning_effort"] == "none" => Response::error(
                400,
                "unsupported_value",
                "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
            ),
            Self::OpenAiOld if request.has("reasoning_effort") => {
                Response::error(400, "", "Unrecognized request argument supplied: reasoning_effort")
            }
            Self::OpenAiOld if request.format() == "json_schema" => {
                Response::error(400, "", "'response_format' of type 'json_schema' is not supported with this model.")
            }
            Self::OpenAiOld if limit > Some(4_096) => Response::error(
                400,
                "invalid_value",
                "max_tokens is too large. This model supports at most 4096 completion tokens.",
            ),
            Self::OpenAi | Self::OpenAiReasoning if request.has("max_tokens") => Response::error(
                400,
                "unsupported_parameter",
                "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
            ),
            // It reads only this name, and would otherwise let a model run on for ever.
            Self::Ollama if !request.has("max_tokens") => Response::choice(json!({"content": ""}), "length"),
            Self::Ollama => {
                good.body["usage"]["prompt_tokens"] = json!(if tokens > 4_096 { 2_050 } else { tokens });
                good
            }
            Self::LlamaCpp if tokens > 4_096 => {
                let message = "request exceeds the available context size (4096 tokens), try increasing it";
                refusal(json!({"error": {"code": 400, "message": message, "type": "exceed_context_size_error"}}))
            }
            Self::LmStudio if request.format() == "json_object" => {
                refusal(json!({"error": "'response_format.type' must be 'json_schema' or 'text'"}))
            }
            Self::OpenRouter if request.body["reasoning_effort"] == "none" => refusal(
                json!({"error": {"code": 400, "message": "Reasoning is mandatory for this endpoint and cannot be disabled."}}),
            ),
            Self::DeepSeek if request.format() == "json_schema" => {
                Response::error(400, "invalid_request_error", "This response_format type is unavailable now")
            }
            Self::Gemini if request.has("store") || request.has("reasoning_effort") => {
                let message = match request.has("store") {
                    true => "Invalid JSON payload received. Unknown name \"store\": Cannot find field.",
                    false => "Request contains an invalid argument.",
                };
                refusal(json!([{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]))
            }
            // It ignores `response_format`.
            Self::Anthropic => Response::text(&format!(
                "```json\n{}\n```",
                good.body["choices"][0]["message"]["content"].as_str().unwrap()
            )),
            Self::Gateway if request.body["response_format"].to_string().contains("maxItems") => {
                Response::error(400, "", "For 'array' type, property 'maxItems' is not supported")
            }
            _ => good,
        }
    }
}

pub struct Response {
    pub status: u16,
    pub headers: &'static str,
    pub body: Value,
}

impl Response {
    pub fn choice(message: Value, finish_reason: &str) -> Self {
        let choices = json!([{"index": 0, "message": message, "finish_reason": finish_reason}]);
        let usage = json!({"prompt_tokens": 1200, "completion_tokens": 34, "total_tokens": 1234});
        Self {
            status: 200,
            headers: "",
            body: json!({"object": "chat.completion", "choices": choices, "usage": usage}),
        }
    }

    pub fn text(content: &str) -> Self {
        Self::choice(json!({"role": "assistant", "content": content, "refusal": null}), "stop")
    }

    /// Each statement as part, line, quote and text.
    pub fn summary(statements: &[(&str, usize, &str, &str)]) -> Self {
        let statement =
            |&(part, line, quote, text)| json!({"part": part, "lines": [line], "quote": quote, "text": text});
        Self::text(&json!({"summary": Vec::from_iter(statements.iter().map(statement))}).to_string())
    }

    /// A summary that passes the guard, whatever the notes: it quotes their last line.
    pub fn good(request: &Request) -> Self {
        let numbered = request.notes().lines().filter_map(|line| {
            let (number, text) = line.split_once(": ")?;
            Some((number.parse().ok()?, text))
        });
        let (number, quote) = numbered.rev().find(|(_, text)| !text.contains("[ ]")).unwrap();
        Self::summary(&[("worked_on", number, quote, "The model's own words")])
    }

    pub fn error(status: u16, code: &str, message: &str) -> Self {
        let error = json!({"message": message, "type": "invalid_request_error", "param": null, "code": code});
        Self { status, headers: "", body: json!({"error": error}) }
    }
}

type Script = dyn Fn(&Request, usize) -> Response + Send + Sync;

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Arc<Request>>>>,
}

impl Mock {
    /// `script` gets each request, and how many came before it.
    pub fn start(script: impl Fn(&Request, usize) -> Response + Send + Sync + 'static) -> Self {
        Self::start_on(TcpListener::bind("127.0.0.1:0").unwrap(), |stream| stream, script)
    }

    /// `wrap` may put TLS around each connection.
    pub fn start_on<S: Read + Write + Send + 'static>(
        listener: TcpListener,
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
        script: impl Fn(&Request, usize) -> Response + Send + Sync + 'static,
    ) -> Self {
        let mock = Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, script): (_, Arc<Script>) = (mock.requests.clone(), Arc::new(script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().map(wrap) {
                let (requests, script) = (requests.clone(), script.clone());
                thread::spawn(move || serve(stream, &requests, &*script));
            }
        });
        mock
    }

    pub fn good() -> Self {
        Self::start(|request, _| Response::good(request))
    }

    /// The `[model]` table, open for more keys.
    pub fn config(&self) -> String {
        format!("[model]\nprovider = \"openai\"\nname = \"mock\"\nbase_url = \"{}\"\n", self.url)
    }

    /// A home that uses this model, with [`NOTES`] written yesterday.
    pub fn home(&self, more_config: &str) -> Home {
        let home = Home::with_config(&(self.config() + more_config));
        home.put_day(YESTERDAY, NOTES);
        home
    }

    pub fn requests(&self) -> Vec<Arc<Request>> {
        self.requests.lock().unwrap().clone()
    }

    pub fn calls(&self) -> usize {
        self.requests().len()
    }
}

fn serve(mut stream: impl Read + Write, requests: &Mutex<Vec<Arc<Request>>>, script: &Script) {
    let mut reader = BufReader::new(&mut stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        // A client that does not trust the certificate hangs up.
        if reader.read_line(&mut head).unwrap_or(0) == 0 {
            return;
        }
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    let raw = std::io::read_to_string(reader.take(length)).unwrap();
    let body = serde_json::from_str(&raw).unwrap();
    let request = Arc::new(Request { head, body, raw, time: Instant::now() });
    let earlier = {
        let mut requests = requests.lock().unwrap();
        requests.push(request.clone());
        requests.len() - 1
    };
    let Response { status, headers, body } = match &request.body["response_format"]["json_schema"] {
        _ if !request.head.starts_with("POST /v1/chat/completions ") => Response::error(404, "unknown_url", "Unknown"),
        format if !format.is_null() && (format["strict"] != true || !is_strict(&format["schema"])) => {
            Response::error(400, "", "Invalid schema")
        }
        _ => script(&request, earlier),
    };
    let body = body.to_string();
    // The client may have given up.
    let _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.flush();
}

/// As the real API demands: every object requires all its properties and allows no others.
fn is_strict(schema: &Value) -> bool {
    match schema["properties"].as_object() {
        Some(properties) => {
            let required = schema["required"].as_array().unwrap();
            schema["additionalProperties"] == false
                && properties.iter().all(|(name, property)| required.contains(&json!(name)) && is_strict(property))
        }
        None => schema.get("items").is_none_or(is_strict),
    }
}

pub fn week_path(week: &str) -> String {
    format!("scratchpad/memory/weeks/{week}.md")
}

#[track_caller]
pub fn week(home: &Home, week: &str) -> String {
    fs::read_to_string(home.path().join(week_path(week))).unwrap()
}

/// Changes last week's file as an editor would.
#[track_caller]
pub fn edit_week(home: &Home, old: &str, new: &str) {
    let text = week(home, WEEK);
    assert!(text.contains(old), "{old:?} is missing from:\n{text}");
    home.put(week_path(WEEK), text.replace(old, new));
}

/// Runs the rollup, and gives its status and then each day's, as `rolled_up: 05-03 rolled_up`.
/// Every run is also checked to leave the days' bytes alone, and to fail only on `error`.
#[track_caller]
pub fn roll(home: &Home, flags: &[&str]) -> String {
    let days = || {
        let paths = fs::read_dir(home.pad()).into_iter().flatten().map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?))))
    };
    let before = days();
    let run = home.cli(&[&["rollup"], flags].concat());
    assert!(days() == before, "the rollup changed a day");
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(run.code, Some((report["status"] == "error").into()), "{run:?}");
    let describe =
        |day: &Value| format!(" {} {}", &day["date"].as_str().unwrap()[5..], day["status"].as_str().unwrap());
    let days: Vec<String> = report["days"].as_array().unwrap().iter().map(describe).collect();
    format!("{}:{}", report["status"].as_str().unwrap(), days.join(","))
}

/// The dates from `first` on.
pub fn dates(first: &str, count: usize) -> Vec<String> {
    first.parse::<chrono::NaiveDate>().unwrap().iter_days().take(count).map(|date| date.to_string()).collect()
}

#[track_caller]
pub fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}
