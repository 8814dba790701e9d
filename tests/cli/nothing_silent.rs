//! What a write does to other projects, and what a block or a list leaves out, is said.

use std::fs;

use chrono::{Days, NaiveDate};
use serde_json::json;

use crate::harness::{Home, TODAY, has, lacks};

fn days_ago(days: u64) -> String {
    (TODAY.parse::<NaiveDate>().unwrap() - Days::new(days)).to_string()
}

fn busy_home(days: u64) -> Home {
    let home = Home::new();
    (1..=days).for_each(|age| home.put_day(&days_ago(age), "## Project: shop\n- worked\n- and more\n"));
    home
}

#[test]
fn a_mistyped_project_is_refused_and_the_advice_makes_it() {
    let home = busy_home(20);
    home.put_day(&days_ago(30), "## Project: ledger\n- old\n## Project: billing-api\n- old\n");
    let mut server = home.repository("shop").server();
    let refusal = server.write(json!({"content": "- x", "project": "legder"})).unwrap_err();
    has(&refusal, &["Did you mean \"ledger\"?", "\"all\"", "## Project: legder"]);
    let run = home.cli(&["add", "--project", "Billing_API", "- x"]);
    assert_eq!(run.code, Some(1));
    has(&run.stderr, &["Did you mean \"billing-api\"?"]);
    home.site(&[]).post(&format!("/days/{TODAY}/append"), &json!({"content": "- x", "project": "shpo"})).error(409);
    assert!(!home.day_path(TODAY).exists());

    let made = server.write(json!({"content": "## Project: legder\n- x", "project": "all"})).unwrap();
    has(&made, &["\"legder\" is a new project."]);
    for project in ["legder", "ledger"] {
        lacks(&server.write(json!({"content": "- y", "project": project})).unwrap(), &["new project"]);
    }
}

#[test]
fn a_new_project_is_called_new_and_a_private_one_is_never_suggested() {
    let home = Home::with_config("[projects.acme]\ndir = \"~/acme-pad\"\n");
    home.put_day(&days_ago(1), "## Project: api\n- a\n## Project: web-v1\n- b\n## Project: acme\n- c\n");
    for name in ["api2", "web-v2", "app", "acmee"] {
        let said = home.folder("anywhere").ok(&["add", "--project", name, "- x"]);
        has(&said, &[&format!("\"{name}\" is a new project.")]);
    }
    home.repository("apis").server().write(json!({"content": "- x", "project": "apis"})).unwrap();
}

#[test]
fn a_tick_outside_a_project_names_each_projects_task_that_it_closes() {
    let home = busy_home(20);
    home.put_day(&days_ago(30), "## Project: ledger\n- [ ] update the readme\n- [ ] tag it\n- [ ] push\n");
    let notes = home.folder("Desktop");
    let named = format!("closes a project's task: \"update the readme\" ({}, ledger)", days_ago(30));
    has(&notes.ok(&["add", "- [x] update the readme"]), &[&named]);
    let mut server = notes.server();
    lacks(&server.append("- [x] water the plants").unwrap(), &["closes a project's"]);
    has(&server.edit("water the plants", "Tag it").unwrap(), &["\"tag it\"", "ledger"]);
    // The advice works.
    server.edit("Tag it", "tag my photos").unwrap();
    has(&home.ok(&["open", "--all"]), &["tag it", "push"]);
}

#[test]
fn a_projects_open_task_is_listed_or_counted_however_old() {
    for age in [20, 100] {
        let home = busy_home(age);
        let shop = home.repository("shop");
        home.put_day(&days_ago(age), "## Project: shop\n- [ ] renew the domain\n- [ ] pay\n");
        home.put_day(&days_ago(2), "- [x] pay\n");
        has(&shop.block(), &[&format!("- [ ] renew the domain ({})", days_ago(age))]);

        // An editor saves in place, and keeps the size.
        home.put_day(&days_ago(age), "## Project: shop\n- [x] renew the domain\n- [ ] pay\n");
        lacks(&shop.block(), &["Open tasks", "renew"]);
        let many: String = (0..40).map(|number| format!("- [ ] chore {number}\n")).collect();
        home.put_day(&days_ago(17), format!("## Project: shop\n{many}"));
        has(&shop.block(), &["- [ ] chore 39", "30 more tasks"]);
    }
}

