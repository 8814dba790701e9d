//! `forget` on one machine: it reaches all that can be shown, changes only what it listed, and says what it missed.

use std::fs;

use crate::facts::{FACTS, add, notes, read};
use crate::harness::{Home, TODAY, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, roll, week};

#[test]
fn a_persons_own_files_in_memory_are_reached() {
    let home = Home::with_config("[memory]\nenabled = true");
    home.put("scratchpad/memory/knowledge/clients.md", "## Quokka Ltd\r\n# Week with Quokka\r\n- pays late\r\n");
    home.put("scratchpad/memory/playbook/steps.md", "## Call Quokka\n1. dial\n");
    home.put(FACTS, "I work for Quokka\n\n1. Be brief\n");
    has(&home.ok(&["search", "quokka"]), &["Quokka"]);
    has(&home.ok(&["forget", "--yes", "Quokka"]), &["clients.md:1", "clients.md:2", "steps.md:1", "facts.md:1"]);
    assert_eq!(home.files_with("uokka").len(), 0);
    assert_eq!(read(&home, "scratchpad/memory/knowledge/clients.md"), "##  Ltd\r\n# Week with \r\n- pays late\r\n");
    assert_eq!(read(&home, FACTS), "I work for \n\n1. Be brief\n");
}

#[test]
fn only_what_was_listed_changes() {
    let home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    roll(&home, &[]);
    for text in ["first", "second"] {
        add(&home, "knowledge/people", text);
    }
    home.put("scratchpad/memory/facts 2025.bak", "- last year\n");
    home.put_day("2026-05-01", "- old\n");
    home.server()
        .call("scratchpad_write", serde_json::json!({"date": "2026-05-01", "mode": "replace", "content": "- new"}))
        .unwrap();
    home.ok(&["add", "- a quokka"]);
    let mut before = home.files();
    before.retain(|(path, _)| path.file_stem().is_none_or(|stem| stem != TODAY) && !crate::harness::is_cached(path));
    // The hashes of versions all go: another machine's may be of a text that this one never had.
    before.retain(|(path, _)| !path.starts_with("scratchpad/.scratchpad/versions"));
    assert!(before.iter().any(|(path, _)| path.ends_with("2026-05-01.jsonl")));
    let listed = home.ok(&["forget", "--yes", "quokka"]);
    assert_eq!(listed.lines().skip(1).collect::<Vec<_>>(), [format!("history: 1 version of {TODAY}")]);
    let after = home.files();
    for file in &before {
        assert!(after.contains(file), "{:?} changed", file.0);
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_checked_fails_it_and_stops_it_nowhere_else() {
    for broken in ["knowledge/clients.md", "knowledge/people.md", "weeks/2026-W10.md", "episodes"] {
        let home = Home::new();
        home.ok(&["add", "- a quokka"]);
        add(&home, "about", "Keeps a quokka");
        add(&home, "about", "quokka");
        let link = home.pad().join("memory").join(broken);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("nowhere", &link).unwrap();
        let run = home.cli(&["forget", "--yes", "quokka"]);
        assert_eq!(run.code, Some(1), "{broken}: {run:?}");
        has(&run.stderr, &[broken]);
        lacks(&run.stderr, &["Erased"]);
        assert_eq!(home.cli(&["forget", "--yes", "wombat"]).code, Some(1));
        fs::remove_file(link).unwrap();
        assert_eq!((home.files_with("quokka"), notes(&home)), (vec![], vec!["about: Keeps a*".to_owned()]), "{broken}");
    }
}

#[test]
fn a_damaged_log_does_not_stop_it() {
    let home = Home::new();
    add(&home, "about", "Keeps a \"quokka\"");
    home.put("scratchpad/.scratchpad/log/20260504T110000000-abcdef.json", "");
    home.put("scratchpad/.scratchpad/log/20260504T110000001-abcdef.json", r#"{"text": "a \"quokka\" in half a"#);
    home.ok(&["forget", "--yes", "\"quokka\""]);
    assert_eq!(home.files_with("quokka").len(), 0);
    home.ok(&["facts", "repair"]);
    assert_eq!(notes(&home), ["about: Keeps a*"]);
}

#[test]
fn a_summary_that_waits_for_its_day_is_reached() {
    let mock = Mock::start(|_, _| {
        Response::summary(&[
            ("worked_on", 1, "fixed ZAP-462", "Mended the quokka"),
            ("decided", 2, "keep the old cache", "It stays"),
        ])
    });
    let home = mock.home("");
    roll(&home, &[]);
    fs::remove_file(home.day_path(YESTERDAY)).unwrap();
    roll(&home, &[]);
    has(&home.redact(&home.ok(&["forget", "--yes", "Mended the quokka"])), &["summaries/2026-05-03."]);
    assert_eq!(home.files_with("quokka").len(), 0);
    home.put_day(YESTERDAY, NOTES);
    roll(&home, &[]);
    assert_eq!((week(&home, WEEK).contains("It stays"), mock.calls()), (true, 1));
}

#[test]
fn a_models_summary_of_a_line_that_only_history_has_goes_too() {
    let mock = Mock::start(|_, _| Response::summary(&[("decided", 2, "keep the old cache", "Nothing is replaced")]));
    let home = mock.home("");
    roll(&home, &[]);
    home.server()
        .call("scratchpad_write", serde_json::json!({"date": YESTERDAY, "mode": "replace", "content": "- short"}))
        .unwrap();
    let shown = home.ok(&["forget", "--yes", "old cache"]);
    has(&shown, &["history of 2026-05-03: - Decided: keep the old cache", "Nothing is replaced"]);
    assert_eq!(home.files_with("Nothing is replaced").len(), 0);
}

#[test]
fn a_line_of_a_longer_text_is_not_forgotten_where_it_stands_for_itself() {
    let home = Home::new();
    home.put_day(TODAY, "```\nend\n```\n\n```\nkey quokka\nend\n```\n");
    home.ok(&["forget", "--yes", "```\nkey quokka\nend\n```"]);
    home.ok(&["merge"]);
    assert_eq!(home.day(TODAY), "```\nend\n```\n\n");
}

#[test]
fn a_template_that_holds_the_text_is_named_and_left_alone() {
    let home = Home::new();
    home.put("scratchpad/daily-template.md", "- [ ] call 4711\n");
    home.ok(&["add", "- a"]);
    has(&home.cli(&["forget", "--yes", "4711"]).stderr, &["daily-template.md has it too"]);
    assert_eq!(home.files_with("4711"), [std::path::Path::new("scratchpad").join("daily-template.md")]);
}
