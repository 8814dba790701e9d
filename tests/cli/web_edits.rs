//! Correcting a day through the API, and taking that back.

use std::fs::File;
use std::thread;

use serde_json::{Value, json};

use crate::harness::{Home, Site, TODAY, has, lacks};

const APPEND: &str = "/days/2026-05-04/append";
const EDIT: &str = "/days/2026-05-04/edit";
const EDIT_LINE: &str = "/days/2026-05-04/edit-line";
const TEXT: &str = "/days/2026-05-04/text";

#[track_caller]
fn undo(site: &Site, answer: &Value) {
    let step = &answer["undo"][0];
    site.post(step["path"].as_str().unwrap(), &step["body"]).json(200);
}

#[test]
fn a_line_is_found_where_it_has_moved_and_no_other_byte_changes() {
    let home = Home::with_config("only_under = \"Scratchpad\"");
    let day =
        |ours: &str| format!("\u{feff}- teh\r\n\r\n## Scratchpad\r\n\r\n- new \r\n{ours}\r\n## Diary\r\nmine\r\n");
    home.put_day(TODAY, day("- teh\r\n"));
    let site = home.site(&[]);
    let changed = site.post(EDIT_LINE, &json!({"old": "- teh", "content": "- the"})).json(200);
    assert_eq!(home.day(TODAY), day("- the\r\n"));
    undo(&site, &changed);
    assert_eq!(home.day(TODAY), day("- teh\r\n"));
    site.post(EDIT_LINE, &json!({"old": "- teh", "content": ""})).json(200);
    assert_eq!(home.day(TODAY), day(""));
    for outside in ["- teh", "mine"] {
        assert_eq!(site.post(EDIT_LINE, &json!({"old": outside, "content": "a"})).json(409)["code"], "outdated");
    }
}

#[test]
fn of_lines_with_the_same_text_only_the_one_that_was_meant_goes() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n\n- b\n\n- a\n\n- c\n");
    let site = home.site(&[]);
    let remove = |place: usize, among: usize| {
        site.post(EDIT_LINE, &json!({"old": "- a", "content": "", "place": place, "among": among}))
    };
    has(&remove(1, 1).error(409), &["is now 2"]);
    has(&remove(0, 2).error(400), &["`place`"]);
    has(&site.post(EDIT_LINE, &json!({"old": "", "content": "a"})).error(400), &["one line"]);
    remove(2, 2).json(200);
    assert_eq!(home.day(TODAY), "- a\n\n- b\n\n- c\n");
    remove(1, 1).json(200);
    assert_eq!(home.day(TODAY), "- b\n\n- c\n");
}

#[test]
fn an_edit_of_the_day_keeps_what_an_agent_wrote_meanwhile_and_so_does_its_undo() {
    let home = Home::with_config("only_under = \"Scratchpad\"");
    let day = |ours: &str| format!("private\n\n## Scratchpad\n\n{ours}");
    home.put_day(TODAY, day("- teh\n- gone\n"));
    let site = home.site(&[]);
    let base = site.api(TEXT)["content"].take();
    assert_eq!(base, "- teh\n- gone\n");
    home.ok(&["add", "- meanwhile"]);
    let saved = site.post(EDIT, &json!({"base": base, "content": "- the\r\n"})).json(200);
    has(saved["message"].as_str().unwrap(), &["merged"]);
    assert_eq!(home.day(TODAY), day("- the\n\n- meanwhile\n"));
    home.ok(&["add", "- later"]);
    undo(&site, &saved);
    assert_eq!(home.day(TODAY), day("- teh\n- gone\n\n- meanwhile\n\n- later\n"));

    site.post(EDIT, &json!({"base": "", "content": "# Out\n"})).json(200);
    has(site.api(TEXT)["content"].as_str().unwrap(), &["### Out", "- later"]);
}

