//! The rollup without a model: statuses, week files, and what people and sync tools do to them.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::harness::{CLI, Clones, Home, TODAY, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, dates, edit_week, roll, wait_until, week, week_path};

const BUSY_DAY: &str = "\
---
tags: [work]
---
# 2026-05-01

## Auth
- 09:10 traced the logout bug ZAP-462 to the refresh path in src/auth/session.rs
  - only on Safari
- [x] add a regression test
- **Decided:** keep sessions in Postgres, because Redis would be one more thing to run
- [-] rewrite the middleware

## Homelab
The NAS dropped off the network twice while the nightly backup was running, and
came back by itself each time.
```sh
ethtool -K eth0 tso off
```
- lunch
- read mail
- [ ] order a new cable https://example.com/cat6?length=2
- stand-up
- tidied the desk
- watered the plants
- Blocked: waiting for Ana's review of api#81

## Tomorrow
- start on the importer
";

fn rolled_up() -> Home {
    let home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    home
}

fn recovered(home: &Home) -> Vec<String> {
    let files = home.files().into_iter().filter(|(path, _)| path.to_str().unwrap().contains("-recovered-"));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn a_week_as_the_file_and_the_command_show_it() {
    let home = Home::new();
    home.put_day("2026-05-01", BUSY_DAY);
    home.put_day(
        "2026-05-02",
        "## Notes\n- [x] order a new cable https://example.com/cat6?length=2\n\n```\n# ls\n```\n",
    );
    home.put_day(YESTERDAY, NOTES);
    home.put_day(TODAY, "- today is not past\n");
    let report = home.json(&["rollup"]);
    assert_eq!((&report["rolled_date"], &report["message"]), (&json!(YESTERDAY), &json!("3 days rolled up.")));
    insta::assert_snapshot!("week_file", week(&home, WEEK));
    let shown = home.ok(&["week", "-1"]);
    assert_eq!(shown, home.ok(&["week", "2026-w18"]));
    insta::assert_snapshot!("week_command", shown);
    assert_eq!(home.json(&["week", "--json"])[0]["entry"], json!(null));
    assert_eq!(home.cli(&["week", "2025-W53"]).code, Some(2));
}

#[test]
fn nothing_due() {
    let home = Home::new();
    assert_eq!(home.json(&["rollup"])["rolled_date"], json!(null));
    assert!(!home.pad().exists());
    home.put_day(YESTERDAY, "## Plan\n- [ ]\n");
    assert_eq!(roll(&home, &[]), "skipped_empty:");
    assert!(!home.pad().join("memory").exists());

    let home = rolled_up();
    let file = || fs::metadata(home.path().join(week_path(WEEK))).unwrap().modified().unwrap();
    let written = file();
    assert_eq!(roll(&home, &[]), "already_done:");
    assert_eq!(file(), written);
}

#[test]
fn days_go_to_their_iso_weeks() {
    let home = Home::new();
    home.set_time("2027-01-02T00:05:00Z");
    for date in ["2025-12-28", "2025-12-29", "2027-01-01"] {
        home.put_day(date, NOTES);
    }
    assert_eq!(roll(&home, &[]), "rolled_up: 12-28 skipped_stale, 12-29 skipped_stale, 01-01 rolled_up");
    has(&week(&home, "2025-W52"), &["## Compaction for 2025-12-28"]);
    let header = "<!-- scratch:weekly week=2026-W01 start=2025-12-29 end=2026-01-04 -->\n# Week 1: Dec 29 - Jan 4\n";
    assert!(week(&home, "2026-W01").starts_with(header));
    has(&week(&home, "2026-W53"), &["## Compaction for 2027-01-01"]);
}

#[test]
fn only_a_finished_week_gets_its_coverage_line_and_only_one() {
    let home = Home::new();
    for date in dates("2026-04-24", 5).iter().chain(&dates("2026-05-02", 2)) {
        home.put_day(date, format!("- [x] done on {date}\n- [ ] the same open item\n"));
    }
    home.set_time("2026-05-03T10:00:00Z");
    roll(&home, &[]);
    lacks(&week(&home, WEEK), &["Coverage"]);
    home.set_time("2026-05-04T10:00:00Z");
    roll(&home, &[]);
    has(&week(&home, WEEK), &["Coverage: 4 of 7 days written · 4 of 5 tasks done · current streak 2 days, longest 5"]);
    home.put_day(YESTERDAY, "");
    roll(&home, &[]);
    has(&week(&home, WEEK), &["3 of 7 days written", "current streak 0 days"]);
    assert_eq!(week(&home, WEEK).matches("Coverage").count(), 1);
}

#[test]
fn an_entry_follows_its_day_by_content_and_goes_with_it() {
    let home = rolled_up();
    let path = home.day_path(YESTERDAY);
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    home.put_day(YESTERDAY, NOTES.replace("old cache", "new cache"));
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    home.put_day("2026-04-28", "- written late\n");
    assert_eq!(roll(&home, &[]), "rolled_up: 04-28 rolled_up, 05-03 rolled_up");
    let text = week(&home, WEEK);
    assert!(text.find("written late").unwrap() < text.find("new cache").unwrap());

    home.put_day(YESTERDAY, NOTES.replace("old cache", "new cache").replace('\n', "\r\n"));
    assert_eq!(roll(&home, &[]), "already_done:");
    home.put_day(YESTERDAY, "\n");
    assert_eq!(roll(&home, &[]), "skipped_empty:");
    lacks(&week(&home, WEEK), &["for 2026-05-03"]);
    fs::remove_file(home.day_path("2026-04-28")).unwrap();
    roll(&home, &[]);
    assert!(!home.path().join(week_path(WEEK)).exists());
}

#[test]
fn a_hand_edited_entry_is_only_flagged() {
    let home = rolled_up();
    edit_week(&home, "keep the old cache", "my own words");
    edit_week(&home, "May 3\n", "May 3\n\nA good week.\n");
    let edited = week(&home, WEEK);
    assert_eq!((roll(&home, &[]).as_str(), week(&home, WEEK)), ("already_done:", edited));

    for day in [format!("{NOTES}- something new\n"), String::new()] {
        home.put_day(YESTERDAY, day);
        has(home.json(&["rollup"])["message"].as_str().unwrap(), &["2026-05-03 was edited by hand"]);
        let text = week(&home, WEEK);
        has(&text, &["my own words", "A good week."]);
        lacks(&text, &["something new"]);
        assert_eq!(text.matches("The day changed").count(), 1);
    }
    edit_week(&home, "> **The day changed after this entry was edited by hand.**", "");
    roll(&home, &[]);
    lacks(&week(&home, WEEK), &["The day changed"]);
}

#[test]
fn an_editors_way_of_saving_is_no_edit() {
    let home = rolled_up();
    let saved = format!("\u{feff}{}", week(&home, WEEK).replace("**\n", "**  \n\n").trim_end().replace('\n', "\r\n"));
    home.put(week_path(WEEK), &saved);
    assert_eq!((roll(&home, &[]).as_str(), week(&home, WEEK)), ("already_done:", saved));
    home.put_day(YESTERDAY, format!("{NOTES}- something new\n"));
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    let text = week(&home, WEEK);
    assert!(text.starts_with('\u{feff}') && text.contains("something new (2026-05-03:4)\r\n"), "{text:?}");
    assert_eq!(recovered(&home).len(), 0);
}

#[test]
fn a_broken_header_sets_the_file_aside_and_no_such_file_is_overwritten() {
    let home = rolled_up();
    let good = week(&home, WEEK);
    let broken = ["my notes\n".to_owned(), good.replace("week=2026-W18", "week=2026-W17")];
    for text in &broken {
        home.put(week_path(WEEK), text);
        has(&home.cli(&["week", WEEK]).stderr, &["broken header"]);
        assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
        assert_eq!(week(&home, WEEK), good);
    }
    assert_eq!(week(&home, "2026-W18-recovered-20260504T100000Z"), broken[0]);
    assert_eq!(week(&home, "2026-W18-recovered-20260504T100000Z-2"), broken[1]);
}

#[test]
fn conflict_markers_and_sync_copies_lose_nothing() {
    let home = rolled_up();
    let good = week(&home, WEEK);
    let line = "- keep the old cache (2026-05-03:2)\n";
    edit_week(&home, line, "<<<<<<< HEAD\n- said here\n=======\n- said there\n>>>>>>> other\n");
    let copy = good.replace("May 3\n", "May 3\n\n## Compaction for 2026-04-29\nBy hand on the laptop\n");
    let copy_path = week_path("2026-W18.sync-conflict-20260504-101500-ABCDEFG");
    home.put(&copy_path, &copy);

    assert_eq!(roll(&home, &[]), "already_done:");
    let merged = week(&home, WEEK);
    has(&merged, &["- said here\n- said there\n", "By hand on the laptop"]);
    lacks(&merged, &["<<<<<<<", "======="]);
    assert_eq!(merged.matches("## Compaction for 2026-05-03").count(), 1);
    assert!(!home.path().join(copy_path).exists());
    roll(&home, &[]);
    assert_eq!((week(&home, WEEK), recovered(&home).len()), (merged, 0));
}

#[test]
fn a_copy_is_set_aside_only_for_what_the_joined_week_lacks() {
    let home = rolled_up();
    let copy_path = week_path("2026-W18 (conflicted copy)");
    let other = Home::new();
    other.put_day(YESTERDAY, format!("{NOTES}- more\n"));
    roll(&other, &[]);
    home.put(&copy_path, week(&other, WEEK));
    home.ok(&["merge"]);
    assert_eq!(recovered(&home).len(), 0);

    home.put(&copy_path, "a copy without its header\n");
    home.ok(&["merge"]);
    assert_eq!(recovered(&home), ["a copy without its header\n"]);
}

#[cfg(unix)]
#[test]
fn two_machines_that_both_roll_up_leave_no_copies_and_no_entry_passes_for_hand_edited() {
    let clones = Clones::new();
    let items = |first: &str, last: &str| format!("- {first}\n- b\n- c\n- d\n- e\n- f\n- {last}\n");
    for (number, date) in dates("2026-04-27", 3).iter().enumerate() {
        clones.desk.put_day(date, items("a", "g"));
        roll(&clones.desk, &[]);
        clones.sync();
        clones.desk.put_day(date, items("on the desk", "g"));
        clones.laptop.put_day(date, items("a", "on the laptop"));
        for home in [&clones.desk, &clones.laptop] {
            roll(home, &[]);
        }
        clones.sync();
        roll(&clones.laptop, &[]);
        has(&week(&clones.laptop, WEEK), &[&format!("on the desk ({date}:1)"), &format!("on the laptop ({date}:7)")]);
        assert_eq!(clones.laptop.json(&["week", WEEK, "--json"])[number]["edited_by_hand"], false);
        clones.sync();
    }
    assert_eq!(recovered(&clones.desk).len(), 0);
}

#[test]
fn a_models_summary_returns_with_its_day_at_no_cost() {
    let mock = Mock::good();
    let home = mock.home("");
    roll(&home, &[]);
    let summarised = week(&home, WEEK);
    let ways_to_lose_it: [&dyn Fn(); 2] = [&|| fs::remove_file(home.day_path(YESTERDAY)).unwrap(), &|| {
        home.set_config(format!("only_under = \"Typo\"\n{}", mock.config()))
    }];
    for lose_it in ways_to_lose_it {
        lose_it();
        has(&home.ok(&["rollup"]), &["puts it back if the day returns"]);
        assert!(!home.path().join(week_path(WEEK)).exists());
        home.put_day(YESTERDAY, NOTES);
        home.set_config(mock.config());
        assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
        assert_eq!((week(&home, WEEK), mock.calls()), (summarised.clone(), 1));
    }
    fs::remove_file(home.path().join(week_path(WEEK))).unwrap();
    roll(&home, &[]);
    assert_eq!(mock.calls(), 2, "deleting an entry asks for a new one");
}

#[test]
fn a_stopped_writer_costs_one_wait() {
    let home = Home::new();
    home.ok(&["add", "- today"]);
    dates("2026-04-13", 21).iter().for_each(|date| home.put_day(date, NOTES));
    let lock = fs::File::open(home.pad().join(".scratchpad/lock")).unwrap();
    lock.lock().unwrap();
    let run = home.cli(&["rollup"]);
    assert_eq!((run.code, run.stdout.matches("has held the lock").count()), (Some(1), 1), "{run:?}");
    has(&run.stdout, &["\"days\":[]"]);
}

#[test]
fn a_rollup_that_waits_for_another_says_so() {
    let home = rolled_up();
    let other = fs::File::open(home.pad().join(".scratchpad/rollup.lock")).unwrap();
    other.lock().unwrap();
    let said = home.path().join("said");
    let mut waiting = home.command(CLI);
    let mut waiting =
        waiting.arg("rollup").stdout(Stdio::null()).stderr(fs::File::create(&said).unwrap()).spawn().unwrap();
    wait_until(|| fs::read_to_string(&said).unwrap().contains("waiting for it to end"));
    drop(other);
    assert!(waiting.wait().unwrap().success());
}

#[test]
fn what_a_killed_write_left_in_the_log_is_cleared_away() {
    let home = rolled_up();
    home.put("scratchpad/.scratchpad/log/.20260504T100000000-abcdef.json.scratchpad-tmp", "half a change");
    roll(&home, &[]);
    assert_eq!(home.files_with("half a change").len(), 0);
}

/// `script`, from util-linux, gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_sentences_and_a_bar() {
    let mock = Mock::good();
    let home = mock.home("");
    let on_terminal = |flags: &str| {
        let mut script = home.command("script");
        script.env("TERM", "xterm").args(["-qec", &format!("stty cols 100; {CLI} rollup {flags}"), "/dev/null"]);
        String::from_utf8(script.stdin(Stdio::null()).output().unwrap().stdout).unwrap()
    };
    has(&on_terminal("--dry-run"), &["2026-05-03: would send", "A dry run"]);
    let shown = on_terminal("");
    has(&shown, &["0/1 days", "1 day rolled up."]);
    lacks(&shown, &["{"]);
    has(&on_terminal("--json"), &["{\"status\":\"already_done\""]);
}

