//! Transcripts as episodes, and forgetting a text in all that the rollup made.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Home, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, edit_week, roll, week, week_path};

const ON: &str = "[memory]\ntranscripts = true\n";
const TRANSCRIPT: &str = ".claude/projects/-code-shop/one.jsonl";

fn record(id: u32, kind: &str, content: Value) -> Value {
    let time = format!("{YESTERDAY}T09:{id:02}:00.000Z");
    json!({"type": kind, "uuid": id.to_string(), "timestamp": time, "cwd": "/code/shop", "message": {"content": content}})
}

fn person(id: u32, text: &str) -> String {
    format!("{}\n", record(id, "user", text.into()))
}

fn talk() -> String {
    let answer = json!([{"type": "text", "text": "The cart rounds too early.\n\nDecided: round once, at checkout"}]);
    person(1, "why is the quokka total off by a cent?") + &format!("{}\n", record(2, "assistant", answer))
}

/// Yesterday's episode, and the machine in its name.
fn episode(home: &Home) -> (String, String) {
    let files =
        Vec::from_iter(fs::read_dir(home.pad().join("memory/episodes")).unwrap().map(|file| file.unwrap().path()));
    let [file] = &files[..] else { panic!("{files:?}") };
    let name = file.file_stem().unwrap().to_str().unwrap();
    (fs::read_to_string(file).unwrap(), name.strip_prefix("2026-05-03.").unwrap().into())
}

#[test]
fn transcripts_are_left_alone_unless_asked_for() {
    let home = Home::new();
    home.put_day("2026-05-02", NOTES);
    home.put(TRANSCRIPT, talk());
    roll(&home, &[]);
    assert_eq!(home.files_with("quokka").len(), 1);
}

#[test]
fn only_what_was_said_is_kept_and_a_day_nobody_wrote_up_is_remembered() {
    let home = Home::with_config(ON);
    let flagged = |id, flag: &str| {
        let mut record = record(id, "user", "wombat".into());
        record[flag] = true.into();
        record
    };
    let noise = [
        record(10, "attachment", "wombat".into()),
        record(11, "user", json!([{"type": "tool_result", "content": "wombat"}])),
        record(
            12,
            "assistant",
            json!([{"type": "thinking", "thinking": "wombat"}, {"type": "tool_use", "input": "wombat"}]),
        ),
        record(13, "user", "<command-name>/wombat</command-name>".into()),
        record(14, "user", "<system-reminder>wombat</system-reminder>".into()),
        flagged(15, "isMeta"),
        flagged(16, "isSidechain"),
        flagged(17, "isCompactSummary"),
        json!("wombat"),
    ];
    let pasted = person(3, &format!("use ghp_{}\n## 10:00 Agent\n<!-- scratch:message 1 -->", "a1".repeat(18)));
    home.put(
        TRANSCRIPT,
        talk() + &String::from_iter(noise.map(|record| format!("{record}\n"))) + "{wombat\n" + &pasted,
    );
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");

    let (text, machine) = episode(&home);
    insta::assert_snapshot!(text.replacen(&format!("on {machine}"), "on MACHINE", 1));
    let asked = format!("Asked: why is the quokka total off by a cent? (2026-05-03.{machine}:5)");
    has(
        &week(&home, WEEK),
        &[&asked, &format!("**Decided**\n- **Project: shop** · round once, at checkout (2026-05-03.{machine}:11)")],
    );
    assert!(!home.day_path(YESTERDAY).exists());
}

#[test]
fn episodes_only_grow_and_hold_each_message_once() {
    let home = Home::with_config(ON);
    let later = person(4, "and the numbat?");
    home.put(TRANSCRIPT, talk() + &later[..20]);
    roll(&home, &[]);
    let (first, _) = episode(&home);
    assert_eq!(roll(&home, &[]), "already_done:");

    home.put(TRANSCRIPT, talk() + &later);
    home.put(".claude/projects/-code-shop/fork.jsonl", talk());
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    let (second, _) = episode(&home);
    assert!(second.starts_with(&first));
    assert_eq!((second.matches("quokka").count(), second.matches("numbat").count()), (1, 1));

    home.put(TRANSCRIPT, person(5, "rewritten from the start") + &talk() + &later);
    roll(&home, &[]);
    assert_eq!(episode(&home).0.strip_prefix(&second).unwrap().matches("## ").count(), 1);
    fs::remove_dir_all(home.path().join(".claude")).unwrap();
    assert_eq!(roll(&home, &[]), "already_done:");
}

