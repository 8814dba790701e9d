//! Facts and knowledge: commands, hand edits, versions, and several machines.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Clones, Home, has, lacks};

pub const FACTS: &str = "scratchpad/memory/facts.md";
const PEOPLE: &str = "scratchpad/memory/knowledge/people.md";

pub fn read(home: &Home, path: &str) -> String {
    fs::read_to_string(home.path().join(path)).unwrap_or_default()
}

#[track_caller]
pub fn retype(home: &Home, path: &str, old: &str, new: &str) {
    has(&read(home, path), &[old]);
    home.put(path, read(home, path).replace(old, new));
}

/// Gives the note's id.
#[track_caller]
pub fn add(home: &Home, section: &str, text: &str) -> String {
    home.ok(&["facts", "add", section, text]).trim().into()
}

/// Each note as `section: text`, with `*` if it is pinned and `~` if stale.
#[track_caller]
pub fn notes(home: &Home) -> Vec<String> {
    let describe = |note: &Value| {
        let mark = |key: &str, sign| if note[key] == true { sign } else { "" };
        format!(
            "{}: {}{}{}",
            note["section"].as_str().unwrap(),
            note["text"].as_str().unwrap(),
            mark("pinned", "*"),
            mark("stale", "~")
        )
    };
    home.json(&["facts", "--json"]).as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
pub fn last_version(home: &Home) -> String {
    home.json(&["facts", "log", "--json"])[0]["version"].as_str().unwrap().into()
}

fn unpinned(home: &Home, section: &str, text: &str) -> String {
    let id = add(home, section, text);
    home.ok(&["facts", "unpin", &id]);
    id
}

fn line_with(home: &Home, path: &str, text: &str) -> String {
    read(home, path).lines().find(|line| line.contains(text)).unwrap().to_owned() + "\n"
}

#[test]
fn with_no_notes_nothing_is_created() {
    let home = Home::new();
    assert_eq!([home.json(&["facts", "--json"]), home.json(&["facts", "log", "--json"])], [json!([]), json!([])]);
    assert_eq!(home.cli(&["facts", "add", "hobbies", "x"]).code, Some(2));
    for call in [&["facts", "show", "abcdef"][..], &["facts", "undo", "../x"], &["facts", "add", "about", " "]] {
        assert_eq!(home.cli(call).code, Some(1));
    }
    has(&home.cli(&["facts", "add", "about", &format!("ghp_{}", "a1".repeat(18))]).stderr, &["GitHub token"]);
    assert_eq!(home.files(), []);
}

#[test]
fn a_note_keeps_its_id_through_every_change() {
    let home = Home::new();
    let id = unpinned(&home, "about", "- Lives in\n## Oslo");
    assert_eq!(notes(&home), ["about: Lives in ## Oslo"]);
    home.ok(&["facts", "confirm", &id]);
    assert_eq!(notes(&home), ["about: Lives in ## Oslo"], "confirming does not pin");
    home.ok(&["facts", "edit", &id, "Lives in Bergen"]);
    assert_eq!(add(&home, "about", "lives in Bergen."), id);
    home.ok(&["facts", "move", &id, "knowledge/people", "--topic", "Me"]);
    assert_eq!(notes(&home), ["knowledge/people: lives in Bergen.*"]);
    has(&read(&home, PEOPLE), &["# People\n\n## Me\n\n- lives in Bergen. <!-- "]);
    has(&home.ok(&["facts", "show", &id]), &["person: moved", "person: unpinned", "Oslo"]);
    home.ok(&["facts", "delete", &id]);
    has(&read(&home, &format!("{PEOPLE}.bak")), &["Bergen"]);
    assert_eq!(home.json(&["search", "Bergen", "--json"]), json!([]));
    insta::assert_snapshot!(read(&home, FACTS));
}

#[test]
fn the_cap_refuses_growth_but_never_the_way_back() {
    let home = Home::with_config("[memory]\nfacts_cap = 10");
    let id = add(&home, "about", "界界界界界界界界界界");
    has(&home.cli(&["facts", "add", "people", "x"]).stderr, &["cap of 10", "knowledge", "facts_cap"]);
    add(&home, "knowledge/projects", "knowledge has no cap at all");
    retype(&home, FACTS, "## Rules\n", "## Rules\n- typed by hand, over the cap\n");
    home.ok(&["facts", "edit", &id, "shorter"]);
    assert_eq!(notes(&home).len(), 3);
}

#[test]
fn hand_edits_are_taken_in_and_pinned() {
    let home = Home::new();
    let ids =
        ["stays", "reworded", "moved", "removed", "copied", "stripped"].map(|text| unpinned(&home, "about", text));
    let [moved, removed, copied, stripped] =
        ["moved", "removed", "copied", "stripped"].map(|text| line_with(&home, FACTS, &format!("- {text} ")));
    retype(&home, FACTS, "reworded", "in new words");
    retype(&home, FACTS, &removed, "");
    retype(&home, FACTS, &moved, "");
    retype(&home, FACTS, &copied, &(copied.replace("copied", "a changed copy") + &copied));
    retype(&home, FACTS, &stripped, "* stripped\n");
    home.put(PEOPLE, format!("## Ana\n{moved}Plain prose\n"));
    home.put(FACTS, format!("\u{feff}{}- at the very end", read(&home, FACTS)).replace('\n', "\r\n"));
    let expected = [
        "about: stays",
        "about: in new words*",
        "about: copied",
        "about: stripped",
        "about: a changed copy*",
        "commitments: at the very end*",
        "knowledge/people: moved*",
        "knowledge/people: Plain prose*",
    ];
    assert_eq!(notes(&home), expected);
    has(&home.ok(&["facts"]), &[&format!("{}  in new words", ids[1]), &format!("{}  Ana: moved", ids[2])]);
    let (version, files) = (last_version(&home), home.files());
    assert_eq!((notes(&home), home.files()), (expected.map(String::from).to_vec(), files));
    assert!(read(&home, FACTS).starts_with("\u{feff}# Facts\r\n"));

    home.ok(&["facts", "undo", &version]);
    assert_eq!(
        notes(&home),
        ["stays", "reworded", "moved", "removed", "copied", "stripped"].map(|text| format!("about: {text}"))
    );
}

#[test]
fn a_missing_or_emptied_file_is_rendered_again_and_an_undecodable_one_is_left() {
    let home = Home::new();
    add(&home, "about", "kept");
    let rendered = read(&home, FACTS);
    home.put(FACTS, "");
    assert_eq!((notes(&home).len(), read(&home, FACTS)), (1, rendered.clone()));
    fs::remove_file(home.path().join(FACTS)).unwrap();
    assert_eq!((notes(&home).len(), read(&home, FACTS)), (1, rendered));
    home.put(FACTS, b"- caf\xe9");
    has(&home.cli(&["facts"]).stderr, &["facts.md", "UTF-8"]);
}

#[test]
fn undo_is_refused_after_a_later_change_which_it_names() {
    let home = Home::new();
    let id = add(&home, "about", "first");
    let added = last_version(&home);
    home.ok(&["facts", "edit", &id, "second"]);
    let edited = last_version(&home);
    let refusal = home.cli(&["facts", "undo", &added]);
    has(&refusal.stderr, &[&edited, "edited"]);
    assert_eq!((refusal.code, notes(&home)), (Some(1), vec!["about: second*".into()]));
    home.ok(&["facts", "undo", &edited]);
    home.ok(&["facts", "undo", &last_version(&home)]);
    assert_eq!(notes(&home), ["about: second*"]);
}

/// Putting the old files back after a change is what a kill between the log and the file leaves.
#[test]
fn any_changes_survive_a_kill_and_undone_in_reverse_give_the_first_text() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let home = Home::new();
        let sections = ["about", "rules", "knowledge/people"];
        let mut ids = sections.map(|section| unpinned(&home, section, section)).to_vec();
        let texts = || [FACTS, PEOPLE].map(|path| read(&home, path));
        let (first, mut versions) = (texts(), vec![last_version(&home)]);
        for step in 0..20 {
            let (id, section, text) =
                (random.choice(&ids).unwrap().clone(), random.choice(sections).unwrap(), format!("note {step}"));
            let before = texts();
            match random.usize(..7) {
                0 => ids.push(add(&home, section, &text)),
                1 => drop(home.cli(&["facts", "edit", &id, &text])),
                2 => drop(home.cli(&["facts", "move", &id, section])),
                3 => drop(home.cli(&["facts", random.choice(["delete", "unpin", "confirm"]).unwrap(), &id])),
                4 => drop(home.cli(&["facts", "undo", versions[1..].last().map_or("none", String::as_str)])),
                5 => retype(&home, FACTS, "## People\n", &format!("## People\n- {text}\n")),
                _ => home.put(
                    FACTS,
                    before[0]
                        .lines()
                        .filter(|line| !line.starts_with('-') || !line.contains(&id))
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
            }
            versions.push(last_version(&home));
            let after = texts();
            if random.bool() {
                [FACTS, PEOPLE].into_iter().zip(&before).for_each(|(path, text)| home.put(path, text));
                assert_eq!(
                    (&last_version(&home), texts()),
                    (versions.last().unwrap(), after),
                    "seed {seed}, step {step}"
                );
            }
        }
        versions.dedup();
        versions[1..].iter().rev().for_each(|version| drop(home.ok(&["facts", "undo", version])));
        assert_eq!(texts(), first, "seed {seed}");
    }
}