#[test]
fn what_cannot_be_read_is_an_error_and_the_rest_goes_on() {
    let home = rolled_up();
    let before = week(&home, WEEK);
    fs::remove_file(home.day_path(YESTERDAY)).unwrap();
    fs::create_dir(home.day_path(YESTERDAY)).unwrap();
    home.put_day("2026-04-26", NOTES);
    assert_eq!(roll(&home, &[]), "error: 04-26 rolled_up, 05-03 error");
    assert_eq!(week(&home, WEEK), before);
    has(&home.cli(&["rollup"]).stderr, &["2026-05-03.md", "not a regular file"]);

    let home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    fs::create_dir_all(home.path().join(week_path(WEEK))).unwrap();
    assert_eq!(roll(&home, &[]), "error:");
    home.set_config("[rollup]\nmax_model_calls = 0");
    assert_eq!(roll(&home, &[]), "error:");
    has(&home.cli(&["rollup"]).stdout, &["`max_model_calls`"]);
}

#[test]
fn switched_off_it_touches_nothing() {
    let mut home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    home.set_variable("DAILY_SCRATCHPAD_OFF", "1");
    let before = home.files();
    has(&home.ok(&["rollup"]), &["DAILY_SCRATCHPAD_OFF is set"]);
    assert!(home.files() == before);
}

