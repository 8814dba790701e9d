//! A project's notes follow it: to a pad of its own, on every machine, and to a new name.

use std::fs;
use std::path::Path;
use std::thread;

use serde_json::json;

use crate::harness::{CACHE, Clones, Folder, Home, STATE, TODAY, has, lacks};
use crate::rollup_mock::{Mock, Response, WEEK, YESTERDAY, edit_week, roll, week};
use crate::transcripts::Talk;

const CONFIG: &str = "[memory]\nenabled = true\ntranscripts = true\n";
const OWN: &str = "scratchpad-acme";
const COPY: &str = ".sync-conflict-20260504-090000-ABCDEFG.md";

/// Every line of acme says "merger".
const DAY: &str = "## Project: acme\n- drafted the merger terms\n- [ ] call about the merger\n\
                   ## Project: shop\n- fixed the cart rounding\n- [ ] ship the cart\n## General\n- met the auditors at noon\n";

fn own(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path().join(OWN).join(name)).unwrap()
}

fn own_day(home: &Home, date: &str) -> String {
    own(home, &format!("{date}.md"))
}

/// Asserts that no file of the shared pad, or of what this machine keeps about it, has any of the words.
#[track_caller]
fn shared_pad_lacks(home: &Home, words: &[&str]) {
    let owners =
        home.files().into_iter().filter(|(path, bytes)| path.ends_with("folder") && bytes.ends_with(b"scratchpad"));
    let keys: Vec<_> = owners.map(|(path, _)| path.parent().unwrap().file_name().unwrap().to_owned()).collect();
    let is_kept_about_it = |path: &Path| {
        (path.starts_with(STATE) || path.starts_with(CACHE))
            && keys.iter().any(|key| path.iter().any(|part| part == key))
    };
    for (path, bytes) in home.files() {
        if (path.starts_with("scratchpad") && !path.starts_with("scratchpad/.git")) || is_kept_about_it(&path) {
            lacks(&format!("{}\n{}", path.display(), String::from_utf8_lossy(&bytes)).to_lowercase(), words);
        }
    }
}

/// The same repository on every machine.
fn client(home: &Home) -> Folder<'_> {
    let acme = home.repository("acme");
    acme.git(&["config", "remote.origin.url", "https://example.com/client/acme.git"]);
    acme
}

fn make_private(home: &Home) -> (Folder<'_>, String) {
    let acme = client(home);
    let said = acme.ok(&["project", "private"]);
    (acme, said)
}

/// Copies the marks, as a sync tool does that has not come to the days yet.
fn sync_marks(from: &Home, to: &Home) {
    let marks = from.files().into_iter().filter(|(path, _)| path.starts_with("scratchpad/.scratchpad/apart"));
    marks.for_each(|(path, bytes)| to.put(path, bytes));
}

