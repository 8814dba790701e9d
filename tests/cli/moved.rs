//! What a person is told when the programs are no longer where `setup` and `schedule install` found them.

use std::fs;

use serde_json::Value;

use crate::harness::{TODAY, has, lacks, run};
use crate::stand_in::{HOSTS, Installed};

fn move_programs(installed: &mut Installed, folder: &str) {
    let bin = installed.home.path().join(folder);
    fs::create_dir_all(bin.parent().unwrap()).unwrap();
    fs::rename(&installed.bin, &bin).unwrap();
    installed.bin = bin;
}

fn linked_hook(installed: &Installed) -> Value {
    let hooks = fs::read(installed.home.path().join(HOSTS).join("claude/plugin/hooks/hooks.json")).unwrap();
    let hooks: Value = serde_json::from_slice(&hooks).unwrap();
    let line = hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let hook = run(installed.home.command("/bin/sh").args(["-c", line]), b"{}");
    assert_eq!((hook.code, hook.stderr.as_str()), (Some(0), ""));
    serde_json::from_str(&hook.stdout).unwrap()
}

#[test]
fn the_hook_and_doctor_say_what_to_run_and_that_mends_it() {
    let mut installed = Installed::with_claude();
    installed.home.put_day(TODAY, "- quokka\n");
    installed.add_host("systemctl", "#!/bin/sh\n");
    installed.add_host("launchctl", "#!/bin/sh\n");
    installed.ok(&["setup"]);
    installed.ok(&["schedule", "install"]);
    installed.ok(&["doctor"]);

    move_programs(&mut installed, "node 24/bin");
    has(linked_hook(&installed)["systemMessage"].as_str().unwrap(), &["moved or removed", "run: scratchpad setup"]);
    let doctor = installed.cli(&["doctor"]);
    assert_eq!(doctor.code, Some(1));
    has(&doctor.stdout, &["mend: scratchpad setup claude", "mend: scratchpad schedule install"]);

    installed.ok(&["setup"]);
    installed.ok(&["schedule", "install"]);
    installed.ok(&["doctor"]);
    let answer = linked_hook(&installed).to_string();
    has(&answer, &["- quokka"]);
    lacks(&answer, &["systemMessage"]);
}

#[test]
fn nothing_is_linked_to_a_copy_in_the_cache_of_npx() {
    let mut installed = Installed::with_claude();
    move_programs(&mut installed, ".npm/_npx/0123abcd/node_modules/bin");
    let before = installed.home.files();
    for command in [&["setup"][..], &["setup", "mcp"], &["schedule", "install"]] {
        let refusal = installed.cli(command);
        assert_eq!(refusal.code, Some(1));
        has(&refusal.stderr, &["npx's cache", "npm install --global"]);
    }
    assert!(installed.home.files() == before);
    installed.ok(&["add", "- other commands work there"]);
}