#[cfg(unix)]
#[test]
fn two_git_clones_that_each_save_a_fact_end_with_both_and_both_histories() {
    let clones = Clones::new();
    let homes = [&clones.desk, &clones.laptop];
    for round in 0..2 {
        for (home, name) in homes.into_iter().zip(["desk", "laptop"]) {
            home.set_config("[memory]\nenabled = true");
            home.server().call("memory_save", json!({"section": "about", "text": format!("{name} {round}")})).unwrap();
        }
        clones.sync();
    }
    for home in homes {
        let mut found = notes(home);
        found.sort();
        assert_eq!(found, ["about: desk 0", "about: desk 1", "about: laptop 0", "about: laptop 1"]);
        assert_eq!(home.json(&["facts", "log", "--json"]).as_array().unwrap().len(), 4);
    }
    assert_eq!(read(homes[0], FACTS), read(homes[1], FACTS));
}

#[test]
fn another_machines_file_pins_and_deletes_nothing_however_it_arrives() {
    let arrivals: [fn(&Home, &str); 3] = [
        |home, theirs| home.put(FACTS, theirs),
        |home, theirs| home.put("scratchpad/memory/facts (conflicted copy).md", theirs),
        |home, theirs| home.put(FACTS, format!("<<<<<<< HEAD\n{}=======\n{theirs}>>>>>>> laptop\n", read(home, FACTS))),
    ];
    for arrive in arrivals {
        let (home, other) = (Home::new(), Home::with_config("[memory]\nenabled = true"));
        unpinned(&home, "about", "mine");
        other.server().call("memory_save", json!({"section": "rules", "text": "theirs"})).unwrap();
        arrive(&home, &read(&other, FACTS));
        home.ok(&["merge"]);
        has(&read(&home, FACTS), &["- mine", "- theirs *(saved by an agent, unconfirmed rule)*"]);
        assert_eq!(home.files_with("- theirs").len(), 1);
        for (path, bytes) in
            other.files().into_iter().filter(|(path, _)| path.starts_with("scratchpad/.scratchpad/log"))
        {
            home.put(path, bytes);
        }
        assert_eq!(notes(&home), ["about: mine", "rules: theirs"]);
        has(&home.ok(&["facts", "--json"]), &["memory_save call"]);
    }
}