#[test]
fn undoing_a_change_and_all_after_it_keeps_the_lines_that_were_added_in_an_editor() {
    let home = Home::new();
    home.put_day(TODAY, "- long\n- teh\n");
    home.server().replace("- short\n- teh").unwrap();
    let site = home.site(&[]);
    let replace = site.api("/days/2026-05-04/history")["items"][0]["version"].take();
    site.post(EDIT_LINE, &json!({"old": "- teh", "content": "- the\n- one"})).json(200);
    site.post(EDIT, &json!({"base": home.day(TODAY), "content": home.day(TODAY) + "\n## Log\n- two\n"})).json(200);
    site.post(APPEND, &json!({"content": "- three"})).json(200);
    site.post("/days/2026-05-04/undo", &json!({"to": replace})).json(200);
    assert_eq!(home.day(TODAY), "- long\n- teh\n- one\n\n## Log\n- two\n\n- three\n");
}

#[test]
fn a_line_that_was_also_changed_elsewhere_stands_once_or_is_named() {
    for (elsewhere, mine, saved, is_named) in [
        ("- [x] ship\n", "- [x] ship\n- more\n", "- [x] ship\n- more\n", false),
        ("- [x] ship\n", "- [ ] ship it\n", "- [ ] ship it\n- [x] ship\n", true),
        ("- [ ] ship now\n", "- [ ] ship it\n", "- [ ] ship it\n- [ ] ship now\n", true),
    ] {
        let home = Home::new();
        home.put_day(TODAY, elsewhere);
        let answer = home.site(&[]).post(EDIT, &json!({"base": "- [ ] ship\n", "content": mine})).json(200);
        assert_eq!(home.day(TODAY), saved);
        assert_eq!(answer["warnings"].to_string().contains("changed in two ways"), is_named, "{answer}");
    }
}

