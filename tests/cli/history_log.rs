//! How history is stored, and whose it is.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::harness::{Folder, Home, MCP, STATE, Server, TODAY, has, lacks};

fn new_user() -> Home {
    Home::new()
}

fn log(home: &Home) -> PathBuf {
    let mut paths = home.files().into_iter().map(|(path, _)| path);
    home.path().join(paths.find(|path| path.ends_with(format!("{TODAY}.jsonl"))).unwrap())
}

#[test]
fn history_grows_with_the_changes() {
    let home = new_user();
    let day: String = (0..300).map(|n| format!("- [ ] task number {n:03} of the day\n")).collect();
    home.put_day(TODAY, format!("- top\n{day}"));
    let mut server = home.server();
    for n in 0..300 {
        server.edit(&format!("[ ] task number {n:03}"), &format!("[x] task number {n:03}")).unwrap();
    }
    let size = || home.files().iter().filter(|(path, _)| path.starts_with(STATE)).map(|it| it.1.len()).sum::<usize>();
    let ticked = size();
    assert!(ticked < 130_000, "{ticked} bytes");
    for n in 0..100 {
        home.put_day(TODAY, format!("- typed {n}\n{}", home.day(TODAY)));
        server.append(&format!("- added {n}")).unwrap();
    }
    assert!(size() - ticked < 50_000, "{} bytes", size() - ticked);
    let versions = home.json(&["history", "--json"]);
    home.ok(&["undo", "--to", versions[399]["version"].as_str().unwrap()]);
    has(&home.day(TODAY), &[&day, "- typed 99", "- added 0\n", "- added 99"]);
}

#[test]
fn only_an_undo_that_names_an_append_reverts_it() {
    let home = new_user();
    home.ok(&["add", "- first"]);
    let version = home.json(&["history", "--json"])[0]["version"].as_str().unwrap().to_owned();
    has(&home.cli(&["undo"]).stderr, &["no change to undo", &format!("--only {version}")]);
    home.server().edit("first", "first\n- edited in").unwrap();
    let edit = home.json(&["history", "--json"])[0]["version"].clone();
    let site = home.site(&[]);
    site.post(&format!("/days/{TODAY}/append"), &json!({"content": "- on the page", "undoable": true})).json(200);
    site.post(&format!("/days/{TODAY}/undo"), &json!({"to": edit, "newest": edit})).json(200);
    assert_eq!(home.day(TODAY), "- first\n\n- on the page\n");
    home.ok(&["undo", "--only", &version]);
    assert_eq!(home.day(TODAY).trim(), "- on the page");
}

#[test]
fn an_append_needs_no_state_folder() {
    let home = new_user();
    home.put(STATE, "a file where the folder should be");
    home.put_day(TODAY, "- old\n");
    home.server().append("- new").unwrap();
    assert_eq!(home.day(TODAY), "- old\n\n- new\n");
}

#[test]
fn a_damaged_line_costs_only_its_own_version_and_forget_erases_it() {
    let home = new_user();
    home.put_day(TODAY, "- a long day\n".repeat(100));
    for line in ["- one", "- \"hunter2\"", "- three", "- four"] {
        home.ok(&["add", line]);
    }
    let mut lines: Vec<String> = fs::read_to_string(log(&home)).unwrap().lines().map(Into::into).collect();
    lines[1].replace_range(..5, "\0\0\0\0\0");
    fs::write(log(&home), lines.join("\n") + "\n{\"version\":\"half a li").unwrap();
    let day = home.day(TODAY);
    home.server().replace("- short").unwrap();
    let run = home.cli(&["history"]);
    has(&run.stdout, &["+- one", "+- three", "+- four", "+- short"]);
    has(&run.stderr, &["is damaged: 1 of its changes"]);
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), day);
    home.ok(&["forget", "--yes", "\"hunter2\""]);
    assert!(home.files_with("hunter2").is_empty());
    has(&home.ok(&["history"]), &["+- one", "+- four"]);

    // Here nothing but the damaged line has the text.
    fs::write(log(&home), fs::read_to_string(log(&home)).unwrap() + "{\"added\":\"- \\\"swordfish\\\"\\n").unwrap();
    home.ok(&["forget", "--yes", "\"swordfish\""]);
    assert!(home.files_with("swordfish").is_empty());
}

