//! Which project and which pad a folder has, and the commands that change that.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{CLI, HOOK, Home, STATE, Site, TODAY, has, lacks, run};

const CONFIG: &str = ".config/daily-scratchpad/config.toml";

/// The files with `text`, outside the state folder.
fn in_pads(home: &Home, text: &str) -> Vec<std::path::PathBuf> {
    home.files_with(text).into_iter().filter(|file| !file.starts_with(STATE)).collect()
}

fn config(home: &Home) -> String {
    fs::read_to_string(home.path().join(CONFIG)).unwrap()
}

#[test]
fn worktrees_submodules_and_subfolders_belong_to_the_main_repository() {
    let home = Home::new();
    let (main, library) = (home.repository("code/checkout"), home.repository("library"));
    assert_eq!(main.json(&["project", "--json"])["project"], "checkout");
    [&main, &library].iter().for_each(|repository| repository.git(&["commit", "-q", "--allow-empty", "-m", "start"]));
    main.git(&["remote", "add", "origin", "git@example.com:acme/ledger.git"]);
    main.git(&["worktree", "add", "-q", "-b", "fix", "../../elsewhere"]);
    main.git(&["submodule", "add", "-q", library.path.to_str().unwrap(), "vendor/library"]);
    for (folder, branch) in
        [("code/checkout/src/deep", "main"), ("elsewhere", "fix"), ("code/checkout/vendor/library", "main")]
    {
        let folder = home.folder(folder);
        has(&folder.block(), &[&format!("Project: ledger, branch {branch}.")]);
        has(&folder.server().append("- x").unwrap(), &["project ledger"]);
        has(&folder.ok(&["project"]), &["ledger", "code/checkout, known by its origin"]);
    }
}

#[test]
fn a_repository_at_home_or_of_the_pad_is_no_project_and_an_unreadable_one_warns() {
    let home = Home::new();
    home.repository("");
    home.repository("scratchpad");
    for folder in ["documents", "scratchpad"] {
        assert_eq!(home.folder(folder).json(&["project", "--json"])["project"], Value::Null);
    }
    home.put("broken/.git", "nonsense");
    let broken = home.folder("broken");
    has(&broken.block(), &["Warning: cannot read", "broken/.git"]);
    has(&broken.server().append("- kept").unwrap(), &["Warning: cannot read", "Appended to Monday 2026-05-04."]);
}

#[test]
fn the_variable_beats_the_longest_path_which_beats_the_repository() {
    let mut home = Home::with_config("[projects.work]\npaths = ['~/work']\n[projects.inner]\npaths = ['~/work/a/b']");
    let project = |home: &Home, folder| home.repository(folder).json(&["project", "--json"])["project"].clone();
    assert_eq!(
        [project(&home, "work/a"), project(&home, "work/a/b"), project(&home, "workshop")],
        ["work", "inner", "workshop"]
    );
    home.set_variable("DAILY_SCRATCHPAD_PROJECT", "chosen");
    assert_eq!(project(&home, "work/a/b"), "chosen");
}

#[test]
fn claude_codes_start_folder_holds_after_a_cd() {
    let home = Home::new();
    let (api, web) = (home.repository("api"), home.repository("web"));
    let event = json!({"hook_event_name": "SessionStart", "source": "compact", "cwd": web.path}).to_string();
    let hook =
        |host| run(home.command(HOOK).args(["--host", host]).env("CLAUDE_PROJECT_DIR", &api.path), event.as_bytes());
    has(&hook("claude").stdout, &["Project: api"]);
    has(&hook("codex").stdout, &["Project: web"]);
}