#[test]
fn of_equal_lines_the_one_that_was_clicked_is_changed_although_others_came_and_went() {
    let home = Home::new();
    home.put_day(TODAY, "## A\n- same\n## B\n- same\n");
    let site = home.site(&[]);
    let page = site.get("/").text(200).replace("&quot;", "\"");
    let clicked = page.split("data-fixed=\"").filter(|rest| rest.contains(r#""old":"- same""#)).nth(1).unwrap();
    let mut edit: Value = serde_json::from_str(clicked.split_inclusive('}').next().unwrap()).unwrap();
    edit["content"] = "- changed".into();
    home.put_day(TODAY, "## A\n## B\n- same\n## C\n- same\n");
    site.post(EDIT_LINE, &edit).json(200);
    assert_eq!(home.day(TODAY), "## A\n## B\n- changed\n## C\n- same\n");
    assert_eq!(site.post(EDIT_LINE, &edit).json(409)["code"], "outdated");
}

#[test]
fn a_change_with_a_key_is_made_once_although_the_server_restarts() {
    let home = Home::new();
    let add = |content: &str| home.site(&[]).post(APPEND, &json!({"content": content, "key": "k"})).json(200);
    add("- a");
    assert_eq!(add("- a")["message"], "Already saved.");
    home.site(&[]).post(EDIT_LINE, &json!({"old": "- a", "content": "- b", "key": "k"})).json(200);
    // The reloaded editor finds its line gone, and offers to add the text.
    add("- b");
    add("- c");
    assert_eq!(home.day(TODAY), "- b\n\n- c\n");
}

#[test]
fn edits_have_the_guards_of_any_other_write() {
    let home = Home::new();
    home.put_day(TODAY, "- a\n");
    let site = home.site(&[]);
    let both = |content: &str| {
        [
            site.post(EDIT, &json!({"base": "- a\n", "content": content})),
            site.post(EDIT_LINE, &json!({"old": "- a", "content": content})),
        ]
    };
    let secret = format!("ghp_{}", "a1".repeat(18));
    both(&secret).into_iter().for_each(|reply| lacks(&reply.error(409), &[&secret]));
    both(&"a".repeat((1 << 20) + 1)).into_iter().for_each(|reply| has(&reply.error(400), &["1 MiB"]));
    both("- a\n").into_iter().for_each(|reply| assert_eq!(reply.json(200), json!({"message": "Nothing changed."})));
    assert_eq!(home.day(TODAY), "- a\n");
    home.put_day(TODAY, b"- a\n- caf\xe9\n");
    both("- b").into_iter().for_each(|reply| has(&reply.text, &["not valid UTF-8"]));
    has(&site.get(&format!("/api/v1{TEXT}")).text, &["not valid UTF-8"]);
}

#[test]
fn an_append_offers_its_undo_only_if_asked_and_says_when_it_made_no_task() {
    let home = Home::new();
    let site = home.site(&[]);
    let plain = site.post(APPEND, &json!({"content": "- a"})).json(200);
    assert_eq!(plain, json!({"message": "Appended to Monday 2026-05-04."}));
    let added = site.post(APPEND, &json!({"content": "b", "as_tasks": true, "undoable": true})).json(200);
    site.post(APPEND, &json!({"content": "- c"})).json(200);
    assert_eq!((home.day(TODAY).as_str(), added.get("warnings")), ("- a\n\n- [ ] b\n\n- c\n", None));
    undo(&site, &added);
    assert_eq!(home.day(TODAY), "- a\n\n- c\n");

    let warning =
        |content| site.post(APPEND, &json!({"content": content, "as_tasks": true})).json(200)["warnings"].take();
    has(&warning("```\nls\n```").to_string(), &["made no task"]);
    home.put_day(TODAY, "```\nls\n");
    has(&warning("d").to_string(), &["never closed"]);
}

#[test]
fn a_post_that_is_sent_again_with_its_key_is_carried_out_once() {
    let home = Home::new();
    home.ok(&["add", "- first"]);
    let site = home.site(&[]);
    let send = |key, content: &str| {
        let headers = [("authorization", site.bearer.as_str()), ("idempotency-key", key)];
        site.send("POST", &format!("/api/v1{APPEND}"), &headers, &json!({"content": content}).to_string()).status
    };
    let lock = File::open(home.pad().join(".scratchpad/lock")).unwrap();
    lock.lock().unwrap();
    thread::scope(|scope| {
        let both = [(); 2].map(|()| scope.spawn(|| send("one", "- a")));
        site.get("/").text(200);
        drop(lock);
        assert_eq!(both.map(|thread| thread.join().unwrap()), [200, 200]);
    });
    assert_eq!([send("one", "- a"), send("two", " "), send("two", "- a")], [200, 400, 200]);
    assert_eq!(home.day(TODAY), "- first\n\n- a\n\n- a\n");
}

#[test]
fn a_link_finds_its_words_wherever_they_stand_or_says_that_they_are_gone() {
    let home = Home::new();
    home.put_day(TODAY, "- new\n- do not Fix it\n- [x] Fix  it (done 2026-05-04)\n- and more\n");
    let site = home.site(&[]);
    let page = site.get("/?lines=2-3&words=fix%20it").text(200);
    has(&page, &[r#"<mark id="cited"> Fix  it"#, "<mark>and more"]);
    let page = site.get("/?lines=2&words=ship").text(200);
    has(&page, &["no longer has the line"]);
    lacks(&page, &["<mark"]);
}

#[test]
fn every_change_is_within_reach_in_history() {
    let home = Home::new();
    home.put_day(TODAY, "- 0\n");
    let site = home.site(&[]);
    for number in 0..31 {
        site.post(EDIT_LINE, &json!({"old": format!("- {number}"), "content": format!("- {}", number + 1)})).json(200);
    }
    let page = site.get("/").text(200);
    has(&page, &["Edited: 2<", "?changes=120"]);
    lacks(&page, &["Edited: 1<"]);
    has(&site.get("/?changes=120").text(200), &["Edited: 1<"]);
}