#[test]
fn undo_in_a_project_reverts_that_projects_change() {
    let home = new_user();
    let (shop, ledger, idle) = (home.repository("shop"), home.repository("ledger"), home.repository("idle"));
    for (folder, name) in [(&shop, "shop"), (&ledger, "ledger")] {
        folder.ok(&["add", &format!("- old {name}")]);
    }
    shop.server().replace("- new shop").unwrap();
    ledger.server().replace("- new ledger").unwrap();
    has(&shop.ok(&["undo"]), &["project shop"]);
    has(&home.day(TODAY), &["- old shop", "- new ledger"]);
    ledger.ok(&["undo"]);
    has(&home.day(TODAY), &["- old shop", "- old ledger"]);
    shop.ok(&["undo"]);
    has(&home.day(TODAY), &["- new shop", "- old ledger"]);
    has(&idle.cli(&["undo"]).stderr, &["no change to undo here", "--only"]);
    home.ok(&["undo"]);
    has(&home.day(TODAY), &["- old shop", "- old ledger"]);
}

#[test]
fn history_follows_a_moved_pad_and_no_stranger_gets_it() {
    let home = new_user();
    home.put_day(TODAY, "- old\n");
    home.server().replace("- new").unwrap();
    fs::rename(home.pad(), home.path().join("moved")).unwrap();
    home.put(format!("stranger/{TODAY}.md"), "- something else\n");
    home.set_config("dir = \"~/stranger\"");
    assert_eq!(home.ok(&["history"]), "");
    home.set_config("dir = \"~/moved\"");
    home.ok(&["add", "- later"]);
    home.ok(&["undo"]);
    fs::rename(home.path().join("moved"), home.pad()).unwrap();
    assert_eq!(home.day(TODAY), "- old\n\n- later\n");
    home.set_config("");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "- new\n\n- later\n");
}

#[test]
fn history_follows_a_new_filename() {
    let home = new_user();
    home.put_day(TODAY, "- old\n");
    home.server().replace("- new").unwrap();
    let renamed = home.pad().join("2026_05_04.md");
    fs::rename(home.day_path(TODAY), &renamed).unwrap();
    home.set_config("filename = \"%Y_%m_%d.md\"");
    home.ok(&["undo"]);
    assert_eq!(fs::read_to_string(renamed).unwrap(), "- old\n");
}

#[test]
fn history_follows_only_under_when_it_is_set_renamed_and_unset() {
    let home = new_user();
    let day = |heading: &str, line: &str| format!("## Diary\n\nsecret\n\n## {heading}\n\n{line}\n");
    home.put_day(TODAY, day("Pad", "- old"));
    home.server().replace(&day("Pad", "- new")).unwrap();
    home.set_config("only_under = \"Pad\"");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), day("Pad", "- old"));

    home.put_day(TODAY, day("Work", "- old"));
    home.set_config("only_under = \"Work\"");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), day("Work", "- new"));
    lacks(&home.ok(&["history"]), &["secret"]);

    home.set_config("only_under = \"Diary\"");
    lacks(&home.ok(&["history"]), &["- old", "- new"]);
    home.set_config("");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), day("Work", "- old"));
}

fn hook(home: &Home, folder: &Folder, source: &str) {
    home.hook(&[], &json!({"hook_event_name": "SessionStart", "source": source, "cwd": folder.path}));
}

#[test]
fn a_resumed_conversation_is_shown_its_part_before_it_replaces() {
    for hook_comes_first in [true, false] {
        let home = new_user();
        let (shop, ledger) = (home.repository("shop"), home.repository("ledger"));
        shop.server().append("- by A").unwrap();
        shop.server().append("- [ ] by B").unwrap();
        ledger.ok(&["add", "- elsewhere"]);
        let running = (!hook_comes_first).then(|| shop.server());
        hook(&home, &shop, "resume");
        let mut resumed = running.unwrap_or_else(|| shop.server());
        resumed.append("- back again").unwrap();
        has(&resumed.replace("- short").unwrap_err(), &["resumed", "- [ ] by B"]);
        resumed.replace("- short\n- [ ] by B").unwrap();
        resumed.replace("- [ ] by B").unwrap();
        ledger.server().replace("- not held up").unwrap();

        hook(&home, &shop, "startup");
        shop.server().replace("- a fresh conversation").unwrap();
    }
}

#[test]
fn a_resume_counts_for_a_server_that_codex_starts_late() {
    let home = new_user();
    let shop = home.repository("shop");
    shop.ok(&["add", "- [ ] by B"]);
    hook(&home, &shop, "resume");
    hook(&home, &shop, "startup");
    let mut late = Server::start(home.command(MCP).args(["--host", "codex"]).current_dir(&shop.path));
    has(&late.replace("- short").unwrap_err(), &["- [ ] by B"]);
}
