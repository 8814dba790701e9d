//! What reaches a model, what is kept of its reply, and what a failure leads to.

use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::json;

use crate::harness::{CLI, Home, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, dates, edit_week, roll, week};

const FIXED: (&str, usize, &str, &str) = ("worked_on", 1, "fixed ZAP-462", "Mended ZAP-462 in src/auth.rs.");
const SHIP: (&str, usize, &str, &str) = ("unfinished", 3, "ship the importer", "The importer still has to go out.");

fn chattering() -> Mock {
    Mock::start(|_, _| Response::text("I added an entry."))
}

#[test]
fn the_request_and_the_entry_made_of_its_reply() {
    let mock =
        Mock::start(|_, _| Response::summary(&[SHIP, FIXED, ("decided", 2, "keep the old", "The old cache stays.")]));
    let home = mock.home("");
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    let mut body = mock.requests()[0].body.clone();
    body.sort_all_objects();
    insta::assert_snapshot!("request", serde_json::to_string_pretty(&body).unwrap());
    insta::assert_snapshot!("entry", week(&home, WEEK));
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("already_done:", 1));
}

#[test]
fn the_model_is_told_of_a_bad_statement_and_the_second_reply_loses_only_that() {
    let token = format!("Used ghp_{}", "a1".repeat(18)).leak();
    for (bad, reason) in [
        (("decided", 1, "keep the old cache", "Cites the neighbour"), "a quote is not in the cited line"),
        (("decided", 2, "e", "Quotes next to nothing"), "or is too short"),
        (("decided", 9, "keep the old cache", "Cites thin air"), "a cited line was not in the notes"),
        (("worked_on", 1, "fixed ZAP-462", "Fixed ZAP-46"), "a path, id or link is not in the cited lines"),
        (("worked_on", 1, "fixed ZAP-462", "Fixed auth.rs"), "a path, id or link"),
        (("decided", 2, "keep the old cache", "See https://example.com"), "a path, id or link"),
        (("decided", 2, "keep the old cache", "\u{1b}[2J"), "not one short sentence"),
        (("decided", 2, "keep the old cache", "......"), "not one short sentence"),
        (("decided", 2, "keep the old cache", token), "holds a credential"),
        (("decided", 2, "keep the old cache", "Until 2026-06-01"), "a date is not in the cited lines"),
        (("gossip", 2, "keep the old cache", "In no part"), "not the JSON"),
    ] {
        let mock = Mock::start(move |_, _| Response::summary(&[FIXED, bad]));
        let home = mock.home("");
        has(&home.ok(&["rollup"]), &[r#""status":"rolled_up","detail":"1 statement of the model left out""#]);
        assert_eq!(mock.calls(), 2);
        has(mock.requests()[1].notes(), &["Your last reply was refused", FIXED.3, reason, "(statement 2)"]);
        has(&week(&home, WEEK), &["- Mended ZAP-462 in src/auth.rs. (2026-05-03:1)", "did not bear them out: 1\n"]);
        assert!(home.files_with(bad.3).is_empty());
    }
}

#[test]
fn every_objection_is_sent_back_and_a_reply_with_nothing_true_fails() {
    let mock = Mock::start(|_, _| {
        Response::summary(&[("worked_on", 1, "never said", "Fixed ZAP-1 in a/b.rs"), ("decided", 9, "thin air", "Air")])
    });
    let home = mock.home("");
    assert_eq!(roll(&home, &[]), "rolled_up_unfolded: 05-03 rolled_up_unfolded");
    let reasons = mock.requests()[1].notes().split_once("The reasons:").unwrap().1.to_owned();
    has(&reasons, &["\"never said\"", "\"ZAP-1\"", "\"a/b.rs\"", "(statement 2): \"9\""]);
    has(&week(&home, WEEK), &["**weekly fold FAILED**", "- fixed ZAP-462 in src/auth.rs (2026-05-03:1)"]);
}

#[test]
fn a_sound_summary_outlives_its_bad_proposal_whatever_the_second_reply_is() {
    let statement = json!({"part": FIXED.0, "lines": [1], "quote": FIXED.2, "text": FIXED.3});
    let first = json!({"summary": [statement], "notes": [{"action": "shout"}]}).to_string();
    let mock = Mock::start(move |_, earlier| Response::text(if earlier == 0 { &first } else { "No." }));
    let home = mock.home("");
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-03 rolled_up", 2));
    has(&week(&home, WEEK), &[FIXED.3]);
}

#[test]
fn a_corrected_reply_is_taken() {
    let mock = Mock::start(|_, earlier| Response::summary(&[(FIXED.0, 2 - earlier, FIXED.2, FIXED.3)]));
    let home = mock.home("");
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    // The open item is there although the model left it out.
    has(&week(&home, WEEK), &["Mended ZAP-462", "**Left unfinished**\n- ship the importer (2026-05-03:3)"]);
}

#[test]
fn later_runs_retry_one_failed_day_each_across_weeks_until_it_is_abandoned() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mock = Mock::start({
        let is_mended = is_mended.clone();
        move |request, _| if is_mended.load(Ordering::SeqCst) { Response::good(request) } else { Response::text("No.") }
    });
    let home = mock.home("");
    home.put_day("2026-04-26", NOTES);
    home.put_day("2026-05-02", NOTES);
    assert_eq!(roll(&home, &[]).matches("rolled_up_unfolded").count(), 4);
    home.set_time("2026-06-01T10:00:00Z");
    for marker in ["FAILED", "FAILED", "ABANDONED"] {
        assert_eq!(roll(&home, &[]), "rolled_up_unfolded: 04-26 rolled_up_unfolded");
        has(&week(&home, "2026-W17"), &[&format!("**weekly fold {marker}**")]);
    }
    assert_eq!(mock.calls(), 12);

    is_mended.store(true, Ordering::SeqCst);
    fs::remove_file(home.day_path("2026-05-02")).unwrap();
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    has(&week(&home, WEEK), &["**weekly fold UNRESOLVABLE**", "(2026-05-02:1)", "by=openai/mock attempts=2"]);
    lacks(&week(&home, WEEK), &["FAILED"]);
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("skipped_empty:", 13));
    has(&home.ok(&["status"]), &["2026-04-26 ABANDONED after 4 attempts", "2026-05-02 UNRESOLVABLE"]);
}

