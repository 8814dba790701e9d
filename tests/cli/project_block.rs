//! What an agent starts with in a project.

use std::fs;

use chrono::{Days, NaiveDate};
use serde_json::json;

use crate::harness::{Folder, Home, TODAY, has, lacks};

fn days_ago(days: u64) -> String {
    (TODAY.parse::<NaiveDate>().unwrap() - Days::new(days)).to_string()
}

fn after_a_busy_week() -> Home {
    let home = Home::new();
    home.put_day("2026-04-20", "## Project: api\n- [ ] rotate the keys\n- old news\n## General\n");
    home.put_day(
        "2026-04-25",
        "## Project: api\n- branch fix-rounding is not pushed\n- [ ] push it\n## General\n- saturday\n",
    );
    home.put_day("2026-05-01", "- [ ] call the bank\n## Project: web\n- [ ] ship the css\n## General\n- friday\n");
    home.put_day(
        "2026-05-06",
        "## Project: api\n- [ ] release 1.2\n## Project: web\n- demo\n## General\n- dentist 09:00\n",
    );
    home
}

#[test]
fn back_in_a_repository_after_nine_days() {
    let home = after_a_busy_week();
    insta::assert_snapshot!(home.redact(&home.repository("api").block()));
}

#[test]
fn a_morning_plan_leaves_the_carry_over_on_until_the_project_has_a_day_of_its_own() {
    let home = after_a_busy_week();
    let api = home.repository("api");
    home.put_day(TODAY, "- stand-up\n## Project: api\n- plan: review\n## Project: web\n- plan: css\n## General\n");
    has(&api.block(), &["- stand-up", "- plan: review", "is not pushed", "Not shown: 1 other project."]);
    lacks(&api.block(), &["css", "web", "friday", "saturday"]);
    api.ok(&["add", &"- a long line\n".repeat(40)]);
    lacks(&api.block(), &["is not pushed"]);
    has(&api.block(), &["- [ ] push it (2026-04-25)"]);
}

#[test]
fn a_day_that_only_plans_does_not_hide_where_the_work_stopped() {
    let home = after_a_busy_week();
    home.put_day("2026-05-02", "## Project: api\n- maybe tomorrow\n");
    for plan in ["- look at api", "- [ ] look at api\n- [ ] and its tests", "- [ ] import\n  - it is latin-1"] {
        home.put_day("2026-05-03", format!("## Project: api\n{plan}\n"));
        let words = plan.lines().next().unwrap();
        has(&home.repository("api").block(), &[words, "maybe tomorrow", "is not pushed"]);
    }
}

#[test]
fn a_project_that_was_left_alone_keeps_its_open_items() {
    for busy_days in [15, 60] {
        let home = Home::new();
        (1..=busy_days).for_each(|age| home.put_day(&days_ago(age), "## Project: web\n- css\n"));
        home.put_day(&days_ago(72), "- [ ] old errand\n## Project: api\n- [ ] rotate\n- [ ] push\n");
        home.put_day(&days_ago(71), "## Project: api\n- [x] push\n- last words\n");
        let block = home.repository("api").block();
        has(&block, &["last words", "- [ ] rotate (2026-02-21)", "open --all"]);
        lacks(&block, &["errand", "- [ ] push"]);
    }
}

#[test]
fn outside_a_project_the_block_has_the_whole_day_and_points_ahead() {
    let home = after_a_busy_week();
    has(&home.block(), &["Carry-over from Friday 2026-05-01", "ship the css", "Coming up: 2026-05-06."]);
    assert_eq!(home.repository("api").ok(&["context", "--project", "none"]).trim_end(), home.block());
    has(&home.ok(&["context", "--project", "api"]), &["Project: api.", "is not pushed"]);
}

#[test]
fn one_day_in_a_project_has_only_its_parts() {
    let home = after_a_busy_week();
    let block = home.repository("api").ok(&["context", "+2"]);
    has(&block, &["release 1.2", "dentist", "Not shown: 1 other project."]);
    lacks(&block, &["demo"]);
}

#[test]
fn long_parts_share_the_block_and_each_cut_is_marked() {
    let home = after_a_busy_week();
    let api = home.repository("api");
    let [general, own] = ["- general 😀\n", "- own 😀\n"].map(|line| line.repeat(2000));
    home.put_day(TODAY, format!("{general}## Project: api\n{own}"));
    let block = api.block();
    assert!(block.encode_utf16().count() <= 9_500 && block.matches("- own").count() > 300, "{block}");
    assert_eq!(block.matches("characters left out]").count(), 2);
    has(&api.server().replace("- short").unwrap_err(), &["the block left out lines"]);
}