#[test]
fn lines_history_conversations_and_notes_move_and_nothing_stays() {
    let home = Home::with_config(CONFIG);
    let (acme, shop) = (client(&home), home.repository("shop"));
    home.put_day(YESTERDAY, DAY);
    acme.ok(&["add", "- a first merger draft"]);
    shop.ok(&["add", "- a long note on the cart"]);
    acme.ok(&["add", "--date", "+3", "- [ ] sign the merger"]);
    let mut agent = acme.server();
    agent.edit("a first merger draft", "the final merger text").unwrap();
    shop.server().edit("a long note on the cart", "cart done").unwrap();
    agent
        .call("memory_save", json!({"text": "The merger is in June", "section": "knowledge/projects", "topic": "Acme"}))
        .unwrap();
    home.ok(&["facts", "add", "knowledge/projects", "--topic", "shop", "Sells hats"]);
    Talk::new(&home, "claude", "acme-1", &acme.path).start().say(&["how is the merger?", "The merger is fine."]);
    Talk::new(&home, "claude", "2", &shop.path).at_hour(10).start().say(&["why is the total off?", "It rounds early."]);
    roll(&home, &[]);
    has(&shop.ok(&["search", "merger", "--source", "history,days,weeks"]), &["merger"]);

    let (_, said) = make_private(&home);
    has(&said, &["Moved its lines of 3 days with their history, 1 conversation and 1 note to", "summary of 1 day"]);
    lacks(&said, &["git", "still has"]);
    shared_pad_lacks(&home, &["merger", "acme"]);

    has(&acme.block(), &["the final merger text", "call about the merger", "sign the merger", "The merger is in June"]);
    has(&acme.ok(&["search", "merger", "--source", "episodes"]), &["how is the merger?"]);
    has(&acme.ok(&["facts"]), &["The merger is in June"]);
    lacks(&(acme.block() + &acme.ok(&["history"]) + &shop.block()), &["vanished", "overwrite"]);
    acme.ok(&["undo"]);
    assert_eq!(own_day(&home, TODAY), "## Project: acme\n\n- a first merger draft\n\n## General\n");

    has(&shop.ok(&["search", "total"]), &["why is the total off?"]);
    has(&week(&home, WEEK), &["fixed the cart rounding (2026-05-03:2)", "met the auditors at noon (2026-05-03:5)"]);
    shop.ok(&["undo"]);
    has(&home.day(TODAY), &["a long note on the cart"]);
    for version in home.json(&["history", "--json"]).as_array().unwrap() {
        home.cli(&["undo", "--to", version["version"].as_str().unwrap()]);
    }
    assert_eq!(home.cli(&["rollup", "--all"]).code, Some(0));
    shared_pad_lacks(&home, &["merger", "acme"]);
    assert_eq!(own(&home, "memory/weeks/2026-W18.md").matches("drafted the merger").count(), 1);
    assert_eq!(
        acme.json(&["search", "how is the merger", "--source", "episodes", "--json"])
            .to_string()
            .matches("how is")
            .count(),
        1
    );
    has(&acme.ok(&["project", "private"]), &["has nothing of this project"]);
}

#[test]
fn every_spelling_moves_and_so_do_copies_and_side_files() {
    let home = Home::with_config(CONFIG);
    home.put_day(
        "2026-05-01",
        "# Friday\r\n### 📁 **Project:** ACME\r\n- merger one\r\n#### Log\r\n- merger two\r\n### Mine\r\n- lunch\r\n",
    );
    home.put_day(
        "2026-05-02",
        "## Project: shop\n- cart\n- ## Project: acme\n\t- merger three\n\t\t- merger four\n- dentist\n",
    );
    home.put_day(YESTERDAY, DAY);
    home.put(
        format!("scratchpad/{YESTERDAY}{COPY}"),
        DAY.replace("terms\n", "terms\n- merger five\n") + "- only here\n",
    );
    home.put("scratchpad/2026-05-03-acme.md", "## Project: acme\n- merger six\n");
    home.put_day(TODAY, "## Project: acme\n<<<<<<< a\n- merger seven\n## General\n- x\n=======\n- merger eight\n## General\n- y\n>>>>>>> b\n");
    let (acme, _) = make_private(&home);
    shared_pad_lacks(&home, &["merger", "acme"]);

    assert_eq!(home.day("2026-05-01"), "# Friday\r\n### Mine\r\n- lunch\r\n");
    has(&home.ok(&["show", "2026-05-02", "--project", "none"]), &["dentist"]);
    has(&own_day(&home, "2026-05-02"), &["- ## Project: acme\n\t- merger three\n\t\t- merger four\n"]);
    assert_eq!(own_day(&home, YESTERDAY).matches("drafted").count(), 1);
    assert_eq!(own(&home, "2026-05-03-acme.md"), "## Project: acme\n- merger six\n\n## General\n");
    has(
        &acme.ok(&["search", "merger", "--limit", "20"]),
        &["one", "two", "three", "four", "five", "six", "seven", "eight"],
    );
    home.ok(&["merge"]);
    has(&(home.day(TODAY) + &home.day(YESTERDAY)), &["- x\n- y\n", "- only here"]);
}

#[test]
fn under_only_under_the_diary_stays_and_earlier_history_goes_along() {
    let home = Home::new();
    let acme = client(&home);
    acme.ok(&["add", "- merger of old"]);
    acme.server().replace("").unwrap();
    home.set_config("only_under = 'Scratchpad'\n");
    home.put_day(TODAY, "## Diary\n- slept well\n\n## Scratchpad\n\n## Evening\n- read\n");
    acme.ok(&["add", "- merger talks"]);
    home.ok(&["add", "- lunch"]);
    make_private(&home);
    shared_pad_lacks(&home, &["merger", "acme"]);
    has(&home.day(TODAY), &["slept well", "- lunch", "## Evening\n- read\n"]);
    has(&acme.block(), &["merger talks"]);
    lacks(&own_day(&home, TODAY), &["slept", "lunch"]);
    assert!(!home.files_with("merger of old").is_empty());
}

