//! Each provider's own ways of failing. `claude` is tested against the real program, in `tests/hosts`.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::harness::{CLI, HOOK, Home, has, lacks};
use crate::rollup_mock::{Mock, NOTES, Response, WEEK, YESTERDAY, roll, wait_until, week};

const ROLLED_UP: &str = "rolled_up: 05-03 rolled_up";
const UNFOLDED: &str = "rolled_up_unfolded: 05-03 rolled_up_unfolded";
const REPLY: &str = r#"{"summary":[{"part":"decided","lines":[2],"quote":"keep the old cache","text":"It stays"}]}"#;

/// Starts a child that would outlive it.
const HANGS: &str = "sleep 600 & echo $! $$ >pids.new; mv pids.new pids; wait";

fn with_script(script: &str) -> Home {
    let command = json!(["sh", "-c", format!("echo >>calls; {script}"), CLI, HOOK, REPLY]);
    let home = Home::with_config(&format!("[model]\nprovider = \"command\"\ncommand = {command}\ntimeout_seconds = 3"));
    home.put_day(YESTERDAY, NOTES);
    home
}

fn read(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path().join(name)).unwrap()
}

fn wait_until_all_have_ended(home: &Home) {
    for pid in read(home, "pids").split_whitespace() {
        // Where nothing reaps orphans, an ended one stays as a zombie.
        let state = || home.command("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        wait_until(|| state().trim_ascii().first().is_none_or(|&state| state == b'Z'));
    }
}

#[test]
fn a_command_gets_the_prompt_on_stdin_and_cannot_start_us_again() {
    let home = with_script(r#"cat >prompt; "$0" rollup >inner; echo {} | "$1" >hook; printf '```json\n%s\n```' "$2""#);
    assert_eq!(roll(&home, &[]), ROLLED_UP);
    has(&read(&home, "prompt"), &["Answer with JSON only", "2: - Decided: keep the old cache"]);
    has(&read(&home, "inner"), &["DAILY_SCRATCHPAD_OFF is set"]);
    assert_eq!((read(&home, "hook").as_str(), read(&home, "calls").len()), ("", 1));
    has(&week(&home, WEEK), &["by=command", "- It stays (2026-05-03:2)"]);
}

#[test]
fn chatter_is_asked_about_once_more_and_saved_nowhere() {
    for (script, chatter) in [
        ("echo I added an' 'entry.", "I added an entry"),
        ("echo Rate limit' 'reached", "Rate limit reached"),
        ("echo Rate limit' 'reached >&2; exit 1", "Rate limit reached"),
        ("cat", "Answer with JSON"),
        ("true", "It stays (2026"),
        ("echo Sure' 'thing: \"$2\"", "Sure thing"),
        ("yes and' 'on", "and on"),
    ] {
        let home = with_script(script);
        assert_eq!((roll(&home, &[]).as_str(), read(&home, "calls").len()), (UNFOLDED, 2), "{script}");
        has(&week(&home, WEEK), &["**weekly fold FAILED**", "- keep the old cache (2026-05-03:2)"]);
        assert_eq!(home.files_with(chatter).len(), 0, "{script}");
    }
}

#[test]
fn a_command_that_never_answers_is_stopped_with_its_children() {
    let home = with_script(HANGS);
    has(&home.ok(&["rollup"]), &["rolled_up_unfolded", "no answer within 3 s"]);
    wait_until_all_have_ended(&home);
    home.set_config("");
    assert_eq!(roll(&home, &[]), "already_done:");
}

#[test]
fn a_killed_rollup_takes_its_command_along_and_frees_its_lock() {
    let home = with_script(HANGS);
    let mut run = home.command(CLI).arg("rollup").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| home.path().join("pids").exists());
    run.kill().and_then(|()| run.wait()).unwrap();
    wait_until_all_have_ended(&home);
    home.set_config("");
    assert_eq!(roll(&home, &[]), ROLLED_UP);
}

#[test]
fn a_missing_program_is_named() {
    let home = Home::with_config("[model]\nprovider = \"command\"\ncommand = [\"no-such-model\"]");
    home.put_day(YESTERDAY, NOTES);
    has(&home.ok(&["rollup"]), &["rolled_up_unfolded", "cannot find the program", "no-such-model"]);
}

#[test]
fn the_key_goes_only_in_the_header_and_only_if_it_is_named() {
    let mock = Mock::start(|_, _| Response::error(401, "invalid_api_key", "Incorrect API key provided: hunter2."));
    let mut home = mock.home("api_key_env = \"MY_KEY\"");
    has(&home.ok(&["rollup"]), &["the variable MY_KEY holds no key"]);
    assert_eq!(mock.calls(), 0);

    home.set_variable("MY_KEY", "hunter2");
    home.set_variable("OPENAI_API_KEY", "hunter3");
    let run = home.cli(&["rollup"]);
    has(&mock.requests()[0].head, &["authorization: Bearer hunter2\r\n"]);
    has(&run.stderr, &["401", "Incorrect API key"]);
    lacks(&(run.stdout + &run.stderr), &["hunter2"]);
    assert_eq!(home.files_with("hunter2").len(), 0);

    home.set_config(mock.config());
    roll(&home, &[]);
    lacks(&mock.requests()[1].head, &["authorization"]);
}

#[test]
fn a_passing_fault_is_retried_after_the_wait_it_asks_for() {
    let at_a_date = "date: Mon, 04 May 2026 10:00:00 GMT\r\nretry-after: Mon, 04 May 2026 10:00:02 GMT\r\n";
    for (status, headers) in [(429, "retry-after: 2\r\n"), (429, "retry-after-ms: 2000\r\n"), (503, at_a_date)] {
        let mock = Mock::start(move |request, earlier| match earlier {
            0 => Response { headers, ..Response::error(status, "rate_limit_exceeded", "Rate limit reached") },
            _ => Response::good(request),
        });
        assert_eq!(roll(&mock.home(""), &[]), ROLLED_UP);
        let requests = mock.requests();
        assert!(requests[1].time - requests[0].time >= Duration::from_secs(2));
    }
}

#[test]
fn an_unavailable_provider_gets_one_call_and_all_days_get_the_computed_entry() {
    for (status, code, headers) in [
        (429, "insufficient_quota", ""),
        (429, "rate_limit_exceeded", "retry-after: 3600\r\n"),
        (404, "model_not_found", ""),
        (307, "", "location: /elsewhere\r\n"),
    ] {
        let mock =
            Mock::start(move |_, _| Response { headers, ..Response::error(status, code, "Words of the server") });
        let home = mock.home("");
        home.put_day("2026-05-02", NOTES);
        let both = "rolled_up_unfolded: 05-02 rolled_up_unfolded, 05-03 rolled_up_unfolded";
        assert_eq!((roll(&home, &[]).as_str(), mock.calls()), (both, 1));
        has(&home.ok(&["status"]), &[&format!("answered {status}"), "2 days left for the next run"]);
        assert_eq!(home.files_with("Words of the server").len(), 0);
    }
}

#[test]
fn refusals_and_cut_off_replies_are_not_taken_even_if_they_parse() {
    for (refusal, finish_reason, reason) in
        [(Some("I cannot"), "stop", "declined"), (None, "length", "cut off"), (None, "content_filter", "filter")]
    {
        let mock =
            Mock::start(move |_, _| Response::choice(json!({"content": REPLY, "refusal": refusal}), finish_reason));
        let home = mock.home("");
        assert_eq!((roll(&home, &[]).as_str(), mock.calls()), (UNFOLDED, 2));
        has(&week(&home, WEEK), &[reason]);
    }
}

#[test]
fn a_field_that_the_model_does_not_know_is_left_out_from_then_on() {
    let mock = Mock::start(|request, _| match request.body.get("reasoning_effort") {
        Some(_) => Response::error(400, "unsupported_parameter", "Unsupported parameter: 'reasoning_effort'"),
        None => Response::good(request),
    });
    let home = mock.home("");
    home.put_day("2026-05-02", NOTES);
    assert_eq!((roll(&home, &[]).as_str(), mock.calls()), ("rolled_up: 05-02 rolled_up, 05-03 rolled_up", 3));
}
