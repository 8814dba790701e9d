//! What must hold at the end of the month.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::machine::{Machine, PRIVATE, date};
use super::record::Record;
use crate::harness::{has, lacks};
use crate::rollup_mock::Mock;

pub fn no_line_is_lost(record: &Record, machine: &Machine) {
    let mut expected =
        Vec::from_iter(record.lines.lock().unwrap().iter().map(|(day, line)| (date(*day), line.clone())));
    let mut found = Vec::new();
    for day in machine.days().into_keys() {
        let text = machine.look(&["show", &day]);
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("### "));
        found.extend(lines.map(|line| (day.clone(), line.to_owned())));
    }
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

pub fn the_diary_stayed_private(record: &Record, machine: &Machine, model: &Mock) {
    let days = machine.days();
    for ((day, heading), text) in record.diary.lock().unwrap().iter() {
        let (day, note) = (date(*day), &days[&date(*day)]);
        match *heading {
            "Morning" => {
                has(note, &[&format!("---\ntags: [daily]\n---\n# {day}\n\n## Morning\n{text}\n## Scratchpad\n")])
            }
            _ => assert!(note.ends_with(&format!("\n## Evening\n{text}")), "{note}"),
        }
    }
    lacks(&machine.all_shown(), &[PRIVATE]);
    assert!(model.calls() > 0);
    model.requests().iter().for_each(|request| lacks(&request.body.to_string(), &[PRIVATE]));
    assert_eq!(machine.list(&["search", PRIVATE]).len(), 0);
    assert!(!machine.list(&["search", "certificate"]).is_empty());
    // That covers the index, history and memory.
    for path in machine.home.files_with(PRIVATE) {
        assert_eq!(machine.home.path().join(&path).parent().unwrap(), machine.pad(), "{path:?}");
    }
}

/// Every written day has an entry, and each line of it points at a line of that day's section with the same ending.
pub fn each_citation_resolves(machine: &Machine) {
    let weeks = fs::read_dir(machine.pad().join("memory/weeks")).unwrap();
    let weeks: String = weeks.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let days = machine.days();
    let cited_line = |citation: &str| {
        let (day, numbers) = citation.split_once(':').unwrap();
        let line = days[day].lines().nth(numbers.split('-').next().unwrap().parse::<usize>().unwrap() - 1).unwrap();
        lacks(line, &[PRIVATE]);
        line
    };
    for day in days.keys() {
        has(&weeks, &[&format!("## Compaction for {day}\n"), &format!("({day}:")]);
    }
    for line in weeks.lines().filter(|line| line.trim_start_matches("> ").starts_with("- ")) {
        let (text, citations) = line.strip_suffix(')').unwrap().rsplit_once(" (").unwrap();
        let cited = cited_line(citations.rsplit(", ").next().unwrap());
        let ending = Vec::from_iter(cited.split(' ').rev().take(2)).into_iter().rev().collect::<Vec<_>>().join(" ");
        assert!(
            cited.starts_with("- ") && (text.ends_with(&ending) || text.ends_with("more lines")),
            "{line}\n{cited}"
        );
    }
    let notes = machine.list(&["facts"]);
    let evidence = notes.iter().flat_map(|note| note["evidence"].as_array().unwrap());
    let from_days = Vec::from_iter(evidence.filter(|piece| piece["source"].as_str().unwrap().starts_with("2026")));
    assert_eq!(from_days.len(), 5);
    for piece in from_days {
        has(cited_line(piece["source"].as_str().unwrap()), &[piece["quote"].as_str().unwrap()]);
    }
}

pub fn both_hold_the_same(one: &Machine, other: &Machine) {
    let vault = |machine: &Machine| -> BTreeMap<PathBuf, String> {
        let is_synced = |path: &PathBuf| {
            path.starts_with("scratchpad")
                && !path.starts_with("scratchpad/.git")
                && !path.to_str().unwrap().ends_with("lock")
                && !path.starts_with("scratchpad/Daily/.scratchpad/versions")
        };
        let files = machine.home.files().into_iter().filter(|(path, _)| is_synced(path));
        files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
    };
    assert_eq!(vault(one), vault(other));
    assert_eq!(one.list(&["facts"]), other.list(&["facts"]));
}
