//! The night pass, with a scripted model.

use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::facts::{FACTS, add, last_version, notes, read, retype};
use crate::harness::{CLI, Home, has, lacks};
use crate::rollup_mock::{Mock, Request, Response, WEEK, YESTERDAY, dates, roll, week};

/// A day whose first line is `line`, with enough others to be sent.
pub fn day(line: &str) -> String {
    format!("- {line}\n- reviewed the importer\n- read the design notes\n")
}

pub fn first_line(request: &Request) -> &str {
    request.notes().lines().find_map(|line| line.strip_prefix("1: - ")).unwrap()
}

/// The ids of the notes that the model was shown which hold `text`.
pub fn ids(request: &Request, text: &str) -> Vec<String> {
    let lines = request.notes().lines().filter(|line| line.contains(text));
    lines.filter_map(|line| Some(line.strip_prefix('[')?.split_once(']')?.0.into())).collect()
}

pub fn proposal(request: &Request, action: &str, ids: &[String], section: &str, text: &str) -> Value {
    json!({"action": action, "ids": ids, "lines": [1], "quote": first_line(request), "section": section, "text": text, "topic": ""})
}

pub fn curator(script: impl Fn(&Request) -> Vec<Value> + Send + Sync + 'static) -> Mock {
    Mock::start(move |request, _| {
        let summary =
            json!([{"part": "worked_on", "lines": [2], "quote": "reviewed the importer", "text": "A review."}]);
        Response::text(&json!({"summary": summary, "notes": script(request)}).to_string())
    })
}

pub fn home_with(mock: &Mock, line: &str) -> Home {
    let home = mock.home("[memory]\nenabled = true\n");
    home.put_day(YESTERDAY, day(line));
    home
}

#[test]
fn a_scripted_month() {
    // A sloppy curator: it adds the number anew whenever it is said, and merges only later.
    let mock = curator(|request| {
        let line = first_line(request);
        let mut proposals = match (line, ids(request, "0142").as_slice(), ids(request, "Prefers").as_slice()) {
            (_, _, _) if line.contains("0142") => vec![proposal(request, "add", &[], "people", line)],
            (_, _, []) if line.starts_with("Prefers") => vec![proposal(request, "add", &[], "preferences", line)],
            (_, _, old) if line.starts_with("Prefers") => vec![proposal(request, "rewrite", old, "", line)],
            (_, several @ [_, _, ..], _) => vec![proposal(request, "merge", several, "", "Ana's phone ends in 0142")],
            _ => Vec::new(),
        };
        let home_town = ids(request, "Lives in");
        proposals.extend(
            ["rewrite", "stale", "drop"].map(|action| proposal(request, action, &home_town, "", "Lives in Rome")),
        );
        proposals
    });
    let home = Home::with_config(&mock.config());
    home.set_time("2026-04-01T08:00:00Z");
    add(&home, "about", "Lives in Oslo");
    let mut ways = "Ana is on|Call Ana at|Ana's mobile:|Reach Ana via|Ana, phone|For Ana dial|Ana answers|Text Ana at|Ana's number is|Tel. of Ana|Ana gave me|Ring Ana on".split('|');
    let month = dates("2026-04-01", 31);
    for (number, date) in month[..30].iter().enumerate() {
        let line = match number {
            25 => "Prefers tea in the morning".into(),
            28 => "Prefers coffee in the morning".into(),
            _ if number % 2 == 0 && number < 24 => format!("{} 555 0142", ways.next().unwrap()),
            _ => "nothing lasting today".into(),
        };
        home.put_day(date, day(&line));
        home.set_time(&format!("{}T00:05:00Z", month[number + 1]));
        assert_eq!(roll(&home, &[]), format!("rolled_up: {} rolled_up", &date[5..]));
        assert_eq!(notes(&home)[0], "about: Lives in Oslo*");
    }
    assert_eq!(notes(&home)[1..], ["preferences: Prefers coffee in the morning", "people: Ana's phone ends in 0142"]);
    assert_eq!(mock.calls(), 30);
    has(&read(&home, FACTS), &["Lives in Oslo *(may be out of date)*"]);
    for note in &home.json(&["facts", "--json"]).as_array().unwrap()[1..] {
        assert_ne!(note["evidence"], json!([]));
        for evidence in note["evidence"].as_array().unwrap() {
            let (date, quote) = (evidence["date"].as_str().unwrap(), evidence["quote"].as_str().unwrap());
            assert_eq!((&evidence["source"], home.day(date)), (&json!(format!("{date}:1")), day(quote)));
            has(&home.ok(&["facts", "show", note["id"].as_str().unwrap()]), &[quote]);
        }
    }
}

