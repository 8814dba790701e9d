//! A forgotten text that stands in many versions of a note is erased in turns, between which others have the lock.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::Value;

use crate::facts::{add, notes};
use crate::harness::{CLI, Home, has};

const LOG: &str = "scratchpad/.scratchpad/log";
const RECORDS: &str = "scratchpad/.scratchpad/forgotten";
const VERSIONS: usize = 1_000;

/// The same note on two machines. Copies of a real change stand in for its edits.
fn two_machines() -> [Home; 2] {
    let homes = [Home::new(), Home::new()];
    add(&homes[0], "about", "Keeps a quokka at home");
    let mut change: Value = homes[0].json(&["facts", "log", "--json"])[0].take();
    let version = change["version"].as_str().unwrap().to_owned();
    for number in 1..VERSIONS {
        change["version"] = format!("{version}{number:05}").into();
        homes[0].put(format!("{LOG}/{version}{number:05}.json"), change.to_string());
    }
    send(&homes, "scratchpad");
    homes
}

fn send([from, to]: &[Home; 2], folder: &str) {
    for (path, bytes) in from.files().into_iter().filter(|(path, _)| path.starts_with(folder)) {
        to.put(path, bytes);
    }
}

/// Kills the command while we hold the lock and the log is half erased, which only a pause between two turns allows.
fn kill_between_turns(home: &Home, arguments: &[&str]) {
    let mut files = Vec::from_iter(fs::read_dir(home.path().join(LOG)).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    let holds_it = |index: usize| fs::read_to_string(&files[index]).unwrap().contains("quokka");
    let lock = File::open(home.pad().join(".scratchpad/lock")).unwrap();
    let mut child = home.command(CLI).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while holds_it(VERSIONS - 1) {
        assert!(child.try_wait().unwrap().is_none() || !holds_it(VERSIONS - 1), "{arguments:?} erased nothing");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    lock.lock().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(holds_it(0), "{arguments:?} kept the lock until the whole log was erased");
}

#[test]
fn a_kill_between_two_turns_is_made_good_by_the_next_command() {
    let homes = two_machines();
    let [desk, laptop] = &homes;
    kill_between_turns(desk, &["forget", "--yes", "quokka"]);
    send(&homes, RECORDS);
    kill_between_turns(laptop, &["merge"]);
    for home in &homes {
        has(&home.cli(&["merge"]).stderr, &["Erased what was forgotten from 1 note"]);
        assert_eq!(home.files_with("quokka").len(), 0);
        assert_eq!(notes(home), ["about: Keeps a  at home*"]);
    }
}