#[test]
fn a_kill_at_any_point_is_healed_by_the_next_run() {
    let with_days = || {
        let home = Home::new();
        dates("2025-10-16", 200).iter().for_each(|date| home.put_day(date, NOTES));
        home
    };
    let weeks = |home: &Home| {
        Vec::from_iter(home.files().into_iter().filter(|(path, _)| path.starts_with("scratchpad/memory")))
    };
    let (undisturbed, home) = (with_days(), with_days());
    roll(&undisturbed, &[]);
    let start = || home.command(CLI).arg("rollup").stdout(Stdio::null()).spawn().unwrap();

    // A model that never answers holds the run halfway, so this kill lands there however busy the machine is.
    let silent = Mock::start(|_, _| -> Response {
        loop {
            thread::park();
        }
    });
    home.set_config(silent.config() + "timeout_seconds = 3600\n[rollup]\ncatch_up_days = 100");
    let mut run = start();
    wait_until(|| silent.calls() > 0);
    let status = run.kill().and_then(|()| run.wait()).unwrap();
    let (written, all) = (weeks(&home).len(), weeks(&undisturbed).len());
    assert!(!status.success() && (2..all).contains(&written), "not mid-run: {status}, {written} of {all} files");

    home.set_config("");
    for milliseconds in 0..25 {
        let mut run = start();
        thread::sleep(Duration::from_millis(milliseconds * 2));
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    roll(&home, &[]);
    assert!(weeks(&home) == weeks(&undisturbed));
}

#[test]
fn bad_model_settings_are_named() {
    let key = format!("api_key_env = \"ghp_{}\"", "a1".repeat(18));
    for (keys, named) in [
        ("provider = \"gpt\"", "`provider`"),
        ("provider = \"command\"", "`model.command`"),
        ("provider = \"openai\"", "`model.name`"),
        ("base_url = \"https://me:pw@example.com\"", "`base_url`"),
        ("timeout_seconds = 0", "`timeout_seconds`"),
        (&key, "not the key itself"),
    ] {
        let run = Home::with_config(&format!("[model]\n{keys}")).cli(&["status"]);
        has(&run.stderr, &[named]);
        lacks(&run.stderr, &["ghp_", "pw@"]);
    }
    let mut home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    home.put("scratchpad/config.toml", "[model]\nprovider = \"command\"\ncommand = [\"touch\", \"ran\"]");
    home.set_variable("DAILY_SCRATCHPAD_CONFIG", "~/scratchpad/config.toml");
    has(&home.cli(&["rollup"]).stderr, &["inside the pad folder"]);
    assert!(!home.path().join("ran").exists());
}

#[test]
fn the_index_is_refreshed_and_on_sundays_rebuilt_and_a_fault_there_is_a_warning() {
    let home = Home::new();
    let cache = home.path().join(crate::harness::CACHE).join("index");
    let index_bytes = |home: &Home| -> usize {
        home.files()
            .iter()
            .filter(|(path, _)| home.path().join(path).starts_with(&cache))
            .map(|(_, bytes)| bytes.len())
            .sum()
    };
    home.put_day(YESTERDAY, String::from_iter((0..5_000).map(|line| format!("- word{line}\n"))));
    roll(&home, &[]);
    let full = index_bytes(&home);
    assert!(full > 100_000);

    home.put_day(YESTERDAY, NOTES);
    home.set_time("2026-05-10T00:05:00Z");
    roll(&home, &[]);
    assert!(index_bytes(&home) < full / 2);
    has(&home.ok(&["search", "importer", "--source", "weeks", "--json"]), &["2026-W18.md"]);

    fs::rename(&cache, home.path().join("moved")).and_then(|()| fs::write(&cache, "")).unwrap();
    let run = home.cli(&["rollup"]);
    assert_eq!(run.code, Some(0));
    has(&run.stderr, &["warning: the search index"]);
}

#[test]
fn merge_folds_in_a_weeks_conflict_copy() {
    let (home, other) = (Home::new(), Home::new());
    for (home, date) in [(&home, "2026-05-02"), (&other, YESTERDAY)] {
        home.put_day(date, NOTES);
        roll(home, &[]);
    }
    home.put(week_path("2026-W18 (conflicted copy)"), week(&other, WEEK));
    has(&home.cli(&["merge"]).stderr, &["2026-W18.md"]);
    has(&week(&home, WEEK), &["Compaction for 2026-05-02", "Compaction for 2026-05-03"]);
}

#[test]
fn a_week_without_tasks_counts_none() {
    let home = Home::new();
    home.put_day(YESTERDAY, "- read the design\n");
    roll(&home, &[]);
    has(&week(&home, WEEK), &["Coverage: 1 of 7 days written · current streak 1 day, longest 1 "]);
}

#[test]
fn the_first_heading_of_a_long_day_does_not_crowd_out_the_others() {
    let home = Home::new();
    let section =
        |name: &str| format!("## {name}\n") + &String::from_iter((1..=9).map(|n| format!("- fixed {name}#{n}\n")));
    home.put_day(YESTERDAY, section("shop") + &section("api"));
    roll(&home, &[]);
    has(&week(&home, WEEK), &["shop#4", "api#4"]);
}

#[test]
fn one_unreadable_week_keeps_no_other_from_being_merged() {
    let home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    roll(&home, &[]);
    let weeks = home.pad().join("memory/weeks");
    let copy = weeks.join("2026-W18 (conflicted copy).md");
    fs::copy(weeks.join("2026-W18.md"), &copy).unwrap();
    fs::create_dir(weeks.join("2026-W01.md")).unwrap();
    has(&home.cli(&["merge"]).stderr, &["2026-W01.md: it is not a regular file", "Merged "]);
    assert_eq!(fs::read_dir(weeks).unwrap().count(), 2, "a copy that is the same as its week leaves nothing");
}