#[test]
fn a_project_that_was_private_before_gets_what_it_left_behind() {
    let home = Home::with_config("[projects.acme]\npaths = ['~/acme']\ndir = '~/scratchpad-acme'\n");
    let acme = client(&home);
    home.put_day(TODAY, DAY);
    acme.ok(&["add", "- [x] call about the merger\n- a later merger note"]);
    make_private(&home);
    let day = own_day(&home, TODAY);
    has(&day, &["drafted the merger terms", "- [x] call about the merger", "a later merger note"]);
    assert_eq!((day.matches("call about").count(), day.matches("Project:").count()), (1, 1));
    shared_pad_lacks(&home, &["merger"]);
}

#[test]
fn a_models_summary_and_notes_lose_only_what_rests_on_the_project() {
    let mock = Mock::start(|_, _| {
        let said = |line, quote, text| json!({"lines": [line], "part": "worked_on", "quote": quote, "text": text});
        let note = |line, quote, text| json!({"action": "add", "lines": [line], "quote": quote, "section": "working-on", "text": text});
        let summary = [
            said(2, "the merger terms", "A takeover was drafted."),
            said(5, "the cart rounding", "Totals are right now."),
        ];
        let notes = [note(2, "the merger terms", "A takeover"), note(5, "the cart rounding", "The cart")];
        Response::text(&json!({"summary": summary, "notes": notes}).to_string())
    });
    let home = mock.home("[memory]\nenabled = true\n");
    home.put_day(YESTERDAY, DAY.replace("drafted", "first drafted"));
    roll(&home, &[]);
    home.put_day(YESTERDAY, DAY);
    roll(&home, &[]);
    home.ok(&["add", "- a line"]);
    let calls = mock.calls();

    let (acme, _) = make_private(&home);
    shared_pad_lacks(&home, &["merger", "acme", "takeover"]);
    has(&week(&home, WEEK), &["Totals are right now. (2026-05-03:2)", "ship the cart (2026-05-03:3)"]);
    has(&home.ok(&["facts"]), &["The cart"]);
    has(&acme.ok(&["facts"]), &["A takeover"]);
    lacks(&acme.ok(&["facts"]), &["The cart"]);
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("already_done:", calls));
}

#[test]
fn what_a_person_wrote_in_memory_moves_and_a_shared_lesson_stays() {
    let home = Home::with_config(CONFIG);
    let lessons = "- [PATTERN] Bisect first\n- [PATTERN] Price the merger early\n";
    home.put_day("2026-05-01", format!("## Project: acme\n{lessons}"));
    home.put_day(
        "2026-05-02",
        "## Project: shop\n- [PATTERN] Bisect first\n## Project: acme\n- [PATTERN] Price the merger early\n",
    );
    home.put_day(YESTERDAY, DAY);
    home.put(
        "scratchpad/memory/knowledge/clients.md",
        "# Clients\n\n## Acme\n- pays for the merger\n\n## Zeta\n- pays late\n",
    );
    home.put("scratchpad/memory/knowledge/acme.md", "All on the merger.\n");
    roll(&home, &[]);
    edit_week(&home, "**Project: acme** · drafted the merger terms", "my own words on the merger");
    edit_week(&home, "fixed the cart rounding", "my own words on the cart");
    home.ok(&["add", "- lunch"]);

    let (acme, _) = make_private(&home);
    shared_pad_lacks(&home, &["merger", "acme"]);
    has(&week(&home, WEEK), &["my own words on the cart (2026-05-03:2)"]);
    has(&own(&home, "memory/weeks/2026-W18.md"), &["my own words on the merger"]);
    has(
        &(own(&home, "memory/knowledge/clients.md") + &own(&home, "memory/knowledge/acme.md")),
        &["pays for", "All on"],
    );
    has(&acme.ok(&["facts"]), &["Price the merger early"]);
    has(&home.ok(&["facts"]), &["Bisect first"]);
    has(&home.ok(&["search", "pays"]), &["pays late"]);
}

