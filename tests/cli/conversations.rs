//! Importing every host's conversations, each to its own pad.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Home, TODAY, has, lacks};
use crate::transcripts::{HOSTS, Talk, UNSAID, repository, worktree};

const ON: &str = "[memory]\ntranscripts = true\n";
const EVERY_HOST: &str = "[memory]\ntranscripts = true\ntranscript_hosts = ['claude', 'codex', 'gemini', 'omp', 'pi', 'opencode', 'copilot']\n";
const APART: &str =
    "[projects.acme]\npaths = ['~/acme']\ndir = '~/acme-pad'\n[projects.diary]\npaths = ['~/diary']\noff = true\n";

/// All the episodes of the pad in this folder.
fn episodes(home: &Home, pad: &str) -> String {
    let files = home.files().into_iter().filter(|(path, _)| path.starts_with(Path::new(pad).join("memory/episodes")));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

fn imported(home: &Home) -> String {
    home.ok(&["rollup"]);
    episodes(home, "scratchpad")
}

fn append(path: &Path, text: &str) {
    fs::File::options().append(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
}

#[test]
fn each_host_gives_what_was_said_with_its_project_and_branch_and_nothing_else() {
    for host in HOSTS {
        let home = Home::with_config(EVERY_HOST);
        let tree = worktree(&home, &repository(&home, "shop"), "rounding");
        let talk =
            Talk::new(&home, host, "one", &tree).on_branch("rounding").start().say(&["why a cent?", "It rounds."]);
        append(
            &talk.path(),
            &format!("{{\"type\":\"new\",\"message\":7}}\n\u{0}\n{{\"type\":\"user\",\"text\":\"{UNSAID}"),
        );

        let text = imported(&home);
        let person = format!("## 09:00 Person in shop ({host} ");
        has(&text, &[&person, ", rounding)\n", "\n> why a cent?\n", "## 09:01 Agent in shop", "\n> It rounds.\n"]);
        lacks(&text, &[UNSAID]);
        assert_eq!(text.matches("## ").count(), 2, "{text}");
    }
}

#[test]
fn an_upgrade_imports_no_new_host_and_the_doctor_offers_them() {
    let home = Home::with_config(ON);
    for host in HOSTS {
        Talk::new(&home, host, host, home.path()).say(&[&format!("said in {host}")]);
    }
    let text = imported(&home);
    assert_eq!((text.matches("said in").count(), text.contains("said in claude")), (1, true));
    has(
        &home.cli(&["doctor"]).stdout,
        &["Codex, Gemini CLI, omp, pi, OpenCode, Copilot CLI are not imported", "memory.transcript_hosts"],
    );
    has(
        &home.cli(&["setup", "--dry-run"]).stderr,
        &["Codex, Gemini CLI, omp, pi, OpenCode, Copilot CLI are not imported"],
    );
}

#[test]
fn subagents_are_left_out_and_forks_are_not() {
    let home = Home::with_config(EVERY_HOST);
    for (host, id, mark) in [
        ("codex", "a", json!({"parent_thread_id": "x"})),
        ("gemini", "b", json!({"kind": "subagent"})),
        ("copilot", "d", json!({"detachedFromSpawningParentSessionId": "x"})),
        ("omp", "c", json!({"parentSession": "/sessions/parent.jsonl"})),
    ] {
        Talk::new(&home, host, id, home.path()).say(&[UNSAID]).save(&mark);
    }
    for host in ["omp", "pi"] {
        Talk::new(&home, host, host, home.path()).say(&["in a fork"]).save(&json!({"parentSession": "c"}));
    }
    let text = imported(&home);
    assert_eq!((text.contains(UNSAID), text.matches("in a fork").count()), (false, 2));
}

#[test]
fn a_message_typed_while_claude_code_works_is_imported_as_is_one_cut_inside_an_emoji() {
    let home = Home::with_config(ON);
    let talk = Talk::new(&home, "claude", "one", home.path()).say(&["begin"]);
    for (id, mode, prompt) in [
        ("2", "prompt", json!("also the numbat")),
        ("3", "prompt", json!([{"type": "text", "text": "and the bilby HALF"}])),
        ("4", "task-notification", json!(UNSAID)),
    ] {
        let attachment = json!({"type": "queued_command", "commandMode": mode, "prompt": prompt});
        let record = json!({"type": "attachment", "uuid": id, "timestamp": format!("{TODAY}T09:05:00Z"), "attachment": attachment});
        append(&talk.path(), &format!("{record}\n").replace("HALF", "\\ud83d"));
    }
    let text = imported(&home);
    has(&text, &["## 09:05 Person", "> also the numbat", "> and the bilby"]);
    lacks(&text, &[UNSAID]);
}

#[test]
fn a_search_finds_what_was_just_said() {
    let home = Home::with_config(&format!("{ON}enabled = true\n"));
    let talk = Talk::new(&home, "claude", "one", home.path()).say(&["where is the quokka?", "In the shed."]);
    has(&home.ok(&["search", "quokka"]), &["where is the quokka?"]);
    talk.say(&["and the numbat?"]);
    has(&home.server().call("memory_search", json!({"query": "numbat"})).unwrap(), &["and the numbat?"]);

    let before = home.files();
    home.ok(&["search", "quokka"]);
    let outside_cache = |files: Vec<(std::path::PathBuf, _)>| {
        Vec::from_iter(files.into_iter().filter(|(path, _)| !crate::harness::is_cached(path)))
    };
    assert_eq!(outside_cache(home.files()), outside_cache(before));
}

#[test]
fn each_conversation_goes_to_its_own_pad_or_to_none() {
    let home = Home::with_config(&format!("{EVERY_HOST}{APART}"));
    let [shop, acme, diary] = ["shop", "acme", "diary"].map(|name| repository(&home, name));
    home.put("acme-pad/2026-05-01.md", "- begun\n");
    let (gone, gone_unseen) = (worktree(&home, &acme, "fix"), worktree(&home, &acme, "old"));
    for host in HOSTS {
        let talk = |id: &str, folder: &Path| Talk::new(&home, host, &format!("{host}-{id}"), folder);
        talk("1", &shop).start().say(&["shared quokka"]);
        talk("2", &acme).say(&["private numbat"]);
        talk("3", &gone).start().say(&["private bilby"]);
        talk("4", &gone_unseen).say(&["unknown dingo"]);
        talk("5", &diary).say(&["off dingo"]);
        let off = talk("6", &shop).say(&["off dingo"]);
        off.hook("startup", &[("DAILY_SCRATCHPAD_OFF", "1")]);
        off.hook("resume", &[]);
        talk("7", &shop).start().say(&["off dingo"]).hook("resume", &[("DAILY_SCRATCHPAD_OFF", "1")]);
        talk("9", &diary).say(&["off dingo"]);
        talk("9", &shop).hook("resume", &[]);
        talk("10", &acme).start().say(&["both pads' dingo"]);
        talk("10", &shop).hook("resume", &[]);
        talk("8", &shop).say(&["other pad's dingo"]).hook("startup", &[("DAILY_SCRATCHPAD_DIR", "~/other")]);
    }
    fs::remove_dir_all(home.path().join("trees")).unwrap();

    has(&home.ok(&["rollup", "--all"]), &["7 conversations skipped"]);
    let (shared, own) = (episodes(&home, "scratchpad"), episodes(&home, "acme-pad"));
    assert_eq!((shared.matches("shared quokka").count(), shared.matches("## ").count()), (7, 7), "{shared}");
    assert_eq!(["numbat", "bilby", "## "].map(|word| own.matches(word).count()), [7, 7, 14], "{own}");
}

#[test]
fn what_ran_apart_stays_apart_when_the_project_is_shared_again_and_the_reverse() {
    let home = Home::with_config(&format!("{ON}{APART}"));
    let [shop, acme, diary] = ["shop", "acme", "diary"].map(|name| repository(&home, name));
    Talk::new(&home, "claude", "1", &acme).start().say(&["private"]);
    Talk::new(&home, "claude", "2", &diary).start().say(&["off"]);
    Talk::new(&home, "claude", "3", &worktree(&home, &shop, "fix")).start().say(&["turned off later"]);
    Talk::new(&home, "claude", "4", home.path()).start().say(&["follows the moved pad"]);
    fs::remove_dir_all(home.path().join("trees")).unwrap();
    home.set_config(format!("dir = '~/moved'\n{ON}[projects.shop]\npaths = ['~/shop']\noff = true\n"));
    home.ok(&["rollup"]);
    let text = episodes(&home, "moved");
    assert_eq!((text.matches("## ").count(), text.contains("follows the moved pad")), (1, true), "{text}");
}

#[test]
fn the_doctor_names_a_format_that_has_changed() {
    for host in HOSTS {
        let home = Home::with_config("[context]\nhandover = true\n");
        let verdicts = || {
            let findings: Vec<Value> = serde_json::from_str(&home.cli(&["doctor", "--json"]).stdout).unwrap();
            Vec::from_iter(
                findings.into_iter().filter(|it| it["check"] == "conversations").map(|it| it["status"].clone()),
            )
        };
        let talk = Talk::new(&home, host, "one", home.path()).say(&[]);
        assert_eq!(verdicts(), [""; 0], "{host}");
        let talk = talk.say(&["hello", "Hello."]);
        assert_eq!(verdicts(), ["ok"], "{host}");
        home.put(talk.path(), fs::read_to_string(talk.path()).unwrap().replace("\"content\"", "\"body\""));
        assert_eq!(verdicts(), ["fault"], "{host}");
        home.put(talk.path(), "{\"who\":\"me\",\"words\":\"hello\"}\n");
        assert_eq!(verdicts(), ["fault"], "{host}");
        has(&home.cli(&["doctor"]).stdout, &["transcripts has changed", talk.path().to_str().unwrap()]);
    }
}

#[test]
fn codex_is_also_read_where_it_stores_plain_events() {
    let home = Home::with_config(EVERY_HOST);
    let talk = Talk::new(&home, "codex", "one", home.path()).say(&[]);
    for (kind, message) in [("user_message", "why a cent?"), ("agent_message", "It rounds."), ("error_message", UNSAID)]
    {
        let payload = json!({"type": kind, "message": message});
        let record = json!({"timestamp": format!("{TODAY}T09:05:00Z"), "type": "event_msg", "payload": payload});
        append(&talk.path(), &format!("{record}\n"));
    }
    let text = imported(&home);
    has(&text, &["09:05 Person", "> why a cent?", "09:05 Agent", "> It rounds."]);
    lacks(&text, &[UNSAID]);
}
