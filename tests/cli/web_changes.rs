//! The API's changing routes, and their refusals.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::harness::{Home, Site, TODAY, has, lacks};

const APPEND: &str = "/days/2026-05-04/append";
const TICK: &str = "/days/2026-05-04/tick";
const UNDO: &str = "/days/2026-05-04/undo";
const CONFIG: &str = ".config/daily-scratchpad/config.toml";

/// The body that ticks the open item with that text.
fn tick(site: &Site, text: &str) -> Value {
    let items = site.api("/open-items");
    let last = &items["items"].as_array().unwrap().iter().find(|item| item["text"] == text).unwrap()["last"];
    json!({"line": last["line"], "revision": last["revision"], "done": true})
}

#[test]
fn an_append_has_the_guards_of_any_other() {
    let home = Home::new();
    let site = home.site(&[]);
    let secret = format!("ghp_{}", "a1".repeat(18));
    lacks(&site.post(APPEND, &json!({"content": secret})).error(409), &[&secret]);
    has(&site.post(APPEND, &json!({"content": " "})).error(400), &["empty"]);
    has(&site.post(APPEND, &json!({"content": "a".repeat((1 << 20) + 1)})).error(400), &["1 MiB"]);
    has(&site.post(APPEND, &json!({"content": "a", "mode": "replace"})).error(400), &["unknown field `mode`"]);
    has(&site.post("/days/-1/append", &json!({"content": "a"})).error(400), &["not a date"]);
    assert!(!home.pad().exists());
    site.post(APPEND, &json!({"content": "- a", "heading": "Plan"})).json(200);
    assert_eq!(home.day(TODAY), "## Plan\n\n- a\n");
}

#[test]
fn a_tick_changes_one_box_and_no_other_byte() {
    let home = Home::with_config("only_under = \"Scratchpad\"");
    let day = |[a, b, c, d]: [&str; 4]| {
        format!("\u{feff}- [ ] a\r\n## Scratchpad\r\n* {a}  a \r\n\t1. {b} b\r\n> - {c} c\r\n- {d} d [ ]\r\n")
    };
    home.put_day(TODAY, day(["[ ]", "[/]", "[ ]", "LATER"]));
    let site = home.site(&[]);
    // All from one view of the day: a tick does not outdate the others.
    for body in ["a", "b", "c", "d [ ]"].map(|text| tick(&site, text)) {
        site.post(TICK, &body).json(200);
    }
    assert_eq!(home.day(TODAY), day(["[x]", "[x]", "[x]", "DONE"]));
}

#[test]
fn a_tick_is_refused_once_its_line_may_mean_another() {
    let home = Home::new();
    home.put_day(TODAY, "## api\n- [ ] test\n");
    let site = home.site(&[]);
    let body = tick(&site, "test");
    for changed in ["## web\n- [ ] test\n## api\n- [ ] test\n", "## api\n- [ ] other\n", "## api\n- [x] test\n", ""] {
        home.put_day(TODAY, changed);
        assert_eq!(site.post(TICK, &body).json(409)["code"], "outdated");
        assert_eq!(home.day(TODAY), changed);
    }
    home.put_day(TODAY, b"## api\n- [ ] test\n- caf\xe9\n");
    has(&site.post(TICK, &body).error(409), &["not valid UTF-8"]);

    home.put_day(TODAY, "## api\n- [ ] test\n- appended since\n");
    let revision = site.post(TICK, &body).json(200)["revision"].take();
    assert_eq!(home.day(TODAY), "## api\n- [x] test\n- appended since\n");
    site.post(TICK, &json!({"line": 2, "revision": revision, "done": false})).json(200);
    assert_eq!(home.day(TODAY), "## api\n- [ ] test\n- appended since\n");
}

#[test]
fn an_undo_of_a_day_is_refused_if_it_would_take_an_unseen_change_along() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n");
    let (site, mut agent) = (home.site(&[]), home.server());
    has(&site.post(UNDO, &json!({})).error(409), &["no change to undo"]);
    agent.edit("- a", "- b").unwrap();
    let seen = site.api("/days/2026-05-04/history")["items"][0].take();
    has(seen["diff"].as_str().unwrap(), &["-- a\n+- b"]);
    let seen = &seen["version"];
    agent.edit("- b", "- c").unwrap();
    assert_eq!(site.post(UNDO, &json!({"to": seen, "newest": seen})).json(409)["code"], "outdated");
    assert_eq!(home.day(TODAY), "- c\n");
    site.post(UNDO, &json!({"to": seen})).json(200);
    assert_eq!(home.day(TODAY), "- a\n");
}

