//! The comparison itself: it passes additions, and names each kind of break.

use serde_json::{Value, json};

use super::surface::Surface;
use super::{COMMANDS, OPENAPI, TOOLS, parse};

/// The faults once the value at `pointer` is `new`. A null removes it.
fn faults(read: fn(&Value) -> Surface, frozen: &str, pointer: &str, new: Value) -> String {
    let mut today = parse(frozen);
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let parent = today.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    let key = key.replace("~1", "/");
    match new {
        Value::Null => drop(parent.remove(&key).unwrap()),
        new => drop(parent.insert(key, new)),
    }
    read(&parse(frozen)).broken_by(&read(&today)).join("\n")
}

#[track_caller]
fn check(faults: &str, expected: &str) {
    assert!(faults.contains(expected) && faults.is_empty() == expected.is_empty(), "{expected:?}, but:\n{faults}");
}

#[test]
fn a_changed_tool() {
    for (pointer, new, expected) in [
        ("properties/project", json!({"type": "string", "enum": ["all"]}), ""),
        ("properties/mode/enum", json!(["done", "append", "replace", "edit"]), ""),
        ("properties/mode/description", json!("other words"), ""),
        ("required", json!([]), ""),
        ("properties/heading", Value::Null, "scratchpad_write.heading: no longer exists"),
        ("properties/mode/enum", json!(["append", "edit"]), "mode: no longer has the value \"replace\""),
        ("properties/date/type", json!("integer"), "date: no longer has the type string"),
        ("properties/date/enum", json!(["today"]), "date: now has only listed values"),
        ("properties/content/maxLength", json!(10), "content: a tighter maxLength"),
        ("required", json!(["content", "project"]), "scratchpad_write: now requires \"project\""),
    ] {
        check(&faults(Surface::of_tools, TOOLS, &format!("/tools/1/inputSchema/{pointer}"), new), expected);
    }
    check(&faults(Surface::of_tools, TOOLS, "/tools/0/name", json!("read")), "scratchpad_read: no longer exists");
}

#[test]
fn a_changed_route() {
    let limit = "/paths/~1api~1v1~1search/get/parameters/0";
    for (pointer, new, expected) in [
        ("/components/schemas/Hit/properties/project", json!({"type": "string"}), ""),
        (&format!("{limit}/schema/maximum"), json!(2000), ""),
        (&format!("{limit}/schema/maximum"), json!(100), "query limit: a tighter maximum"),
        (&format!("{limit}/required"), json!(true), "get /api/v1/search: now requires query limit"),
        ("/paths/~1api~1v1~1status", Value::Null, "get /api/v1/status: no longer exists"),
        ("/paths/~1api~1v1~1settings/post/requestBody/required", json!(true), "now requires a body"),
        ("/components/schemas/Hit/properties/score", Value::Null, "items[].score: no longer exists"),
        ("/components/schemas/Hit/properties/text/type", json!(["string", "null"]), "now has the type null"),
        ("/components/schemas/Done/required", json!([]), "no longer always has \"message\""),
    ] {
        check(&faults(Surface::of_openapi, OPENAPI, pointer, new), expected);
    }
}

#[test]
fn a_changed_command() {
    for (old, new, expected) in [
        ("Do not ask", "Ask nothing\n      --dry-run  Only list", ""),
        ("omp, pi]", "omp, pi, opencode]", ""),
        ("  <ID>  ", "  <ID>...  ", ""),
        ("-y, --yes", "    --yes", "scratchpad forget -y: no longer exists"),
        ("--backfill", "--fill", "scratchpad rollup --backfill: no longer exists"),
        ("--open ", "--open <PAGE> ", "scratchpad serve --open: no longer takes no value"),
        ("fish, ", "", "completions argument 1: no longer has the value fish"),
        ("  [WEEK]  ", "  <WEEK>  ", "scratchpad week: now requires argument 1"),
        ("  [TEXT]...  ", "  [TEXT]  ", "add argument 1: no longer takes several words"),
        ("undo [OPTIONS] [DATE]", "undo --to <VERSION> [DATE]", "scratchpad undo: now requires --to"),
        ("$ scratchpad reindex -h", "$ scratchpad index -h", "scratchpad reindex: no longer exists"),
    ] {
        assert!(COMMANDS.contains(old), "{old}");
        let today = Surface::of_help(&COMMANDS.replace(old, new));
        check(&Surface::of_help(COMMANDS).broken_by(&today).join("\n"), expected);
    }
}
