//! A model that is not there, and the way out for days on which it failed.

use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Home, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, dates, roll, week};

/// A home whose model's server is not up, and the port that it will have.
fn before_the_network_is_up(more_config: &str) -> (Home, u16) {
    // Below the ports that the system hands out, or another test's server could get this one meanwhile.
    let mut ports = std::iter::repeat_with(|| fastrand::u16(20_000..32_000));
    let port = ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap();
    let model = format!("[model]\nprovider = \"openai\"\nname = \"mock\"\nbase_url = \"http://127.0.0.1:{port}/v1\"\n");
    (Home::with_config(&(model + more_config)), port)
}

fn bring_up(port: u16) -> Mock {
    Mock::start_on(
        TcpListener::bind(("127.0.0.1", port)).unwrap(),
        |stream| stream,
        |request, _| Response::good(request),
    )
}

#[test]
fn six_mornings_without_a_network_cost_nothing_and_one_good_run_heals_all() {
    let (home, port) = before_the_network_is_up("[rollup]\ncatch_up_days = 2");
    let warning = || home.start_up()["systemMessage"].as_str().unwrap_or_default().to_owned();
    for (nights, pair) in (1..).zip(dates("2026-04-27", 7).windows(2)) {
        home.put_day(&pair[0], NOTES);
        home.set_time(&format!("{}T00:05:00Z", pair[1]));
        let report = home.json(&["rollup"]);
        assert_eq!(report["status"], "rolled_up_unfolded");
        has(report["message"].as_str().unwrap(), &["cannot reach", &format!("{nights} day"), "that reaches the model"]);
        assert_eq!(warning().contains(&format!("has not reached its model for {nights} nights")), nights >= 2);
        assert_eq!(home.cli(&["doctor"]).stdout.contains("has not reached its model"), nights >= 2);
    }
    assert_eq!(week(&home, WEEK).matches("by=computed attempts=0 awaits=model").count(), 6);
    has(&week(&home, WEEK), &["- keep the old cache (2026-04-27:2)"]);
    lacks(&week(&home, WEEK), &["weekly fold"]);

    home.put_day("2026-04-27", NOTES.replace("[ ]", "[x]"));
    let mock = bring_up(port);
    assert_eq!((roll(&home, &[]).matches("rolled_up").count(), mock.calls()), (7, 6));
    assert_eq!((week(&home, WEEK).matches("by=openai/mock attempts=1").count(), warning().as_str()), (6, ""));
}

#[test]
fn a_scheduled_run_waits_for_the_network() {
    let (mut home, port) = before_the_network_is_up("");
    home.put_day(YESTERDAY, NOTES);
    home.set_variable("DAILY_SCRATCHPAD_JOB", "1");
    let network = thread::spawn(move || {
        thread::sleep(Duration::from_millis(2_500));
        bring_up(port)
    });
    assert_eq!((roll(&home, &[]).as_str(), network.join().unwrap().calls()), ("rolled_up: 05-03 rolled_up", 1));
}

#[cfg(unix)]
#[test]
fn a_program_with_no_login_or_server_is_absent() {
    for (provider, script) in [
        ("claude", r#"echo '{"is_error": true, "result": "Not logged in · Please run /login"}'; exit 1"#),
        ("claude", r#"echo '{"is_error": true, "result": "API Error: Unable to connect to API"}'; exit 1"#),
        ("command", "echo 'Error: could not connect to ollama server' >&2; exit 1"),
    ] {
        let home =
            Home::with_config(&format!("[model]\nprovider = {provider:?}\ncommand = {}", json!(["sh", "-c", script])));
        home.put_day(YESTERDAY, NOTES);
        assert_eq!(roll(&home, &[]), "rolled_up_unfolded: 05-03 rolled_up_unfolded");
        has(&week(&home, WEEK), &["attempts=0 awaits=model"]);
    }
}

#[test]
fn retry_and_the_page_clear_failed_and_abandoned_days() {
    for by_page in [false, true] {
        let broken = Mock::start(|_, _| Response::text("No."));
        let home = broken.home("");
        home.put_day("2026-05-02", NOTES);
        (0..3).for_each(|_| drop(roll(&home, &[])));
        has(&home.ok(&["rollup"]), &["2 days marked FAILED or ABANDONED", "rollup --retry"]);
        has(&week(&home, WEEK), &["fold ABANDONED", "fold FAILED"]);

        let failed = week(&home, WEEK);
        home.set_config(broken.config() + "api_key_env = \"NO_KEY\"");
        roll(&home, &["--retry"]);
        assert_eq!(week(&home, WEEK), failed, "an absent model spends no attempt");

        home.set_config(Mock::good().config());
        if by_page {
            let site = home.site(&[]);
            has(&site.get("/status").text(200), &["Try them again"]);
            site.post("/scratch-pads/rollup", &json!({"retry": true})).json(200);
        } else {
            assert_eq!(roll(&home, &["--retry"]), "rolled_up: 05-02 rolled_up, 05-03 rolled_up");
        }
        lacks(&(week(&home, WEEK) + &home.ok(&["rollup"])), &["FAILED", "ABANDONED"]);
    }
}

#[test]
fn a_tick_on_a_failed_day_is_not_called_a_failure_and_agents_see_no_marker() {
    let mock = Mock::start(|_, _| Response::text("No."));
    let home = mock.home("[memory]\nenabled = true");
    home.put_day("2026-05-04", "- today\n");
    roll(&home, &[]);
    has(&home.block(), &["keep the old cache"]);
    lacks(&(home.block() + &home.ok(&["search", "weekly fold cache", "--source", "weeks"])), &["FAILED"]);

    home.put_day(YESTERDAY, NOTES.replace("[ ]", "[x]"));
    let report = home.json(&["rollup"]);
    assert_eq!((&report["status"], mock.calls()), (&json!("already_done"), 2));
    has(report["message"].as_str().unwrap(), &["was updated for its day's ticks", "1 day marked FAILED"]);

    home.set_config("");
    assert_eq!(roll(&home, &["--retry"]), "rolled_up: 05-03 rolled_up");
    lacks(&week(&home, WEEK), &["FAILED"]);
}