#[test]
fn a_retry_has_three_times_the_timeout() {
    let mock = Mock::start(|request, _| {
        std::thread::sleep(Duration::from_millis(2_500));
        Response::good(request)
    });
    let home = mock.home("timeout_seconds = 2");
    has(&home.ok(&["rollup"]), &["rolled_up_unfolded", "no answer within 2 s"]);
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-03 rolled_up", 2));
}

#[test]
fn ticks_and_short_days_cost_no_call() {
    let mock = Mock::start(|_, _| Response::summary(&[FIXED, SHIP]));
    let home = mock.home("");
    home.put_day("2026-05-02", "- [ ] one\n- two\n");
    roll(&home, &[]);
    has(&week(&home, WEEK), &["> - [ ] one (2026-05-02:1)", "still has to go out"]);

    home.put_day(YESTERDAY, NOTES.replace("[ ] ship the importer", "[x] ship the importer ✅ 2026-05-03"));
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    has(&week(&home, WEEK), &["Mended ZAP-462", "- Done: ship the importer"]);
    lacks(&week(&home, WEEK), &["Left unfinished"]);
    home.put_day(YESTERDAY, NOTES);
    roll(&home, &[]);
    has(&week(&home, WEEK), &["Mended ZAP-462", "**Left unfinished**\n- ship the importer (2026-05-03:3)"]);
    lacks(&week(&home, WEEK), &["Done:"]);
    assert_eq!(mock.calls(), 1);
}

#[test]
fn credentials_and_what_is_outside_the_section_get_nowhere() {
    let mock = chattering();
    let token = format!("ghp_{}", "a1".repeat(18));
    let home = Home::with_config(&format!("only_under = \"Work\"\n{}", mock.config()));
    home.put_day(YESTERDAY, format!("# Diary\n- felt wombat\n# Work\n{NOTES}- used {token}\n# Later\n- [ ] numbat\n"));
    home.put_day("2026-05-02", format!("# Work\n- {token}\n"));
    roll(&home, &[]);
    for text in [mock.requests()[0].notes(), &week(&home, WEEK)] {
        has(text, &["used [masked GitHub token]"]);
        lacks(text, &["wombat", "numbat", "Diary"]);
    }
    assert_eq!(home.files_with(&token).len(), 2, "only the days hold it");
}

