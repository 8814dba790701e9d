//! `memory_search` and `memory_get`.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::harness::{Home, Server, TODAY, has, lacks};
use crate::search::put_memory;

const ON: &str = "[memory]\nenabled = true";

fn get(server: &mut Server, reference: &str) -> Result<String, String> {
    server.call("memory_get", json!({"ref": reference}))
}

#[test]
fn with_memory_off_there_are_two_tools_and_no_index() {
    let home = Home::new();
    let mut server = home.server();
    assert_eq!(server.request("tools/list", json!({}))["tools"].as_array().unwrap().len(), 2);
    server.append("- quokka").unwrap();
    has(&server.call("memory_search", json!({"query": "quokka"})).unwrap_err(), &["memory.enabled"]);
    has(&get(&mut server, TODAY).unwrap_err(), &["memory.enabled"]);
    let holders = home.files_with("quokka");
    assert_eq!(Vec::from_iter(holders.iter().filter_map(|path| path.extension())), ["jsonl", "md"]);
}

#[test]
fn the_tools_are_small_and_flat() {
    let list = Home::with_config(ON).server().request("tools/list", json!({}));
    assert!(list.to_string().len() <= 4000);
    lacks(&list.to_string(), &["anyOf", "oneOf", "$ref"]);
    insta::assert_snapshot!(serde_json::to_string_pretty(&list).unwrap());
}

#[test]
fn every_hit_has_a_ref_that_leads_to_its_line() {
    let home = Home::with_config(ON);
    put_memory(&home);
    let mut server = home.server();
    let found =
        server.call("memory_search", json!({"query": "quokka", "since": "", "sources": [], "limit": null})).unwrap();
    insta::assert_snapshot!(found);
    for hit in found.lines() {
        let text = get(&mut server, hit.split(' ').next().unwrap()).unwrap();
        has(&text, &[&hit[hit.find("- quokka").unwrap()..]]);
        lacks(&text, &["wombat"]);
        assert_eq!(get(&mut server, &hit[..hit.find(" - quokka").unwrap()]).unwrap(), text);
    }
    let filtered = json!({"query": "quokka", "since": -6, "until": "today", "sources": ["days", "facts"]});
    assert_eq!(server.call("memory_search", filtered).unwrap(), "2026-04-28:1 - quokka in a day");
    assert_eq!(server.call("memory_search", json!({"query": "platypus"})).unwrap(), "No hits.");
}

#[test]
fn a_date_a_week_and_a_topic_are_refs() {
    let home = Home::with_config(ON);
    put_memory(&home);
    let mut server = home.server();
    for (reference, present, absent) in [
        ("2026-04-28", vec!["in a day", "in a week"], "nothing much"),
        ("2026-04-27", vec!["2026-04-27 is empty", "nothing much"], "quokka"),
        ("2026-04-28:1-2", vec!["in a day"], "in a week"),
        ("2026-W18", vec!["nothing much", "in a week"], "in a day"),
        ("zoo", vec!["## Zoo\n- quokka in knowledge"], "beans"),
        ("knowledge/projects", vec!["in knowledge", "beans"], "wombat"),
        ("Take small steps", vec!["in playbook"], "in knowledge"),
    ] {
        let text = get(&mut server, reference).unwrap();
        has(&text, &present);
        lacks(&text, &[absent]);
    }
    has(&get(&mut server, "2026-W30").unwrap_err(), &["no summaries"]);
}

#[test]
fn a_long_file_is_shown_from_the_hit_within_the_read_limit() {
    let home = Home::with_config(ON);
    home.put_day(TODAY, (1..=20_000).map(|number| format!("- line {number}\n")).collect::<String>());
    let mut server = home.server();
    let text = get(&mut server, "2026-05-04:9000").unwrap();
    assert!(text.chars().count() <= 40_000);
    has(&text, &["from line 8995:\n- line 8995\n", "- line 9000\n"]);
    let next = text.rsplit_once("Get 2026-05-04:").unwrap().1.split(' ').next().unwrap();
    has(&text, &[&format!("- line {}\n[", next.parse::<usize>().unwrap() - 1)]);
}

#[cfg(unix)]
#[test]
fn a_ref_cannot_leave_the_folder_or_the_section() {
    let home = Home::with_config(&format!("only_under = 'Pad'\n{ON}"));
    home.put_day(TODAY, "## Diary\n- private\n## Pad\n- shared\n");
    home.put("outside.md", "## Pad\n- private\n");
    home.put("scratchpad/other.md", "- private\n");
    home.put("scratchpad/memory/knowledge/people.md", "");
    symlink(home.path().join("outside.md"), home.pad().join("memory/knowledge/link.md")).unwrap();
    symlink(home.day_path(TODAY), home.pad().join("memory/knowledge/day.md")).unwrap();
    symlink(home.path(), home.pad().join("memory/playbook")).unwrap();
    let mut server = home.server();
    let absolute = home.path().join("outside.md");
    let refs =
        "../outside.md|memory/../../outside.md:1|other.md|memory/knowledge/link.md:2|knowledge/day|link|outside|Diary|";
    for reference in refs.split('|').chain(absolute.to_str()) {
        lacks(&get(&mut server, reference).unwrap_err(), &["private"]);
    }
    for reference in [TODAY, "2026-05-04:2", "2026-05-04.md"] {
        assert_eq!(get(&mut server, reference).unwrap().lines().nth(1), Some("- shared"));
    }
    let found = server.call("memory_search", json!({"query": "private"})).unwrap();
    has(&found, &["Warning", "link.md", "No hits."]);
    lacks(&found, &[home.path().to_str().unwrap()]);

    symlink(absolute, home.day_path("2026-05-01")).unwrap();
    has(&get(&mut server, "2026-05-01:2").unwrap_err(), &["scratchpad_read"]);
}

#[test]
fn with_only_under_no_error_says_where_the_folder_is() {
    let home = Home::with_config(&format!("only_under = 'Pad'\n{ON}"));
    std::fs::create_dir_all(home.pad().join("memory/facts.md")).unwrap();
    let mut server = home.server();
    let saved = server.call("memory_save", json!({"text": "Likes tea", "section": "about"}));
    for error in [saved.unwrap_err(), get(&mut server, "facts").unwrap_err()] {
        has(&error, &[&format!("cannot read {}", crate::harness::native("memory/facts.md").display())]);
    }
}

#[test]
fn a_query_without_words_is_not_taken_for_empty_days() {
    let home = Home::with_config(ON);
    home.put_day("2026-05-01", "- quokka\n");
    let mut server = home.server();
    for query in ["", "*"] {
        has(&server.call("memory_search", json!({"query": query, "since": -7})).unwrap(), &["no words", "last week"]);
    }
    assert_eq!(server.call("memory_search", json!({"query": "last week"})).unwrap(), "2026-05-01:1 - quokka");
}

#[test]
fn a_mistaken_call_says_how_to_mend_it() {
    let home = Home::with_config(ON);
    let mut server = home.server();
    for (arguments, hint) in [
        (json!({}), "query"),
        (json!({"query": "x", "source": "days"}), "sources"),
        (json!({"query": "x", "sources": ["diary"]}), "days, weeks"),
        (json!({"query": "x", "until": "monday"}), "YYYY-MM-DD"),
        (json!({"query": "x", "limit": 51}), "at most 50"),
    ] {
        has(&server.call("memory_search", arguments).unwrap_err(), &[hint]);
    }
}