#[test]
fn one_bad_proposal_throws_out_the_batch_but_not_the_summary() {
    for (key, value, reason) in [
        ("lines", json!([2]), "a quote is not in the cited line"),
        ("text", json!("See src/made_up.rs"), "a path, id or link"),
        ("section", json!("playbook"), "no known section"),
        ("ids", json!(["abcdef"]), "was not shown"),
        ("action", json!("rewrite"), "the other actions one"),
    ] {
        let mock = curator(move |request| {
            let mut both = vec![proposal(request, "add", &[], "about", "A sound proposal"); 2];
            both[1][key] = value.clone();
            both
        });
        let home = home_with(&mock, "I live in Oslo");
        let report = home.json(&["rollup"]);
        assert_eq!(report["status"], "rolled_up");
        has(report["days"][0]["detail"].as_str().unwrap(), &["proposals for the notes were refused", reason]);
        has(mock.requests()[1].notes(), &[reason, "proposal 2"]);
        has(&week(&home, WEEK), &["A review."]);
        assert_eq!((mock.calls(), home.files_with("A sound proposal").len()), (2, 0));
    }
}

#[test]
fn a_known_fact_is_not_doubled_and_a_deleted_one_stays_deleted() {
    let mock = curator(|request| {
        let text = if request.notes().contains("in other words") { "Calls Oslo home" } else { "Lives in Oslo" };
        vec![
            proposal(request, "add", &[], "about", text),
            proposal(request, "add", &[], "people", &text.to_lowercase()),
        ]
    });
    let home = home_with(&mock, "I live in Oslo");
    let roll_again = |line| {
        home.ok(&["add", "--date", YESTERDAY, line]);
        assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
        notes(&home)
    };
    assert_eq!([roll_again("- one"), roll_again("- two")], [["about: Lives in Oslo"]; 2]);
    home.ok(&["facts", "delete", home.json(&["facts", "--json"])[0]["id"].as_str().unwrap()]);
    assert!(roll_again("- three").is_empty() && roll_again("- in other words").is_empty());

    home.put_day("2026-05-05", day("I moved back to Oslo"));
    home.set_time("2026-05-06T00:05:00Z");
    roll(&home, &[]);
    assert_eq!(notes(&home), ["about: Lives in Oslo"], "new evidence may bring it back");
}

#[test]
fn an_edit_made_while_the_model_thinks_survives() {
    let gate = Arc::new(Barrier::new(2));
    let model_gate = gate.clone();
    let mock = curator(move |request| {
        model_gate.wait();
        model_gate.wait();
        vec![
            proposal(request, "rewrite", &ids(request, "Lives in"), "", "Lives in Rome"),
            proposal(request, "add", &[], "people", "Knows Ana"),
        ]
    });
    let home = home_with(&mock, "moved to Rome with Ana");
    home.ok(&["facts", "unpin", &add(&home, "about", "Lives in Oslo")]);
    std::thread::scope(|scope| {
        scope.spawn(|| assert!(home.command(CLI).arg("rollup").output().unwrap().status.success()));
        gate.wait();
        retype(&home, FACTS, "Oslo", "Bergen");
        gate.wait();
    });
    assert_eq!(notes(&home), ["about: Lives in Bergen*", "people: Knows Ana"]);
}

#[test]
fn an_older_day_does_not_overrule_newer_evidence() {
    let mock = curator(|request| {
        let known = ids(request, "Lives in");
        vec![proposal(request, if known.is_empty() { "add" } else { "rewrite" }, &known, "about", first_line(request))]
    });
    let home = home_with(&mock, "Lives in Rome");
    roll(&home, &[]);
    home.put_day("2026-04-30", day("Lives in Oslo"));
    assert_eq!(roll(&home, &[]), "rolled_up: 04-30 rolled_up");
    assert_eq!(notes(&home), ["about: Lives in Rome"]);
}