#[test]
fn nothing_crosses_between_a_private_pad_and_the_shared_one() {
    let mut home = Home::with_config("[memory]\nenabled = true\n");
    home.set_variable("DAILY_SCRATCHPAD_DIR", home.pad().to_str().unwrap().to_owned().as_str());
    let (acme, side) = (home.repository("clients/acme"), home.repository("side"));
    acme.ok(&["add", "--date", "-1", "- [ ] from before"]);
    side.ok(&["add", "- hobby"]);
    let mut agent = acme.server();
    has(&acme.ok(&["project", "private"]), &["Moved", "1 day", "scratchpad-acme"]);
    has(&config(&home), &["[projects.acme]\npaths = [\"~/clients/acme\"]\ndir = \"~/scratchpad-acme\"\n"]);

    agent.append("- merger talks").unwrap();
    agent.call("memory_save", json!({"text": "The merger is in June", "section": "about"})).unwrap();
    assert!(in_pads(&home, "merger").iter().all(|file| file.starts_with("scratchpad-acme")));
    lacks(&home.ok(&["history"]), &["merger"]);
    let inside = [
        acme.block(),
        agent.read("-6..today").unwrap(),
        agent.call("memory_search", json!({"query": "hobby merger"})).unwrap(),
    ];
    inside.iter().for_each(|text| has(text, &["merger talks"]));
    lacks(&(inside.concat() + &acme.ok(&["show"])), &["hobby", "side"]);

    let mut outsider = side.server();
    let unknown = outsider.call("scratchpad_read", json!({"project": "typo"})).unwrap_err();
    lacks(
        &[side.block(), unknown, outsider.call("memory_search", json!({"query": "merger"})).unwrap()].concat(),
        &["merger", "acme"],
    );
    for write in
        [json!({"content": "- x", "project": "Acme"}), json!({"content": "## Project: acme\n- x", "project": "all"})]
    {
        has(&outsider.write(write).unwrap_err(), &["not kept in this pad"]);
    }
    let page = Site::start(home.command(CLI).current_dir(&acme.path), &[]).get("/").text(200);
    assert!(page.contains("merger talks") && !page.contains("hobby"));
    has(&home.ok(&["project", "list"]), &["side  1 day, last on 2026-05-04", "private: "]);
}

#[test]
fn a_private_path_holds_whatever_the_project_is_called_and_without_by_project() {
    let mut home =
        Home::with_config("[projects.acme]\npaths = ['~/link']\ndir = '~/own'\n[projects.sub]\npaths = ['~/real/api']");
    home.set_variable("DAILY_SCRATCHPAD_PROJECT", "other");
    let api = home.repository("real/api");
    std::os::unix::fs::symlink(home.path().join("real"), home.path().join("link")).unwrap();
    api.git(&["commit", "-q", "--allow-empty", "-m", "start"]);
    api.git(&["worktree", "add", "-q", "-b", "fix", "../../far-away"]);
    home.folder("far-away").server().append("- secret").unwrap();
    assert_eq!(in_pads(&home, "secret"), [std::path::Path::new("own").join(format!("{TODAY}.md"))]);
}

#[test]
fn off_gives_agents_nothing_from_the_next_call_on_and_shared_takes_it_back() {
    let home = Home::new();
    let client = home.repository("client");
    let mut agent = client.server();
    client.ok(&["project", "off"]);
    assert_eq!(
        (client.block(), client.server().request("tools/list", json!({}))["tools"].clone()),
        (String::new(), json!([]))
    );
    has(&agent.append("- x").unwrap_err(), &["turned off in this folder"]);
    has(&client.ok(&["context"]), &["this folder is off"]);
    has(&client.cli(&["add", "- typed in haste"]).stderr, &["not written: this folder is off", "--project"]);
    client.ok(&["add", "--project", "none", "- typed by the person"]);
    assert_eq!(home.day(TODAY), "- typed by the person\n");
    client.ok(&["project", "shared"]);
    has(&agent.append("- x").unwrap(), &["project client."]);
    has(&home.cli(&["project", "off"]).stderr, &["all your projects"]);
}

#[test]
fn a_pad_of_its_own_lies_apart_and_doctor_checks_it() {
    let home = Home::new();
    let acme = home.repository("acme");
    has(&acme.cli(&["project", "private", "--dir", "../scratchpad/acme"]).stderr, &["not changed", "must be separate"]);
    assert!(!home.path().join(CONFIG).exists());
    acme.ok(&["project", "private"]);
    home.put("scratchpad-acme/2026-05-01.sync-conflict-1.md", "x");
    let doctor = home.cli(&["doctor"]);
    assert_eq!(doctor.code, Some(1));
    has(&doctor.stdout, &["scratchpad-acme/2026-05-01.sync-conflict-1.md"]);
    has(&home.repository("other/acme").ok(&["project", "private"]), &["scratchpad-other-acme"]);
}

