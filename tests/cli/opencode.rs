//! OpenCode: the file that links it, and the copy that its plugin keeps of a conversation.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Home, has};
use crate::stand_in::Installed;
use crate::transcripts::Talk;

const LOADER: &str = ".config/opencode/plugins/daily-scratchpad.ts";

/// It is found on PATH, and never run.
fn with_opencode() -> Installed {
    let installed = Installed::without_hosts();
    installed.add_host("opencode", "#!/bin/sh\nexit 1\n");
    installed
}

#[test]
fn it_is_linked_by_one_file_which_unlink_removes_even_with_the_host_gone() {
    let installed = with_opencode();
    let loader = installed.home.path().join(LOADER);
    has(&installed.ok(&["setup", "--dry-run"]).stderr, &["would write", "daily-scratchpad.ts"]);
    assert!(!loader.exists());
    installed.ok(&["setup"]);
    has(&installed.ok(&["setup"]).stderr, &["already linked"]);
    has(&installed.ok(&["doctor"]).stdout, &["the hook and the server answer"]);

    let written = fs::read_to_string(&loader).unwrap();
    fs::write(&loader, written.replace("hosts", "elsewhere").replace('\n', "\r\n")).unwrap();
    installed.ok(&["setup"]);
    assert_eq!(fs::read_to_string(&loader).unwrap(), written);

    fs::remove_file(installed.home.path().join("path/opencode")).unwrap();
    installed.ok(&["unlink"]);
    assert!(!loader.exists());
}

#[test]
fn a_plugin_of_that_name_that_the_user_wrote_is_kept() {
    let installed = with_opencode();
    installed.home.put(LOADER, "export const mine = 1;\n");
    for command in ["setup", "unlink"] {
        let run = installed.cli(&[command, "opencode"]);
        assert_eq!(run.code, Some(1));
        has(&run.stderr, &["move it away"]);
    }
    assert_eq!(fs::read_to_string(installed.home.path().join(LOADER)).unwrap(), "export const mine = 1;\n");
}

#[test]
fn a_copy_is_asked_for_only_by_a_setting_that_reads_it_and_goes_with_its_session() {
    let home = Home::new();
    let talk = Talk::new(&home, "opencode", "one", home.path()).say(&["hello"]);
    let hook = |name: &str| {
        home.hook(&["--host", "opencode"], &json!({"hook_event_name": name, "session_id": "one", "cwd": home.path()}))
    };
    for (config, expected) in [
        ("", json!(talk.path())),
        ("[context]\nhandover = false\n[memory]\ntranscripts = true", Value::Null),
        ("[context]\nhandover = true\n[projects.all_of_it]\npaths = ['~']\noff = true", Value::Null),
        ("[context]\nhandover = true", json!(talk.path())),
        (
            "[context]\nhandover = false\n[memory]\ntranscripts = true\ntranscript_hosts = ['opencode']",
            json!(talk.path()),
        ),
    ] {
        home.set_config(config);
        assert_eq!(hook("SessionStart")["transcriptPath"], expected, "{config}");
    }
    assert!(talk.path().exists());
    assert_eq!(hook("SessionDeleted"), Value::Null);
    assert!(!talk.path().exists());
}

#[test]
fn forget_reaches_the_copy_and_the_rest_of_the_message_stays() {
    let home = Home::with_config("[context]\nhandover = true");
    let talk =
        Talk::new(&home, "opencode", "one", &home.folder("shop").path).start().say(&["ask \"Zoë\" today", "I will"]);
    let length = fs::metadata(talk.path()).unwrap().len();
    has(&home.ok(&["forget", "--yes", "\"Zoë\""]), &[".jsonl:2: ask \"Zoë\" today"]);
    assert!(home.files_with("Zoë").is_empty());
    assert_eq!(fs::metadata(talk.path()).unwrap().len(), length);
    has(&fs::read_to_string(talk.path()).unwrap(), &["ask  today", "I will"]);
}