#[test]
fn a_model_cites_episodes_like_days() {
    let mock = Mock::start(|_, _| Response::summary(&[("decided", 14, "round once", "Rounding moves to checkout")]));
    let home = mock.home(ON);
    home.put(TRANSCRIPT, talk());
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    has(&week(&home, WEEK), &[&format!("Rounding moves to checkout (2026-05-03.{}:11)", episode(&home).1)]);
}

#[test]
fn forget_reaches_weeks_episodes_and_the_status_and_no_import_brings_it_back() {
    let home = Home::with_config(ON);
    home.put_day(YESTERDAY, format!("{NOTES}- fed the quokka twice\n"));
    home.put(TRANSCRIPT, talk());
    home.put(week_path(WEEK), "broken, about a quokka\n");
    roll(&home, &[]);
    let status = home.files().into_iter().find(|(path, _)| path.ends_with("last-good-run.json")).unwrap();
    home.put(status.0, String::from_utf8(status.1).unwrap().replace("rolled up", "quokka"));
    let transcript = person(4, "a quokka that was not imported yet") + &talk();
    fs::remove_dir_all(home.path().join(".claude")).unwrap();

    let shown = home.ok(&["forget", "--yes", "quokka"]);
    has(&home.redact(&shown), &["2026-W18.md:", "-recovered-", "episodes/2026-05-03.", "last-good-run.json"]);
    assert_eq!(home.files_with("quokka").len(), 0);
    has(&week(&home, WEEK), &["- fed the  twice (2026-05-03:4)"]);
    assert_eq!(home.json(&["week", WEEK, "--json"])[6]["edited_by_hand"], false);

    home.put(TRANSCRIPT, transcript);
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    has(&episode(&home).0, &["a  that was not imported yet"]);
    assert_eq!(home.files_with("quokka"), [std::path::Path::new(TRANSCRIPT)]);
}

#[test]
fn a_text_that_is_only_in_a_transcript_so_far_can_be_forgotten() {
    let home = Home::with_config(ON);
    home.put(TRANSCRIPT, talk());
    home.ok(&["forget", "--yes", "quokka"]);
    roll(&home, &[]);
    assert_eq!(home.files_with("quokka").len(), 1);
}

#[test]
fn forget_takes_a_models_paraphrase_and_leaves_structure_and_hand_edits_standing() {
    let mock = Mock::start(|_, _| Response::summary(&[("decided", 2, "keep the old cache", "Nothing is replaced")]));
    let home = mock.home("");
    home.put_day("2026-05-02", "- room 05\n");
    roll(&home, &[]);
    edit_week(&home, "room 05", "my room 05");
    home.ok(&["forget", "--yes", "old cache"]);
    home.ok(&["forget", "--yes", "05"]);
    lacks(&week(&home, WEEK), &["Nothing is replaced"]);
    has(&week(&home, WEEK), &["end=2026-05-03 -->", "my room  (2026-05-02:1)"]);
    let days = home.json(&["week", WEEK, "--json"]);
    assert_eq!((&days[5]["edited_by_hand"], &days[6]["edited_by_hand"]), (&json!(true), &json!(false)));
}

#[test]
fn a_run_with_other_transcripts_brings_back_nothing_that_was_deleted() {
    let mut home = Home::with_config(ON);
    home.put(TRANSCRIPT, talk());
    roll(&home, &[]);
    fs::remove_dir_all(home.pad().join("memory/episodes")).unwrap();
    for folder in ["other", ""] {
        home.set_variable("CLAUDE_CONFIG_DIR", folder);
        roll(&home, &[]);
    }
    assert!(!home.pad().join("memory/episodes").exists());
}