#[test]
fn forget_erases_from_notes_versions_evidence_and_backups() {
    let home = Home::with_config("[memory]\nenabled = true");
    home.server()
        .call("memory_save", json!({"section": "knowledge/people", "topic": "Zoë", "text": "Zoë likes tea"}))
        .unwrap();
    add(&home, "knowledge/people", "other");
    let id = add(&home, "people", "Zoë");
    let version = last_version(&home);
    home.ok(&["facts", "edit", &id, "someone"]);
    retype(&home, FACTS, "## Rules\n", "## Rules\n- ask Zoë\n");
    has(&home.ok(&["forget", "--yes", "Zoë"]), &["facts.md", "people.md.bak", &version]);
    assert!(home.files_with("Zoë").is_empty());
    assert_eq!(
        notes(&home),
        ["people: someone*", "rules: ask*", "knowledge/people: likes tea", "knowledge/people: other*"]
    );
    lacks(&home.ok(&["facts", "log"]), &["Zoë"]);
}

#[cfg(unix)]
#[test]
fn a_line_that_git_puts_under_another_heading_has_not_been_moved() {
    let clones = Clones::new();
    add(&clones.desk, "about", "Base");
    clones.sync();
    clones.desk.set_config("[memory]\nenabled = true");
    clones.desk.server().call("memory_save", json!({"section": "rules", "text": "Unvetted"})).unwrap();
    add(&clones.laptop, "rules", "Be brief");
    add(&clones.laptop, "commitments", "Pay rent");
    clones.sync();
    assert!(notes(&clones.desk).contains(&"rules: Unvetted".into()));
    lacks(&clones.desk.block(), &["Unvetted"]);
}