#[test]
fn a_note_goes_through_every_change_but_none_from_an_outdated_view() {
    let home = Home::with_config("[memory]\nfacts_cap = 20");
    let site = home.site(&[]);
    has(&site.post("/facts", &json!({"section": "playbook", "text": "a"})).error(400), &["not a section"]);
    has(&site.post("/facts", &json!({"section": "about", "text": "a".repeat(21)})).error(409), &["over their cap"]);
    has(&site.post("/facts", &json!({"section": "about", "text": " "})).error(400), &["empty"]);
    has(&site.post("/facts/undo", &json!({"version": "none"})).error(404), &["no version"]);
    let added = site.post("/facts", &json!({"section": "about", "text": "In Oslo"})).json(200);
    let path = |action: &str| format!("/facts/{}/{action}", added["id"].as_str().unwrap());
    let note = || site.api("/facts")["items"][0].take();
    let steps = [
        ("unpin", json!({}), "pinned", json!(false)),
        ("confirm", json!({}), "vouched", json!(TODAY)),
        ("edit", json!({"text": "In Rome"}), "text", json!("In Rome")),
        ("move", json!({"section": "knowledge/people", "topic": "Me"}), "topic", json!("Me")),
        ("delete", json!({}), "id", Value::Null),
    ];
    let first = note()["revision"].take();
    for (index, (action, mut body, key, value)) in steps.into_iter().enumerate() {
        if index > 0 {
            body["revision"] = first.clone();
            assert_eq!(site.post(&path(action), &body).json(409)["code"], "outdated");
        }
        body["revision"] = note()["revision"].take();
        site.post(&path(action), &body).json(200);
        assert_eq!(site.api("/facts")["items"][0][key], value, "{action}");
    }
    has(&site.post(&path("confirm"), &json!({})).error(404), &["there is no note"]);
    has(&site.post("/facts/undo", &json!({"version": added["version"]})).error(409), &["Undo that one first"]);
    site.post("/facts/undo", &json!({"version": site.api("/facts/log")["items"][0]["version"]})).json(200);
    assert_eq!(note()["text"], "In Rome");
}

#[test]
fn a_note_typed_in_an_editor_can_be_changed_from_a_view_that_took_nothing_in() {
    let home = Home::new();
    home.put("scratchpad/memory/facts.md", "## Preferences\n\n- Likes tabs\n");
    let site = home.site(&[]);
    let note = site.api("/facts")["items"][0].take();
    assert!(!home.pad().join(".scratchpad").exists());
    let body = json!({"text": "Likes spaces", "revision": note["revision"]});
    site.post(&format!("/facts/{}/edit", note["id"].as_str().unwrap()), &body).json(200);
    assert_eq!(home.ok(&["facts"]).matches("Likes").count(), 1);
    has(&home.ok(&["facts"]), &["Likes spaces"]);
}

#[test]
fn a_rule_goes_only_to_the_file_in_the_config() {
    let home = Home::new();
    home.put_day(TODAY, "- [RULE] Verify first (severity: HIGH)\n- [PATTERN] Bisect\n");
    let site = home.site(&[]);
    let queue = site.api("/lessons");
    let path = |index: usize, action| format!("/lessons/{}/{action}", queue["items"][index]["id"].as_str().unwrap());
    has(&site.post(&path(0, "promote"), &json!({"to": "AGENTS.md"})).error(400), &["unknown field `to`"]);
    has(&site.post(&path(0, "promote"), &json!({})).error(409), &["memory.rules_file"]);
    has(&site.post("/lessons/none/dismiss", &json!({})).error(404), &["there is no lesson"]);
    home.set_config("[memory]\nrules_file = \"~/RULES.md\"");
    site.post(&path(0, "promote"), &json!({})).json(200);
    site.post(&path(1, "dismiss"), &json!({})).json(200);
    has(&fs::read_to_string(home.path().join("RULES.md")).unwrap(), &["- Verify first\n"]);
    assert_eq!(site.api("/lessons")["items"], json!([]));
}

#[test]
fn settings_keep_the_rest_of_the_config_as_it_is() {
    let home = Home::new();
    let site = home.site(&[]);
    let both = json!({"rollup_at": "03:30", "memory_enabled": true});
    let tables = "[rollup]\nat = \"03:30\"\n\n[memory]\nenabled = true\n";
    site.post("/settings", &both).json(200);
    assert_eq!(fs::read_to_string(home.path().join(CONFIG)).unwrap(), tables);
    for (before, after) in [
        ("# dir = \"~/a\"\n", format!("# dir = \"~/a\"\n\n{tables}")),
        ("[context]\nsoft_budget = 9\n# hard_cap = 9", format!("[context]\nsoft_budget = 9\n# hard_cap = 9\n\n{tables}")),
        (
            "\u{feff}# mine\r\n[rollup] # a\r\n# b\r\nat   = '01:00' # c\r\n[memory]\r\nfacts_cap = 9\r\n",
            "\u{feff}# mine\r\n[rollup] # a\r\n# b\r\nat   = \"03:30\" # c\r\n[memory]\r\nfacts_cap = 9\r\nenabled = true\r\n".into(),
        ),
        (
            "memory.enabled = false\nrollup = { at = \"01:00\" }\n",
            "memory.enabled = true\nrollup = { at = \"03:30\" }\n".into(),
        ),
    ] {
        home.set_config(before);
        site.post("/settings", &both).json(200);
        assert_eq!(fs::read_to_string(home.path().join(CONFIG)).unwrap(), after);
    }
}