#[test]
fn it_says_where_the_name_still_stands() {
    let home = Home::with_config(CONFIG);
    home.put_day(TODAY, format!("{DAY}- invoice Acme on Friday\n- the acmeist poets\n"));
    has(&make_private(&home).1, &["its name in 1 line outside its sections: 2026-05-04:6."]);
}

#[test]
fn a_day_that_cannot_be_read_stops_no_other_and_a_second_run_finishes() {
    let home = Home::with_config(CONFIG);
    home.put_day(YESTERDAY, DAY);
    home.put_day(TODAY, DAY.to_owned() + &"x".repeat(17 << 20));
    let run = client(&home).cli(&["project", "private"]);
    assert_eq!(run.code, Some(1));
    has(&run.stderr, &["Nothing is lost", "2026-05-04.md is over the limit"]);
    lacks(&home.day(YESTERDAY), &["merger"]);
    home.put_day(TODAY, DAY);
    make_private(&home);
    shared_pad_lacks(&home, &["merger"]);
    assert_eq!(own_day(&home, TODAY), own_day(&home, YESTERDAY));
}

#[test]
fn agents_write_throughout_and_every_line_is_there_once() {
    let home = Home::new();
    let (acme, shop) = (client(&home), home.repository("shop"));
    for day in 1..=20 {
        home.put_day(&format!("2026-04-{day:02}"), DAY);
    }
    acme.ok(&["add", "- merger start"]);
    thread::scope(|scope| {
        for (mut agent, word) in [(acme.server(), "merger"), (shop.server(), "cart")] {
            scope.spawn(move || (0..40).for_each(|number| drop(agent.append(&format!("- {word} {number}.")).unwrap())));
        }
        make_private(&home);
    });
    shared_pad_lacks(&home, &["merger"]);
    for (day, word) in [(own_day(&home, TODAY), "merger"), (home.day(TODAY), "cart")] {
        (0..40).for_each(|number| assert_eq!(day.matches(&format!("- {word} {number}.")).count(), 1, "{day}"));
    }
}

#[test]
fn another_machine_moves_its_copies_at_the_merge_of_a_git_sync() {
    let clones = Clones::new();
    let (desk, laptop) = (&clones.desk, &clones.laptop);
    [desk, laptop].iter().for_each(|home| home.set_config(CONFIG));
    desk.put_day(TODAY, DAY);
    clones.sync();
    laptop.ok(&["add", "--project", "acme", "- the laptop's merger note"]);
    has(&make_private(desk).1, &["stays in git's history"]);
    clones.sync();

    [desk, laptop].iter().for_each(|home| shared_pad_lacks(home, &["merger", "acme"]));
    has(&own_day(laptop, TODAY), &["drafted the merger terms", "the laptop's merger note"]);
    assert_eq!(laptop.day(TODAY), desk.day(TODAY));
    has(&laptop.day(TODAY), &["fixed the cart rounding"]);
    has(&make_private(laptop).0.block(), &["the laptop's merger note"]);
}

#[test]
fn a_machine_whose_day_was_synced_away_has_its_lines_from_history() {
    let (desk, laptop) = (Home::with_config(CONFIG), Home::with_config(CONFIG));
    let acme = client(&laptop);
    acme.ok(&["add", "- the laptop's merger note"]);
    Talk::new(&laptop, "claude", "1", &acme.path).start().say(&["how is the merger?"]);
    desk.put_day(TODAY, laptop.day(TODAY));
    make_private(&desk);
    sync_marks(&desk, &laptop);
    laptop.put_day(TODAY, desk.day(TODAY));

    let run = laptop.cli(&["rollup"]);
    has(&(run.stdout + &run.stderr), &["The project acme is private.", OWN, "`scratchpad project private`"]);
    has(&own_day(&laptop, TODAY), &["the laptop's merger note"]);
    shared_pad_lacks(&laptop, &["merger", "acme"]);
    has(&laptop.cli(&["merge"]).stderr, &["Nothing to merge."]);
}