#[test]
fn lines_are_filed_by_project_unless_the_person_chose_otherwise() {
    let (new, old, decided) = (Home::new(), Home::new(), Home::with_config("by_project = false\n"));
    old.put_day(TODAY, "- x\n");
    [&new, &old, &decided].iter().for_each(|home| drop(home.ok(&["setup"])));
    assert!(!new.path().join(CONFIG).exists() && !old.path().join(CONFIG).exists());
    assert_eq!(
        [&new, &old, &decided].map(|home| home.ok(&["config", "get", "by_project"])),
        ["true\n", "true\n", "false\n"]
    );
}

#[test]
fn config_sets_values_as_people_type_them_and_keeps_comments() {
    let home = Home::with_config("\u{feff}# mine\r\nday_starts_at = '03:00' # late\r\n");
    for (key, typed, read) in [
        ("day_starts_at", "04:00", "04:00"),
        ("only_under", "2026", "2026"),
        ("dir", "~/notes", "~/notes"),
        ("memory.enabled", "true", "true"),
        ("memory.transcript_hosts", "claude, codex", "[\"claude\", \"codex\"]"),
        ("projects.\"a.b\".paths", "['~/a']", "['~/a']"),
    ] {
        home.ok(&["config", "set", key, typed]);
        assert_eq!(home.ok(&["config", "get", key]), format!("{read}\n"));
    }
    let text = config(&home);
    assert!(text.starts_with("\u{feff}# mine\r\nday_starts_at = \"04:00\" # late\r\n"), "{text}");
    has(
        &home.ok(&["config"]),
        &["memory.enabled = true\n", "context.hard_cap = 6000  # default", "projects.\"a.b\".off = false"],
    );
    for (key, typed, cause) in [
        ("timezone", "Mars", "unknown zone"),
        ("enabled", "true", "`memory.enabled`?"),
        ("by_project", "yes", "boolean"),
    ] {
        let run = home.cli(&["config", "set", key, typed]);
        assert!(run.code == Some(2) && run.stderr.contains(cause) && config(&home) == text, "{run:?}");
    }
    assert_eq!(home.ok(&["config", "path"]).trim_end(), home.path().join(CONFIG).to_str().unwrap());
}

#[test]
fn config_edit_mends_a_broken_file_and_saves_no_broken_one() {
    let home = Home::with_config("by_projct = true\n");
    let edit =
        |script: &str| run(home.command(CLI).args(["config", "edit"]).env("EDITOR", format!("sed -i {script}")), b"");
    has(&edit("s/true/false/").stderr, &["not saved", "Your text is kept in"]);
    assert_eq!(config(&home), "by_projct = true\n");
    assert_eq!((edit("s/projct/project/").code, config(&home).as_str()), (Some(0), "by_project = true\n"));
}

#[test]
fn forget_leaves_the_history_of_a_private_pad_that_is_unmounted() {
    let home = Home::new();
    let acme = home.repository("acme");
    acme.ok(&["project", "private"]);
    acme.ok(&["add", "- merger talks"]);
    acme.server().replace("- short").unwrap();
    home.ok(&["add", "- talks with Ana"]);
    std::fs::rename(home.path().join("scratchpad-acme"), home.path().join("unmounted")).unwrap();
    let run = home.cli(&["forget", "--yes", "talks"]);
    has(&run.stderr, &["Erased.", "another pad may still have that text"]);
    lacks(&run.stdout, &["merger"]);
    assert!(!home.files_with("merger talks").is_empty());
}