#[test]
fn citations_follow_a_section_that_moves_without_a_call() {
    let mock = Mock::start(|_, _| Response::summary(&[FIXED]));
    let home = Home::with_config(&format!("only_under = \"Work\"\n{}", mock.config()));
    for (diary, line) in [("", 2), ("dear\ndiary\n", 4)] {
        home.put_day(YESTERDAY, format!("{diary}# Work\n{NOTES}"));
        roll(&home, &[]);
        has(&week(&home, WEEK), &[&format!("Mended ZAP-462 in src/auth.rs. (2026-05-03:{line})")]);
    }
    assert_eq!(mock.calls(), 1);
}

#[test]
fn a_long_day_goes_in_chunks_and_a_longer_one_loses_its_middle() {
    for (lines, calls, is_cut) in [(150, 1, false), (151, 2, false), (900, 6, false), (2_000, 6, true)] {
        let mock = Mock::good();
        let home = mock.home("");
        home.put_day(
            YESTERDAY,
            String::from_iter((1..=lines).map(|line| format!("- line {line:04} {}\n", "界".repeat(87)))),
        );
        assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-03 rolled_up", calls));
        let sent: String = mock.requests().iter().map(|request| request.notes()).collect();
        has(&sent, &["line 0001", &format!("line {lines:04}")]);
        assert_eq!(sent.matches("- line").count(), lines.min(900));
        assert_eq!(week(&home, WEEK).contains("its middle was left out (2026-05-03:451-1550)"), is_cut);
    }
}

#[test]
fn a_missed_month_over_new_year_heals_within_the_call_cap() {
    let mock = Mock::good();
    let home = Home::with_config(&(mock.config() + "[rollup]\nmax_model_calls = 10"));
    let month = dates("2025-12-10", 31);
    month.iter().for_each(|date| home.put_day(date, NOTES));
    home.set_time("2026-01-10T00:05:00Z");
    let first = home.json(&["rollup"]);
    assert_eq!((&first["rolled_date"], mock.calls()), (&json!("2026-01-05"), 10));
    assert_eq!(first["days"][16], json!({"date": "2025-12-26", "status": "skipped_stale"}));
    assert_eq!(first["days"][17], json!({"date": "2025-12-27", "status": "rolled_up"}));
    has(first["message"].as_str().unwrap(), &["4 days left for the next run"]);
    assert_eq!((&home.json(&["rollup"])["rolled_date"], mock.calls()), (&json!("2026-01-09"), 14));

    for (calls, status) in [(24, "rolled_up"), (31, "rolled_up"), (31, "already_done")] {
        assert_eq!((&home.json(&["rollup", "--backfill"])["status"], mock.calls()), (&json!(status), calls));
    }
    let weeks = ["2025-W50", "2025-W51", "2025-W52", "2026-W01", "2026-W02"].map(|name| week(&home, name)).concat();
    assert_eq!(Vec::from_iter(weeks.lines().filter_map(|line| line.strip_prefix("## Compaction for "))), month);
    assert_eq!(weeks.matches("by=openai/mock").count(), 31);
}

#[test]
fn a_cap_of_one_call_still_makes_progress() {
    let mock = chattering();
    let home = mock.home("[rollup]\nmax_model_calls = 1");
    home.put_day(YESTERDAY, NOTES.repeat(1_000));
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up_unfolded: 05-03 rolled_up_unfolded", 1));
}

#[test]
fn eight_runs_at_once_make_one_pass() {
    let mock = Mock::good();
    let home = mock.home("");
    dates("2025-10-16", 200).iter().for_each(|date| home.put_day(date, NOTES));
    let runs = Vec::from_iter((0..8).map(|_| home.command(CLI).arg("rollup").stdout(Stdio::piped()).spawn().unwrap()));
    let outputs = runs.into_iter().map(|run| String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap());
    let (idle, busy): (Vec<_>, Vec<_>) = outputs.partition(|output| output.contains("already_done"));
    assert_eq!((idle.len(), busy[0].matches("\"date\"").count(), mock.calls()), (7, 200, 14));
}

#[test]
fn a_dry_run_says_what_would_go_where() {
    let mock = Mock::good();
    let home = mock.home("");
    let before = home.files();
    has(&home.ok(&["rollup", "--dry-run"]), &["would send 85 characters in 1 call", &mock.url]);
    assert!(home.files() == before && mock.calls() == 0);
}