#[test]
fn no_request_sets_a_command_a_url_or_a_path() {
    let home = Home::with_config("# mine\n");
    let site = home.site(&[]);
    for body in [
        json!({"dir": "/tmp"}),
        json!({"memory_enabled": true, "model": {"provider": "command", "command": ["true"]}}),
        json!({"memory_enabled": "true\nrules_file = \"/a\""}),
        json!({"memory_enabled": true, "rollup_at": "03:30\"\n[model]\nbase_url = \"http://a.test"}),
        json!({"rollup_at": "24:00"}),
        json!({"rollup_at": "3:5"}),
        json!([null, true]),
        json!({}),
    ] {
        site.post("/settings", &body).error(400);
    }
    assert_eq!(fs::read_to_string(home.path().join(CONFIG)).unwrap(), "# mine\n");
}

#[test]
fn requests_beside_agents_lose_nothing() {
    let home = Home::new();
    let site = home.site(&[]);
    thread::scope(|scope| {
        for writer in 0..4 {
            let (site, mut agent) = (&site, home.server());
            scope.spawn(move || {
                (0..10).for_each(|line| drop(agent.append(&format!("- agent {writer}.{line}")).unwrap()))
            });
            scope.spawn(move || {
                for text in (0..10).map(|line| format!("page {writer}.{line}")) {
                    site.post(APPEND, &json!({"content": format!("- [ ] {text}")})).json(200);
                    site.post(TICK, &tick(site, &text)).json(200);
                }
            });
        }
    });
    let day = home.day(TODAY);
    assert_eq!([day.matches("- agent").count(), day.matches("- [x] page").count()], [40, 40]);
}

#[test]
fn a_held_lock_stops_changes_and_no_page() {
    let home = Home::new();
    home.ok(&["facts", "add", "about", "In Oslo"]);
    let site = home.site(&[]);
    let lock = fs::File::open(home.pad().join(".scratchpad/lock")).unwrap();
    lock.lock().unwrap();
    has(&site.get("/memory").text(200), &["In Oslo"]);
    assert_eq!(site.post(APPEND, &json!({"content": "- a"})).json(503)["code"], "busy");
    assert!(!home.day_path(TODAY).exists());
}

#[test]
fn an_append_says_that_it_left_out_what_was_already_there() {
    let home = Home::new();
    home.put_day(TODAY, "- coffee\n");
    let answer = home.site(&[]).post("/days/2026-05-04/append", &json!({"content": "- coffee\n- lunch"})).json(200);
    has(&answer["warnings"].to_string(), &["only the rest was added"]);
}

#[test]
fn changing_a_line_of_a_section_changes_no_other() {
    let home = Home::with_config("only_under = \"Pad\"");
    home.put_day(TODAY, "## Pad\n### Plan\n- a\n- b\n");
    home.site(&[]).post("/days/2026-05-04/edit-line", &json!({"old": "- b", "content": "## Idea"})).json(200);
    let base = "### Plan\n- a\n### Idea\n";
    assert_eq!(home.day(TODAY), format!("## Pad\n{base}"));
    let edit = json!({"base": base, "content": format!("{base}## Later\n### Soon\n")});
    home.site(&[]).post("/days/2026-05-04/edit", &edit).json(200);
    assert_eq!(home.day(TODAY), format!("## Pad\n{base}### Later\n#### Soon\n"));
}

#[test]
fn the_budget_is_that_of_the_longest_part() {
    let home = Home::new();
    let section = |name: &str, lines: usize| format!("## Project: {name}\n{}", "- nineteen letters.\n".repeat(lines));
    home.put_day(TODAY, section("shop", 60) + &section("ledger", 50));
    let page = home.site(&[]).get("/").text(200);
    has(&page, &["characters, in shop."]);
    lacks(&page, &["asked to condense"]);
}

#[test]
fn a_page_of_another_pad_changes_nothing() {
    let home = Home::new();
    let (site, path) = (home.site(&["--no-auth"]), "/api/v1/days/2026-05-04/append");
    has(&site.send("POST", path, &[("scratchpad-pad", "0123")], r#"{"content": "- a"}"#).error(409), &["another pad"]);
    assert!(!home.day_path(TODAY).exists());
}
