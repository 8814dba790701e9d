//! Hits in conversations, and the exchange around them.

use serde_json::json;

use crate::harness::{Home, has, lacks};
use crate::search::{hits, texts};

/// Two conversations that ran side by side, and a message as version 0.1.0 wrote it. Each message has four lines.
fn home() -> Home {
    let home = Home::with_config("[memory]\nenabled = true");
    let messages = [
        ("09:00 Person in shop (codex 0000000a, fix/rounding)", "hello"),
        ("09:00 Agent in shop (codex 0000000a, fix/rounding)", "ready"),
        ("09:01 Person in shop (codex 0000000a, fix/rounding)", "why is the total off?"),
        ("09:01 Person in blog (pi 0000000b)", "pick a font"),
        ("09:02 Agent in shop (codex 0000000a, fix/rounding)", "floats; use cents"),
        ("09:03 Person in shop (codex 0000000a, fix/rounding)", "ship it"),
        ("09:04 Person in garden", "plant beans"),
    ];
    let messages = messages.map(|(title, text)| format!("\n## {title}\n<!-- scratch:message 01 -->\n> {text}\n"));
    let episode = format!("# Conversations of 2026-05-01 on laptop\n{}", messages.concat());
    home.put(home.pad().join("memory/episodes/2026-05-01.laptop.md"), episode);
    home
}

#[test]
fn a_hit_names_its_host_and_project() {
    let home = home();
    for (query, host, project) in [("cents", "codex", "shop"), ("font", "pi", "blog"), ("beans", "claude", "garden")] {
        assert_eq!([hits(&home, "host", &[query]), hits(&home, "project", &[query])], [[host], [project]]);
        let shown = home.ok(&["search", query]);
        has(shown.split(']').next().unwrap(), &[host, project]);
    }
}

#[test]
fn a_question_finds_the_answer_in_its_own_conversation_and_headings_are_no_hits() {
    let home = home();
    let found = texts(&home, "what about the total?");
    assert_eq!(found[..2], ["> why is the total off?", "> floats; use cents"]);
    assert!(!found.contains(&json!("> pick a font")));
    assert!(texts(&home, "person agent conversations laptop 0000000a").is_empty());
    assert_eq!(texts(&home, "blog"), ["> pick a font"]);
}

#[test]
fn a_ref_gives_the_exchange_and_the_way_to_those_around_it() {
    let home = home();
    let mut server = home.server();
    let mut get = |reference: &str| server.call("memory_get", json!({"ref": reference})).unwrap();
    let exchange = get(hits(&home, "ref", &["cents"])[0].as_str().unwrap());
    has(&exchange, &["total off", "use cents", "Get 2026-05-01.laptop:7 for the exchange before", "laptop:23 for"]);
    lacks(&exchange, &["font", "hello", "ship it"]);
    has(&get("2026-05-01.laptop:7"), &["hello", "ready"]);
    has(&get("2026-05-01.laptop:23"), &["ship it"]);
    has(&get("2026-05-01.laptop:5-17"), &["hello", "total off", "font"]);
    has(&get("memory/episodes/2026-05-01.laptop.md"), &["hello", "font", "beans"]);
}

#[test]
fn a_hit_in_an_exchange_that_is_longer_than_a_read_is_shown() {
    let home = home();
    let episode = format!("## 09:00 Person\n{}## 09:01 Agent\n> quokka\n", "> a pasted log\n".repeat(5000));
    home.put(home.pad().join("memory/episodes/2026-05-02.laptop.md"), episode);
    let reference = hits(&home, "ref", &["quokka"]).remove(0);
    has(&home.server().call("memory_get", json!({"ref": reference})).unwrap(), &["> quokka"]);
}
