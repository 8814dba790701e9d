//! What counts as still to do.

use serde_json::json;

use crate::harness::{Home, TODAY, has, lacks};

pub fn open(home: &Home) -> Vec<String> {
    let rows = home.json(&["open", "--json"]);
    rows.as_array().unwrap().iter().map(|row| row["text"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn id(home: &Home, text: &str) -> String {
    let rows = home.json(&["open", "--all", "--json"]);
    rows.as_array().unwrap().iter().find(|row| row["text"] == text).unwrap()["id"].as_str().unwrap().into()
}

#[test]
fn which_lines_are_open() {
    let home = Home::new();
    let opening = ["- [ ]", "* [ ]", "1. [ ]", "- [/]", "- TODO", "- DOING", "- NOW", "- LATER", "\t+ [ ]"];
    let opening = [&opening[..], &["- WAITING", "- WAIT", "- IN-PROGRESS", "- [!]", "- [?]"]].concat();
    let others =
        ["- [x]", "- [X]", "- [-]", "- DONE", "- CANCELLED", "- [>]", "- TODOs", "- Now", "[ ]", "- [ ](link)"];
    let lines = opening.iter().chain(&others).enumerate().map(|(number, marker)| format!("{marker} {number}\n"));
    home.put_day(TODAY, lines.collect::<String>() + "```\n- [ ] in code\n```\n%%\n- [ ] in a comment\n%%\n- [ ]\n");
    assert_eq!(open(&home), (0..opening.len()).map(|number| number.to_string()).collect::<Vec<_>>());
}

#[test]
fn an_item_counts_once_from_its_first_day_until_a_tick() {
    let home = Home::new();
    home.put_day("2026-04-29", "# Plan\n- [ ] Ship it\n  - after review\n- [ ] pay  rent\n- [x] water plants\n");
    home.put_day("2026-05-01", "* [ ] ship it\n- [ ] water plants\n");
    home.put_day(TODAY, "1. [x] Pay rent ✅ 2026-05-04\n");
    home.put_day("2026-05-05", "- [x] ship it\n- [ ] planned\n");
    let expected = json!([
        {"date": "2026-04-29", "line": 2, "text": "Ship it", "age_days": 5, "children": ["  - after review"],
         "id": id(&home, "Ship it"), "project": null, "branch": null, "folder": null},
        {"date": "2026-05-01", "line": 2, "text": "water plants", "age_days": 3, "children": [],
         "id": id(&home, "water plants"), "project": null, "branch": null, "folder": null},
    ]);
    assert_eq!(home.json(&["open", "--json"]), expected);
    has(&home.ok(&["open"]), &["2026-04-29    5d  Ship it", "- after review"]);
    has(&home.block(), &["Open items: 1 on 2026-05-01, 1 on 2026-04-29."]);
}

#[test]
fn what_is_older_than_14_written_days_is_counted_and_listed_on_request() {
    let home = Home::new();
    (1..=15).for_each(|day| home.put_day(&format!("2025-01-{day:02}"), format!("- [ ] item {day}\n")));
    home.put_day("2026-05-01", "# Nothing\n");
    assert_eq!(open(&home), (2..=15).map(|day| format!("item {day}")).collect::<Vec<_>>());
    has(&home.block(), &["1 on 2025-01-11, 9 more back to 2025-01-02."]);
    has(&home.cli(&["open"]).stderr, &["1 older open item: `scratchpad open --all`"]);
    has(&home.ok(&["open", "--all"]), &["item 1\n", "item 15\n"]);
    (2..=15).for_each(|day| home.put_day(&format!("2025-01-{day:02}"), "- a note\n"));
    let page = home.site(&[]).get("/").text;
    has(&page, &["1 older open item"]);
    lacks(&page, &["Nothing is left over"]);
}

#[test]
fn the_next_14_days_are_coming_up() {
    let home = Home::new();
    home.put("scratchpad/daily-template.md", "## Plan\n- [ ] stretch\n");
    home.put_day("2026-05-05", "## Plan\n- [ ] stretch\n- dentist\n  - bring the card\n- [x] over\n");
    home.put_day("2026-05-18", "## Project: api\n- [ ] launch\n");
    home.put_day("2026-05-19", "- too far\n");
    let expected = "Coming up:\n       2026-05-05   Tue  dentist\nn3yra  2026-05-18   Mon  launch  [api]\n";
    assert_eq!(home.ok(&["open"]), expected);
    assert_eq!(home.ok(&["open", "--json"]), "[]\n");
}

#[test]
fn a_templates_headings_name_no_subjects() {
    let home = Home::new();
    home.put_day(TODAY, "## Vormittag\n- [ ] ship it\n## Abend\n- [x] ship it\n");
    assert_eq!(open(&home), ["ship it"]);
    home.put("scratchpad/daily-template.md", "## Vormittag\n## Abend\n");
    assert_eq!(open(&home), [""; 0]);
}

#[test]
fn the_block_lists_them_within_800_characters_or_says_nothing() {
    let home = Home::with_config("[context]\nopen_items = \"off\"");
    home.put_day("2026-04-30", (0..100).map(|number| format!("- [ ] item {number}\n")).collect::<String>());
    home.put_day("2026-05-01", "- [ ] ship\n  - child\n");
    home.put_day(TODAY, "- dentist\n");
    let without = home.block();
    lacks(&without, &["Open", "ship"]);
    home.set_config("[context]\nopen_items = \"list\"");
    let with = home.block();
    has(&with, &["- [ ] ship (2026-05-01)\n  - child\n- [ ] item 0 (2026-04-30)", " more: `scratchpad open`"]);
    assert!(with.chars().count() - without.chars().count() <= 800);
    home.put_day(TODAY, "");
    assert_eq!(home.block().matches("ship").count(), 1, "the carry-over has it already");
}
