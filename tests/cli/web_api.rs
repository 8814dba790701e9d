//! The API's reading routes, and the rollup.

use std::sync::{Arc, Barrier};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::harness::{Home, TODAY, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, roll, week, week_path};

const ROLLUP: &str = "/scratch-pads/rollup";

fn missing(period: &str) -> Value {
    json!({"content_md": "", "period": period, "updated_at": null, "is_empty": true})
}

#[test]
fn the_openapi_document() {
    let home = Home::new();
    insta::assert_snapshot!(serde_json::to_string_pretty(&home.site(&[]).api("/openapi.json")).unwrap());
}

#[test]
fn a_missing_pad_is_empty() {
    let home = Home::new();
    let site = home.site(&[]);
    assert_eq!(site.api("/scratch-pads/daily"), missing(TODAY));
    assert_eq!(site.api("/scratch-pads/weekly"), missing("2026-W19"));
    assert_eq!(site.api("/scratch-pads/archive/daily/1999-12-31"), missing("1999-12-31"));
    assert_eq!(site.api("/scratch-pads/archive/weekly/2026-W53"), missing("2026-W53"));
    assert!(!home.pad().exists());
}

#[test]
fn days_come_as_agents_see_them_and_follow_the_clock() {
    let home = Home::with_config("only_under = \"Scratchpad\"");
    home.put_day(TODAY, "\u{feff}private\r\n\r\n## Scratchpad\r\n\r\n- é\r\n");
    home.put_day("2026-05-05", "## Scratchpad\n\n### Plan\n");
    let site = home.site(&[]);
    let today = site.api("/scratch-pads/daily");
    assert_eq!((&today["content_md"], &today["is_empty"]), (&json!("- é\n"), &json!(false)));
    let modified =
        chrono::DateTime::<chrono::Utc>::from(fs::metadata(home.day_path(TODAY)).unwrap().modified().unwrap());
    assert_eq!(today["updated_at"], json!(modified));

    home.set_time("2026-05-05T00:00:00Z");
    assert_eq!(site.api("/scratch-pads/archive/daily/2026-05-04"), today);
    let next = site.api("/scratch-pads/daily");
    assert_eq!((&next["content_md"], &next["is_empty"]), (&json!("### Plan\n"), &json!(true)));
}

#[test]
fn a_week_with_a_broken_header_has_no_period() {
    let home = Home::new();
    home.put_day(YESTERDAY, NOTES);
    roll(&home, &[]);
    let site = home.site(&[]);
    let whole = site.api("/scratch-pads/archive/weekly/2026-W18");
    assert_eq!((&whole["content_md"], &whole["period"]), (&json!(week(&home, WEEK)), &json!(WEEK)));
    assert_eq!(whole["is_empty"], false);

    home.put(week_path("2026-W19"), "my own words\n");
    let broken = site.api("/scratch-pads/weekly");
    assert_eq!((&broken["content_md"], &broken["period"]), (&json!("my own words\n"), &json!("unknown")));
    assert_eq!(broken["is_empty"], false);
}

#[test]
fn a_bad_type_or_date_is_refused_before_the_disk_is_touched() {
    let home = Home::new();
    let site = home.site(&[]);
    home.set_config("broken");
    for (path, cause) in [
        ("monthly/2026-05-04", "expected `daily` or `weekly`"),
        ("Daily/2026-05-04", "expected `daily` or `weekly`"),
        ("daily/2026-W19", "not a date"),
        ("daily/2026-02-30", "not a date"),
        ("daily/2026-5-4", "not a date"),
        ("daily/today", "not a date"),
        ("daily/2026-05-04%20", "not a date"),
        ("daily/..%2F..%2Fclock", "not a date"),
        ("daily/%FF", "UTF-8"),
        ("weekly/2026-05-04", "not a week"),
        ("weekly/2025-W53", "not a week"),
        ("weekly/2026-W1", "not a week"),
        ("weekly/2026-w01", "not a week"),
    ] {
        has(&site.get(&format!("/api/v1/scratch-pads/archive/{path}")).error(400), &[cause]);
    }
    has(&site.get("/api/v1/scratch-pads/daily").error(500), &["bad config"]);
}

#[test]
fn an_unreadable_day_is_not_an_empty_one() {
    let home = Home::new();
    fs::create_dir_all(home.day_path(TODAY)).unwrap();
    let site = home.site(&[]);
    has(&site.get("/api/v1/scratch-pads/daily").error(500), &["not a regular file"]);
    has(&site.api("/open-items")["warnings"].to_string(), &["not a regular file"]);
    let page = site.get("/").text(200);
    has(&page, &["not a regular file", "Monday 4 May: unreadable"]);
    lacks(&page, &["not written yet"]);
}