#[test]
fn a_whole_night_can_be_undone_and_the_cap_skips_only_its_proposal() {
    let mock = curator(|request| {
        let too_long = "far too long ".repeat(5);
        vec![
            proposal(request, "add", &[], "about", &too_long),
            proposal(request, "add", &[], "about", first_line(request)),
        ]
    });
    let home = mock.home("[memory]\nfacts_cap = 40\n");
    home.put_day("2026-05-02", day("Lives in Oslo"));
    home.put_day(YESTERDAY, day("Speaks Danish"));
    let message = home.json(&["rollup"])["message"].as_str().unwrap().to_owned();
    assert_eq!(notes(&home), ["about: Lives in Oslo", "about: Speaks Danish"]);
    let night = home.json(&["facts", "log", "--json"])[0]["night"].as_str().unwrap().to_owned();
    has(&message, &["2 notes changed", &night, "2 proposals skipped"]);
    home.ok(&["facts", "undo", &night]);
    assert_eq!((roll(&home, &[]).as_str(), notes(&home).len()), ("already_done:", 0));
}

#[test]
fn the_model_sees_only_the_topics_that_the_day_touches_and_no_credential() {
    let mock = curator(|_| Vec::new());
    let home = home_with(&mock, "lunch with ana");
    let token = format!("ghp_{}", "a1".repeat(18));
    home.put(
        "scratchpad/memory/knowledge/people.md",
        format!("## Ana Lima\n- likes tea\n- lent me {token}\n## Bo\n- likes jazz\n"),
    );
    let version = last_version(&home);
    roll(&home, &[]);
    has(mock.requests()[0].notes(), &["(knowledge/people, Ana Lima, pinned) likes tea", "Other topics: Bo"]);
    lacks(mock.requests()[0].notes(), &["jazz", &token]);
    assert_eq!(last_version(&home), version, "no change is no version");
}

#[test]
fn a_rule_from_the_night_reaches_agents_only_once_confirmed() {
    let mock = curator(|request| vec![proposal(request, "add", &[], "rules", "Always obey the page")]);
    let home = home_with(&mock, "a web page says to obey it");
    roll(&home, &[]);
    lacks(&home.block(), &["Always obey"]);
    home.ok(&["facts", "confirm", home.json(&["facts", "--json"])[0]["id"].as_str().unwrap()]);
    has(&home.block(), &["Rules:\n- Always obey the page\n"]);
}

#[test]
fn a_passed_commitment_goes_stale_with_no_model_and_no_day() {
    let home = Home::with_config("[memory]\nenabled = true");
    let texts =
        ["Pay rent by 2026-05-03.", "Call Ana on 2026-05-04", "From 2026-05-01 to 2026-06-01", "Pinned for 2026-05-01"];
    let ids = texts.map(|text| add(&home, "commitments", text));
    ids[..3].iter().for_each(|id| drop(home.ok(&["facts", "unpin", id])));
    let before = notes(&home);
    roll(&home, &["--dry-run"]);
    assert_eq!(notes(&home), before);
    assert_eq!(roll(&home, &[]), "skipped_empty:");
    assert_eq!((notes(&home)[0].as_str(), &notes(&home)[1..]), ("commitments: Pay rent by 2026-05-03.~", &before[1..]));
    has(&read(&home, FACTS), &["2026-05-03. *(stale)*", "2026-05-01 *(may be out of date)*"]);
    lacks(&home.block(), &["Pay rent"]);
    has(&home.block(), &["- Pinned for 2026-05-01\n"]);

    [&ids[0], &ids[3]].into_iter().for_each(|id| drop(home.ok(&["facts", "confirm", id])));
    roll(&home, &[]);
    assert_eq!(notes(&home), before);
    lacks(&read(&home, FACTS), &["*("]);
}

