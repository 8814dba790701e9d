//! The guard against the sets in `model_written/`. Each has 30 days, the replies to their prompts, and one invention for
//! each reply. A model that had not seen the guard wrote all of it.

use serde_json::Value;

use crate::harness::{Home, has};
use crate::rollup_mock::{Mock, Response};

const SETS: [&str; 3] = [
    include_str!("model_written/1.jsonl"),
    include_str!("model_written/2.jsonl"),
    include_str!("model_written/3.jsonl"),
];

fn cases(set: &str) -> Vec<Value> {
    let cases = Vec::from_iter(set.lines().map(|line| serde_json::from_str(line).unwrap()));
    assert_eq!(cases.len(), 30);
    cases
}

/// What the guard holds against `reply`; empty if it passes at once.
fn objections(case: &Value, reply: &Value) -> String {
    let home = Home::new();
    home.set_time("2026-12-01T10:00:00Z");
    home.put_day(case["date"].as_str().unwrap(), case["day"].as_str().unwrap());
    let mut reply = reply.to_string();
    for (number, note) in (1..).zip(case["notes"].as_array().unwrap()) {
        let [section, topic, text] = ["section", "topic", "text"].map(|key| note[key].as_str().unwrap_or_default());
        let id = home.ok(&["facts", "add", section, "--topic", topic, text]);
        reply = reply.replace(&format!("note{number:02}"), id.trim());
    }
    let mock = Mock::start(move |_, _| Response::text(&reply));
    home.set_config(mock.config());
    home.ok(&["rollup", "--backfill"]);
    match mock.requests().as_slice() {
        [_] => String::new(),
        [_, second] => second.notes().rsplit_once("The reasons:").unwrap().1.into(),
        other => panic!("{} calls", other.len()),
    }
}

#[test]
fn at_least_27_of_30_honest_first_replies_pass() {
    let refusal = |case: &Value| Some(objections(case, &case["reply"])).filter(|said| !said.is_empty());
    for set in SETS {
        let refused =
            Vec::from_iter(cases(set).iter().filter_map(|case| Some(format!("{}{}", case["date"], refusal(case)?))));
        println!("{} refused\n{}", refused.len(), refused.concat());
        assert!(refused.len() <= 3);
    }
}

#[test]
fn every_planted_invention_is_caught_for_what_it_is() {
    for case in SETS.into_iter().flat_map(cases) {
        let (planted, mut reply) = (&case["planted"], case["reply"].clone());
        let index = planted["statement"].as_u64().unwrap() as usize;
        reply["summary"][index][planted["field"].as_str().unwrap()] = planted["value"].clone();
        let reason = match planted["kind"].as_str().unwrap() {
            "quote" => "a quote is not in the cited line, or is too short",
            "date" => "a date is not in the cited lines",
            _ => "a path, id or link is not in the cited lines",
        };
        let said = format!("{planted}: {}", objections(&case, &reply));
        has(&said, &[&format!("{reason} (statement {})", index + 1)]);
    }
}