/// Rolls yesterday up, changes it, and does `meanwhile` while the model is thinking about the change.
fn while_the_model_thinks(meanwhile: impl FnOnce(&Home)) -> Home {
    let turn = Arc::new(Barrier::new(2));
    let mock = Mock::start({
        let turn = turn.clone();
        move |request, earlier| {
            if earlier == 0 {
                return Response::good(request);
            }
            (0..2).for_each(|_| _ = turn.wait());
            Response::summary(&[("worked_on", 4, "met a quokka", "Saw a quokka")])
        }
    });
    let home = mock.home("");
    roll(&home, &[]);
    home.put_day(YESTERDAY, format!("{NOTES}- met a quokka\n"));
    let mut run = home.command(CLI).arg("rollup").stdout(Stdio::null()).spawn().unwrap();
    turn.wait();
    meanwhile(&home);
    turn.wait();
    assert!(run.wait().unwrap().success());
    home
}

#[test]
fn what_is_written_while_the_model_thinks_survives() {
    let home = while_the_model_thinks(|home| {
        home.ok(&["add", "- the pad is not locked"]);
        edit_week(home, "May 3\n", "May 3\n\nA good week.\n");
    });
    has(&week(&home, WEEK), &["A good week.", "Saw a quokka"]);

    let home = while_the_model_thinks(|home| edit_week(home, "The model's own", "My own"));
    has(&week(&home, WEEK), &["My own words"]);
    lacks(&week(&home, WEEK), &["quokka"]);

    let home = while_the_model_thinks(|home| drop(home.ok(&["forget", "--yes", "quokka"])));
    assert_eq!(home.files_with("quokka").len(), 0);
}

#[test]
fn status_keeps_the_last_good_run_through_skipped_and_failed_ones() {
    let mock =
        Mock::start(|request, earlier| if earlier == 0 { Response::good(request) } else { Response::text("No.") });
    let home = mock.home("");
    has(&home.ok(&["status"]), &["none yet", "not scheduled", &mock.url]);
    roll(&home, &[]);
    let good = home.json(&["status", "--json"])["last_good_run"].clone();
    assert_eq!((&good["tokens_in"], &good["tokens_out"]), (&json!(1200), &json!(34)));
    assert_eq!(good["output"]["rolled_date"], YESTERDAY);

    home.set_time("2026-05-05T00:05:00Z");
    assert_eq!(roll(&home, &[]), "skipped_empty:");
    home.put_day("2026-05-04", NOTES);
    assert_eq!(roll(&home, &[]), "rolled_up_unfolded: 05-04 rolled_up_unfolded");
    assert_eq!(home.json(&["status", "--json"])["last_good_run"], good);
    let pieces =
        ["Last good run  Mon 2026-05-04 10:00", "1,200 tokens in and 34 out", "2,400 tokens in", "05-04 FAILED"];
    has(&home.ok(&["status"]), &pieces);
}

#[test]
fn a_name_from_a_heading_or_parent_above_the_cited_line_passes_and_is_cited() {
    let day = "# Sunday 3 May\n## OPS-17\n- unrelated work\n## k8s upgrade\n- db-prod-3\n  - the disk was full\n- web-2\n\
               | host | p95 |\n|---|---|\n| alpha host | slow |\n";
    for (line, quote, text, cited) in [
        (6, "disk was full", "The disk was full.", Some("2026-05-03:6")),
        (6, "disk was full", "The disk of db-prod-3 was full.", Some("2026-05-03:5-6")),
        (6, "disk was full", "A full disk stopped k8s.", Some("2026-05-03:4, 2026-05-03:6")),
        (10, "alpha host", "Its p95 is slow.", Some("2026-05-03:8, 2026-05-03:10")),
        (6, "disk was full", "A full disk stopped OPS-17.", None),
        (7, "web-2", "Saw to db-prod-3.", None),
        (6, "disk was full", "See issue 3.", None),
        (6, "disk was full", "It is due on 2026-05-10.", None),
    ] {
        let mock = Mock::start(move |_, _| Response::summary(&[("worked_on", line, quote, text)]));
        let home = mock.home("");
        home.put_day(YESTERDAY, day);
        roll(&home, &[]);
        match cited {
            Some(cited) => has(&week(&home, WEEK), &[&format!("- {text} ({cited})")]),
            None => lacks(&week(&home, WEEK), &[text]),
        }
    }
}