#[test]
fn a_change_can_be_had_as_json() {
    let home = Home::new();
    let added = home.json(&["facts", "add", "--json", "about", "In Oslo"]);
    assert_eq!(added["id"], home.json(&["facts", "--json"])[0]["id"]);
    let undone = home.json(&["facts", "undo", "--json", added["version"].as_str().unwrap()]);
    assert_eq!(undone, json!({"id": null, "version": home.json(&["facts", "log", "--json"])[0]["version"]}));
}

#[test]
fn looking_at_the_notes_needs_no_lock() {
    let home = Home::new();
    let id = home.ok(&["facts", "add", "about", "Keeps a quokka"]);
    let lock = std::fs::File::open(home.pad().join(".scratchpad/lock")).unwrap();
    lock.lock().unwrap();
    for arguments in [&["facts"][..], &["facts", "show", id.trim()], &["facts", "log"]] {
        has(&home.ok(arguments), &["Keeps a quokka"]);
    }
}

#[test]
fn a_move_refuses_a_credential_as_its_topic() {
    let home = Home::new();
    let (id, token) = (home.ok(&["facts", "add", "about", "Keeps a quokka"]), format!("ghp_{}", "a1".repeat(18)));
    assert_eq!(home.cli(&["facts", "move", id.trim(), "knowledge/people", "--topic", &token]).code, Some(1));
    assert!(home.files_with(&token).is_empty());
}

#[test]
fn a_note_whose_file_cannot_be_written_is_reported_as_made() {
    let home = Home::new();
    add(&home, "about", "In Oslo");
    let path = home.path().join(FACTS);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    let made = home.cli(&["facts", "add", "about", "Keeps bees"]);
    assert_eq!(made.code, Some(0));
    has(&made.stderr, &["The change is made", "facts.md", "read-only", "facts undo"]);
    assert_eq!(home.cli(&["facts", "add", "about", "Not made"]).code, Some(1));
    fs::set_permissions(&path, writable).unwrap();
    assert_eq!(notes(&home), ["about: In Oslo*", "about: Keeps bees*"]);
}