#[test]
fn forget_names_the_other_pad_that_has_the_text_and_fails() {
    let home = Home::new();
    let acme = home.repository("acme");
    acme.ok(&["project", "private"]);
    home.ok(&["add", "- the code is 4711"]);
    let (in_shared, in_own) = (home.folder("scratchpad"), home.folder("scratchpad-acme"));
    let run = acme.cli(&["forget", "--yes", "4711"]);
    assert_eq!(run.code, Some(1));
    has(&run.stderr, &[&format!("again in {}\n", home.pad().display())]);

    acme.ok(&["add", "- their code is 4711 too"]);
    let run = in_shared.cli(&["forget", "--yes", "4711"]);
    has(&run.stderr, &["Erased.", "scratchpad-acme\n"]);
    lacks(&(run.stdout + &run.stderr), &["their code"]);
    in_own.ok(&["forget", "--yes", "4711"]);
    assert!(home.files_with("is 4711").is_empty());
}

#[test]
fn a_private_folder_that_is_off_is_never_spoken_of_as_shared() {
    let home = Home::new();
    let acme = home.repository("acme");
    acme.ok(&["project", "private"]);
    acme.ok(&["project", "off"]);
    has(&acme.ok(&["context"]), &["`scratchpad project private` turns it on"]);
    lacks(&acme.ok(&["add", "- the estimate"]), &["every other project"]);
    assert!(!home.day_path("2026-05-04").exists());
}

#[test]
fn a_private_project_gets_no_line_and_is_not_named_in_the_shared_pad() {
    for by_project in ["", "by_project = false\n"] {
        let home = Home::with_config(&format!("{by_project}[projects.acme]\ndir = '~/acme-pad'\n"));
        let day = "## Project: acme\n- [ ] send the estimate\n\n## General\n";
        home.put_day(TODAY, day);
        let mut server = home.server();
        let under_it = json!({"content": "- more", "heading": "Project: acme"});
        for call in [json!({"content": "## Project: acme\n- more"}), under_it] {
            server.call("scratchpad_write", call).unwrap_err();
        }
        home.site(&[]).post("/days/2026-05-04/append", &json!({"content": "## Project: acme\n- more"})).error(409);
        assert_eq!(home.day(TODAY), day);
        for words in ["send the estimates", "send the estimate"] {
            let said = home.cli(&["done", words]).stderr;
            has(&said, &["send the estimate"]);
            lacks(&said, &["acme"]);
        }
    }
}

#[test]
fn a_private_pad_may_not_lie_in_the_pad_that_the_variable_names() {
    let mut home = Home::with_config("[projects.acme]\ndir = '~/notes/acme'\n");
    home.set_variable("DAILY_SCRATCHPAD_DIR", "~/notes");
    has(&home.cli(&["show"]).stderr, &["must be separate"]);
}

#[test]
fn a_repository_that_is_named_like_an_argument_gets_another_name() {
    let home = Home::new();
    assert_eq!(home.repository("code/general").json(&["project", "--json"])["project"], "general-repo");
}

#[test]
fn a_private_project_stays_apart_under_its_new_name() {
    let home = Home::new();
    let acme = home.repository("acme");
    acme.ok(&["project", "private"]);
    acme.ok(&["project", "name", "beta"]);
    has(&home.repository("shop").cli(&["add", "--project", "beta", "- secret"]).stderr, &["private or off"]);
    let before = acme.json(&["project", "--json"]);
    acme.ok(&["project", "private"]);
    assert_eq!(acme.json(&["project", "--json"]), before);
    acme.ok(&["add", "- secret"]);
    assert_eq!(in_pads(&home, "secret"), [std::path::Path::new("scratchpad-acme").join(format!("{TODAY}.md"))]);
}

#[test]
fn a_command_in_a_private_pads_own_folder_works_on_that_pad() {
    let home = Home::new();
    let acme = home.repository("acme");
    acme.ok(&["project", "private"]);
    acme.ok(&["add", "- a"]);
    home.put(format!("scratchpad-acme/{TODAY} (conflicted copy).md"), "- b\n");
    has(&home.cli(&["doctor"]).stdout, &["mend: scratchpad merge (in ", "scratchpad-acme)"]);
    has(&home.repository("scratchpad-acme").ok(&["merge"]), &["Merged"]);
    has(&acme.ok(&["show"]), &["- a", "- b"]);
}
