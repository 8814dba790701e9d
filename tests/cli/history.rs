//! History, undo and forget.

use serde_json::json;

use crate::harness::{Home, TODAY, has, lacks};

#[test]
fn undo_keeps_what_came_since_and_can_be_undone() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n- b\n");
    let mut server = home.server();
    server.replace("- short").unwrap();
    server.append("- later").unwrap();
    has(&home.ok(&["history"]), &["2026-05-04 10:00:00  replace", "-- a\n-- b\n+- short"]);
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "- a\n- b\n\n- later\n");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "- short\n\n- later\n");
}

#[test]
fn undo_to_a_version_goes_back_through_the_later_ones() {
    let home = Home::new();
    home.put_day(TODAY, "- first\n");
    let mut server = home.server();
    server.replace("- [ ] second").unwrap();
    server.append("- between").unwrap();
    server.edit("[ ]", "[x]").unwrap();
    server.replace("- third").unwrap();
    server.append("- after").unwrap();
    let versions = home.json(&["history", "--json"]);
    let kinds = [0, 1, 2, 3, 4].map(|index| versions[index]["kind"].as_str().unwrap());
    assert_eq!(kinds, ["append", "replace", "edit", "append", "replace"]);
    home.set_time("2026-05-09T10:00:00Z");
    home.ok(&["undo", "--to", versions[4]["version"].as_str().unwrap()]);
    assert_eq!(home.day(TODAY), "- first\n\n- between\n\n- after\n");
}

const LONG: &str =
    "## Plan\n- [ ] ship\n- [ ] call\n- a long plan\n\n## Log\n- a long log\n\n## Blocked\n- on review\n";

fn newest_version(home: &Home) -> String {
    home.json(&["history", "--json"])[0]["version"].as_str().unwrap().into()
}

#[test]
fn undo_leaves_later_lines_under_their_headings() {
    for condensed in ["## Plan\n- short plan\n\n## Log\n- short log", "- all in short"] {
        let home = Home::new();
        home.put_day(TODAY, LONG);
        home.server().replace(condensed).unwrap();
        home.ok(&["add", "--heading", "Log", "--", "- later"]);
        home.ok(&["undo"]);
        let expected = LONG.replace("long log\n", "long log\n- later\n");
        assert_eq!(home.day(TODAY).replace("\n\n", "\n"), expected.replace("\n\n", "\n"));
    }
}

#[test]
fn undo_tells_apart_two_projects_subheadings_of_one_name() {
    let home = Home::new();
    home.put_day(TODAY, "## Project: a\n### Log\n- old a\n## Project: b\n### Log\n- old b\n## General\n");
    let old = "### Log\n- old a\n## Project: b\n### Log\n- old b";
    home.server().write(json!({"mode": "edit", "old": old, "content": "### Log\n- short", "project": "all"})).unwrap();
    home.put_day(TODAY, "## Project: a\n### Log\n- short\n- new a\n## Project: c\n### Log\n- new c\n## General\n");
    home.ok(&["undo"]);
    assert_eq!(
        home.day(TODAY),
        "## Project: a\n### Log\n- old a\n- new a\n## Project: b\n### Log\n- old b\n## Project: c\n### Log\n- new c\n## General\n"
    );
}

#[test]
fn undo_only_reverts_one_change_and_keeps_the_later_ones() {
    for condensed in ["## Plan\n- [ ] ship\n- [ ] call\n\n## Log\n- short", "- [ ] call\n- short\n- [ ] ship"] {
        let home = Home::new();
        home.put_day(TODAY, LONG);
        let mut server = home.server();
        server.replace(condensed).unwrap();
        let replace = newest_version(&home);
        server.edit("[ ] ship", "[x] ship").unwrap();
        server.edit("[ ] call", "[x] call").unwrap();
        let ticked = home.day(TODAY);
        home.set_time("2026-05-09T10:00:00Z");
        home.ok(&["undo", "--only", &replace]);
        assert_eq!(home.day(TODAY), LONG.replace("[ ]", "[x]"));
        let again = home.cli(&["undo", "--only", &replace]);
        has(&again.stderr, &["already"]);
        assert_eq!((again.code, home.day(TODAY)), (Some(1), LONG.replace("[ ]", "[x]")));
        home.ok(&["undo", TODAY]);
        assert_eq!(home.day(TODAY), ticked);
    }
}

#[test]
fn undo_only_refuses_when_a_later_change_touched_the_same_line() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n- b\n");
    let mut server = home.server();
    let versions = [("- a", "- first"), ("- b", "- second"), ("first", "third")].map(|(old, new)| {
        server.edit(old, new).unwrap();
        newest_version(&home)
    });
    let site = home.site(&[]);
    let undo = |body| site.post(&format!("/days/{TODAY}/undo"), &body);
    has(&undo(json!({"only": versions[0]})).text(409), &["- first", "--to"]);
    undo(json!({"only": versions[1], "to": versions[1]})).text(400);
    undo(json!({"only": "none"})).text(404);
    assert_eq!(home.day(TODAY), "- third\n- second\n");
    undo(json!({"only": versions[1]})).text(200);
    assert_eq!(home.day(TODAY), "- third\n- b\n");
}

