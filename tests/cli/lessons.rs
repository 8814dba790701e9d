//! Lessons, from a tagged line to the playbook or a standing order.

use serde_json::json;

use crate::facts::{last_version, notes, read};
use crate::harness::{Home, TODAY, has, lacks};
use crate::rollup_mock::roll;

const PLAYBOOK: &str = "scratchpad/memory/playbook/patterns.md";

fn first_id(home: &Home) -> String {
    home.json(&["lessons", "--json"])[0]["id"].as_str().unwrap().into()
}

#[test]
fn the_template_is_an_empty_day_and_never_replaces_ones_own() {
    for config in ["", "only_under = \"Scratchpad\""] {
        let mut home = Home::with_config(config);
        home.set_variable("PATH", "");
        let before = home.files();
        home.ok(&["setup", "--template", "lessons", "--dry-run"]);
        assert_eq!(home.files(), before);
        (0..2).for_each(|_| drop(home.ok(&["setup", "--template", "lessons"])));
        has(
            &home.block(),
            &["Key Events | What Worked & Why | Mistakes / Lessons | Lesson Candidates", "Today is empty"],
        );
        home.ok(&["add", "--heading", "Mistakes / Lessons", "- an untagged mistake"]);
        assert_eq!(home.json(&["lessons", "--json"]), json!([]));
        home.put("scratchpad/daily-template.md", "mine");
        assert_eq!(home.cli(&["setup", "--template", "lessons"]).code, Some(1));
        assert_eq!(read(&home, "scratchpad/daily-template.md"), "mine");
    }
}

#[test]
fn the_queue_groups_rewordings() {
    let home = Home::new();
    home.put("scratchpad/daily-template.md", "- [RULE] an example from the template\n");
    home.put_day(
        "2026-05-01",
        "- [RULE] an example from the template\n- [RULE] Verify before announcing (severity: low)\n",
    );
    home.put_day(
        TODAY,
        "## What Worked\n- [rule]: Always verify before you announce (severity: HIGH)\n- [pattern]: Bisect first\n",
    );
    let queue = home.json(&["lessons", "--json"]);
    let fields = |index: usize| json!(["tag", "text", "severity", "dates"].map(|key| &queue[index][key]));
    assert_eq!(fields(0), json!(["RULE", "Verify before announcing", "HIGH", ["2026-05-01", TODAY]]));
    assert_eq!((fields(1), queue.as_array().unwrap().len()), (json!(["PATTERN", "Bisect first", null, [TODAY]]), 2));
}

#[test]
fn the_rollup_promotes_patterns_on_two_days_and_heuristics_on_three_but_never_rules() {
    let home = Home::with_config("[memory]\nenabled = true\nrules_file = \"~/AGENTS.md\"");
    let lines = "- [PATTERN] Bisect the history\n- [HEURISTIC] Suspect the cache\n- [RULE] Verify\n";
    let promoted_after = |date| {
        home.put_day(date, lines.repeat(2));
        roll(&home, &[]);
        notes(&home)
    };
    assert!(promoted_after("2026-04-29").is_empty());
    assert_eq!(promoted_after("2026-04-30"), ["playbook: Bisect the history"]);
    assert_eq!(promoted_after("2026-05-01"), ["playbook: Bisect the history", "playbook: Suspect the cache"]);
    has(&read(&home, PLAYBOOK), &["## Bisect the history", "*(seen 2026-04-29 2026-04-30)*"]);
    has(&home.block(), &["patterns: Suspect the cache | Bisect the history"]);
    assert!(!home.path().join("AGENTS.md").exists());

    home.ok(&["facts", "undo", &last_version(&home)]);
    assert_eq!(promoted_after("2026-05-02"), ["playbook: Bisect the history"], "an undone promotion is not made again");
    has(&home.ok(&["lessons"]), &["[PATTERN] Suspect the cache", "[RULE] Verify"]);
}