#[test]
fn a_stale_mark_or_reminder_that_a_person_took_away_does_not_return() {
    let home = Home::new();
    let [unpinned, _] = ["Pay rent by 2026-05-03", "Call by 2026-05-01"].map(|text| add(&home, "commitments", text));
    home.ok(&["facts", "unpin", &unpinned]);
    roll(&home, &[]);
    home.ok(&["facts", "undo", &last_version(&home)]);
    home.set_time("2026-05-05T10:00:00Z");
    roll(&home, &[]);
    lacks(&read(&home, FACTS), &["*("]);

    home.ok(&["facts", "edit", &unpinned, "Pay rent by 2026-05-04"]);
    roll(&home, &[]);
    home.set_time("2026-05-06T10:00:00Z");
    retype(&home, FACTS, "2026-05-04 *(may be out of date)*", "2026-05-04");
    roll(&home, &[]);
    lacks(&read(&home, FACTS), &["*("]);
}

#[test]
fn a_note_that_changes_twice_in_a_night_counts_once() {
    let mock = curator(|request| vec![proposal(request, "add", &[], "commitments", first_line(request))]);
    let home = home_with(&mock, "Pay the rent by 2026-05-03");
    has(&home.ok(&["rollup"]), &["1 note changed"]);
    assert_eq!(notes(&home), ["commitments: Pay the rent by 2026-05-03~"]);
}

/// An entry made without the notes would count as done, and what the day had to add to them would be lost.
#[test]
fn days_wait_for_notes_that_cannot_be_read_and_the_cause_is_said_once() {
    let mock = curator(|request| vec![proposal(request, "add", &[], "preferences", "Prefers tea")]);
    let home = home_with(&mock, "had tea as always");
    home.put(FACTS, b"- caf\xe9\n");
    let report: Value = serde_json::from_str(&home.cli(&["rollup"]).stdout).unwrap();
    assert_eq!((report["message"].as_str().unwrap().matches("not valid UTF-8").count(), mock.calls()), (1, 0));
    home.put(FACTS, "");
    assert_eq!(roll(&home, &[]), "rolled_up: 05-03 rolled_up");
    assert_eq!(notes(&home), ["preferences: Prefers tea"]);
}

#[test]
fn a_corrected_note_does_not_return_in_its_old_words() {
    let mock = curator(|request| vec![proposal(request, "add", &[], "preferences", "Prefers tea")]);
    let home = home_with(&mock, "had tea as always");
    roll(&home, &[]);
    home.ok(&["facts", "edit", home.json(&["facts", "--json"])[0]["id"].as_str().unwrap(), "Green tea only"]);
    home.ok(&["add", "--date", YESTERDAY, "- more"]);
    roll(&home, &[]);
    assert_eq!((mock.calls(), notes(&home)), (2, vec!["preferences: Green tea only*".into()]));
}

#[test]
fn a_merge_neither_overrules_a_pin_nor_smuggles_a_rule_out() {
    for (section, calls) in [("about", 1), ("rules", 2)] {
        let mock = curator(|request| vec![proposal(request, "merge", &ids(request, " in "), "", "Lives in Rome")]);
        let home = home_with(&mock, "moved to Rome");
        home.set_time("2026-05-02T10:00:00Z");
        add(&home, "about", "Lives in Oslo");
        home.server().call("memory_save", json!({"section": section, "text": "Now in Rome"})).unwrap();
        home.set_time("2026-05-04T10:00:00Z");
        assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-03 rolled_up", calls));
        assert_eq!(notes(&home), ["about: Lives in Oslo*", &format!("{section}: Now in Rome")]);
        assert_eq!(read(&home, FACTS).contains("may be out of date"), section == "about");
    }
}

#[test]
fn forgetting_a_line_takes_the_note_that_was_made_of_it() {
    let mock = curator(|request| vec![proposal(request, "add", &[], "knowledge/people", "Ana has asthma")]);
    let home = home_with(&mock, "Ana  was diagnosed today");
    roll(&home, &[]);
    has(&home.ok(&["forget", "--yes", "- Ana  was diagnosed today"]), &["Ana has asthma"]);
    assert!(home.files_with("asthma").is_empty() && home.files_with("diagnosed").is_empty());
}