#[test]
fn the_hook_sets_no_time_and_its_cache_holds_no_text() {
    let home = busy_home(60);
    home.put_day(&days_ago(50), "## Project: shop\n- [ ] walrus\n");
    let modified = || fs::metadata(home.pad()).unwrap().modified().unwrap();
    let (shop, before) = (home.repository("shop"), modified());
    let block = shop.block();
    assert_eq!((modified(), home.files_with("walrus").len()), (before, 1));
    let caches = || home.files().into_iter().filter(|(path, _)| path.parent().unwrap().ends_with("days"));
    assert!(caches().count() > 0);
    caches().for_each(|(cache, bytes)| home.put(cache, &bytes[..bytes.len() / 2]));
    assert_eq!(shop.block(), block);

    // Only days that have been left alone for a moment are cached.
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!([shop.block(), shop.block()], [block.as_str(); 2]);
    shop.ok(&["add", "- [x] walrus"]);
    lacks(&shop.block(), &["Open from earlier days"]);
    shop.server().edit("[x] walrus", "lunch").unwrap();
    has(&shop.block(), &["- [ ] walrus"]);
    home.put_day(&days_ago(50), "## Project: shop\n- [x] walrus\n");
    lacks(&shop.block(), &["walrus"]);

    home.ok(&["forget", "walrus", "--yes"]);
    assert_eq!(caches().count(), 0);
}

#[test]
fn notes_that_are_cut_keep_their_next_step() {
    let work = "- a line about the work of that day\n".repeat(250);
    for ending in
        ["- Next: fix the index test", "## Next steps\n- fix the index test", "Tired. **Next:** fix the index test"]
    {
        for date in ["2026-05-01", TODAY] {
            let home = Home::new();
            let ending = ending.replace("##", "###");
            home.put_day(date, format!("## Project: shop\n- Next: begin\n{work}{ending}\n## Project: web\n- css\n"));
            for block in [home.repository("shop").block(), home.block()] {
                has(&block, &["characters left out", "fix the index test"]);
                assert!(block.chars().count() < 7_000, "{block}");
            }
        }
    }
}

#[test]
fn a_numbered_copy_of_a_day_is_named_and_merged() {
    for name in ["2026-05-04 2.md", "2026-05-04 (1).md"] {
        let home = Home::new();
        home.put_day(TODAY, "## Project: shop\n- [x] ship\n- lunch\n");
        home.put(home.pad().join(name), "## Project: shop\n- [ ] ship\n- lunch\n- [ ] call Ana\n");
        for block in [home.repository("shop").block(), home.block()] {
            has(&block, &["scratchpad merge", name]);
        }
        home.ok(&["merge"]);
        has(&home.ok(&["open"]), &["call Ana"]);
        assert!(!home.pad().join(name).exists());
    }
}

#[test]
fn a_note_that_only_has_a_copys_name_is_named_and_stays() {
    for note in ["- ideas for the talk\n", "# Talk\n- lunch\n- ship\n"] {
        let home = Home::new();
        home.put_day(TODAY, "- lunch\n- ship\n");
        home.put("scratchpad/2026-05-04 2.md", note);
        has(&home.repository("shop").block(), &["Not shown: \"2026-05-04 2.md\""]);
        home.ok(&["merge"]);
        assert_eq!((home.day("2026-05-04 2").as_str(), home.day(TODAY).as_str()), (note, "- lunch\n- ship\n"));
    }
}

#[test]
fn a_day_over_the_size_limit_is_named_by_all_that_reads_its_start() {
    for date in ["2026-05-01", "2026-05-06"] {
        let home = Home::new();
        home.put_day(date, format!("{}\n- [ ] the last task\n", "word ".repeat(3_600_000)));
        let named = format!("{date} is too large");
        for arguments in [&["open", "--all"][..], &["report"], &["done", "last task"]] {
            let run = home.cli(arguments);
            assert_eq!(run.code, Some(1), "{run:?}");
            has(&run.stderr, &[&named]);
            lacks(&run.stderr, &["Nothing is open"]);
        }
        let shop = home.repository("shop");
        has(&shop.block(), &[&named]);
        has(&shop.ok(&["context", date]), &[&named]);
    }
}

#[test]
fn the_report_in_a_projects_folder_is_that_projects() {
    let home = Home::new();
    home.put_day(TODAY, "- [ ] see the doctor\n## Project: shop\n- [ ] ship\n## Project: web\n- [ ] css\n");
    let shop = home.repository("shop");
    for arguments in [&["report"][..], &["report", "--json"]] {
        let run = shop.cli(arguments);
        has(&run.stdout, &["ship"]);
        lacks(&run.stdout, &["doctor", "css", "--project"]);
        has(&run.stderr, &["--project all"]);
    }
    for all in [shop.ok(&["report", "--project", "all"]), home.folder("notes").ok(&["report"])] {
        has(&all, &["ship", "doctor", "css"]);
        lacks(&all, &["--project all"]);
    }
}