#[test]
fn an_agent_is_told_when_its_note_is_made_but_not_yet_in_the_file() {
    let home = Home::with_config("[memory]\nenabled = true");
    add(&home, "about", "In Oslo");
    let mut read_only = fs::metadata(home.path().join(FACTS)).unwrap().permissions();
    read_only.set_readonly(true);
    fs::set_permissions(home.path().join(FACTS), read_only).unwrap();
    let saved = home.server().call("memory_save", json!({"text": "Keeps bees", "section": "about"})).unwrap();
    has(&saved, &["Saved to about", "agents do not see it", "read-only"]);
}

#[test]
fn a_persons_own_facts_file_is_left_alone_until_notes_are_used() {
    let own = "# About me\r\n\r\nI live in Oslo,\r\nby the sea.\r\n\r\n1. Be brief\r\n2. Ask first\r\n";
    let home = Home::new();
    home.put(FACTS, own);
    home.put_day("2026-05-03", "- a day\n");
    for command in [&["rollup"][..], &["merge"], &["facts"], &["doctor"], &["forget", "--yes", "a day"]] {
        home.cli(command);
        assert_eq!(read(&home, FACTS), own, "{command:?}");
    }
    assert_eq!(home.cli(&["facts", "delete", "nosuch"]).code, Some(1));
    assert_eq!(read(&home, FACTS), own);

    let listed = home.json(&["facts", "--json"]);
    has(
        &home.cli(&["facts", "unpin", listed[0]["id"].as_str().unwrap()]).stderr,
        &["facts.md.original has it as it was"],
    );
    assert_eq!(read(&home, &format!("{FACTS}.original")), own);
    assert_eq!(notes(&home).len(), 4);
}

#[test]
fn a_rollup_that_first_uses_notes_keeps_the_persons_file_and_says_so() {
    let home = Home::new();
    home.put("scratchpad/memory/playbook/patterns.md", "My own way\n");
    for date in ["2026-05-02", "2026-05-03"] {
        home.put_day(date, "- [PATTERN] Bisect first\n");
    }
    has(&home.ok(&["rollup"]), &["patterns.md.original has it as it was"]);
    assert_eq!(read(&home, "scratchpad/memory/playbook/patterns.md.original"), "My own way\n");
}

#[test]
fn a_damaged_file_in_the_log_has_one_code_and_can_be_set_aside() {
    let home = Home::new();
    add(&home, "about", "In Oslo");
    home.put("scratchpad/.scratchpad/log/20260504T110000000-abcdef.json", "");
    let site = home.site(&[]);
    let added = site.post("/facts", &json!({"section": "about", "text": "Keeps bees"}));
    for error in [site.get("/api/v1/facts").error(500), added.error(500), home.cli(&["facts"]).stderr] {
        has(&error, &["abcdef.json is damaged", "scratchpad facts repair"]);
    }
    has(&home.ok(&["facts", "repair"]), &["abcdef.damaged"]);
    assert_eq!(notes(&home), ["about: In Oslo*"]);
    has(&home.cli(&["facts", "repair"]).stderr, &["No file of the change log is damaged"]);
}

#[test]
fn a_non_breaking_space_is_no_edit() {
    let home = Home::new();
    unpinned(&home, "about", "In Oslo");
    retype(&home, FACTS, " -->\n\n## Pref", "\u{a0}-->\n\n## Pref");
    retype(&home, FACTS, "Oslo <!-- ", "Oslo\u{a0}<!--\u{a0}");
    assert_eq!(notes(&home), ["about: In Oslo"]);
}

#[test]
fn the_notes_are_listed_although_their_file_is_read_only_and_behind() {
    let home = Home::new();
    add(&home, "about", "one");
    let path = home.path().join(FACTS);
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    add(&home, "about", "two");
    let run = home.cli(&["facts"]);
    assert_eq!(run.code, Some(0));
    has(&run.stdout, &["one", "two"]);
    has(&run.stderr, &["not up to date", "facts.md"]);
}
