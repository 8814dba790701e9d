//! Search by project.

use serde_json::{Value, json};

use crate::harness::{Home, TODAY, has, lacks};
use crate::search::hits;

fn home(config: &str) -> Home {
    let home = Home::with_config(&format!("{config}\n[memory]\nenabled = true"));
    home.put_day("2026-05-01", "## Project: Ledger\n### Plan\n- quokka 1\n## General\n- quokka 2\n");
    home.put_day(TODAY, "## Project: shop\n- quokka 3\n");
    let memory = home.pad().join("memory");
    home.put(memory.join("knowledge/projects.md"), "## ledger\n- quokka 4\n\n## Garden\n- quokka 5\n");
    home.put(memory.join("episodes/2026-04-20.laptop.md"), "## 09:00 Person in LEDGER (pi 00000001)\n> quokka 6\n");
    home
}

/// The number in each hit.
fn found(home: &Home, project: &str) -> String {
    let texts = hits(home, "text", &["quokka", "--project", project]);
    let mut numbers: Vec<char> =
        texts.iter().filter_map(|text| text.as_str()?.chars().find(char::is_ascii_digit)).collect();
    numbers.sort_unstable();
    String::from_iter(numbers)
}

#[test]
fn a_project_narrows_days_conversations_and_knowledge() {
    let home = home("");
    for (project, numbers) in [(" ledger ", "146"), ("Shop", "3"), ("none", "25"), ("all", "123456"), ("", "123456")] {
        assert_eq!(found(&home, project), numbers, "{project}");
    }
    assert_eq!(hits(&home, "project", &["quokka", "--since", "today"]), ["shop"]);
    assert_eq!(hits(&home, "project", &["quokka", "--project", "none"]), [Value::Null, Value::Null]);
    let shown = home.ok(&["search", "quokka", "--source", "days"]).to_lowercase();
    has(&shown, &[":3 [ledger, plan] - quokka 1", ":2 [project: shop] - quokka 3"]);
}

#[test]
fn an_unknown_project_lists_the_known_ones() {
    let home = home("");
    home.put(home.pad().join("memory/episodes/2026-04-21.laptop.md"), "## 09:00 Person in blog\n> quokka 7\n");
    let run = home.cli(&["search", "quokka", "--project", "legder"]);
    assert_ne!(run.code, Some(0));
    has(&run.stderr, &["\"legder\"", "The projects are: shop, Ledger.", "Search also knows: blog\n"]);
    assert_eq!(found(&home, "blog"), "7");
    has(&Home::new().cli(&["search", "quokka", "--project", "x"]).stderr, &["No day names a project"]);
}

#[test]
fn the_tool_and_the_api_take_a_project() {
    let home = home("");
    let mut server = home.server();
    let found = server.call("memory_search", json!({"query": "quokka", "project": "shop"})).unwrap();
    assert_eq!(found, "2026-05-04:2 [Project: shop] - quokka 3");
    has(&server.call("memory_search", json!({"query": "quokka", "project": "x"})).unwrap_err(), &["shop"]);
    let site = home.site(&[]);
    let items = site.api("/search?q=quokka&project=shop")["items"].take();
    assert_eq!((items.as_array().unwrap().len(), &items[0]["project"]), (1, &json!("shop")));
    has(&site.get("/api/v1/search?q=quokka&project=x").error(404), &["shop"]);
    has(&site.get("/search?q=quokka&project=x").text(200), &["The projects are: shop"]);
}

#[test]
fn a_summary_keeps_each_lines_project() {
    let home = home("");
    home.ok(&["rollup"]);
    for (project, text) in [("ledger", "quokka 1"), ("none", "quokka 2")] {
        let found =
            hits(&home, "text", &["quokka", "--source", "weeks", "--since", "2026-05-01", "--project", project]);
        assert_eq!(found.len(), 1, "{found:?}");
        has(found[0].as_str().unwrap(), &[text]);
    }
}

#[test]
fn the_callers_project_comes_first_only_with_by_project() {
    for (config, first) in [("", "- quokka 1"), ("by_project = false", "- quokka 3")] {
        let mut home = home(config);
        home.set_variable("DAILY_SCRATCHPAD_PROJECT", "ledger");
        home.put_day(TODAY, "## Project: shop\n- quokka 3\n## General\n- quokka 7\n");
        let found = hits(&home, "text", &["quokka", "--source", "days"]);
        assert_eq!((&found[0], found.len()), (&json!(first), 4));
        let mut server = home.server();
        let found = server.call("memory_search", json!({"query": "quokka", "sources": ["days"]})).unwrap();
        has(found.lines().next().unwrap(), &[first]);
    }
}

#[test]
fn the_callers_project_is_known_before_it_has_a_line_and_a_private_one_is_never_listed() {
    let mut home = home("[projects.shop]\npaths = ['~/shop']\ndir = '~/shop-pad'");
    home.set_variable("DAILY_SCRATCHPAD_PROJECT", "fresh");
    assert_eq!(found(&home, "fresh"), "");
    let error = home.cli(&["search", "quokka", "--project", "x"]).stderr;
    has(&error, &["Ledger"]);
    lacks(&error, &["shop"]);
}

#[test]
fn a_projects_name_finds_its_lines_and_none_of_our_headings() {
    let home = Home::new();
    home.put_day(TODAY, "## Project: ledger\n\n### Plan\n- round to cents\n\n## General\n");
    assert_eq!(hits(&home, "text", &["ledger"]), ["- round to cents"]);
    assert!(hits(&home, "text", &["general project"]).is_empty());
}
