//! A made-up vault of each kind, from setup to rollup, with its files saved in every way that people save them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::harness::{Home, has, lacks};

struct Vault {
    /// Ours, before setup.
    config: &'static str,
    setup: &'static [&'static str],
    /// Inside the folder `vault`.
    files: &'static [(&'static str, &'static str)],
    found: &'static [&'static str],
    /// Each changed file with the text that is replaced in it, and what replaces it.
    changes: &'static [(&'static str, &'static str, &'static str)],
    /// Tomorrow's file, and its text after a first line is added.
    new_day: (&'static str, &'static str),
    /// What is nobody's work, or is private. No summary, report, task or hit has it.
    noise: &'static [&'static str],
}

type Saving = fn(&str) -> Vec<u8>;

const SAVINGS: [(&str, Saving); 5] = [
    ("plain", |text| text.into()),
    ("with a BOM", |text| format!("\u{feff}{text}").into()),
    ("with CRLF", |text| text.replace('\n', "\r\n").into()),
    ("as UTF-16", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("as big-endian UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
];

fn files_of_the_person(home: &Home) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_ours = |path: &PathBuf| {
        path.iter().any(|name| name == ".scratchpad") || path.iter().skip(2).any(|name| name == "memory")
    };
    home.files().into_iter().filter(|(path, _)| path.starts_with("vault") && !is_ours(path)).collect()
}

/// Every vault has Friday's "parser fixed" and open "ship it" in the project api. Gives all that was shown.
fn live_a_day(vault: &Vault, save: Saving) -> String {
    let mut home = Home::new();
    home.repository("api");
    home.set_variable("PATH", "");
    home.set_config(save(vault.config));
    for (path, text) in vault.files {
        home.put(format!("vault/{path}"), save(text));
    }
    let mut expected = files_of_the_person(&home);
    let setup = home.cli(&[&["setup"], vault.setup].concat());
    assert_eq!(setup.code, Some(0), "{setup:?}");
    has(&home.redact(&setup.stderr), vault.found);

    let api = home.folder("api");
    let block = api.block();
    has(&block, &["Where this work stands", "parser fixed", "ship it"]);
    assert_eq!(files_of_the_person(&home), expected);
    let open = home.ok(&["open", "--json"]);
    has(&open, &["ship it", "\"api\""]);

    let mut server = api.server();
    let written = server.append("- invoices sent").unwrap();
    let done = server.write(json!({"mode": "done", "content": "ship it"})).unwrap();
    lacks(&home.ok(&["open"]), &["ship it"]);
    home.ok(&["add", "--date", "+1", "- dentist"]);
    let hits = home.json(&["search", "parser", "--json"]);
    assert_eq!((&hits[0]["date"], &hits[0]["project"]), (&json!("2026-05-01"), &json!("api")));
    for word in vault.noise {
        lacks(&home.cli(&["search", word]).stdout, &[word]);
    }
    home.set_time("2026-05-05T10:00:00Z");
    home.ok(&["rollup"]);
    let weeks = home.ok(&["week", "2026-05-01"]) + &home.ok(&["week"]);
    let report = home.ok(&["report", "--since", "2026-05-01"]);
    for derived in [&weeks, &report] {
        has(derived, &["parser fixed", "invoices sent"]);
        lacks(derived, vault.noise);
    }
    lacks(&open, vault.noise);

    for (path, old, new) in vault.changes {
        let text = vault.files.iter().find(|(other, _)| other == path).unwrap().1;
        assert_eq!(text.matches(old).count(), 1, "{old:?}");
        expected.insert(PathBuf::from("vault").join(path), save(&text.replace(old, new)));
    }
    expected.insert(PathBuf::from("vault").join(vault.new_day.0), vault.new_day.1.into());
    let files = files_of_the_person(&home);
    for (path, bytes) in &expected {
        let found = files.get(path).map(Vec::as_slice).unwrap_or_default();
        assert!(found == bytes, "{path:?} is {:?}", String::from_utf8_lossy(found));
    }
    assert!(files.keys().eq(expected.keys()), "{:?}", files.keys());
    home.redact(&[setup.stderr, block, open, written, done, weeks, report].join("\n"))
}

fn check(vault: &Vault) {
    let plain = live_a_day(vault, SAVINGS[0].1);
    for (name, save) in &SAVINGS[1..] {
        assert_eq!(live_a_day(vault, *save), plain, "saved {name}");
    }
}

#[test]
fn daily_notes_with_a_diary() {
    check(&Vault {
        config: "",
        setup: &["--obsidian", "vault"],
        files: &[
            (
                ".obsidian/daily-notes.json",
                r#"{"folder": "Notes\\Daily/", "format": "MMMM Do, YYYY", "template": "Day"}"#,
            ),
            (
                "Day.md",
                "# Diary\n\n## Scratchpad\nStarted {{date:YYYY-MM-DD HH:mm}} after [[{{yesterday}}]]\n![[dashboard]]\n\n## Evening\n",
            ),
            (
                "Notes/Daily/May 1st, 2026.md",
                "# Diary\n- [ ] private\n## Scratchpad\nStarted 2026-05-01 08:15 after [[April 30th, 2026]]\n![[dashboard]]\n\n\
                 ### Project: [[api]]\n- parser fixed\n- [ ] ship it\n\n## Evening\nprivate\n",
            ),
            (
                "Notes/Daily/May 4th, 2026.md",
                "# Diary\nprivate\n## Scratchpad\nStarted 2026-05-04 07:02 after [[May 3rd, 2026]]\n![[dashboard]]\n\n## Evening\n",
            ),
        ],
        found: &["Found 2 days in ~/vault/Notes/Daily; the newest is 2026-05-04.", "all of which can be filled in"],
        changes: &[
            ("Notes/Daily/May 1st, 2026.md", "[ ] ship it", "[x] ship it (done 2026-05-04)"),
            (
                "Notes/Daily/May 4th, 2026.md",
                "## Evening",
                "### Project: api\n\n- invoices sent\n\n### General\n\n## Evening",
            ),
        ],
        new_day: (
            "Notes/Daily/May 5th, 2026.md",
            "# Diary\n\n## Scratchpad\nStarted 2026-05-05 10:00 after [[May 4th, 2026]]\n![[dashboard]]\n\n- dentist\n\n## Evening\n",
        ),
        noise: &["private", "dashboard", "Started"],
    });
}

#[test]
fn periodic_notes_with_templater() {
    check(&Vault {
        config: "",
        setup: &["--obsidian", "vault", "--whole-note"],
        files: &[
            (".obsidian/daily-notes.json", "{}"),
            (".obsidian/community-plugins.json", "[\n\"periodic-notes\",\n\"templater-obsidian\"\n]"),
            (
                ".obsidian/plugins/periodic-notes/data.json",
                r#"{"daily": {"enabled": true, "folder": "Log", "format": "YYYY/gggg-[W]ww/YYYY-MM-DD", "template": "T/Day.md"}}"#,
            ),
            (
                "T/Day.md",
                "<%* await tp.file.move('/elsewhere') -%>\n---\ncreated: <% tp.file.creation_date() %>\n---\n# <% tp.file.title %>\n\
                 [[<% tp.date.now(\"YYYY-MM-DD\", -1) %>|Backwards]]\n<% tp.web.daily_quote() %>\nmood::\n\n## 📋 Tasks\n- [ ] <% tp.file.cursor() %>\n",
            ),
            (
                "Log/2026/2026-W18/2026-05-01.md",
                "---\ncreated: 2026-05-01 08:00\n---\n# 2026-05-01\n[[2026-04-30|Backwards]]\n> [!quote] Well begun is half done.\n> — Aristotle\n\
                 mood::\n\n## **Project:** api\n- parser fixed\n- [ ] ship it 📅 2026-05-09\n",
            ),
            (
                "Log/2026/2026-W19/2026-05-04.md",
                "---\ncreated: 2026-05-04 07:10\n---\n# 2026-05-04\n[[2026-05-03|Backwards]]\n> [!quote] Know thyself.\n> — Aristotle\n\
                 mood::\n\n## 📋 Tasks\n- [ ] \n",
            ),
        ],
        found: &["Found 2 days in ~/vault/Log", "Periodic Notes", "never run", "tp.file.move", "tp.web.daily_quote"],
        changes: &[
            (
                "Log/2026/2026-W18/2026-05-01.md",
                "[ ] ship it 📅 2026-05-09",
                "[x] ship it (done 2026-05-04) 📅 2026-05-09",
            ),
            (
                "Log/2026/2026-W19/2026-05-04.md",
                "- [ ] \n",
                "- [ ] \n\n## Project: api\n\n- invoices sent\n\n## General\n",
            ),
        ],
        new_day: (
            "Log/2026/2026-W19/2026-05-05.md",
            "---\ncreated: 2026-05-05 10:00\n---\n# 2026-05-05\n[[2026-05-04|Backwards]]\nmood::\n\n## 📋 Tasks\n- [ ] \n\n- dentist\n",
        ),
        noise: &["Backwards", "Aristotle", "mood"],
    });
}

#[test]
fn a_logseq_graph() {
    check(&Vault {
        config: "",
        setup: &["--logseq", "vault", "--whole-note"],
        files: &[
            (
                "logseq/config.edn",
                "{;; :journals-directory \"old\"\n :journals-directory \"days\"\n :journal/file-name-format \"yyyy_MM_dd EEE\"\n \
                 :query/views {:pprint (fn [r] [:pre.code (pprint r)])}\n :default-templates {:journals \"Daily\"}}\n",
            ),
            (
                "days/2026_05_01 Fri.md",
                "- ## Project: api\n  collapsed:: true\n\t- parser fixed\n\t  id:: 6637a1b2-0c1d\n\t- DOING ship it\n\t  :LOGBOOK:\n\t  \
                 CLOCK: [2026-05-01 Fri 09:00:00]\n\t  :END:\n- bought milk\n",
            ),
            ("days/2026_05_04 Mon.md", "- ## Project: api\n\t- started\n- called Ana\n"),
        ],
        found: &["Found 2 days in ~/vault/days; the newest is 2026-05-04.", "template \"Daily\""],
        changes: &[
            ("days/2026_05_01 Fri.md", "DOING ship it", "DONE ship it (done 2026-05-04)"),
            ("days/2026_05_04 Mon.md", "- started\n", "- started\n\t- invoices sent\n"),
        ],
        new_day: ("days/2026_05_05 Tue.md", "- dentist\n"),
        noise: &["LOGBOOK", "CLOCK", "6637a1b2", "collapsed"],
    });
}

#[test]
fn an_agents_workspace() {
    check(&Vault {
        config: "dir = '~/vault/memory'\n",
        setup: &[],
        files: &[
            ("MEMORY.md", "- likes tea\n"),
            ("memory/2026-05-01.md", "# 2026-05-01\n\n##  project:api \n* parser fixed\n1. [ ] ship it\n"),
            ("memory/2026-05-01-importer.md", "# Importer\n- reads Latin-1\n"),
            ("memory/2026-05-04.md", "# 2026-05-04\n"),
        ],
        found: &["1 other file named after a day"],
        changes: &[
            ("memory/2026-05-01.md", "[ ] ship it", "[x] ship it (done 2026-05-04)"),
            ("memory/2026-05-04.md", "\n", "\n\n## Project: api\n\n- invoices sent\n\n## General\n"),
        ],
        new_day: ("memory/2026-05-05.md", "- dentist\n"),
        noise: &["tea"],
    });
}
