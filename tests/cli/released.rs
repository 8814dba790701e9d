//! Programs written against a release keep working: today's binaries offer all that `tests/released` holds.

mod comparison;
mod surface;

use serde_json::{Value, json};

use self::surface::Surface;
use crate::harness::{Home, MCP, Server, TODAY, has};

const TOOLS: &str = include_str!("../released/0.1.0/tools.json");
const TOOLS_WITH_MEMORY: &str = include_str!("../released/0.1.0/tools-with-memory.json");
const COMMANDS: &str = include_str!("../released/0.1.0/commands.txt");
const CONFIG: &str = include_str!("../released/0.1.0/config.toml");
const VALUES: &str = include_str!("../released/0.1.0/values.json");
const OPENAPI: &str = include_str!("../released/0.1.0/openapi.json");

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn values(pointer: &str) -> Vec<String> {
    serde_json::from_value(parse(VALUES).pointer(pointer).unwrap().clone()).unwrap()
}

#[track_caller]
fn assert_includes(today: &Surface, released: &Surface) {
    let faults = released.broken_by(today);
    assert!(faults.is_empty(), "this breaks programs written against the release:\n{}", faults.join("\n"));
}

#[test]
fn every_tool_and_argument() {
    for (config, released) in [("", TOOLS), ("[memory]\nenabled = true", TOOLS_WITH_MEMORY)] {
        let home = Home::with_config(config);
        let today = home.server().request("tools/list", json!({}));
        assert_includes(&Surface::of_tools(&today), &Surface::of_tools(&parse(released)));
    }
}

#[test]
fn every_route() {
    let home = Home::new();
    let today = home.site(&[]).api("/openapi.json");
    assert_includes(&Surface::of_openapi(&today), &Surface::of_openapi(&parse(OPENAPI)));
}

#[test]
fn every_command_and_flag() {
    let home = Home::new();
    let mut today = String::new();
    for call in COMMANDS.lines().filter_map(|line| line.strip_prefix("$ scratchpad ")) {
        today += &format!("$ scratchpad {call}\n{}\n", home.ok(&Vec::from_iter(call.split(' '))));
    }
    assert_includes(&Surface::of_help(&today), &Surface::of_help(COMMANDS));
}

#[test]
fn every_host_source_and_section() {
    let home = Home::new();
    home.put_day(TODAY, "- a word\n");
    for host in values("/hosts") {
        has(&home.ok(&["context", "--host", &host]), &["- a word"]);
        has(&home.hook(&["--host", &host], &json!({"hook_event_name": "SessionStart"})).to_string(), &["- a word"]);
        has(&Server::start(home.command(MCP).args(["--host", &host])).read("today").unwrap(), &["- a word"]);
    }
    for source in values("/sources") {
        let hits = home.json(&["search", "--json", "--source", "days", "--source", &source, "word"]);
        assert_eq!(hits[0]["text"], "- a word");
    }
    for section in values("/sections") {
        let text = format!("A note for {section}");
        let topic: &[&str] = if section.starts_with("knowledge/") { &["--topic", "Ana"] } else { &[] };
        home.ok(&[&["facts", "add", &section, &text], topic].concat());
        let notes = home.json(&["facts", "--json"]);
        assert!(notes.as_array().unwrap().iter().any(|note| note["section"] == section && note["text"] == text));
    }
}

#[test]
fn every_config_key_and_value() {
    let home = Home::with_config(CONFIG);
    home.ok(&["add", "- a line"]);
    assert_eq!(
        home.ok(&["path"]).trim(),
        home.path().join(crate::harness::native("notes/2026/05/2026-05-04.md")).to_str().unwrap()
    );

    for key in parse(VALUES)["keys"].as_object().unwrap().keys() {
        let line = CONFIG.lines().find(|line| line.starts_with(&format!("{key} = "))).unwrap();
        for value in values(&format!("/keys/{key}")) {
            home.set_config(CONFIG.replace(line, &format!("{key} = \"{value}\"")));
            home.ok(&["path"]);
        }
    }

    // That a key is accepted shows that it exists only while an unknown one is refused.
    for line in CONFIG.lines().filter(|line| line.contains(" = ")) {
        home.set_config(CONFIG.replace(line, &format!("no_{line}")));
        assert_eq!(home.cli(&["path"]).code, Some(1), "no_{line}");
    }
}

/// `DAILY_SCRATCHPAD_CLOCK_FILE` is what dates every day here.
#[test]
fn every_variable() {
    let with = |name: &str, value: &str| {
        let mut home = Home::new();
        home.set_variable(&format!("DAILY_SCRATCHPAD_{name}"), value);
        home
    };
    has(&with("DIR", "~/elsewhere").ok(&["path"]), &["elsewhere", TODAY]);
    has(&with("TOOL_PREFIX", "my__").block(), &["my__scratchpad_write"]);
    assert_eq!(with("OFF", "1").start_up(), Value::Null);

    let home = with("CONFIG", "~/mine.toml");
    home.put("mine.toml", "dir = '~/elsewhere'");
    has(&home.ok(&["path"]), &["elsewhere"]);

    let (token, home) = ("Bearer a-token-of-my-own-choosing", with("TOKEN", "a-token-of-my-own-choosing"));
    home.site(&[]).send("GET", "/api/v1/status", &[("authorization", token)], "").json(200);

    let mut home = with("JOB_FOLLOWS_CONFIG", "1");
    home.set_variable("DAILY_SCRATCHPAD_DIR", "~/elsewhere");
    has(&home.cli(&["rollup"]).stdout, &["\"error\"", "schedule install"]);
}
