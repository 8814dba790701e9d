//! Which day is meant.

use serde_json::json;

use crate::harness::{Home, has, lacks};

#[test]
fn hook_server_and_cli_agree_on_the_zone() {
    let mut by_system = Home::new();
    by_system.set_variable("TZ", "PST8PDT,M3.2.0,M11.1.0");
    // Windows does not take its zone from TZ.
    let by_system = cfg!(unix).then_some(by_system);
    for home in [Home::with_config("timezone = \"America/Los_Angeles\"")].into_iter().chain(by_system) {
        home.set_time("2026-03-15T01:17:00Z");
        has(&home.server().append("- a").unwrap(), &["2026-03-14"]);
        home.ok(&["add", "- b"]);
        assert_eq!(home.day("2026-03-14"), "- a\n\n- b\n");
        has(&home.block(), &["Today is Saturday 2026-03-14"]);
    }
}

#[test]
fn short_and_long_days_do_not_shift_the_date() {
    for (starts_at, now, date, expected) in [
        ("00:00", "2026-03-09T00:30:00-07:00", "yesterday", "2026-03-08"),
        ("00:00", "2026-11-01T23:30:00-08:00", "yesterday", "2026-10-31"),
        ("04:00", "2026-03-08T03:59:00-07:00", "today", "2026-03-07"),
        ("04:00", "2026-03-08T04:00:00-07:00", "today", "2026-03-08"),
    ] {
        let home = Home::with_config(&format!("timezone = \"America/Los_Angeles\"\nday_starts_at = \"{starts_at}\""));
        home.set_time(now);
        assert_eq!(home.ok(&["path", date]).trim_end(), home.day_path(expected).to_str().unwrap());
    }
}

#[test]
fn a_running_server_follows_midnight_and_says_so_once() {
    let home = Home::new();
    home.set_time("2026-05-04T23:50:00Z");
    let mut server = home.server();
    home.set_time("2026-05-05T00:10:00Z");
    has(&server.append("- a").unwrap(), &["date has changed from 2026-05-04 to 2026-05-05"]);
    lacks(&server.append("- b").unwrap(), &["changed"]);
    assert_eq!(home.day("2026-05-05"), "- a\n\n- b\n");
}

#[test]
fn a_late_day_start_keeps_the_night_on_the_old_day() {
    let home = Home::with_config("day_starts_at = \"04:00\"");
    home.set_time("2026-05-04T23:50:00Z");
    let mut server = home.server();
    home.set_time("2026-05-05T00:10:00Z");
    assert_eq!(server.append("- a").unwrap(), "Appended to Monday 2026-05-04.");
}

#[test]
fn after_midnight_a_replace_needs_a_date_or_a_retry() {
    let home = Home::new();
    home.put_day("2026-05-05", "- planned\n");
    let (mut vague, mut exact) = (home.server(), home.server());
    home.set_time("2026-05-05T00:10:00Z");
    has(&vague.replace("- wrap-up").unwrap_err(), &["2026-05-04", "2026-05-05", "- planned"]);
    assert_eq!(home.day("2026-05-05"), "- planned\n");
    exact.write(json!({"content": "- wrap-up", "mode": "replace", "date": "2026-05-04"})).unwrap();
    vague.replace("- new plan").unwrap();
    assert_eq!((home.day("2026-05-04").as_str(), home.day("2026-05-05").as_str()), ("- wrap-up\n", "- new plan\n"));
}
