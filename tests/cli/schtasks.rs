//! The schedule for Windows. The programs never call Task Scheduler, so this runs on every system.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Home, STATE, has, native};

const INSTALL: [&str; 4] = ["schedule", "install", "--scheduler", "schtasks"];

fn task_path(home: &Home) -> PathBuf {
    native(home.path().join(STATE).join("daily-scratchpad-rollup.xml"))
}

#[test]
fn install_writes_a_task_and_prints_the_line_that_registers_it() {
    let home = Home::with_config("[rollup]\nat = \"03:10\"");
    let install = home.cli(&INSTALL);
    let line = format!("schtasks /Create /F /TN daily-scratchpad-rollup /XML '{}'\n", task_path(&home).display());
    assert_eq!((install.code, install.stdout), (Some(0), line));
    has(&install.stderr, &["One step is left", "03:10"]);

    let bytes = fs::read(task_path(&home)).unwrap();
    let units: Vec<u16> = bytes.chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
    let task = String::from_utf16(&units).unwrap();
    has(&task, &["\u{feff}<?xml", "<Arguments>schedule run</Arguments>", "<StartWhenAvailable>true<"]);
}

#[test]
fn the_task_rolls_up_the_folder_that_it_was_installed_for_until_it_is_removed() {
    const FOLDER: &str = "José's %PATH% & $notes";
    let mut home = Home::new();
    home.put(format!("{FOLDER}/2026-05-03.md"), "- the wombat was fed\n");
    home.set_variable("DAILY_SCRATCHPAD_DIR", &format!("~/{FOLDER}"));
    home.ok(&INSTALL);

    // A task has none of the shell's variables.
    home.set_variable("DAILY_SCRATCHPAD_DIR", "");
    home.ok(&["schedule", "run"]);
    has(&fs::read_to_string(home.path().join(FOLDER).join("memory/weeks/2026-W18.md")).unwrap(), &["wombat"]);

    let removal = home.ok(&["schedule", "remove", "--scheduler", "schtasks"]);
    assert_eq!(removal, "schtasks /Delete /F /TN daily-scratchpad-rollup\n");
    assert!(!task_path(&home).exists());
    let late = home.cli(&["schedule", "run"]);
    assert_eq!(late.code, Some(1));
    has(&late.stderr, &["no schedule is installed"]);
}