#[test]
fn nothing_to_undo_is_said_plainly() {
    let home = Home::new();
    has(&home.cli(&["undo"]).stderr, &["no change to undo"]);
    home.server().write(json!({"content": "- a", "mode": "replace", "date": "-1"})).unwrap();
    has(&home.cli(&["undo"]).stderr, &["2026-05-03"]);
    let unknown = home.cli(&["undo", "-1", "--to", "../x"]);
    assert_eq!((unknown.code, home.day("2026-05-03").as_str()), (Some(1), "- a\n"));
}

#[cfg(unix)]
#[test]
fn history_belongs_to_a_folder_however_it_is_reached() {
    let mut home = Home::new();
    home.put_day(TODAY, "- old\n");
    home.server().replace("- new").unwrap();
    std::os::unix::fs::symlink(home.pad(), home.path().join("alias")).unwrap();
    home.set_variable("DAILY_SCRATCHPAD_DIR", "~/alias/");
    has(&home.ok(&["history"]), &["- old"]);
    home.set_variable("DAILY_SCRATCHPAD_DIR", "~/other");
    assert_eq!(home.ok(&["history"]), "");
}

#[test]
fn a_replace_that_cannot_be_kept_in_history_is_not_made() {
    let home = Home::new();
    home.put_day(TODAY, "- old\n");
    home.put(if cfg!(target_os = "macos") { "Library" } else { ".local" }, "a file where the state folder should be");
    home.put("Library", "likewise, on macOS");
    assert!(home.server().replace("- new").is_err());
    assert_eq!(home.day(TODAY), "- old\n");
}

#[test]
fn forget_shows_asks_and_then_leaves_no_trace() {
    let home = Home::new();
    home.put_day("2026-05-01", "- [ ] \"Zoë\"\r\n- keep\r\n- met \"Z\"Zoë\"oë\" today\r\n");
    home.put("scratchpad/2026-05-01 (conflicted copy).md", "- \"Zoë\" again");
    home.put("scratchpad/.2026-05-01.md.scratchpad-tmp", "- \"Zoë\" in a killed write");
    home.put_day(TODAY, "- call \"Zoë\"\n- other\n");
    home.server().replace("- clean").unwrap();
    let before = home.files();
    for answer in ["", "n\n"] {
        let run = home.cli_with_stdin(&["forget", "\"Zoë\""], answer);
        has(
            &run.stdout,
            &["2026-05-01.md:1: - [ ] \"Zoë\"", "2026-05-01.md:3:", "conflicted copy", "1 version of 2026-05-04"],
        );
        assert_eq!((run.code, &home.files()), (Some(1), &before));
    }
    assert_eq!(home.cli_with_stdin(&["forget", "\"Zoë\""], "y\n").code, Some(0));
    assert!(home.files_with("Zoë").is_empty());
    assert_eq!(home.day("2026-05-01"), "- keep\r\n- met  today\r\n");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "- call \n- other\n");
}

#[test]
fn forget_reaches_history_kept_under_other_settings_and_admits_what_it_missed() {
    let home = Home::new();
    home.put_day(TODAY, "- hunter2\n");
    home.server().replace("- clean").unwrap();
    home.set_config("only_under = \"Scratchpad\"");
    std::fs::create_dir(home.day_path("2026-05-01")).unwrap();
    let run = home.cli(&["forget", "--yes", "hunter2"]);
    assert_eq!(run.code, Some(1));
    has(&run.stderr, &["2026-05-01.md"]);
    lacks(&run.stderr, &["Erased"]);
    assert!(home.files_with("hunter2").is_empty());
    assert_eq!(home.cli(&["forget", " "]).code, Some(2));
}

#[test]
fn forget_reaches_the_history_from_before_a_move_but_not_another_pads() {
    let mut home = Home::new();
    for folder in ["other", "scratchpad"] {
        home.set_variable("DAILY_SCRATCHPAD_DIR", &format!("~/{folder}"));
        home.ok(&["add", &format!("hunter2 in {folder}")]);
        home.server().replace("- clean").unwrap();
    }
    std::fs::rename(home.pad(), home.path().join("moved")).unwrap();
    home.set_variable("DAILY_SCRATCHPAD_DIR", "~/moved");
    let run = home.cli(&["forget", "--yes", "hunter2"]);
    assert_eq!(run.code, Some(1));
    has(&home.redact(&run.stderr), &["Erased.", "pad in ~/other may still have that text"]);
    assert_eq!(home.files_with("hunter2"), home.files_with("hunter2 in other"));
    assert_eq!(home.files_with("hunter2").len(), 1);
}

#[test]
fn a_replace_whose_text_ends_in_a_carriage_return_is_undone_whole() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n");
    home.server().replace("- b\r\n- c\r").unwrap();
    assert_eq!(home.day(TODAY), "- b\n- c\n");
    home.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "- a\n");
}