#[test]
fn stale_files_that_a_sync_brings_back_go_again_and_undo_no_later_change() {
    let mock = Mock::start(|_, _| {
        let add = json!({"action": "add", "lines": [2], "quote": "the merger terms", "section": "working-on", "text": "A takeover"});
        let said = json!({"lines": [2], "part": "worked_on", "quote": "the merger terms", "text": "Terms."});
        Response::text(&json!({"summary": [said], "notes": [add]}).to_string())
    });
    let home = mock.home("[memory]\nenabled = true\n");
    home.put_day(YESTERDAY, DAY);
    roll(&home, &[]);
    let (facts, old_week) = (fs::read(home.pad().join("memory/facts.md")).unwrap(), week(&home, WEEK));
    let (acme, _) = make_private(&home);
    acme.server()
        .write(json!({"mode": "edit", "date": YESTERDAY, "old": "drafted the", "content": "signed the"}))
        .unwrap();

    home.put("scratchpad/memory/facts.md", facts);
    home.ok(&["merge"]);
    shared_pad_lacks(&home, &["takeover"]);
    home.put(format!("scratchpad/memory/weeks/{WEEK}{COPY}"), old_week);
    home.put(format!("scratchpad/{YESTERDAY}{COPY}"), DAY.replace("terms\n", "terms\n- a new merger line\n"));
    lacks(&home.cli(&["merge"]).stderr, &["project private"]);
    shared_pad_lacks(&home, &["merger", "acme", "takeover"]);
    has(&own_day(&home, YESTERDAY), &["signed the merger terms", "a new merger line"]);
    lacks(&own_day(&home, YESTERDAY), &["drafted"]);
    assert_eq!(acme.ok(&["facts"]).matches("A takeover").count(), 1);
}

#[test]
fn no_model_gets_the_lines_of_a_private_project_that_cannot_move() {
    let (desk, mock) = (Home::with_config(CONFIG), Mock::good());
    make_private(&desk);
    let laptop = mock.home("");
    sync_marks(&desk, &laptop);
    laptop.put_day(YESTERDAY, DAY);
    laptop.put(OWN, "a file is in the way");
    assert_eq!((laptop.cli(&["rollup"]).code, mock.calls()), (Some(1), 0));
    assert_eq!(laptop.day(YESTERDAY), DAY);
}

#[test]
fn a_new_name_takes_days_history_conversations_and_topics_along() {
    let home = Home::with_config(CONFIG);
    let acme = client(&home);
    home.put_day("2026-05-02", "- ## **Project:** Acme\n\t- merger one\n- dentist\n");
    home.put_day(YESTERDAY, DAY);
    acme.ok(&["add", "- a first merger draft"]);
    acme.server().edit("a first", "a second").unwrap();
    home.ok(&["facts", "add", "knowledge/technical", "--topic", "acme: deploys", "The merger ships on Fridays"]);
    Talk::new(&home, "claude", "1", &acme.path).start().say(&["how is the merger?"]);
    roll(&home, &[]);

    has(&acme.ok(&["project", "name", "zenith"]), &["3 days with their history, 1 conversation and 1 note"]);
    assert_eq!(home.day("2026-05-02"), "- ## **Project:** zenith\n\t- merger one\n- dentist\n");
    has(&acme.block(), &["a second merger draft", "call about the merger", "ships on Fridays"]);
    has(&week(&home, WEEK), &["**Project: zenith** · drafted the merger terms (2026-05-03:2)"]);
    has(&home.ok(&["search", "merger", "--project", "zenith", "--source", "episodes"]), &["how is the merger?"]);
    acme.ok(&["undo"]);
    assert_eq!(home.day(TODAY), "## Project: zenith\n\n- a first merger draft\n\n## General\n");
    acme.ok(&["project", "private"]);
    shared_pad_lacks(&home, &["merger", "acme", "zenith"]);
}

#[test]
fn a_new_name_joins_the_section_that_has_it() {
    let home = Home::with_config(CONFIG);
    home.put_day(YESTERDAY, DAY.replace("Project: shop", "Project: zenith"));
    roll(&home, &[]);
    client(&home).ok(&["project", "name", "zenith"]);
    let day = home.day(YESTERDAY);
    assert_eq!(day.matches("Project:").count(), 1);
    has(&home.ok(&["show", YESTERDAY, "--project", "zenith"]), &["merger terms", "cart rounding"]);
    assert_eq!(home.json(&["history", YESTERDAY, "--json"])[0]["kind"], "edit");
    let line = day.lines().position(|line| line.contains("auditors")).unwrap() + 1;
    has(&week(&home, WEEK), &[&format!("met the auditors at noon (2026-05-03:{line})")]);
}