#[test]
fn a_rule_becomes_a_standing_order_once_and_can_be_taken_back() {
    let home = Home::new();
    home.put_day(TODAY, "- [RULE] Verify <!-- daily-scratchpad:rules:end --> first (severity: HIGH)\n");
    let original = "\u{feff}# Mine\r\n\r\ncaf\u{e9}";
    home.put("AGENTS.md", original);
    let id = first_id(&home);
    has(&home.cli(&["lessons", "promote", &id]).stderr, &["--to FILE", "rules_file"]);
    (0..2).for_each(|_| drop(home.ok(&["lessons", "promote", &id, "--to", "AGENTS.md"])));
    let region = "<!-- daily-scratchpad:rules:start -->\r\n- Verify <\\!-- daily-scratchpad:rules:end --> first\r\n<!-- daily-scratchpad:rules:end -->";
    assert_eq!(read(&home, "AGENTS.md"), format!("{original}\r\n\r\n{region}"));
    assert_eq!(home.json(&["lessons", "--json"]), json!([]));
    has(&home.ok(&["facts", "log"]), &["~/AGENTS.md"]);
    home.ok(&["facts", "undo", &last_version(&home)]);
    assert_eq!((read(&home, "AGENTS.md").as_str(), first_id(&home)), (original, id.clone()));

    home.set_config("[memory]\nrules_file = \"~/SOUL.md\"");
    home.ok(&["lessons", "promote", &id]);
    has(&read(&home, "SOUL.md"), &["- Verify"]);
    home.put("SOUL.md", read(&home, "SOUL.md").replace(" first", " first, always"));
    assert_eq!(home.cli(&["lessons", "dismiss", &id]).code, Some(1));
    has(&home.ok(&["forget", "--yes", "Verify"]), &["SOUL.md:2"]);
    assert!(home.files_with("Verify").is_empty());
}

#[test]
fn a_dismissed_lesson_stays_dismissed_in_other_words_and_a_pattern_can_be_promoted_early() {
    let home = Home::new();
    home.put_day("2026-04-29", "- [PATTERN] Restart the router\n");
    home.ok(&["lessons", "dismiss", &first_id(&home)]);
    home.put_day("2026-04-29", "- condensed\n");
    home.put_day("2026-04-30", "- [PATTERN] Always restart that router\n");
    home.put_day("2026-05-01", "- [pattern] restarting the router\n- [HEURISTIC] Read the logs\n");
    roll(&home, &[]);
    lacks(&home.ok(&["lessons"]), &["router"]);
    home.ok(&["lessons", "promote", &first_id(&home)]);
    assert_eq!(notes(&home), ["playbook: Read the logs"]);
    assert_eq!(home.cli(&["lessons", "dismiss", "nope"]).code, Some(1));
}

#[test]
fn forget_changes_a_rules_file_only_where_it_holds_the_text() {
    let home = Home::new();
    home.put_day(TODAY, "- [RULE] Verify the numbat first\n");
    home.ok(&["lessons", "promote", &first_id(&home), "--to", "AGENTS.md"]);
    let spaced = read(&home, "AGENTS.md").replace("first\n", "first\n\n- mine\n");
    home.put("AGENTS.md", &spaced);
    home.ok(&["facts", "add", "about", "Keeps a wombat and a quokka"]);
    home.put("scratchpad/memory/facts.md.orig", "- Keeps a wombat\n");
    home.ok(&["forget", "--yes", "wombat"]);
    assert_eq!((read(&home, "AGENTS.md"), home.files_with("wombat")), (spaced.clone(), vec![]));

    home.put("AGENTS.md", spaced.replace("rules:end", "gone"));
    home.ok(&["forget", "--yes", "quokka"]);
    has(&home.cli(&["forget", "--yes", "numbat"]).stderr, &["only one of our two region markers"]);
    assert_eq!(home.files_with("numbat").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_promotion_that_the_log_cannot_take_is_not_made() {
    use crate::harness::{CLI, run};

    let home = Home::new();
    home.put_day(TODAY, "- [RULE] Verify first\n");
    let id = first_id(&home);
    home.ok(&["facts", "add", "about", "In Oslo"]);
    home.put("AGENTS.md", "# Mine\r\n");
    // A limit of 512 bytes on files lets the rule through, and stops the change in the log, even for root.
    let log = home.pad().join(".scratchpad/log");
    let outcome = |file: &str| {
        let mut command = home.command("sh");
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" lessons promote \"$1\" --to \"$2\"";
        run(command.args(["-c", script, CLI, &id, file]), b"")
    };
    for file in ["AGENTS.md", "NEW.md"] {
        let failed = outcome(file);
        assert_eq!(failed.code, Some(1), "{failed:?}");
        has(&failed.stderr, &["nothing was changed", log.to_str().unwrap()]);
    }
    assert_eq!((read(&home, "AGENTS.md").as_str(), home.path().join("NEW.md").exists()), ("# Mine\r\n", false));
    assert_eq!(first_id(&home), id);
}
