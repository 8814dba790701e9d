//! The source `history`: lines that a replace or an edit displaced.

use serde_json::json;

use crate::harness::{Home, TODAY, has, lacks};
use crate::search::{hits, texts};

const ON: &str = "[memory]\nenabled = true";

fn condensed(home: &Home, before: &str, after: &str) {
    home.put_day(TODAY, before);
    let mut server = home.server();
    server.read("today").unwrap();
    server.replace(after).unwrap();
}

fn in_history(home: &Home, query: &str) -> Vec<serde_json::Value> {
    hits(home, "text", &[query, "--source", "history"])
}

fn has_index_of_history(home: &Home) -> bool {
    home.files().iter().any(|(path, _)| path.to_str().unwrap().ends_with("history.sqlite"))
}

#[test]
fn a_search_without_hits_points_to_history_whose_ref_gives_the_old_text() {
    let home = Home::with_config(ON);
    condensed(&home, "## Zoo\n- fed the quokka\n- a wombat\n", "## Zoo\n- a wombat\n");
    let mut server = home.server();
    assert_eq!(texts(&home, "wombat"), ["- a wombat"]);
    assert!(!has_index_of_history(&home));

    let found = server.call("memory_search", json!({"query": "quokka"})).unwrap();
    has(&found, &["No hits.", "1 hit:", r#"sources: ["history"]"#]);
    has(&home.cli(&["search", "quokka"]).stderr, &["1 hit:", "--source history"]);
    assert_eq!(server.call("memory_search", json!({"query": "platypus"})).unwrap(), "No hits.");

    let found = server.call("memory_search", json!({"query": "quokka", "sources": ["history"]})).unwrap();
    has(&found, &["2026-05-04@", ":2 [Zoo] - fed the quokka"]);
    let old = server.call("memory_get", json!({"ref": found.split(' ').next()})).unwrap();
    has(&old, &["## Zoo\n- fed the quokka\n- a wombat"]);
    has(&server.call("memory_get", json!({"ref": "2026-05-04@00000000:2"})).unwrap_err(), &["nothing has the ref"]);

    let mut sources = hits(&home, "source", &["quokka wombat", "--source", "days,history"]);
    sources.sort_by_key(ToString::to_string);
    assert_eq!(sources, ["days", "history"]);
    assert!(hits(&home, "text", &["quokka", "--source", "history", "--until", "yesterday"]).is_empty());
}

#[test]
fn a_line_is_there_once_and_not_if_it_was_ticked_or_is_back() {
    let home = Home::with_config(ON);
    home.put_day(TODAY, "- [ ] quokka task\n- quokka one\n- quokka two\n");
    let mut server = home.server();
    server.edit("- [ ] quokka task", "- [x] quokka task").unwrap();
    server.edit("quokka one", "first").unwrap();
    assert_eq!(in_history(&home, "quokka"), ["- quokka one"]);
    server.append("- quokka one").unwrap();
    assert!(in_history(&home, "quokka").is_empty());
    server.edit("quokka one", "again").unwrap();
    assert_eq!(in_history(&home, "quokka"), ["- quokka one"]);
}

#[test]
fn forgotten_text_and_credentials_do_not_come_back() {
    let home = Home::with_config(ON);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    condensed(&home, &format!("- quokka hunter2 {token}\n- kept\n"), "- kept\n");
    let found = home.ok(&["search", "quokka", "--source", "history"]);
    let get = || home.server().call("memory_get", json!({"ref": found.split(' ').next()})).unwrap();
    for shown in [&found, &get()] {
        has(shown, &["hunter2"]);
        lacks(shown, &[&token]);
    }
    home.ok(&["forget", "--yes", "hunter2"]);
    assert!(home.files_with("hunter2").is_empty());
    assert_eq!(home.cli(&["search", "hunter2"]).stderr, "No hits.\n");
    lacks(&(get() + &home.ok(&["search", "quokka", "--source", "history"])), &["hunter2"]);
}

#[test]
fn only_under_hides_what_was_displaced_outside_the_section() {
    let home = Home::with_config(ON);
    condensed(&home, "## Diary\n- private quokka\n## Pad\n- a\n", "## Diary\n- b\n## Pad\n- shared quokka\n- c\n");
    let reference = hits(&home, "ref", &["quokka", "--source", "history"]).remove(0);
    home.set_config(format!("only_under = 'Pad'\n{ON}"));
    let mut server = home.server();
    server.edit("shared quokka", "d").unwrap();
    assert_eq!(in_history(&home, "quokka"), ["- shared quokka"]);
    assert_eq!(server.call("memory_search", json!({"query": "private"})).unwrap(), "No hits.");
    let before = server.call("memory_get", json!({"ref": reference})).unwrap();
    assert_eq!(before.lines().skip(1).collect::<Vec<_>>(), ["- a"]);
}
