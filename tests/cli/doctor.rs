//! `doctor`: each fault is found, with a mend that works.

use std::fs;

use serde_json::Value;

use crate::harness::{TODAY, has, run};
use crate::stand_in::{HOSTS, Installed};

fn linked() -> Installed {
    let installed = Installed::with_claude();
    installed.ok(&["setup"]);
    installed
}

#[track_caller]
fn finds_fault(installed: &Installed, pieces: &[&str]) {
    let doctor = installed.cli(&["doctor"]);
    assert_eq!(doctor.code, Some(1), "{doctor:?}");
    has(&doctor.stdout, pieces);
}

#[test]
fn a_sound_installation_passes_and_is_left_as_it_was() {
    let installed = linked();
    let before = installed.home.files();
    has(&installed.ok(&["doctor"]).stdout, &[&format!("today is {TODAY}"), "the hook and the server answer"]);
    assert!(installed.home.files() == before);

    let findings: Vec<Value> = serde_json::from_str(&installed.ok(&["doctor", "--json"]).stdout).unwrap();
    let checks: Vec<_> = findings.iter().map(|finding| finding["check"].as_str().unwrap()).collect();
    assert_eq!(checks, ["config", "folder", "history", "zone", "days", "Claude Code"]);
}

#[test]
fn a_sound_installation_passes_inside_a_project_too() {
    let installed = linked();
    installed.home.set_config("");
    installed.home.put("shop/.git/HEAD", "ref: refs/heads/main\n");
    let in_shop = |command: &str| {
        let mut program = installed.home.command(installed.bin.join("scratchpad"));
        run(program.arg(command).current_dir(installed.home.path().join("shop")), b"")
    };
    has(&in_shop("context").stdout, &["Project: shop"]);
    let doctor = in_shop("doctor");
    assert_eq!(doctor.code, Some(0), "{doctor:?}");
}

#[test]
fn having_no_host_or_being_switched_off_is_no_fault() {
    has(&Installed::without_hosts().ok(&["doctor"]).stdout, &["note  hosts"]);

    let mut installed = linked();
    installed.home.set_variable("DAILY_SCRATCHPAD_OFF", "1");
    has(&installed.ok(&["doctor"]).stdout, &["note  switch", "the hook and the server answer"]);
}

#[test]
fn a_broken_config() {
    let installed = linked();
    installed.home.set_config("dri = \"~/notes\"");
    finds_fault(&installed, &["FAULT config", "dri", "FAULT Claude Code: the hook", "fix that in the pad"]);
}

#[test]
fn a_file_where_the_folder_should_be() {
    let installed = Installed::without_hosts();
    installed.home.put("scratchpad", "");
    finds_fault(&installed, &["FAULT folder", "is not a folder"]);
}

#[test]
fn a_zone_that_the_system_does_not_know() {
    let mut installed = Installed::without_hosts();
    installed.home.set_variable("TZ", "Europe/Berlim");
    finds_fault(&installed, &["FAULT zone", "Europe/Berlim"]);
    installed.home.set_variable("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
    has(&installed.ok(&["doctor"]).stdout, &["it is 12:00"]);
}

#[test]
fn conflict_copies_and_markers() {
    let installed = Installed::without_hosts();
    installed.home.put_day(TODAY, "- a\n");
    installed.home.put_day(&format!("{TODAY} (conflicted copy)"), "- b\n");
    installed.home.put_day("2020-01-01", "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n");
    finds_fault(&installed, &["(conflicted copy).md", "2020-01-01 has git conflict markers", "mend: scratchpad merge"]);
    installed.ok(&["merge"]);
    installed.ok(&["doctor"]);
}

#[test]
fn conflicts_and_unreadable_files_in_memory() {
    let installed = Installed::without_hosts();
    let home = &installed.home;
    home.put_day("2026-05-03", "- a\n");
    installed.ok(&["rollup"]);
    installed.ok(&["facts", "add", "about", "Lives in Oslo"]);
    for name in ["facts", "weeks/2026-W18"] {
        let path = |ending| home.pad().join(format!("memory/{name}{ending}"));
        fs::copy(path(".md"), path(" (conflicted copy).md")).unwrap();
    }
    let before = home.files();
    finds_fault(&installed, &["facts.md has a conflict", "2026-W18.md has a conflict", "mend: scratchpad merge"]);
    assert!(home.files() == before);
    installed.ok(&["merge"]);
    has(&installed.ok(&["doctor"]).stdout, &["ok    memory"]);

    home.put("scratchpad/memory/facts.md", b"- caf\xe9");
    finds_fault(&installed, &["FAULT memory", "facts.md is not valid UTF-8"]);
}

#[test]
fn a_link_that_is_missing_or_stale() {
    let installed = Installed::with_claude();
    finds_fault(&installed, &["not linked", "mend: scratchpad setup claude"]);
    installed.ok(&["setup", "claude"]);
    installed.home.put(format!("{HOSTS}/claude/plugin/hooks/hooks.json"), "{}");
    finds_fault(&installed, &["were changed", "mend: scratchpad setup claude"]);
    installed.ok(&["setup", "claude"]);
    installed.ok(&["doctor"]);
}

#[test]
fn a_hook_or_server_that_does_not_run() {
    for (program, named) in [("daily-scratchpad-inject", "the hook"), ("daily-scratchpad-mcp", "the server")] {
        let installed = linked();
        fs::remove_file(installed.bin.join(program)).unwrap();
        fs::write(installed.bin.join(program), "").unwrap();
        finds_fault(&installed, &[&format!("FAULT Claude Code: {named}"), "mend: install again"]);
    }
}

#[test]
fn a_prefix_that_names_tools_the_host_does_not_have() {
    let mut installed = linked();
    installed.home.set_variable("DAILY_SCRATCHPAD_TOOL_PREFIX", "mcp__other__");
    finds_fault(&installed, &["does not name", "mend: unset DAILY_SCRATCHPAD_TOOL_PREFIX"]);
}

#[test]
fn missed_nights_are_not_blamed_on_the_installation() {
    let installed = linked();
    installed.add_host("systemctl", "#!/bin/sh\n");
    installed.ok(&["schedule", "install", "--scheduler", "systemd"]);
    installed.home.set_time("2026-05-09T12:00:00Z");
    finds_fault(&installed, &["missed 5 nights", "fix that in the pad"]);
}