#[test]
fn lists_hold_what_the_commands_print() {
    let home = Home::new();
    home.put_day(YESTERDAY, format!("{NOTES}- [RULE] Verify first\n"));
    home.ok(&["facts", "add", "about", "Owns the importer"]);
    roll(&home, &[]);
    let site = home.site(&[]);
    let filters = ["--source", "days,facts", "--source", "weeks", "--since", "-1", "--until", TODAY, "--limit", "1"];
    for (path, command, own_key) in [
        ("/open-items", vec!["open"], "last"),
        ("/facts", vec!["facts"], "revision"),
        ("/facts/log", vec!["facts", "log"], ""),
        ("/lessons", vec!["lessons"], ""),
        ("/search?q=importer", vec!["search", "importer"], ""),
        (
            "/search?q=importer&source=days,facts&source=weeks&since=-1&until=2026-05-04&limit=1",
            [&["search", "importer"][..], &filters].concat(),
            "",
        ),
    ] {
        let mut list = site.api(path);
        let items = list["items"].as_array_mut().unwrap();
        assert!(!items.is_empty(), "{path}");
        for item in items {
            assert_eq!(item.as_object_mut().unwrap().remove(own_key).is_some(), !own_key.is_empty());
        }
        assert_eq!(list, json!({"items": home.json(&[&command[..], &["--json"]].concat()), "warnings": []}));
    }
    assert_eq!(site.api("/status"), home.json(&["status", "--json"]));
}

#[test]
fn a_bad_search_names_its_cause() {
    let home = Home::new();
    let site = home.site(&[]);
    for (query, cause) in [
        ("", "`q`"),
        ("q=a&source=diary", "not a source"),
        ("q=a&since=monday", "not a date"),
        ("q=a&since=today&until=-1", "swap them"),
        ("q=a&limit=0", "at least 1"),
        ("q=a&limit=1001", "at most 1000"),
        ("q=a&limit=many", "bad query: limit"),
        ("q=a&from=-1", "unknown field `from`"),
    ] {
        has(&site.get(&format!("/api/v1/search?{query}")).error(400), &[cause]);
    }
}

#[test]
fn the_rollup_answers_as_the_command_does() {
    let [ours, theirs] = [Home::new(), Home::new()];
    [&ours, &theirs].iter().for_each(|home| home.put_day(YESTERDAY, NOTES));
    let site = ours.site(&[]);
    assert_eq!(site.post(ROLLUP, &json!({"dry_run": true})).json(200), theirs.json(&["rollup", "--dry-run"]));
    has(&site.post("/scratch-pads/rollup?dry_run=true", &json!({})).error(400), &["no query"]);
    assert!(!ours.pad().join("memory").exists());
    let without_body = site.send("POST", "/api/v1/scratch-pads/rollup", &[("authorization", &site.bearer)], "");
    assert_eq!(without_body.json(200), theirs.json(&["rollup"]));
    assert_eq!(week(&ours, WEEK), week(&theirs, WEEK));
    assert!(ours.path().join(crate::harness::CACHE).join("index").exists(), "the index was not refreshed");
    assert_eq!(site.post(ROLLUP, &json!({})).json(200)["status"], "already_done");

    ours.set_config("broken");
    assert_eq!(site.post(ROLLUP, &json!({})).json(500)["status"], "error");
}

#[test]
fn a_rollup_waits_for_the_scheduled_one_while_the_pages_answer() {
    let thinking = Arc::new(Barrier::new(2));
    let model = thinking.clone();
    let mock = Mock::start(move |request, _| {
        model.wait();
        model.wait();
        Response::good(request)
    });
    let home = mock.home("");
    let site = home.site(&[]);
    thread::scope(|scope| {
        let scheduled = scope.spawn(|| home.json(&["rollup"]));
        thinking.wait();
        let requests = [(); 3].map(|()| scope.spawn(|| site.post(ROLLUP, &json!({})).json(200)));
        site.post("/days/2026-05-04/append", &json!({"content": "- meanwhile"})).json(200);
        has(&site.get("/").text(200), &["meanwhile"]);
        assert!(!requests.iter().any(|request| request.is_finished()));
        thinking.wait();
        assert_eq!(scheduled.join().unwrap()["status"], "rolled_up");
        assert_eq!(requests.map(|request| request.join().unwrap()["status"].take()), ["already_done"; 3]);
    });
    assert_eq!(mock.calls(), 1);
}