#[test]
fn years_of_days_give_the_same_block_as_a_fresh_look_whatever_changed() {
    let home = Home::new();
    (1..200).for_each(|age| home.put_day(&days_ago(age), "## Project: web\n- css\n## General\n"));
    home.put_day(&days_ago(300), "## Project: api\n- oldest\n");
    home.put_day(&days_ago(250), "## Project: api\n- newer\n");
    let (api, web) = (home.repository("api"), home.repository("web"));
    // On a busy machine the search through old days can take more than one start, and says so.
    let block = |folder: &Folder| (0..10).map(|_| folder.block()).find(|it| !it.contains("search continues")).unwrap();
    // A start brings the cache up to date, so that each step below has to be noticed.
    let after = |step: &dyn Fn(), expected: &str| {
        web.ok(&["add", "- more"]);
        block(&api);
        step();
        assert_eq!(block(&api).lines().find(|line| line.starts_with("- ")), Some(expected));
    };
    after(&|| {}, "- newer");
    after(&|| drop(api.ok(&["add", "--date", "-150", "- backdated"])), "- backdated");
    after(&|| drop(api.server().write(json!({"content": "", "mode": "replace", "date": "-150"}))), "- newer");
    after(&|| fs::remove_file(home.day_path(&days_ago(250))).unwrap(), "- oldest");
    after(&|| home.put_day(&days_ago(220), "## Project: api\n- synced in\n"), "- synced in");
    after(&|| home.put_day("2026-05-07", "- planned by hand\n"), "- synced in");
    has(&api.block(), &["planned by hand"]);
    after(&|| home.put("scratchpad/2025-01-01.sync-conflict-1.md", "x"), "- synced in");
    has(&api.block(), &["scratchpad merge"]);
    fs::remove_file(home.pad().join("2025-01-01.sync-conflict-1.md")).unwrap();
    after(&|| home.put_day(&days_ago(100), "## Project: api\n- typed by hand\n"), "- typed by hand");
    lacks(&block(&home.repository("unnamed")), &["Carry-over", "Warning"]);
}

#[test]
fn memory_in_a_project_is_its_own_knowledge_and_no_summary() {
    let home = Home::with_config("[memory]\nenabled = true");
    let day = "## Project: api\n- api work {n}\n- more api {n}\n## Project: web\n- web work {n}\n## General\n- lunch with the team {n}\n";
    for (n, date) in ["2026-04-29", "2026-04-30"].iter().enumerate() {
        home.put_day(date, day.replace("{n}", &n.to_string()));
    }
    home.ok(&["rollup"]);
    home.put_day("2026-05-01", day.replace("{n}", "2"));
    home.put_day("2026-05-02", day.replace("{n}", "3"));
    home.ok(&["facts", "add", "knowledge/projects", "--topic", "API", "Deploys from main"]);
    home.ok(&["facts", "add", "knowledge/projects", "--topic", "web", "Uses a CDN"]);
    let block = home.repository("api").block();
    has(
        &block,
        &["<knowledge>\n- Deploys from main\n", "api work 0", "api work 2", "api work 3", "lunch with the team 3"],
    );
    lacks(&block, &["web work", "CDN", "<summary>"]);
    assert_eq!(block.matches("api work 3").count(), 1);
}

#[test]
fn a_pad_that_was_kept_without_projects_gives_no_poorer_a_block() {
    let home = Home::with_config("[memory]\nenabled = true");
    for (age, name) in [(12, "oldest"), (11, "older"), (10, "old"), (9, "last")] {
        home.put_day(
            &days_ago(age),
            format!("- the {name} work is done\n- Next: after {name}\n- [ ] {name} task\n- Decided: {name} way\n"),
        );
        if age == 11 {
            home.ok(&["rollup"]);
        }
    }
    let (outside, inside) = (home.block(), home.repository("shop").block());
    let items: Vec<&str> = outside.lines().filter(|line| line.starts_with("- ")).collect();
    assert!(items.len() > 10, "{outside}");
    for item in items {
        has(&inside, &[item.trim_start_matches("- ").trim_start_matches("[ ] ").split(" (").next().unwrap()]);
    }
}
